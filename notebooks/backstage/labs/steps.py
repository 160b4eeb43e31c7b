"""A step of a lab: one function to write, the cases to try it on, and how to read its answers."""

import inspect
import linecache
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from .values import same, size

Function = Callable[..., Any]


class Wrong(Exception):
    """An answer that is wrong on its face. The message says why."""


class Case(NamedTuple):
    arguments: tuple
    expected: Any  # cartlib's answer


class Mistake(NamedTuple):
    """A usual mistake: its hint, and the edits that put it into the solution."""

    hint: str
    edits: dict[str, str]  # from the solution's text to what replaces it


def call_once(function: Function, *arguments: Any) -> Any:
    return function(*arguments)


@dataclass(eq=False, kw_only=True)
class Step:
    solution: Function
    returns: str  # ends the sentence "It should return"
    make_cases: Callable[[], Iterable[Case]]
    read: Function  # (answer, *arguments): the answer in lists, dicts, floats and text
    mistakes: list[Mistake]
    judge: Function | None = None  # (answer, *arguments): is it right? For steps with many answers
    note: str = ""  # how to read the expected answer
    call: Function = call_once  # (function, *arguments): the answer

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def cases(self) -> list[Case]:
        """The smallest first, since the first that fails is the one shown."""
        return sorted(self.make_cases(), key=lambda case: size(case.arguments))

    def accepts(self, answer: Any, case: Case) -> bool:
        if self.judge:
            return self.judge(answer, *case.arguments)
        return same(answer, case.expected)

    def source(self, mistake: Mistake | None = None) -> str:
        """The solution's source, with a mistake put into it if one is given."""
        source = inspect.getsource(self.solution)
        if mistake is None:
            return source
        for old, new in mistake.edits.items():
            assert old in source, f"The solution to {self.name} no longer has {old!r}."
            source = source.replace(old, new)
        return source


def define(source: str, namespace: dict[str, Any]) -> None:
    """Run source as a notebook runs a cell, so that an error can quote its line."""
    file = f"<lab {hash(source)}>"
    lines = source.splitlines(keepends=True)
    modified = None  # with no time of modification, linecache never looks for the file on disk
    linecache.cache[file] = (len(source), modified, lines, file)
    exec(compile(source, file, "exec"), namespace)
