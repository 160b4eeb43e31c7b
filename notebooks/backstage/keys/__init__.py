"""The key to each exercise, in a file for each lecture. Reading those spoils them."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from cartlib.teaching.exercises import Exercise

WEIGHT = "Weight each child by its share of the rows."
NATS = "That is in nats. For bits, take logarithms to base 2."
PERCENT = "If that is a percentage, put % after it."


@dataclass
class Key(Exercise):
    """`working` is Markdown, with the answer in bold. `show` makes a figure or table to follow it.

    An exercise that is answered in words has no `answer`.
    """

    working: str
    answer: float | None = None
    slips: dict[str, float] = field(default_factory=dict)
    also: Collection[float] = ()
    show: Callable[[], Any] | None = None


def maker_of(name: str) -> Callable[[], Key]:
    """For "3a", the function `key_3a` of `lecture_03.py`."""
    unknown = KeyError(f"There is no key to an exercise {name!r}.")
    parts = re.fullmatch(r"(?P<lecture>[0-9]+)[a-z]", str(name))
    if not parts:
        raise unknown
    module = f"{__name__}.lecture_{parts['lecture'].zfill(2)}"
    if not find_spec(module):
        raise unknown
    maker = getattr(import_module(module), f"key_{name}", None)
    if maker is None:
        raise unknown
    return maker
