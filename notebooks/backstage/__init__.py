"""Out of the lectures' sight: the code of their illustrations, and the keys to their exercises."""

from .answers import check, practise, solution
from .folds import reveal

__all__ = ["check", "practise", "reveal", "solution"]
