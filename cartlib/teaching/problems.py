"""Fresh practice problems for the calculations that exams ask for, with worked solutions."""

from collections.abc import Callable
from itertools import combinations
from unicodedata import normalize

from numpy.random import RandomState  # unlike default_rng, the same in every version of NumPy

from ..inputs.parameters import one_of, whole
from . import classification, regression
from .working import Problem, apart, by_hand

KINDS: dict[str, Callable[[RandomState], Problem | None]] = {
    "best_split": regression.best_split,
    "weakest_link": regression.weakest_link,
    "gini_split": classification.gini_split,
    "information_gain": classification.information_gain,
    "gain_ratio": classification.gain_ratio,
    "id3_root": classification.id3_root,
    "boosting_step": regression.boosting_step,
}
SMALLEST_ANSWER = 0.05  # a smaller one has too few digits within three decimals


def practice(kind: str, seed: int | str | None = None) -> Problem:
    """A problem with small numbers, on which each usual slip gives a wrong answer.

    The kinds are "best_split", "weakest_link", "gini_split", "information_gain", "gain_ratio",
    "id3_root" and "boosting_step". The same seed, a whole number or text such as a student number,
    gives the same problem everywhere; with none, each call gives a new one.
    """
    draw_problem = KINDS[one_of("kind", kind, KINDS)]
    rng = generator_for(kind, seed)
    while True:
        problem = draw_problem(rng)
        if problem is not None and is_fair(problem):
            return problem


def generator_for(kind: str, seed: int | str | None) -> RandomState:
    """The kind is part of the seed, so that one student's problems share no numbers."""
    if seed is None:
        return RandomState()
    if not isinstance(seed, str):
        seed = str(whole("seed", seed, 0))
    text = normalize("NFC", seed)  # systems differ in how they store an accented letter
    seed_bytes = f"{kind} {text}".encode()
    return RandomState(list(seed_bytes))


def is_fair(problem: Problem) -> bool:
    """Whether working by hand reaches the answer, and every slip can get its own hint."""
    answer = by_hand(problem.answer)
    if problem.worked() != answer or answer < SMALLEST_ANSWER:
        return False
    foreseen = [problem.answer, *problem.slips.values()]
    return all(apart(a, b) for a, b in combinations(foreseen, 2))
