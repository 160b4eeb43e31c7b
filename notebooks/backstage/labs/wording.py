"""A failing case in words: its input, the answer expected, and the answer that came."""

import inspect
import textwrap
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from .steps import Case, Step
from .trees import outline
from .trial import Outcome

WIDTH = 88
MARGIN = 14  # the room for a label, such as "expected"
MOST_LINES = 12
MOST_ITEMS = 24


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def listed(names: list[str]) -> str:
    """As in "`a`, `b` and `c`"."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) == 1:
        return quoted[0]
    return ", ".join(quoted[:-1]) + " and " + quoted[-1]


def inline(value: Any, depth: int = 0) -> str:
    """Any value on one line, cut short if it is long or deeply nested."""
    if depth > 3:
        return "..."
    if isinstance(value, dict):
        entries = [f"{key!r}: {inline(item, depth + 1)}" for key, item in value.items()]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list | tuple | pd.Series | pd.Index) or getattr(value, "ndim", 0) == 1:
        parts = [inline(item, depth + 1) for item in islice(value, MOST_ITEMS)]
        if len(value) > MOST_ITEMS:
            parts.append("...")
        text = ", ".join(parts)
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return single(value)


def single(value: Any) -> str:
    """A value that holds no others. A function goes by its name."""
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value:z.6g}"
    return getattr(value, "__name__", repr(value))


def by_columns(X: pd.DataFrame) -> str:
    lines = [f"column {name!r}: {inline(column)}" for name, column in X.items()]
    counts_rows = isinstance(X.index, pd.RangeIndex) and X.index.step == 1
    if not counts_rows:
        lines.append(f"index: {inline(X.index)}")
    return "\n".join(lines)


def shown(value: Any) -> str:
    """A tree as an outline, a table by its columns, and a list of lists a line each."""
    if isinstance(value, pd.DataFrame):
        return by_columns(value)
    if isinstance(value, dict):
        try:
            return outline(value)
        except (TypeError, ValueError, KeyError, RecursionError):  # it is not a sound tree
            return inline(value)
    if isinstance(value, list) and any(isinstance(v, list | tuple | np.ndarray) for v in value):
        return "\n".join(inline(item) for item in value)
    return inline(value)


def labelled(label: str, text: str) -> str:
    """The text, wrapped and cut short, with the label in its margin."""
    lines = []
    for line in text.splitlines():
        lines += textwrap.wrap(line, WIDTH - MARGIN)
    if len(lines) > MOST_LINES:
        lines = lines[:MOST_LINES] + ["..."]
    new_line = "\n" + " " * MARGIN
    return f"  {label}".ljust(MARGIN) + new_line.join(lines)


def inputs(step: Step, case: Case) -> list[str]:
    """Each argument, labelled with its parameter's name."""
    parameters = inspect.signature(step.solution).parameters
    given = dict(zip(parameters, case.arguments, strict=True))
    lines = []
    for name, value in given.items():
        if name == "trees":
            predictions = [tree.predict(given["X"]) for tree in value]
            text = f"for the rows of X they predict, a line each:\n{shown(predictions)}"
        else:
            text = shown(value)
        lines.append(labelled(name, text))
    return lines


def failure(step: Step, case: Case, outcome: Outcome) -> str:
    expected = case.expected if isinstance(case.expected, str) else shown(case.expected)
    results = {
        "expected": expected,
        "got": outcome.error or shown(outcome.answer),
        "raised": outcome.where,
        "printed": outcome.printed,
        "note": "" if outcome.error else step.note,
    }
    lines = [labelled(label, text) for label, text in results.items() if text]
    return "\n".join(inputs(step, case)) + "\n\n" + "\n".join(lines)
