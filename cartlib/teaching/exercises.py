"""Exercises that answer back."""

import math
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from ..show.describe import Text


class Exercise:
    """A question with a number for its answer. `slips` maps a hint to the answer it is for."""

    also: Collection[float] = ()  # other right answers, as when a tie can go either way

    def __init__(self, answer: float, slips: Mapping[str, float] | None = None) -> None:
        self.answer, self.slips = answer, dict(slips or {})

    def check(self, given: Any = ...) -> Text:
        """Say whether an answer is right to three digits, and hint if it is a usual slip."""
        if given is ... or given is None:
            return Text("Put your answer in place of the three dots.")
        if not isinstance(given, Real):
            return Text("The answer is a single number.")
        if any(agrees(float(given), right) for right in (self.answer, *self.also)):
            return Text("Correct.")
        for hint, slip in self.slips.items():
            if agrees(float(given), slip):
                return Text(f"Not yet. {hint}")
        if math.isclose(given, self.answer, rel_tol=0.03) and self.answer % 1:
            return Text("Close. Keep more digits along the way, and give three.")
        return Text("Not yet. Try again, or unfold the solution.")


def agrees(given: float, answer: float) -> bool:
    """Equal to three significant digits or three decimals; a whole number must be exact."""
    if abs(answer - round(answer)) < 1e-9:
        return abs(given - answer) < 1e-6
    return abs(given - answer) <= 0.75 * max(10 ** (math.floor(math.log10(abs(answer))) - 2), 0.001)
