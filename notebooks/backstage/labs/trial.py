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

from .steps import Case, Step, Wrong
from .values import copied, same

MOST_SECONDS = 5.0  # a right answer takes milliseconds
MOST_DEPTH = 60  # and a few levels of calls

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


@dataclass(kw_only=True)
class Outcome:
    """What came of one case."""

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
    """Try the step's function in `namespace`, and keep what it prints."""
    printed = io.StringIO()
    with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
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
        return Outcome(
            error=f"{type(error).__name__}: {error}",
            where=where(error, namespace),
            hint=AN_ARRAY if wants_a_series(error) else "",
        )
    outcome = mark(step, case, answer)
    if not same(case.arguments, arguments):
        return Outcome(answer=outcome.answer, hint=CHANGED)
    return outcome


def wants_a_series(error: BaseException) -> bool:
    """Whether a Series' method was asked of an array, a natural habit after the lectures."""
    if not isinstance(error, AttributeError):
        return False
    return isinstance(error.obj, np.ndarray) and error.name in dir(pd.Series)


def mark(step: Step, case: Case, returned: Any) -> Outcome:
    answer = returned  # if it cannot be read, it is shown as it came
    try:
        answer = step.read(returned, *case.arguments)
        return Outcome(right=step.accepts(answer, case), answer=answer)
    except Wrong as wrong:
        return Outcome(answer=answer, hint=str(wrong))
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
        hint = f"It should return {step.returns}."
        if answer is None:
            hint += f" {NO_RETURN}"
        return Outcome(answer=answer, hint=hint)


@contextmanager
def limits(namespace: dict[str, Any]) -> Iterator[None]:
    """Watch the lines of the functions in this namespace, and stop them if they would not stop."""
    deadline = time.monotonic() + MOST_SECONDS
    depth = 0

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal depth
        if frame.f_globals is not namespace:
            return None  # a library's function, whose lines then run unwatched
        if event == "call":
            depth += 1
        elif event == "return":
            depth -= 1
        if depth > MOST_DEPTH:
            raise Endless(RECURSES)
        if time.monotonic() > deadline:
            raise Endless(LOOPS)
        return watch

    earlier_tracer = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(earlier_tracer)


def where(error: BaseException, namespace: dict[str, Any]) -> str:
    """The last few of the student's own lines on the way to an error."""
    own_frames = [
        (frame, line_number)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    stack = traceback.StackSummary.extract(own_frames)
    lines = [f"in {call.name}: {call.line}" for call in stack]
    distinct = list(dict.fromkeys(lines))  # a recursion repeats its lines
    return "\n".join(distinct[-3:])


def outcomes_of(step: Step, namespace: dict[str, Any]) -> list[Outcome]:
    """The outcome of each case, up to the first whose fault needs no more evidence."""
    outcomes = []
    for case in step.cases:
        outcome = attempt(step, case, namespace)
        outcomes.append(outcome)
        if outcome.hint:
            break
    return outcomes
