"""Refuse plain text that would quietly give a nonsense tree. A `category` column skips these."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

from ..engine.primitives import Array

FEW_LEVELS = 10  # up to here, values such as 0, 1, 2, 3+ are simply categories
MISSING = {"", "?", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>", "#N/A", "#DIV/0!"}
MISSING |= {"#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
CURRENCY = "[$¢-¥₠-⃀￠-￦]"
NUMBER = re.compile(  # a sign, a unit, a sign, the digits, a unit
    rf"([-+]?)([A-Z]{{0,2}}{CURRENCY} ?|(?:USD|EUR|GBP|CHF|KRW|JPY) ?|)([-+]?)"
    r"([.,]?\d(?:[\d.,' \xa0\u202f]*\d|\.(?! ))?(?:[eE][-+]?\d+)?|[Ii]nf)"
    rf"(\s?(?:{CURRENCY}|[%‰]|°?[^\W\d_]+(?:/[^\W\d_]+)?)|)"
)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
DATE = re.compile(
    r"(?i)(?:\d{4}(?:[-/.]|[.년] ?)\d\d?(?:[-/.]|[.월] ?)\d\d?[.일]?|\d{4}[-/](?:0[1-9]|1[0-2])"
    rf"|\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)(?:\d\d){{1,2}}|{MONTH}[- ]\d{{4}}"
    rf"|\d\d?\.?[- ]?{MONTH}[-, ]*(?:\d\d){{1,2}}|{MONTH} \d\d?,? \d{{4}})(?:,?[ T]{TIME}.*)?"
)


def plain(value: Any) -> str:
    """A value without the differences of case, spacing and type that typing brings in."""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return " ".join(normalize("NFKC", text).casefold().split())


def spelling_problem(where: str, levels: Sequence[Any]) -> tuple[str, str] | None:
    seen: dict[str, Any] = {}
    for level in levels:
        other = seen.setdefault(plain(level), level)
        if other is not level:
            return "spelling", (
                f"In {where}, {other!r} and {level!r} differ only in case or spacing. Merge them "
                f"with {where} = {where}.astype('string').str.normalize('NFKC').str.lower()"
                ".str.split().str.join(' '), "
                "or keep them apart with .astype('category')."
            )
    return None


def is_code(text: str) -> bool:
    """Leading zeros, as in 007 or the postcode 02134, make digits a label."""
    return text.isdigit() and text[0] == "0" and len(text) > 1


def is_identifier(n_levels: int, n_rows: int) -> bool:
    """Whether nearly every row has its own value."""
    return n_levels > 2 * FEW_LEVELS and n_levels > 0.75 * n_rows


def problem_with(where: str, levels: Sequence[Any], codes: Array) -> tuple[str, str] | None:
    """The kind of nonsense that these text values would give, if any, and a message."""
    if len(levels) <= FEW_LEVELS:
        return spelling_problem(where, levels)
    texts = [str(level).strip() for level in levels[:: len(levels) // 1000 + 1]]
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    keep = "If the values really are categories, use .astype('category')."
    dates = [text for text in texts if DATE.fullmatch(text) or re.fullmatch(TIME, text)]
    if len(dates) > max(FEW_LEVELS, len(texts) / 2):
        return "dates as text", (
            f"{where} is dates stored as text, such as {dates[0]!r}. Convert it with "
            f"{where} = pd.to_datetime({where}, format=...). {keep}"
        )
    matches = [match for match in map(NUMBER.fullmatch, texts) if match]
    one_unit = len({match[5] for match in matches}) <= 2  # seats 12A to 12F are not numbers
    numbers = [match[0] for match in matches if one_unit or not match[5].isalpha()]
    if len(numbers) > max(FEW_LEVELS, len(texts) / 2) and not any(map(is_code, numbers)):
        odd = [i for i, level in enumerate(levels) if not NUMBER.fullmatch(str(level).strip())]
        dressed = next((text for text in numbers if re.search(r"[^-+\d.eE]", text)), None)
        return "numbers as text", (
            f"{where} is numbers stored as text, such as {dressed or numbers[0]!r}"
            + (f", except {levels[odd[0]]!r}" if odd else "")
            + (". Remove the units and separators, then" if dressed else ". To")
            + f" make it numeric: {where} = pd.to_numeric({where}, errors='coerce')"
            + f", which would lose {counts[odd].sum():,} of its {counts.sum():,} values" * bool(odd)
            + f". {keep}"
        )
    n_rows = int(counts.sum())
    if is_identifier(len(levels), n_rows):
        return "identifier", (
            f"{where} has {len(levels)} different values in {n_rows} rows, such as {texts[0]!r}: "
            f"this is an ID, a date or free text, which a tree can only memorise. Leave it out "
            f"with del {where}. {keep}"
        )
    return spelling_problem(where, levels)
