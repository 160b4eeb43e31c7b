"""Out of the lectures' sight: the code of their illustrations, and the keys to their exercises."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from .exercises.answers import check, practise, solution
from .exercises.folds import reveal
from .own_data import own_table, verdict

__all__ = ["check", "own_table", "practise", "reveal", "solution", "verdict"]


def __getattr__(name: str) -> ModuleType:
    """Give `figures/lecture_10.py` as `lecture_10`, so that a lecture loads only its own file."""
    module = f"{__name__}.figures.{name}"
    if name.startswith("lecture_") and find_spec(module):
        return import_module(module)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
