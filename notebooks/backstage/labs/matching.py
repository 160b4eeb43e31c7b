"""Recognise a usual mistake, by comparing the student's answers with those that it gives."""

from functools import cache
from statistics import mean
from typing import NamedTuple

from .steps import Mistake, Step, define
from .trial import Outcome, outcomes_of

ENOUGH = 0.8  # the likeness at which a mistake is named
ENOUGH_WITH_TIES = 0.55  # less, since the student may break ties in another way


class Suspect(NamedTuple):
    hint: str
    likeness: float
    alike_at_first: bool  # on the first case that the student gets wrong


def usual_mistake(step: Step, outcomes: list[Outcome], first: int) -> str:
    """The hint of the mistake that goes wrong as the student does, on case `first` and the rest."""
    suspects = []
    for mistake, mistaken in mistaken_outcomes(step):
        if first < len(mistaken) and not mistaken[first].right:
            suspect = Suspect(
                hint=mistake.hint,
                likeness=likeness(outcomes, mistaken),
                alike_at_first=outcomes[first].is_like(mistaken[first]),
            )
            suspects.append(suspect)
    if not suspects:
        return ""

    best = max(suspects, key=lambda suspect: (suspect.likeness, suspect.alike_at_first))
    enough = ENOUGH_WITH_TIES if step.judge and best.alike_at_first else ENOUGH
    if best.likeness < enough:
        return ""
    return f"Your answers match a usual mistake. {best.hint}"


@cache
def mistaken_outcomes(step: Step) -> list[tuple[Mistake, list[Outcome]]]:
    """Each usual mistake, with the outcomes of the solution that has it."""
    found = []
    for mistake in step.mistakes:
        namespace = dict(step.solution.__globals__)
        define(step.source(mistake), namespace)
        found.append((mistake, outcomes_of(step, namespace)))
    return found


def likeness(outcomes: list[Outcome], others: list[Outcome]) -> float:
    """Over the cases that either gets wrong: 1 for the same wrong answer, a half for another."""
    scores = []
    for one, other in zip(outcomes, others, strict=False):
        if one.right and other.right:
            continue
        if one.right or other.right:
            scores.append(0)
        elif one.is_like(other):
            scores.append(1)
        else:
            scores.append(0.5)
    return mean(scores)
