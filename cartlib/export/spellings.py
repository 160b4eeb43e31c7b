"""The forms that the levels of a category may take in a database."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np

from .dialects import cannot_express, exact_float, short_float

LARGEST_SINGLE = float(np.finfo(np.float32).max)
TRUTH = {"yes": "true", "true": "true", "t": "true", "no": "false", "false": "false", "f": "false"}
SIMPLE_NUMBER = re.compile(r"-?\d+|-?\d{1,9}\.\d{1,6}")


def require_distinct(values: Sequence[Any], originals: Sequence[Any]) -> None:
    if len(set(values)) < len(values):
        raise cannot_express(f"values that read alike, as among {list(originals[:10])}")


def fits_a_float(level: Any) -> bool:
    if type(level) is int:
        return abs(level) < 2**53
    return type(level) in (float, Decimal) and math.isfinite(level)


def as_single(value: float) -> float:
    """What a 4-byte float holds in place of this value."""
    return float(np.float32(value)) if abs(value) < LARGEST_SINGLE else value


def single_as_printed(value: float) -> float:
    return float(str(np.float32(value))) if abs(value) < LARGEST_SINGLE else value


def with_variants(levels: Sequence[Any], variants: Sequence[set[Any]]) -> list[list[Any]]:
    """Each level, followed by those of its variants that could be no other level."""
    claims = Counter(levels)
    for forms in variants:
        claims.update(forms)
    spellings = []
    for level, forms in zip(levels, variants, strict=True):
        unshared = [form for form in forms if claims[form] == 1]
        spellings.append([level, *sorted(unshared)])
    return spellings


def rounded_forms(number: float) -> set[float]:
    """A fraction in a 4-byte float, and in the 15 digits of SQLite's text."""
    if number.is_integer():
        return set()
    return {as_single(number), single_as_printed(number), float(f"{number:.15g}")}


def number_literals(numbers: Sequence[float]) -> list[str]:
    """Both literals, if they differ: SQLite misreads short digits in a cell as it does in SQL."""
    literals = []
    for number in numbers:
        if number.is_integer() and abs(number) < 2**53:
            literals.append(str(int(number)))
        else:
            literals += sorted({exact_float(number), short_float(number)})
    return literals


def number_spellings(levels: Sequence[Any]) -> list[list[str]]:
    """The literals for each of these numbers."""
    numbers = [float(level) for level in levels]
    require_distinct(numbers, levels)
    variants = [rounded_forms(number) for number in numbers]
    return [number_literals(forms) for forms in with_variants(numbers, variants)]


def other_texts(level: Any, name: str) -> set[str]:
    if isinstance(level, str):  # `predict` takes an accent whether composed or not
        return {normalize("NFC", level), normalize("NFD", level)}
    if not SIMPLE_NUMBER.fullmatch(repr(level)):
        raise cannot_express(f"levels such as {level!r} in {name}: fit on their text")
    if level == int(level):
        return {f"{int(level)}", f"{int(level)}.0"}
    return set()


def text_spellings(levels: Sequence[Any], name: str) -> list[list[str]]:
    """The texts, not yet quoted, for each of these levels."""
    texts = [str(level) for level in levels]
    require_distinct(texts, levels)
    variants = [other_texts(level, name) for level in levels]
    if all(text.lower() in TRUTH for text in texts):  # DuckDB imports Yes and No as booleans
        variants = [{TRUTH[text.lower()]} for text in texts]
    return with_variants(texts, variants)


def may_be_retyped(text: str) -> bool:
    """Whether an import might make a number or a boolean of this text."""
    return text.lower() in TRUTH or bool(re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", text))
