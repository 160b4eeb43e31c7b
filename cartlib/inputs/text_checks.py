"""Refuse plain text that would quietly give a nonsense tree. A `category` column skips these."""

import re
from collections.abc import Sequence
from typing import Any

FEW_LEVELS = 10  # up to here, values such as 0, 1, 2, 3+ are simply categories
NUMBER = re.compile(
    r"\s*[-+−]?[$€£]?\s?[-+]?[.,]?\d[\d.,' \xa0\u202f]*([eE][-+]?\d+)?\s?[%$€£]?\s*"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"\s*(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}"
    rf"|\d\d?\.?[- ]{MONTH}[-, ]+(\d\d){{1,2}}|{MONTH} \d\d?,? \d{{4}})(,?[ T]\d\d?:\d\d.*)?\s*",
    re.IGNORECASE,
)


def plain(value: Any) -> str:
    """A value without the differences of case, spacing and type that typing brings in."""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return " ".join(text.casefold().split())


def spelling_problem(where: str, levels: Sequence[Any]) -> tuple[str, str] | None:
    seen: dict[str, Any] = {}
    for level in levels:
        other = seen.setdefault(plain(level), level)
        if other is not level:
            return "spelling", (
                f"In {where}, {other!r} and {level!r} differ only in case or spacing. Merge them "
                f"with {where} = {where}.astype('string').str.lower().str.split().str.join(' '), "
                "or keep them apart with .astype('category')."
            )
    return None


def is_identifier(n_levels: int, n_rows: int) -> bool:
    """Whether nearly every row has its own value."""
    return n_levels > 2 * FEW_LEVELS and n_levels > 0.75 * n_rows


def problem_with(where: str, levels: Sequence[Any], n_rows: int) -> tuple[str, str] | None:
    """The kind of nonsense that these text values would give, if any, and a message."""
    if len(levels) <= FEW_LEVELS:
        return spelling_problem(where, levels)
    texts = [str(level) for level in levels[:: len(levels) // 1000 + 1]]
    keep = "If the values really are categories, use .astype('category')."
    dates = [text for text in texts if DATE.fullmatch(text)]
    if len(dates) > max(FEW_LEVELS, len(texts) / 2):
        return "dates as text", (
            f"{where} is dates stored as text, such as {dates[0]!r}. Convert it with "
            f"{where} = pd.to_datetime({where}, format=...). {keep}"
        )
    numbers = [text for text in texts if NUMBER.fullmatch(text)]
    if len(numbers) > max(FEW_LEVELS, len(texts) / 2):
        odd = next((level for level in levels if not NUMBER.fullmatch(str(level))), None)
        dressed = next((text for text in numbers if re.search(r"[^-+\d.eE]", text.strip())), None)
        return "numbers as text", (
            f"{where} is numbers stored as text, such as {dressed or numbers[0]!r}"
            + ("" if odd is None else f", except {odd!r}")
            + (". Remove the units and separators, then" if dressed else ". To")
            + f" make it numeric, with anything else missing: {where} = pd.to_numeric({where}, "
            f"errors='coerce'). {keep}"
        )
    if is_identifier(len(levels), n_rows):
        return "identifier", (
            f"{where} has {len(levels)} different values in {n_rows} rows, such as {texts[0]!r}: "
            f"this is an ID, a date or free text, which a tree can only memorise. Leave it out "
            f"with del {where}. {keep}"
        )
    return spelling_problem(where, levels)
