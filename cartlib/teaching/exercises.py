"""Exercises that answer back."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..export.display import Text
from ..export.wording import round_to_digits

DECIMAL = r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
# A number, perhaps over another, and perhaps a percent sign. JavaScript reads this alike.
WRITTEN = rf"^\s*{DECIMAL}(?:\s*/\s*{DECIMAL})?\s*(%?)\s*$"

RIGHT = "Correct."
CLOSE = "Close. Keep more digits, both along the way and in your answer."
WRONG = "Not yet. Try again, or unfold the solution."
UNREAD = "Give one number: 0.25, 1/4 or 25%."
EXACTLY = 1e-6  # the reach of a verdict that is for one number alone


class Verdict(NamedTuple):
    """What to say of any answer that is within `reach` of `centre`."""

    centre: float
    reach: float
    text: str


class Exercise:
    """A question with a number for its answer. `slips` maps a hint to the answer it is for."""

    also: Collection[float] = ()  # other right answers, as when a tie can go either way

    def __init__(self, answer: float, slips: Mapping[str, float] | None = None) -> None:
        self.answer = answer
        self.slips = dict(slips or {})

    def check(self, given: Any = ...) -> Text:
        """Mark a number, or text such as "1/4" or "25%", and hint if it is a usual slip."""
        if given is ... or given is None:
            return Text("Put your answer in place of the three dots.")
        number = read_number(given)
        if number is None:
            return Text(UNREAD)
        for verdict in self.verdicts():
            if abs(number - verdict.centre) <= verdict.reach:
                return Text(verdict.text)
        return Text(WRONG)

    def verdicts(self) -> list[Verdict]:
        """All the marking, as a list: the first verdict that reaches an answer marks it."""
        rights = {steady(value): RIGHT for value in (self.answer, *self.also)}
        slips = {steady(value): f"Not yet. {hint}" for hint, value in self.slips.items()}
        foreseen = slips | rights

        verdicts = []
        exact = texts_for_roundings(foreseen) | foreseen
        for value, text in exact.items():
            verdicts.append(Verdict(centre=value, reach=EXACTLY, text=text))
        # A whole number is a count, which must be exact. Any other may be a little out.
        for value, text in foreseen.items():
            if not value.is_integer():
                verdicts.append(Verdict(centre=value, reach=leeway(value, foreseen), text=text))
        fractions = [value for value in rights if not value.is_integer()]
        for value in fractions:
            verdicts.append(Verdict(centre=round_to_digits(value, 1), reach=EXACTLY, text=CLOSE))
        for value in fractions:
            verdicts.append(Verdict(centre=value, reach=0.03 * abs(value), text=CLOSE))
        return verdicts


def read_number(given: Any) -> float | None:
    """The one number in an answer, which may be text, or an array of one. Otherwise None."""
    items = np.asarray(given, dtype=object).ravel()
    if len(items) != 1:
        return None
    text = str(items[0]).replace("−", "-")
    written = re.match(WRITTEN, text)
    if written is None:
        return None
    numerator, denominator, percent_sign = written.groups()
    divisor = float(denominator or 1)
    if divisor == 0:
        return None
    number = float(numerator) / divisor
    return number / 100 if percent_sign else number


def steady(value: float) -> float:
    """A value without its last digits, which differ between machines."""
    return float(f"{value:z.7f}")


def roundings(value: float) -> list[float]:
    """To two, three and four digits, with a half going either way. A whole number has none."""
    if value.is_integer():
        return []
    rounded = []
    for digits in (2, 3, 4):
        rounded.append(round_to_digits(value - 1e-9, digits))
        rounded.append(round_to_digits(value + 1e-9, digits))
    return rounded


def texts_for_roundings(foreseen: Mapping[float, str]) -> dict[float, str]:
    """A rounding is marked as the value it comes from, unless a slip and a right one share it."""
    of_rights = {}
    of_slips = {}
    for value, text in foreseen.items():
        for rounded in roundings(value):
            if text == RIGHT:
                of_rights[rounded] = text
            else:
                of_slips[rounded] = text
    shared = {rounded: CLOSE for rounded in of_rights if rounded in of_slips}
    return of_rights | of_slips | shared


def leeway(value: float, foreseen: Collection[float]) -> float:
    """As far as working to three decimals can stray, but never nearer to another answer."""
    reach = max(abs(value) / 1000, min(0.002, abs(value) / 10))
    for other in foreseen:
        if other != value:
            reach = min(reach, abs(value - other) / 2)
    return reach
