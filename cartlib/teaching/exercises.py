"""Exercises that answer back."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..show.display import Text

DECIMAL = r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
WRITTEN = rf"^\s*{DECIMAL}(?:\s*/\s*{DECIMAL})?\s*(%?)\s*$"  # JavaScript reads this alike
RIGHT, CLOSE = "Correct.", "Close. Keep more digits, both along the way and in your answer."
WRONG, UNREAD = "Not yet. Try again, or unfold the solution.", "Give one number: 0.25, 1/4 or 25%."


class Exercise:
    """A question with a number for its answer. `slips` maps a hint to the answer it is for."""

    also: Collection[float] = ()  # other right answers, as when a tie can go either way

    def __init__(self, answer: float, slips: Mapping[str, float] | None = None) -> None:
        self.answer, self.slips = answer, dict(slips or {})

    def verdicts(self) -> list[tuple[float, float, str]]:
        """(centre, reach, verdict): the first that reaches an answer marks it."""
        rights = {float(f"{value:z.7f}"): RIGHT for value in (self.answer, *self.also)}
        known = {float(f"{v:z.7f}"): f"Not yet. {hint}" for hint, v in self.slips.items()} | rights
        fair = {short: RIGHT for value in rights for short in roundings(value)}
        slipped = {short: known[v] for v in known if v not in rights for short in roundings(v)}
        points = fair | slipped | {short: CLOSE for short in fair if short in slipped} | known
        listed = [(value, 1e-6, verdict) for value, verdict in points.items()]
        for value in (value for value in known if value % 1):
            # As far as working to three decimals can stray, but never nearer to another answer.
            stray = max(abs(value) / 1000, min(0.002, abs(value) / 10))
            gaps = [abs(value - other) / 2 for other in known if other != value]
            listed.append((value, min([stray, *gaps]), known[value]))
        listed += [(float(f"{value:.1g}"), 1e-6, CLOSE) for value in rights if value % 1]
        return listed + [(value, 0.03 * abs(value), CLOSE) for value in rights if value % 1]

    def check(self, given: Any = ...) -> Text:
        """Mark a number, or text such as "1/4" or "25%", and hint if it is a usual slip."""
        if given is ... or given is None:
            return Text("Put your answer in place of the three dots.")
        text = " and ".join(map(str, np.asarray(given, object).flat)).replace("−", "-")
        if not (parts := re.match(WRITTEN, text)) or not float(parts[2] or 1):
            return Text(UNREAD)
        number = float(parts[1]) / float(parts[2] or 1) / (100 if parts[3] else 1)
        met = (verdict for at, reach, verdict in self.verdicts() if abs(number - at) <= reach)
        return Text(next(met, WRONG))


def roundings(value: float) -> list[float]:
    """To two, three and four digits, with a half going either way. A whole number has none."""
    nudged = (value - 1e-9, value + 1e-9) if value % 1 else ()
    return [float(f"{near:.{digits}g}") for digits in (2, 3, 4) for near in nudged]
