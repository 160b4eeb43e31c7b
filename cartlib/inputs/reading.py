"""Read a spreadsheet, as people really save one, into features and a target."""

import csv
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from .text_checks import DATE, plain

TOP = 1000  # rows examined for the header, the separator and the decimal mark
NOT_A_NUMBER = ["na", "n/a", "#n/a", "nan", "null", "<na>"]  # missing among numbers and dates only
GROUPING = {".": ",' \xa0\u202f", ",": ".' \xa0\u202f"}  # by decimal mark
NUMBERS = {
    mark: re.compile(
        rf"[-+−]?(?=[.,]?\d)([1-9]\d?\d?([{g}]\d\d\d)+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, g in GROUPING.items()
}
UNIT = re.compile("[$€£%]")
Rows = list[list[str]]


def read_table(path: str | Path, target: str, **options: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Read a CSV or Excel file; return the features `X`, and the column `target` as `y`.

    The header is the row that names the target, in any letter case. The separator, decimal commas
    and unambiguous dates are recognised. Empty rows and an unnamed column of row numbers are left
    out; every other row is kept, also one without a target.

    `options` go to `pandas.read_csv` or `pandas.read_excel` and take precedence, for instance
    ``encoding="cp1252"``, ``dayfirst=True``, ``decimal=","`` or ``na_values="?"``.
    """
    path, dayfirst = Path(path).expanduser(), options.get("dayfirst")
    find = not {"header", "skiprows", "names"} & set(options)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        options.pop("dayfirst", None)
        sheet = options.get("sheet_name", 0)
        top = pd.read_excel(path, sheet, header=None, nrows=TOP, dtype=str, na_filter=False)
        layout = {"skiprows": find_header({"": top.to_numpy().tolist()}, target)[1]} if find else {}
        frame = pd.read_excel(path, keep_default_na=False, **layout | options)
    else:
        try:
            options = csv_layout(path, target, find, options) | options
            frame = pd.read_csv(path, **options)
        except UnicodeError as error:
            raise ValueError(
                f"{path.name} is not in the encoding {options.get('encoding', 'UTF-8')}. "
                "Save it as 'CSV UTF-8', or pass, for instance, encoding='cp1252' or 'utf-16'."
            ) from error
    frame, typed = tidy(frame, dayfirst, options), str(target)
    names = [name for name in frame if str(name) == typed]
    names = names or [name for name in frame if plain(name) == plain(typed)]
    if len(names) != 1:
        raise ValueError(f"The target {target!r} must name one of the columns {list(frame)}.")
    return frame.drop(columns=names[0]), frame[names[0]]


def split(lines: list[str], separator: str) -> Rows:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # with the wrong separator, a wide row is one enormous cell
        return []


def find_header(splits: dict[str, Rows], target: str) -> tuple[str, int]:
    """The separator and row number of the first full-width row that names the target."""
    rows = [
        (max(j for j, cell in enumerate(row, 1) if cell.strip()), row, separator, i)
        for separator, top in splits.items()
        for i, row in enumerate(top)
        if "".join(row).strip()
    ]
    headers = [row for row in rows if plain(target) in map(plain, row[1])]
    rows = headers or rows or [(0, [], "", 0)]
    # A data row may hold the target's name too, and be one wider for its row number.
    widest = max(row[0] for row in rows)
    _, header, separator, i = next(row for row in rows if row[0] >= widest - (widest > 3))
    cells = [cell.strip() for cell in header if cell.strip()]
    if not headers or len(cells) < 2:
        raise ValueError(
            f"No header row names the target {target!r} beside other columns; the likeliest has "
            f"{cells}. Pass one of these as target, or give the right sep, names or sheet_name."
        )
    if twice := [cell for cell, count in Counter(cells).items() if count > 1]:
        raise ValueError(f"More than one column is named {twice[0]!r}. Rename one, or pass names.")
    return separator, i


def csv_layout(path: Path, target: str, find: bool, options: dict[str, Any]) -> dict[str, Any]:
    """The options that pandas needs for this file, judged from its top."""
    layout: dict[str, Any] = {
        "keep_default_na": False,
        "skipinitialspace": True,
        "low_memory": False,
    }
    given = options.get("sep", options.get("delimiter", ""))
    with path.open(
        encoding=options.get("encoding", "utf-8-sig"),
        errors=options.get("encoding_errors"),
        newline="",
    ) as file:
        lines = [line.lstrip("\ufeff") for line in islice(file, TOP)]
    if given is None or len(given) > 1:
        return layout  # a pattern, which only pandas can apply
    splits = {separator: split(lines, separator) for separator in given or ",;\t|"}
    if find:
        separator, header = find_header(splits, target)
        layout["skiprows"] = header
    else:  # the separator that divides the most lines
        separator, header = max(splits, key=lambda s: sum(len(r) > 1 for r in splits[s])), 0
    rows = [row for row in splits[separator][header:] if any(row)]
    if find and len(rows) > 1 and len(rows[1]) > len(rows[0]):  # pandas would shift the columns
        if not any(any(row[len(rows[0]) :]) for row in rows):
            layout |= {"index_col": False, "usecols": range(len(rows[0]))}
        elif len({row[0] for row in rows[1:] if len(row) == len(rows[0]) + 1}) < len(rows) - 1:
            raise ValueError(
                f"The row {rows[1]} has more cells than the header. Quote or remove the extra."
            )
    if not {"decimal", "thousands"} & set(options):
        cells = [cell.strip() for row in rows for cell in row]
        layout["decimal"] = decimal_mark(cells, "" if separator == ";" else ".")
    return layout if given else layout | {"sep": separator}


def decimal_mark(cells: list[str], usual: str) -> str:
    """Point or comma, as shown by the cells that can be read in only one way."""
    point, comma = ({cell for cell in cells if NUMBERS[mark].fullmatch(cell)} for mark in ".,")
    if point != comma:
        return "." if point - comma else ","
    if unclear := sorted(cell for cell in point if "," in cell or ("." in cell and not usual)):
        raise ValueError(
            f"The mark in {unclear[0]!r} may set off decimals or thousands. "
            "Pass decimal='.' or decimal=','."
        )
    return "."


def tidy(frame: pd.DataFrame, dayfirst: bool | None, options: dict[str, Any]) -> pd.DataFrame:
    """Convert what pandas left as text, and drop the rows and columns that hold no data."""
    typed = options.get("dtype", {})
    for name in frame.columns[[dtype.kind == "O" for dtype in frame.dtypes]]:
        if isinstance(typed, dict) and name not in typed | options.get("converters", {}):
            frame[name] = parse(frame[name], dayfirst, options)
    full = frame.notna().any(axis=1)
    frame = frame[full].rename(columns=lambda name: name.strip() if isinstance(name, str) else name)
    for name, column in list(frame.items()):
        if (
            column.dtype.kind == "f"
            and not full.all()
            and (column % 1 == 0).all()
            and column.abs().max() < 2**53
        ):
            frame[name] = column = column.astype(int)  # only the empty rows made it float
        numbering = name == frame.columns[0] and column.is_unique and column.dtype.kind == "i"
        if re.match(r"Unnamed: \d", str(name)) and (numbering or column.isna().all()):
            del frame[name]
    return frame if "index_col" in options else frame.reset_index(drop=True)


def parse(column: pd.Series, dayfirst: bool | None, options: dict[str, Any]) -> pd.Series:
    """Text as numbers, booleans or dates if all of it is; otherwise the text, trimmed."""
    text = column.astype("str").str.strip().where(column.notna())
    text = text.mask(text == "")
    known = text.mask(text.str.lower().isin(NOT_A_NUMBER))
    values = known.dropna().unique().tolist()
    if values and all(value.lower() in ("true", "false") for value in values):
        return known.str.lower().map({"true": True, "false": False})
    units = {unit for value in values for unit in UNIT.findall(value)}
    bare = [UNIT.sub("", value).strip() for value in values] if len(units) == 1 else values
    marks = [mark for mark in ".," if bare and all(map(NUMBERS[mark].fullmatch, bare))]
    if marks:
        said = options.get("decimal", "," if options.get("thousands") == "." else None)
        mark = marks[0] if len(marks) == 1 else said or decimal_mark(bare, ".")
        clean = known.str.replace(f"[{GROUPING[mark]}]|{UNIT.pattern}", "", regex=True)
        return pd.to_numeric(clean.str.replace(mark, ".").str.replace("−", "-"))
    if values and all(map(DATE.fullmatch, values)):
        return parse_dates(known, dayfirst, options.get("date_format"))
    return text


def parse_dates(text: pd.Series, dayfirst: bool | None, spelling: Any) -> pd.Series:
    parts = text.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").dropna().astype(int)
    spelling = spelling.get(text.name) if isinstance(spelling, dict) else spelling
    possible = [first for first in (False, True) if (parts[int(first)] <= 12).all()]
    possible = [first for first in possible if dayfirst in (None, first)]
    if not spelling and (parts[0] != parts[1]).any() and len(possible) != 1:
        raise ValueError(
            f"The dates in {text.name!r}, such as {text[parts.index[0]]!r}, "
            + (
                "may be day first or month first"
                if possible
                else "do not all fit one order of day and month"
            )
            + ". Pass dayfirst=True or dayfirst=False, or a date_format."
        )
    zoned = bool(text.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|UTC|[-+]\d\d:?\d*)$").any())
    try:
        order = len(parts) > 0 and possible == [True]
        return pd.to_datetime(text, format=spelling or "mixed", dayfirst=order, utc=zoned)
    except ValueError as error:
        raise ValueError(
            f"{text.name!r} looks like dates, but: {error}. "
            f"Correct it, or pass dtype={{{text.name!r}: str}}."
        ) from error
