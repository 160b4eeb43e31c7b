"""What a lecture's exercises call: to ask for an answer, to mark it, and to show the solution."""

from collections.abc import Callable
from inspect import cleandoc
from typing import TypeVar

import cartlib
from cartlib.export.display import Text
from cartlib.lecture import Output

from ..keys import maker_of
from .box import answer_box, practice_box
from .folds import reveal

PREPARED = 10  # the problems in a practice box, which has no kernel to make more
Result = TypeVar("Result")


def discreetly(name: str, work: Callable[[], Result]) -> Result:
    """A traceback through a key would quote its lines, and so give the answer away."""
    try:
        return work()
    except Exception as error:
        advice = "If you have edited cartlib, undo that and restart the kernel."
        raise RuntimeError(f"The key to {name} failed with {error!r}. {advice}") from None


def check(name: str, answer: object = ...) -> Text | Output:
    """Mark your answer to an exercise. With no answer, show a box to type it in."""
    key = discreetly(name, maker_of(name))
    if key.answer is None:
        return Text(f"The answer to {name} is not a number. Compare yours with the solution.")
    if answer is ... or answer is None:
        return answer_box(name, key)
    return key.check(answer)


def solution(name: str, worked: object = None) -> Output:
    """An exercise's solution, folded. Older copies of the lectures pass `worked`, to no effect."""
    key = discreetly(name, maker_of(name))
    working = cleandoc(key.working)
    if key.show is None:
        return reveal(name, working)
    return reveal(name, working, discreetly(name, key.show))


def practise(name: str, kind: str, seed: int | str = 0) -> Output:
    """A problem from `cartlib.practice`, with its box and solution, and more to step through."""
    seeds = [seed]
    for i in range(1, PREPARED):
        seeds.append(seed + i if isinstance(seed, int) else f"{seed}-{i}")
    problems = {each: cartlib.practice(kind, each) for each in seeds}
    return practice_box(name, problems)
