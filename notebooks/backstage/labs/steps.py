"""A step of a lab: one function to write, the cases to try it on, and how to read its answers."""

import inspect
import linecache
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Function = Callable[..., Any]


class Wrong(Exception):
    """An answer that is wrong on its face. The message says why."""


class Case(NamedTuple):
    arguments: tuple
    expected: Any  # cartlib's answer


class Mistake(NamedTuple):
    """A usual mistake: its hint, and the edits that put it into the solution."""

    hint: str
    edits: dict[str, str]


@dataclass(eq=False)
class Step:
    solution: Function
    returns: str  # ends the sentence "It should return"
    make_cases: Callable[[], Iterable[Case]]
    read: Function  # (answer, *arguments): the answer in lists, dicts, floats and text
    mistakes: list[Mistake]
    judge: Function | None = None  # (answer, *arguments): is it right? For steps with many answers
    note: str = ""  # how to read the expected answer
    call: Function = lambda function, *arguments: function(*arguments)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def cases(self) -> list[Case]:
        return sorted(self.make_cases(), key=lambda case: size(case.arguments))

    def accepts(self, answer: Any, case: Case) -> bool:
        return self.judge(answer, *case.arguments) if self.judge else same(answer, case.expected)

    def source(self, mistake: Mistake | None = None) -> str:
        source = inspect.getsource(self.solution)
        for old, new in mistake.edits.items() if mistake else ():
            assert old in source, f"The solution to {self.name} no longer has {old!r}."
            source = source.replace(old, new)
        return source


def define(source: str, namespace: dict[str, Any]) -> None:
    """Run source as a notebook runs a cell, so that an error can quote its line."""
    file = f"<lab {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)


def size(value: Any) -> int:
    if isinstance(value, dict):
        return size(list(value.values()))
    return sum(map(size, value)) if isinstance(value, list | tuple) else np.size(value)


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
    return np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other


def number(answer: Any, *arguments: Any) -> float:
    return float(np.asarray(answer).item() + 0)  # text that spells a number is not one


def numbers(answer: Any, *arguments: Any) -> list[float]:
    return [number(item) for item in items(answer)]


def items(answer: Any) -> list:
    """The items of a list, a tuple, an array or a Series, or the rows of a table."""
    if isinstance(answer, str | dict | set):
        raise TypeError("not a sequence")
    return list(answer.to_numpy() if isinstance(answer, pd.DataFrame) else answer)


def table(columns: Any) -> pd.DataFrame:
    """Larger cases have gaps in their index, as the real tables have after `dropna`."""
    X = pd.DataFrame(columns)
    return X.set_axis(2 * X.index + 1) if len(X) > 6 else X
