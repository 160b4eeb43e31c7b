"""Run a student's function on one case, and come back whatever it does."""

import io
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from .steps import Case, Step, Wrong, same

MOST_SECONDS, MOST_DEPTH = 5.0, 60  # a right answer takes milliseconds, and a few levels
CHANGED = (
    "Your function changed its input, which the caller still needs. Build something new, or work "
    "on a copy."
)
RECURSES = (
    "It calls itself without end. Is there a case in which it stops, and is each call given a "
    "smaller problem?"
)
LOOPS = "It was still running after some seconds. Does each turn of the loop bring its end nearer?"
AN_ARRAY = "That is a NumPy array. For pandas' methods, wrap it in `pd.Series(...)` first."
NO_RETURN = "Is a `return` missing? Printing an answer does not return it."


class Endless(BaseException):
    """Not an Exception, so that the student's own `except` lets it through."""


@dataclass
class Outcome:
    right: bool = False
    answer: Any = None
    error: str = ""  # in place of an answer
    where: str = ""  # the student's lines that led to the error
    hint: str = ""  # what is wrong, if one case is enough to tell
    printed: str = ""

    def is_like(self, other: "Outcome") -> bool:
        if self.hint or other.hint:
            return self.hint == other.hint
        return self.error == other.error and same(self.answer, other.answer)


def attempt(step: Step, case: Case, namespace: dict[str, Any]) -> Outcome:
    with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
        outcome = run(step, case, namespace)
    outcome.printed = printed.getvalue()
    return outcome


def run(step: Step, case: Case, namespace: dict[str, Any]) -> Outcome:
    arguments = copied(case.arguments)
    try:
        with limits(namespace):
            answer = step.call(namespace[step.name], *arguments)
    except Endless as endless:
        return Outcome(error="no answer", hint=str(endless))
    except RecursionError:
        return Outcome(error="no answer", hint=RECURSES)
    except (Exception, SystemExit) as error:
        hint = AN_ARRAY * wants_a_series(error)
        return Outcome(
            False, None, f"{type(error).__name__}: {error}", where(error, namespace), hint
        )
    outcome = mark(step, case, answer)
    return (
        outcome if same(case.arguments, arguments) else Outcome(False, outcome.answer, hint=CHANGED)
    )


def wants_a_series(error: BaseException) -> bool:
    """The lectures' targets are Series, so the habit is natural."""
    on_array = isinstance(error, AttributeError) and isinstance(error.obj, np.ndarray)
    return on_array and getattr(error, "name", "") in dir(pd.Series)


def mark(step: Step, case: Case, answer: Any) -> Outcome:
    try:
        answer = step.read(answer, *case.arguments)
        return Outcome(step.accepts(answer, case), answer)
    except Wrong as wrong:
        return Outcome(answer=answer, hint=str(wrong))
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
        hint = f"It should return {step.returns}."
        return Outcome(answer=answer, hint=f"{hint} {NO_RETURN}" if answer is None else hint)


def copied(value: Any) -> Any:
    """A copy of the data. Functions and fitted trees are shared."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(copied, value))
    return value.copy() if isinstance(value, np.ndarray | pd.DataFrame) else value


@contextmanager
def limits(namespace: dict[str, Any]) -> Iterator[None]:
    """Watch the lines of the functions in this namespace, and stop them if they would not stop."""
    deadline, depth, before = time.monotonic() + MOST_SECONDS, 0, sys.gettrace()

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal depth
        if frame.f_globals is not namespace:
            return None
        depth += (event == "call") - (event == "return")
        if depth > MOST_DEPTH:
            raise Endless(RECURSES)
        if time.monotonic() > deadline:
            raise Endless(LOOPS)
        return watch

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)


def where(error: BaseException, namespace: dict[str, Any]) -> str:
    """The last few of the student's own lines on the way to an error."""
    frames = [
        pair for pair in traceback.walk_tb(error.__traceback__) if pair[0].f_globals is namespace
    ]
    lines = [f"in {at.name}: {at.line}" for at in traceback.StackSummary.extract(frames)]
    return "\n".join(list(dict.fromkeys(lines))[-3:])
