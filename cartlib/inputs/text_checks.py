"""Refuse plain text that would quietly give a nonsense tree. A `category` column skips these."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from ..engine import Array

FEW_LEVELS = 10  # up to here, values such as 0, 1, 2, 3+ are simply categories
MANY_LEVELS = 20  # beyond here, the values may each name a row or a subject
SAMPLE_SIZE = 1000  # at most this many levels are tried as dates and as numbers
KEEP_ADVICE = "If the values really are categories, use .astype('category')."

EXCEL_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
MISSING = {"", "?", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>"} | EXCEL_ERRORS

CURRENCY = "[$¢-¥₠-⃀￠-￦]"
NUMBER = re.compile(
    r"([-+]?)"  # a sign
    rf"([A-Z]{{0,2}}{CURRENCY} ?|(?:USD|EUR|GBP|CHF|KRW|JPY) ?|)"  # a currency: $, US$, EUR
    r"([-+]?)"  # a sign may also follow it
    r"([.,]?\d(?:[\d.,' \xa0\u202f]*\d|\.(?! ))?(?:[eE][-+]?\d+)?|[Ii]nf)"  # 1,234.5 or 1e-3
    rf"(\s?(?:{CURRENCY}|[%‰]|°?[^\W\d_]+(?:/[^\W\d_]+)?)|)"  # a unit: €, %, °C, km/h
)
UNIT_GROUP = 5  # the last of NUMBER's groups

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
DATE = re.compile(
    r"(?i)(?:"
    r"\d{4}(?:[-/.]|[.년] ?)\d\d?(?:[-/.]|[.월] ?)\d\d?[.일]?"  # 2024-03-15
    r"|\d{4}[-/](?:0[1-9]|1[0-2])"  # 2024-03
    r"|\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)(?:\d\d){1,2}"  # 15/03/2024 or 3/15/24
    rf"|{MONTH}[- ]\d{{4}}"  # March 2024
    rf"|\d\d?\.?[- ]?{MONTH}[-, ]*(?:\d\d){{1,2}}"  # 15 Mar 2024
    rf"|{MONTH} \d\d?,? \d{{4}}"  # March 15, 2024
    rf")(?:,?[ T]{TIME}.*)?"  # and after any of them, perhaps a time
)


class Problem(NamedTuple):
    """Why a column should not be given to a tree as it is."""

    kind: str  # "identifier", "numbers as text", "dates as text" or "spelling"
    message: str


def plain(value: Any) -> str:
    """A value without the differences of case, spacing and type that typing brings in."""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    words = normalize("NFKC", text).casefold().split()
    return " ".join(words)


def is_code(text: str) -> bool:
    """Leading zeros, as in 007 or the postcode 02134, make digits a label."""
    return text.isdigit() and text[0] == "0" and len(text) > 1


def is_identifier(n_levels: int, n_rows: int) -> bool:
    """Whether nearly every row has its own value, which is sure enough for `fit` to refuse."""
    return n_levels > MANY_LEVELS and n_levels > 0.75 * n_rows


def rows_per_level(codes: Array, n_levels: int) -> Array:
    """How many rows have each code. Those of code -1, which are missing, are left out."""
    counts = np.bincount(codes + 1, minlength=n_levels + 1)
    return counts[1:]


def problem_with(where: str, levels: Sequence[Any], codes: Array) -> Problem | None:
    """The first problem that these text values have, if any. `codes` has each row's level."""
    if len(levels) <= FEW_LEVELS:
        return spelling_problem(where, levels)
    step = len(levels) // SAMPLE_SIZE + 1
    sample = [str(level).strip() for level in levels[::step]]
    counts = rows_per_level(codes, len(levels))
    return (
        dates_problem(where, sample)
        or numbers_problem(where, sample, levels, counts)
        or identifier_problem(where, sample, counts)
        or spelling_problem(where, levels)
    )


def is_most_of(part: Sequence[str], sample: Sequence[str]) -> bool:
    """Whether `part` is over half of the sample, and more than a few."""
    return len(part) > FEW_LEVELS and len(part) > len(sample) / 2


def dates_problem(where: str, sample: Sequence[str]) -> Problem | None:
    """Most of the levels are dates or times of day."""
    dates = [text for text in sample if DATE.fullmatch(text) or re.fullmatch(TIME, text)]
    if not is_most_of(dates, sample):
        return None
    message = (
        f"{where} is dates stored as text, such as {dates[0]!r}. Convert it with "
        f"{where} = pd.to_datetime({where}, format=...). {KEEP_ADVICE}"
    )
    return Problem(kind="dates as text", message=message)


def numbers_among(texts: Sequence[str]) -> list[str]:
    """The texts that are numbers, with or without a unit."""
    matches = [match for match in map(NUMBER.fullmatch, texts) if match]
    units = {match[UNIT_GROUP] for match in matches}
    if len(units) > 2:  # then letters are no unit: seats 12A to 12F are not numbers
        matches = [match for match in matches if not match[UNIT_GROUP].isalpha()]
    return [match.string for match in matches]


def numbers_problem(
    where: str, sample: Sequence[str], levels: Sequence[Any], counts: Array
) -> Problem | None:
    """Most of the levels are numbers. The message says what converting them would lose."""
    numbers = numbers_among(sample)
    if not is_most_of(numbers, sample) or any(map(is_code, numbers)):
        return None

    dressed = (text for text in numbers if re.search(r"[^-+\d.eE]", text))  # as $5 or 1,200
    example = next(dressed, None)
    if example is None:
        example = numbers[0]
        remedy = "To make it numeric"
    else:
        remedy = "Remove the units and separators, then make it numeric"

    exception = ""
    loss = ""
    not_numbers = [i for i, level in enumerate(levels) if not NUMBER.fullmatch(str(level).strip())]
    if not_numbers:
        exception = f", except {levels[not_numbers[0]]!r}"
        loss = f", which would lose {counts[not_numbers].sum():,} of its {counts.sum():,} values"

    message = (
        f"{where} is numbers stored as text, such as {example!r}{exception}. {remedy}: "
        f"{where} = pd.to_numeric({where}, errors='coerce'){loss}. {KEEP_ADVICE}"
    )
    return Problem(kind="numbers as text", message=message)


def identifier_problem(where: str, sample: Sequence[str], counts: Array) -> Problem | None:
    """Nearly every row has its own level."""
    n_levels = len(counts)
    n_rows = int(counts.sum())
    if not is_identifier(n_levels, n_rows):
        return None
    message = (
        f"{where} has {n_levels} different values in {n_rows} rows, such as {sample[0]!r}: "
        "this is an ID, a date or free text, which a tree can only memorise. Leave it out "
        f"with del {where}. {KEEP_ADVICE}"
    )
    return Problem(kind="identifier", message=message)


def spelling_problem(where: str, levels: Sequence[Any]) -> Problem | None:
    """Two levels differ only in case or spacing."""
    first_by_spelling: dict[str, Any] = {}
    for level in levels:
        first = first_by_spelling.setdefault(plain(level), level)
        if first is not level:
            message = (
                f"In {where}, {first!r} and {level!r} differ only in case or spacing. Merge them "
                f"with {where} = {where}.astype('string').str.normalize('NFKC').str.lower()"
                ".str.split().str.join(' '), or keep them apart with .astype('category')."
            )
            return Problem(kind="spelling", message=message)
    return None
