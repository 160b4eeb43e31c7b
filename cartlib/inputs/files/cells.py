"""From a file's cells to values. A column is converted only if one reading explains every cell."""

import re
from typing import Any

import pandas as pd

from ..text_checks import DATE, MISSING, NUMBER, TIME, is_code

Options = dict[str, Any]
TOP = 1000  # rows searched for the header and the decimal mark
GAP = re.compile("(?i)" + "|".join(map(re.escape, MISSING)) + r"|[-–—]+|\.")  # among numbers, dates
PLAIN = str.maketrans({0xFF01 + i: 0x21 + i for i in range(94)} | {0x2212: 0x2D})  # from full-width
GROUPING = {".": ",' \xa0\u202f", ",": ".' \xa0\u202f"}  # by decimal mark
DIGITS = {
    mark: re.compile(rf"([1-9]\d?\d?([{g}]\d\d\d)+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?|[Ii]nf")
    for mark, g in GROUPING.items()
}


def is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()) or DATE.fullmatch(cell.strip()))


def marks_of(digits: list[str]) -> str:
    """The decimal marks under which all of these are numbers."""
    return "".join(mark for mark in ".," if all(map(DIGITS[mark].fullmatch, digits)))


def convert(cells: pd.DataFrame, options: Options) -> pd.DataFrame:
    """Convert each column of text that no option has given a type."""
    frame, given = cells.copy(), options.get("dtype", {})
    missing = MISSING if options.get("keep_default_na", True) else {""}
    top = {*cells.head(TOP).to_numpy(object).ravel()}
    numbers = (NUMBER.fullmatch(cell.strip()) for cell in top if isinstance(cell, str))
    proven = ({marks_of([n[4]]) for n in numbers if n} | options.get("marks", set())) & {".", ","}
    for name in cells.select_dtypes(["object", "string"]) if isinstance(given, dict) else ():
        if name not in given | options.get("converters", {}):
            values = pd.Index(cells[name].dropna().unique(), object)
            text = pd.Series([str(value).strip() for value in values], values, object, name)
            frame[name] = cells[name].map(parse(text[~text.isin(missing)], proven, options))
    return frame.rename(columns=lambda name: name.strip() if isinstance(name, str) else name)


def parse(text: pd.Series, proven: set[str], options: Options) -> pd.Series:
    """The distinct cells of a column as booleans, dates, times or numbers; or else as text."""
    known = text.str.translate(PLAIN).str.replace(r"^\((.*\d.*)\)$", r"-\1", regex=True)
    known = known[[not GAP.fullmatch(cell) for cell in known]]
    truth = {word.lower(): True for word in ["true", *options.get("true_values", ())]}
    truth |= {word.lower(): False for word in ["false", *options.get("false_values", ())]}
    if known.empty:
        return text.astype("str" if len(text) else float)
    if all(cell.lower() in truth for cell in known):
        return known.str.lower().map(truth)
    if all(map(DATE.fullmatch, known)):
        return as_dates(known, options.get("dayfirst"), options.get("date_format"))
    if all(re.fullmatch(rf"(?i)(?![3-9]\d|2[5-9]){TIME}( ?[ap]m)?", cell) for cell in known):
        if known.str.contains("(?i)m").any():
            known = pd.to_datetime(known, format="mixed").dt.strftime("%H:%M:%S.%f")
        return pd.to_timedelta(known.where(known.str.count(":") == 2, known + ":00"))
    numbers = as_numbers(known, proven, options) if all(map(NUMBER.fullmatch, known)) else None
    return text.astype("str") if numbers is None else numbers


def as_numbers(text: pd.Series, proven: set[str], options: Options) -> pd.Series | None:
    typed = [not isinstance(cell, str) for cell in text.index]  # by Excel, and so beyond doubt
    parts, keep = text.str.extract(NUMBER), f"Or pass dtype={{{text.name!r}: str}}."
    units = (parts[1] + parts[4])[parts[3].str.strip("0.,") != ""].str.replace(
        r"(?<=..)s$", "", regex=True
    )
    if units.str.strip().nunique() > 1:  # 5a and 1st are labels, but 12 kg and 12% are measures
        if units.str.fullmatch("(?!k?[gm]$|[cm]m$|m[gl]$|lb$)[A-Za-z]*| [A-Z][a-z]{2,}").all():
            return None
        mixed = text[units.drop_duplicates().index].tolist()[:2]
        raise ValueError(f"{text.name!r} mixes units, as in {mixed}. Use one throughout. {keep}")
    digits = parts[3][[not t for t in typed]]
    if not (marks := marks_of(digits.tolist())) or any(map(is_code, text)):
        return None
    if len(marks) == 2 and len(unclear := digits[digits.str.contains("[.,]")]):
        sep, said = options.get("sep", ","), {".": ",", ",": "."}.get(options.get("thousands", ""))
        usual = {"."} if sep != ";" and not digits.str.fullmatch(r".*,.*|\d\d\d").any() else set()
        # Another column's decimal comma settles nothing between commas, or for round thousands.
        doubt = "," in proven and (sep == "," or unclear.str.match(r"\d+,\d00").all())
        marks = options.get("decimal", said) or ("" if doubt else "".join(proven or usual))
        if len(marks) != 1:
            raise ValueError(
                f"In {text.name!r}, the mark in {unclear.iloc[0]!r} may set off decimals or "
                f"thousands. Pass decimal='.' or decimal=','. {keep}"
            )
    clean = parts[3].str.replace(f"[{GROUPING[marks[0]]}]", "", regex=True).str.replace(",", ".")
    signs = (parts[0] + parts[2]).str.contains("-").map({True: "-", False: ""})
    clean = (signs + clean).mask(typed, text)
    numbers = clean.map(int if clean.str.fullmatch(r"-?\d+").all() else float)
    return numbers.convert_dtypes() if abs(numbers).max() > 2**53 else numbers  # keeps every digit


def as_dates(text: pd.Series, dayfirst: bool | None, spelling: Any) -> pd.Series:
    """Every cell is rewritten year first, so that nothing is left for pandas to guess."""

    def stop(wrong: Any, fault: str, remedy: str = "Pass a date_format, as '%d/%m/%y'") -> None:
        if len(cells := text[wrong]):
            raise ValueError(
                f"{text.name!r} looks like dates, but {cells.iloc[0]!r} {fault}. {remedy}; "
                f"or pass dtype={{{text.name!r}: str}}."
            )

    if spelling := spelling.get(text.name) if isinstance(spelling, dict) else spelling:
        text = pd.to_datetime(text, format=spelling, errors="coerce").astype("str").fillna(text)
    year_first = r"^(\d{4})[-/.년] ?(\d\d?)[-/.월] ?(\d\d?)[.일]?"
    text = text.str.replace(year_first, r"\1-\2-\3", regex=True)
    stop(~text.str.contains(r"^[^:]*\d{4}"), "has a two-digit year (%y reads 00 to 68 as 20xx)")
    parts = text.str.extract(local := r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})").astype(float)
    orders = [d for d in (False, True) if not parts[int(d)].max() > 12 and dayfirst in (None, d)]
    fault = "may be day first or month first" if orders else "and the rest fit no one order"
    unclear = (abs(parts[0] - parts[1]) > 0) & (len(orders) != 1)
    stop(unclear, fault, "Pass dayfirst=True or dayfirst=False, or a date_format")
    text = text.str.replace(local, r"\3-\2-\1" if orders == [True] else r"\3-\1-\2", regex=True)
    zoned = text.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|UTC|GMT|[-+]\d\d:?\d*)$")
    stop(~zoned & zoned.any(), "lacks the time zone that others have", "Give it one")
    dates = pd.to_datetime(text, format="mixed", utc=bool(zoned.any()), errors="coerce")
    stop(dates.isna() | text.str.match(r"\d{4}-(1[3-9]|[2-9]\d)"), "is none")
    return dates
