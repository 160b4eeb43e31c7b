"""A practice problem, and the means to write out its working as a student would."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .exercises import Exercise


class Markdown(str):
    """A string that a notebook shows as Markdown."""

    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(repr=False, eq=False)
class Problem(Exercise):
    """Shows its question. `check(answer)` marks an answer, and `solution()` works it through."""

    data: pd.DataFrame
    question: str
    working: str  # to three decimals, with its result in bold
    answer: float
    slips: dict[str, float]

    def solution(self) -> Markdown:
        return Markdown(self.working)

    def worked(self) -> float:
        """The result that the working prints, which its rounding may have moved off the answer."""
        in_bold = self.working.split("**")[1]
        return float(in_bold)

    def __repr__(self) -> str:
        return self.question

    def _repr_markdown_(self) -> str:
        return self.question


def by_hand(value: Any) -> Any:
    """To three decimals. A half goes up, whatever the last bits of the float."""
    return np.round(value + 1e-9, 3)


def written(value: float) -> str:
    """A number as the working shows it."""
    return f"{by_hand(value):zg}"


def apart(a: float, b: float) -> bool:
    """Different at two significant digits, even with the errors of working to three decimals."""
    size = by_hand(max(abs(a), abs(b), 0.01))
    magnitude = np.floor(np.log10(size))
    second_digit = 10 ** (magnitude - 1)
    return abs(by_hand(a) - by_hand(b)) > second_digit + 0.0045


def grid(columns: Any, across: bool = False) -> str:
    """A dict or a DataFrame as a paragraph of Markdown. `across` turns its columns into rows."""
    rows: list[Sequence[str]] = []
    for name, column in columns.items():
        cells = [written(value) if isinstance(value, float) else str(value) for value in column]
        rows.append([name] + cells)
    if not across:
        rows = list(zip(*rows, strict=True))  # transposed
    rule_under_header = ["---"] * len(rows[0])
    rows.insert(1, rule_under_header)
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n\n" + "\n".join(lines) + "\n\n"
