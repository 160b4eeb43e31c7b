"""The data that go into a student's function and come out of it: to make, copy and read."""

import math
from typing import Any

import numpy as np
import pandas as pd


def table(columns: Any) -> pd.DataFrame:
    """Larger cases have gaps in their index, as the real tables have after `dropna`."""
    X = pd.DataFrame(columns)
    if len(X) > 6:
        return X.set_axis(2 * X.index + 1)
    return X


def in_a_row(targets: list[int]) -> tuple[pd.DataFrame, np.ndarray]:
    """X and y, with the targets at x = 1, 2, 3 and so on."""
    X = table({"x": range(1, len(targets) + 1)})
    return X, np.array(targets, float)


def size(value: Any) -> int:
    """How many single values it holds, however they are nested."""
    if isinstance(value, dict):
        return size(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(size(item) for item in value)
    return np.size(value)


def copied(value: Any) -> Any:
    """A copy of the data. Functions and fitted trees are shared."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        container = type(value)
        return container(copied(item) for item in value)
    if isinstance(value, np.ndarray | pd.DataFrame):
        return value.copy()
    return value


def same(one: Any, other: Any) -> bool:
    """Equal, but for rounding."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float | int) and isinstance(other, float | int):
        both_nan = math.isnan(one) and math.isnan(other)
        return both_nan or math.isclose(one, other, rel_tol=1e-5, abs_tol=1e-8)
    if isinstance(one, pd.DataFrame):
        return one.equals(other)
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    return one == other


def items(answer: Any) -> list:
    """The items of a list, a tuple, an array or a Series, or the rows of a table."""
    if isinstance(answer, str | dict | set):
        raise TypeError("not a sequence")
    if isinstance(answer, pd.DataFrame):
        return list(answer.to_numpy())
    return list(answer)


# These two can serve as a step's `read`, which is also given the case's arguments.


def number(answer: Any, *arguments: Any) -> float:
    """One number, even if it comes in an array."""
    value = np.asarray(answer).item()
    return float(value + 0)  # the sum fails on text that spells a number, which float would take


def numbers(answer: Any, *arguments: Any) -> list[float]:
    return [number(item) for item in items(answer)]
