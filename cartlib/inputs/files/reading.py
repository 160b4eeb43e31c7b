"""Read a spreadsheet as people save one: find the table in the file, and check its shape."""

import csv
import re
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from ..text_checks import MISSING, plain
from .cells import GAP, TOP, Options, convert, is_value

Rows = list[list[str]]
LAYOUT = {"header", "skiprows", "names"}  # given one of these, we do not look for the header
LINES = {"nrows", "comment", "on_bad_lines", "quoting", "quotechar", "escapechar"}  # nor check rows
DECIMAL = re.compile(r"(?m)^-?\d+([.,])(?:\d\d?|\d{4,})$")


def read_table(path: str | Path, target: str | None = None, **options: Any) -> Any:
    """Read a CSV or Excel file, as `X` and the column `target`, or with no target as one frame.

    The header, separator, decimal mark, units and dates are recognised. What could be read in two
    ways is refused, with a remedy. `options` go to `pandas.read_csv` or `pandas.read_excel`.
    """
    path = Path(path).expanduser()
    read = read_sheet if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods") else read_text
    cells = read(path, target, options)  # it adds the layout that it finds to the options
    blank, header = cells.isna() | cells.isin(["", " "]), cells.isin({n: [str(n)] for n in cells})
    cells = cells[~(blank.all(axis=1) | header.all(axis=1) & (cells.shape[1] > 1))]
    check_ends(cells, frame := convert(cells, options), options)
    for i, (name, column) in enumerate(list(frame.items())):
        numbering = i == 0 and column.is_unique and column.dtype.kind == "i"
        if re.match(r"Unnamed: \d", str(name)) and (numbering or column.isna().all()):
            del frame[name]
    frame = frame.reset_index(drop=True) if options.get("index_col", False) is False else frame
    names = [n for n in frame if n == target] or [n for n in frame if plain(n) == plain(target)]
    if target is not None and len(names) != 1:
        raise ValueError(f"The target {target!r} must name one of the columns {list(frame)}.")
    return frame if target is None else (frame.drop(columns=names[0]), frame[names[0]])


def naming(rows: Rows, target: Any) -> Rows:
    return [r for r in rows if (any(r) if target is None else plain(target) in map(plain, r))]


def find_header(rows: Rows, target: Any, advice: str) -> int:
    """The first full-width row that names the target. A data row may be wider by its number."""
    pool = (named := naming(rows, target)) or naming(rows, None) or [[]]
    widths = [max((j for j, cell in enumerate(row, 1) if cell.strip()), default=0) for row in pool]
    header = next(row for row, w in zip(pool, widths, strict=True) if w >= max(widths) - (w > 2))
    names, kinds = [c.strip() for c in header if c.strip()], [*map(is_value, header)]
    like_data = any(kinds) and [[*map(is_value, row)] for row in pool[:20]].count(kinds) > 1
    if not named or (like_data if target is None else len(names) < 2):
        raise ValueError(
            f"No header row names {f'the target {target!r} beside other' if target else 'the'} "
            f"columns; the likeliest is {names}. There may be no header: then pass names=[...]. "
            + ("If that is one, pass header=0." if like_data else f"Or check the target, {advice}.")
        )
    if len(set(names)) < len(names):
        raise ValueError(f"Two columns are named {max(names, key=names.count)!r}. Rename one.")
    return rows.index(header)


def read_sheet(path: Path, target: Any, options: Options) -> pd.DataFrame:
    with pd.ExcelFile(path, options.pop("engine", None)) as book:
        wanted, sheets = options.pop("sheet_name", 0), book.sheet_names
        wanted = sheets if wanted is None else np.ravel(wanted).tolist()
        tops = pd.read_excel(book, wanted, header=None, nrows=TOP, dtype=str, na_filter=False)
        tops = {sheet: top.fillna("").to_numpy().tolist() for sheet, top in tops.items()}
        sheet, *others = [sheet for sheet in tops if naming(tops[sheet], target)] or wanted[:1]
        if others:
            raise ValueError(f"The sheets {[sheet, *others]} all fit. Pass one as sheet_name.")
        if not LAYOUT & set(options):
            options["skiprows"] = find_header(tops[sheet], target, f"and sheet_name among {sheets}")
        given = {name: value for name, value in options.items() if name != "dayfirst"}
        return pd.read_excel(book, sheet, **{"keep_default_na": False, "dtype": object} | given)


def split(lines: list[str], sep: str) -> Any:
    if len(sep) > 1:  # a pattern
        return (re.split(sep, re.sub('"[^"]*"', "_", line.strip())) for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def read_text(path: Path, target: Any, options: Options) -> pd.DataFrame:
    encoding, errors = options.get("encoding", "UTF-8"), options.get("encoding_errors")
    try:
        packing = options.get("compression", "infer")
        with get_handle(path, "r", encoding=encoding, errors=errors, compression=packing) as file:
            lines = [line.lstrip("\ufeff") for line in file.handle]
    except UnicodeError as error:
        raise ValueError(
            f"{path.name} is not {encoding} text. If it is an Excel workbook, end its name in "
            ".xlsx. Otherwise pass, for instance, encoding='cp1252', 'cp949' or 'utf-16'."
        ) from error
    given = options.pop("delimiter", None) or options.get("sep")
    csv.field_size_limit(2**31 - 1)  # under the wrong separator, a wide row is one enormous cell
    tops = {sep: [*split(lines[:TOP], sep)] for sep in ([given] if given else ",\t;|")}

    def evidence(sep: str) -> tuple[bool, int, bool]:
        runs = [len([*run]) for n, run in groupby(naming(tops[sep], None), len) if n > 1]
        return bool(naming(tops[sep], target)), max(runs, default=0), bool(runs) and sep != ","

    sep = options["sep"] = max(tops, key=evidence)
    if not LAYOUT & set(options):
        if any(line.lower().startswith("@relation") for line in lines[:TOP]):
            raise ValueError(f"{path.name} is in Weka's ARFF format. Save it as CSV first.")
        options["skiprows"] = find_header(tops[sep], target, r"and sep (r'\s+' for spaces)")
        header, *body = tops[sep][options["skiprows"] :]
        if {"".join(row[len(header) :]) for row in body if row[len(header) :]} == {""}:
            options |= {"index_col": False, "usecols": range(len(header))} | options
    slow = len(sep) > 1 or options.get("skipfooter") or options.get("engine") == "python"
    how: Options = {"keep_default_na": False, "skipinitialspace": True, "dtype": {}}
    how |= ({"engine": "python"} if slow else {"low_memory": False}) | options
    top = pd.read_csv(path, **how | dict(dtype=str, converters=None, nrows=20, skipfooter=0))
    # For speed, pandas parses the columns that have the likes of 1.5, which show their own mark.
    marks = {n: DECIMAL.findall("\n".join(map(str, top[n])))[:1] for n in top}
    mark = options.get("decimal", max(".,", key=sum(marks.values(), list[str]()).count))
    sure = [n for n in top if marks[n] == [mark] and not options.get("thousands")]
    if isinstance(how["dtype"], dict):
        how["dtype"] = (
            dict.fromkeys({*top} - {*sure, *how.get("converters", ())}, str) | how["dtype"]
        )
    how = {"decimal": mark, "na_values": dict.fromkeys(sure, MISSING)} | how
    check_rows(lines, cells := pd.read_csv(path, **how), options)
    options["marks"] = {mark} if sure else set()
    return cells


def check_rows(lines: list[str], cells: pd.DataFrame, options: Options) -> None:
    """pandas shifts rows that are too wide, pads narrow ones, and lets a quote swallow lines."""
    counts_rows = any(cells.index.equals(pd.RangeIndex(k, k + len(cells))) for k in (0, 1))
    if "index_col" not in options and not counts_rows:
        raise ValueError(
            f"The row {[cells.index[0], *cells.iloc[0]]} has more cells than the names {[*cells]}. "
            "Name every column in names=[...], or pass index_col=0 if the first labels the rows."
        )
    if LINES & set(options) or callable(skipped := options.get("skiprows", 0)):
        return
    first = 1 + np.max(skipped, initial=0) + np.max(options.get("header") or 0)
    width = max((j for j, n in enumerate(cells, 1) if not str(n).startswith("Unnamed")), default=0)
    rows = split(lines[: len(lines) - options.get("skipfooter", 0)], sep := options["sep"])
    for i, row in enumerate(rows):
        text = "".join(row)
        swallows = 0 < text.count(sep) == text.count("\n") * (len(row) - 1)
        if i >= first and text.strip() and (len(row) < width or swallows):
            raise ValueError(
                f"The row {row!r:.200} does not fit the columns {[*cells]!r:.200}. Mend it, or "
                r"pass quoting=3 for stray quotes, skipfooter for notes, or sep (r'\s+': spaces)."
            )


def check_ends(cells: pd.DataFrame, frame: pd.DataFrame, options: Options) -> None:
    """Neither a row of units or dashes at the top, nor one of totals at the foot, is a case."""
    if len(frame) < 3 or options.get("skipfooter") == 0:
        return
    top = cells.head(50).to_numpy(str)
    value = np.vectorize(is_value)(top)
    gap = np.vectorize(GAP.fullmatch, [bool])(top) | (top == "None")
    words = ~(value | gap)[0] & (value | gap)[1:].all(axis=0) & value[1:].any(axis=0)
    recurs, dashes = ((top[1:] == top[0]) & ~gap[0]).any(), re.fullmatch("[-= ]+", "".join(top[0]))
    if not recurs and (words.sum() > value[0].sum() or dashes):
        header = int(np.max(options.get("skiprows", 0), initial=0))
        raise ValueError(
            f"The row {top[0].tolist()} seems to hold units or dashes, not a case. Pass "
            f"skiprows={[*range(header), header + 1]}; or na_values, if these mean missing."
        )
    # pandas counts durations as numbers, but times of day have no total.
    numbers = frame.select_dtypes("number", exclude="timedelta").astype(float)
    foot = cells.iloc[-1].tolist()
    above, last = numbers[:-1], numbers.iloc[-1]
    sums = np.isclose(above.sum(), last, rtol=2e-3) & (last.abs() > above.abs().max())
    if above.loc[:, sums].abs().gt(0).sum().max() >= 3 - ("total" in plain(foot)):
        raise ValueError(
            f"The last row, {foot}, holds the total of {last.index[sums][0]!r}. Pass "
            f"skipfooter=1 or nrows={len(frame) - 1}; or skipfooter=0, if it is a case."
        )
