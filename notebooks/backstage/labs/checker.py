"""Check a student's functions, and say what is wrong as a teacher would."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from statistics import mean
from typing import Any

from cartlib import lecture

from . import a_cases, b_cases, c_cases
from .reading import has_dots, is_blank, names_used
from .steps import Step, define
from .trial import LOOPS, RECURSES, Outcome, attempt, copied
from .wording import failure, listed, paragraph

STEPS = {"A": a_cases.STEPS, "B": b_cases.STEPS, "C": c_cases.STEPS}
DOTS = "There are still three dots in your function, where some code should be."


class Lab:
    """The checker of one lab. `namespace` is the notebook's `globals()`."""

    def __init__(self, letter: str, namespace: dict[str, Any]) -> None:
        self.steps, self.namespace = STEPS[letter], namespace
        self.case: tuple = ()  # the arguments on which a function last failed

    def check(self, name: str) -> None:
        """Try your function on small cases, and show the smallest that it gets wrong."""
        step = self._step(name)
        if not callable(function := self.namespace.get(step.name)):
            print(f"There is no function `{step.name}` yet. Run the cell that defines it.")
        elif is_blank(function):
            print(f"`{step.name}` is waiting for your code, in place of the three dots.")
        elif self._passes(step):
            print(f"Correct. `{step.name}` passes all {len(step.cases)} cases.")
        else:
            print(*self._diagnosis(step), sep="\n\n")

    def show(self, name: str) -> lecture.Output:
        """Show the solution to one function."""
        return lecture.source(self._step(name).solution)

    def adopt(self, name: str) -> None:
        """Use the solution in place of your function, until you run your own cell again."""
        step = self._step(name)
        define(step.source(), self.namespace)
        print(f"`{step.name}` is now the course's solution.")

    def ready(self, last: str | None = None) -> bool:
        """Whether every function is right, or every one up to `last`. If not, say which."""
        count = self.steps.index(self._step(last)) + 1 if last else len(self.steps)
        with self._standing_in(self.steps[:count]) as faulty:
            if faulty:
                print(paragraph(f"Run this cell again when you have finished {listed(faulty)}."))
        return not faulty

    def _step(self, name: Any) -> Step:
        steps = {step.name: step for step in self.steps}
        name = getattr(name, "__name__", name)
        if name not in steps:
            raise ValueError(f"This lab's functions are {listed(list(steps))}, not {name!r}.")
        return steps[name]

    def _passes(self, step: Step) -> bool:
        function = self.namespace.get(step.name)
        if not callable(function) or is_blank(function):
            return False
        return all(attempt(step, case, self.namespace).right for case in step.cases)

    @contextmanager
    def _standing_in(self, steps: list[Step]) -> Iterator[list[str]]:
        """For a while, put solutions in place of those functions that fail. Gives their names."""
        faulty: list[str] = []
        own = {s.name: self.namespace[s.name] for s in steps if s.name in self.namespace}
        try:
            for step in steps:
                if not self._passes(step):
                    faulty.append(step.name)
                    self.namespace[step.name] = step.solution
            yield faulty
        finally:
            for name in faulty:
                del self.namespace[name]
            self.namespace.update(own)

    def _diagnosis(self, step: Step) -> Iterator[str]:
        """What is wrong with this function itself, apart from the earlier ones that it uses."""
        used = names_used(step.name, self.namespace)
        earlier = [other for other in self.steps[: self.steps.index(step)] if other.name in used]
        with self._standing_in(earlier) as borrowed:
            outcomes = outcomes_of(step, self.namespace)
        wrong = [i for i, outcome in enumerate(outcomes) if not outcome.right]
        if not wrong and borrowed:
            yield paragraph(
                f"`{step.name}` itself is right: it passes with the course's {listed(borrowed)}. "
                f"The fault is in your {listed(borrowed)}, so go back to that check."
            )
        elif not wrong:
            yield f"`{step.name}` failed once and then passed. Does it depend on earlier calls?"
        else:
            yield from self._smallest_failure(step, outcomes, wrong[0], borrowed)

    def _smallest_failure(
        self, step: Step, outcomes: list[Outcome], first: int, borrowed: list[str]
    ) -> Iterator[str]:
        case, outcome = step.cases[first], outcomes[first]
        self.case = copied(case.arguments)
        yield f"Not yet. This is the smallest case that `{step.name}` gets wrong."
        yield failure(step, case, outcome)
        if hint := outcome.hint or usual_mistake(step, outcomes, first):
            yield paragraph(hint)
        if has_dots(self.namespace[step.name]):
            yield DOTS
        if borrowed:
            yield paragraph(
                f"This fault is in `{step.name}` itself. We ran it with the course's "
                f"{listed(borrowed)}, as yours did not pass."
            )
        if outcome.hint not in (LOOPS, RECURSES):
            yield f"To try this case yourself: {step.name}(*lab.case)"


def outcomes_of(step: Step, namespace: dict[str, Any]) -> list[Outcome]:
    """The outcome of each case, up to the first whose fault needs no more evidence."""
    outcomes = []
    for case in step.cases:
        outcomes.append(attempt(step, case, namespace))
        if outcomes[-1].hint:
            break
    return outcomes


@cache
def mistaken_outcomes(step: Step) -> list[tuple[str, list[Outcome]]]:
    found = []
    for mistake in step.mistakes:
        define(step.source(mistake), namespace := dict(step.solution.__globals__))
        found.append((mistake.hint, outcomes_of(step, namespace)))
    return found


def usual_mistake(step: Step, outcomes: list[Outcome], first: int) -> str:
    """The hint of the mistake that goes wrong as the student does, on case `first` and the rest."""
    suspects = [
        (likeness(outcomes, others), outcomes[first].is_like(others[first]), hint)
        for hint, others in mistaken_outcomes(step)
        if first < len(others) and not others[first].right
    ]
    score, alike_here, hint = max(suspects, key=lambda found: found[:2], default=(0, False, ""))
    enough = 0.55 if step.judge and alike_here else 0.8  # ties may be broken in other ways
    return f"Your answers match a usual mistake. {hint}" if score >= enough else ""


def likeness(outcomes: list[Outcome], others: list[Outcome]) -> float:
    """Over the cases that either gets wrong: 1 for the same wrong answer, a half for another."""
    pairs = [(a, b) for a, b in zip(outcomes, others, strict=False) if not (a.right and b.right)]
    return mean(0 if a.right or b.right else 1 if a.is_like(b) else 0.5 for a, b in pairs)
