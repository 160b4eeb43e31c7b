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

WIDTH, MARGIN, MOST_LINES, MOST_ITEMS = 88, 14, 12, 24


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def inline(value: Any, depth: int = 0) -> str:
    if depth > 3:
        return "..."
    if isinstance(value, dict):
        return f"{{{', '.join(f'{k!r}: {inline(v, depth + 1)}' for k, v in value.items())}}}"
    if isinstance(value, list | tuple | pd.Series | pd.Index) or getattr(value, "ndim", 0) == 1:
        parts = [inline(item, depth + 1) for item in islice(value, MOST_ITEMS)]
        text = ", ".join(parts + ["..."] * (len(value) > MOST_ITEMS))
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    value = value.item() if isinstance(value, np.generic) else value
    return f"{value:z.6g}" if isinstance(value, float) else getattr(value, "__name__", repr(value))


def shown(value: Any) -> str:
    """A tree as an outline, a table by its columns, and a list of lists a line each."""
    if isinstance(value, pd.DataFrame):
        columns = [f"column {name!r}: {inline(column)}" for name, column in value.items()]
        own_index = not isinstance(value.index, pd.RangeIndex) or value.index.step != 1
        return "\n".join(columns + [f"index: {inline(value.index)}"] * own_index)
    if isinstance(value, dict):
        try:
            return outline(value)
        except (TypeError, ValueError, KeyError, RecursionError):
            return inline(value)
    if isinstance(value, list) and any(isinstance(v, list | tuple | np.ndarray) for v in value):
        return "\n".join(map(inline, value))
    return inline(value)


def labelled(label: str, text: str) -> str:
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, WIDTH - MARGIN)]
    lines = lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES)
    return f"  {label}".ljust(MARGIN) + f"\n{' ' * MARGIN}".join(lines)


def inputs(step: Step, case: Case) -> list[str]:
    given = dict(zip(inspect.signature(step.solution).parameters, case.arguments, strict=True))
    texts = {name: shown(value) for name, value in given.items() if name != "trees"}
    if "trees" in given:
        predictions = shown([tree.predict(given["X"]) for tree in given["trees"]])
        texts["trees"] = f"for the rows of X they predict, a line each:\n{predictions}"
    return [labelled(name, texts[name]) for name in given]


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
    return "\n".join([*inputs(step, case), "", *lines])
