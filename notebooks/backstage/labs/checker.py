"""Check a student's functions, and say what is wrong as a teacher would."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cartlib import lecture

from . import a_cases, b_cases, c_cases
from .matching import usual_mistake
from .reading import has_dots, is_blank, names_used
from .steps import Step, define
from .trial import LOOPS, RECURSES, Outcome, attempt, outcomes_of
from .values import copied
from .wording import failure, listed, paragraph

STEPS = {"A": a_cases.STEPS, "B": b_cases.STEPS, "C": c_cases.STEPS}
DOTS = "There are still three dots in your function, where some code should be."


class Lab:
    """The checker of one lab. `namespace` is the notebook's `globals()`."""

    def __init__(self, letter: str, namespace: dict[str, Any]) -> None:
        self.steps = STEPS[letter]
        self.namespace = namespace
        self.case: tuple = ()  # the arguments on which a function last failed

    def check(self, name: str) -> None:
        """Try your function on small cases, and show the smallest that it gets wrong."""
        step = self._step(name)
        function = self.namespace.get(step.name)
        if not callable(function):
            print(f"There is no function `{step.name}` yet. Run the cell that defines it.")
        elif is_blank(function):
            print(f"`{step.name}` is waiting for your code, in place of the three dots.")
        elif self._passes(step):
            print(f"Correct. `{step.name}` passes all {len(step.cases)} cases.")
        else:
            self._diagnose(step)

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
        steps = self.steps
        if last:
            last_step = self._step(last)
            steps = self._steps_before(last_step) + [last_step]
        with self._standing_in(steps) as faulty:
            if faulty:
                print(paragraph(f"Run this cell again when you have finished {listed(faulty)}."))
        return not faulty

    def _step(self, given: Any) -> Step:
        """The step of a name, or of the function itself, which students also pass."""
        name = getattr(given, "__name__", given)
        steps = {step.name: step for step in self.steps}
        if name not in steps:
            raise ValueError(f"This lab's functions are {listed(list(steps))}, not {name!r}.")
        return steps[name]

    def _steps_before(self, step: Step) -> list[Step]:
        return self.steps[: self.steps.index(step)]

    def _passes(self, step: Step) -> bool:
        function = self.namespace.get(step.name)
        if not callable(function) or is_blank(function):
            return False
        return all(attempt(step, case, self.namespace).right for case in step.cases)

    @contextmanager
    def _standing_in(self, steps: list[Step]) -> Iterator[list[str]]:
        """For a while, put solutions in place of those functions that fail. Gives their names."""
        names = [step.name for step in steps]
        own = {name: self.namespace[name] for name in names if name in self.namespace}
        faulty: list[str] = []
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

    def _diagnose(self, step: Step) -> None:
        """Say what is wrong with this function itself, apart from the earlier ones that it uses."""
        used = names_used(step.name, self.namespace)
        earlier = [other for other in self._steps_before(step) if other.name in used]
        with self._standing_in(earlier) as borrowed:
            outcomes = outcomes_of(step, self.namespace)

        wrong = [i for i, outcome in enumerate(outcomes) if not outcome.right]
        if wrong:
            first = wrong[0]
            self.case = copied(step.cases[first].arguments)
            print("\n\n".join(self._smallest_failure(step, outcomes, first, borrowed)))
        elif borrowed:
            words = (
                f"`{step.name}` itself is right: it passes with the course's {listed(borrowed)}. "
                f"The fault is in your {listed(borrowed)}, so go back to that check."
            )
            print(paragraph(words))
        else:
            print(f"`{step.name}` failed once and then passed. Does it depend on earlier calls?")

    def _smallest_failure(
        self, step: Step, outcomes: list[Outcome], first: int, borrowed: list[str]
    ) -> Iterator[str]:
        """The paragraphs about case `first`. `borrowed` names the solutions that stood in."""
        outcome = outcomes[first]
        yield f"Not yet. This is the smallest case that `{step.name}` gets wrong."
        yield failure(step, step.cases[first], outcome)
        hint = outcome.hint or usual_mistake(step, outcomes, first)
        if hint:
            yield paragraph(hint)
        if has_dots(self.namespace[step.name]):
            yield DOTS
        if borrowed:
            yield paragraph(
                f"This fault is in `{step.name}` itself. We ran it with the course's "
                f"{listed(borrowed)}, as yours did not pass."
            )
        if outcome.hint not in (LOOPS, RECURSES):  # that call would never return
            yield f"To try this case yourself: {step.name}(*lab.case)"
