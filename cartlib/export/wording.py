"""The words for a value, a threshold and a condition."""

import math
import re
from functools import lru_cache
from typing import Any

import pandas as pd

from ..inputs.schema import Column, Schema
from .conditions import Condition, Cut

ALL_DIGITS = 17  # enough to write any float exactly
NEEDS_QUOTES = re.compile(
    r"^$"  # nothing to see
    r"|^['\"\s]|\s$"  # a quotation mark or a space at an end
    r"|, | and | or missing"  # the words that join conditions
    r"|[\0-\x1f\x85\u2028\u2029]"  # control characters and line breaks
)


def round_to_digits(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def number_text(value: float, digits: int = ALL_DIGITS) -> str:
    """A number in at most so many significant digits."""
    rounded = round_to_digits(value, digits)
    if rounded == 0:
        return "0"  # never "-0"
    return repr(rounded).removesuffix(".0")


def value_text(value: Any) -> str:
    """A value or a class. Text is quoted only if it could be misread, or would break the line."""
    if isinstance(value, pd.Timestamp | pd.Timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, str):
        return repr(value) if NEEDS_QUOTES.search(value) else value
    if isinstance(value, float):
        return number_text(value)
    return str(value)


def name_text(name: str) -> str:
    """A column's name, quoted only if it would break the line."""
    on_one_line = "".join(name.splitlines())
    return name if name == on_one_line else repr(name)


@lru_cache(maxsize=4096)  # the rules of a branch share its thresholds
def cut_text(cut: Cut, column: Column) -> str:
    """A threshold in few digits, but enough to route every training row as the tree does."""
    if column.kind == "number":
        return number_text(cut.threshold, digits_needed(cut))
    return value_text(roundest_time(cut, column))


def digits_needed(cut: Cut) -> int:
    """How many digits keep a threshold well clear of the values on either side of it."""
    slack = (cut.above - cut.threshold) / 10
    size = abs(cut.threshold)

    def error(digits: int) -> float:
        return abs(round_to_digits(size, digits) - size)

    if error(7) <= min(slack, 1e-12 * size):  # a short number, such as 1234.5, is shown whole
        return 7
    for digits in range(4, ALL_DIGITS):
        if error(digits) <= slack:
            return digits
    return ALL_DIGITS


def roundest_time(cut: Cut, column: Column) -> pd.Timestamp | pd.Timedelta:
    """A threshold on dates or durations, rounded up as far as it can go and pass no value."""
    threshold = column.decode(cut.threshold)
    above = column.decode(cut.above)
    # In a time zone, pandas refuses to round to an hour that the clocks skip or repeat.
    on_the_clock = threshold.tz_localize(None) if column.zone else threshold
    for unit in ("D", "min", "s", "ms"):
        rise = on_the_clock.ceil(unit) - on_the_clock
        if threshold + rise <= above:
            return threshold + rise
    return threshold


def condition_text(
    schema: Schema,
    j: int,
    condition: Condition,
    *,
    pretty: bool = False,
    most_listed: int | None = None,
) -> str:
    """A condition on column `j`.

    `pretty` uses the signs of print, and `most_listed` shortens a long list of levels.
    """
    name = name_text(schema.name(j))
    column = schema.columns[j]
    if condition.no_value:
        return f"{name} is missing"
    if condition.levels:
        text = levels_text(name, column, condition, most_listed)
    elif condition.low.threshold > -math.inf or condition.high.threshold < math.inf:
        text = range_text(name, column, condition, pretty)
    else:
        return f"{name} is not missing"
    return f"{text} or missing" if condition.missing else text


def levels_text(name: str, column: Column, condition: Condition, most_listed: int | None) -> str:
    """Such as `colour = red`, or `colour not in {red, green}`."""
    levels = sorted(condition.levels)
    if len(levels) == 1 and not condition.all_but:
        verb = "is" if column.kind == "boolean" else "="
        return f"{name} {verb} {value_text(column.levels[levels[0]])}"

    shown = levels
    if most_listed is not None and len(levels) > most_listed:
        shown = levels[: most_listed - 1]  # the count of the others takes the last place
    words = [value_text(column.levels[level]) for level in shown]
    if not shown:
        words.append(f"{len(levels):,} levels")
    elif len(shown) < len(levels):
        words.append(f"… {len(levels) - len(shown):,} more")
    verb = "not in" if condition.all_but else "in"
    listed = "{" + ", ".join(words) + "}"
    return f"{name} {verb} {listed}"


def range_text(name: str, column: Column, condition: Condition, pretty: bool) -> str:
    """Such as `x < 5`, `x >= 2`, or `2 <= x < 5`."""
    if condition.low.threshold == -math.inf:
        return f"{name} < {cut_text(condition.high, column)}"
    low = cut_text(condition.low, column)
    if condition.high.threshold == math.inf:
        at_least = "≥" if pretty else ">="
        return f"{name} {at_least} {low}"
    at_most = "≤" if pretty else "<="
    return f"{low} {at_most} {name} < {cut_text(condition.high, column)}"
