"""The core's formulas, for counts and columns as a reader has them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .core.impurity import gini_of, misclassification_of
from .core.information import entropy_of_counts, huffman, remaining_entropy, weigh_counts
from .engine.primitives import Array
from .inputs.columns import as_series
from .inputs.targets import check_index

MAX_CELLS = 100_000_000


def proportions(counts: ArrayLike) -> Array:
    """Counts or proportions, checked and scaled to sum to 1."""
    given = np.asarray(counts)
    numbers = given.dtype.kind in "iuf" or all(isinstance(count, Real) for count in given.flat)
    array = given.astype(float) if numbers else np.empty(0)
    if array.ndim != 1 or not np.isfinite(array).all() or (array < 0).any() or not array.any():
        raise ValueError("Give a count or proportion per class: finite, none negative, not all 0.")
    return array / array.sum()


def gini(counts: ArrayLike) -> float:
    """The Gini index of class counts or proportions."""
    return float(gini_of(proportions(counts), 1.0))


def entropy(counts: ArrayLike) -> float:
    """The entropy of class counts or proportions, in bits."""
    return float(entropy_of_counts(proportions(counts)))


def misclassification(counts: ArrayLike) -> float:
    """The error rate of the majority class, from class counts or proportions."""
    return float(misclassification_of(proportions(counts), 1.0))


def cross_table(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """Counts with a row per value of x (missing is one) and a column per class; their margins."""
    check_index(x, y=y)
    values, _ = as_series(x).factorize(use_na_sentinel=False)
    classes, _ = as_series(y).factorize()
    if len(values) != len(classes) or not len(values):
        raise ValueError(f"x and y need the same rows, but have {len(values)} and {len(classes)}.")
    if classes.min() < 0:
        raise ValueError("y has missing values. Set those rows aside first.")
    shape = int(values.max()) + 1, int(classes.max()) + 1
    if shape[0] * shape[1] > MAX_CELLS:
        raise ValueError(f"x and y have {shape} values; the limit is {MAX_CELLS:,} pairs.")
    counts = np.zeros(shape)
    np.add.at(counts, (values, classes), 1)
    return counts, counts.sum(axis=1), counts.sum(axis=0)


def conditional_entropy(x: ArrayLike, y: ArrayLike) -> float:
    """H(y | x): the bits of uncertainty about y that remain once x is known."""
    return float(remaining_entropy(*cross_table(x, y)[:2]))


def information_gain(x: ArrayLike, y: ArrayLike) -> float:
    """H(y) - H(y | x), in bits. Each distinct value of x is a branch."""
    return float(weigh_counts(*cross_table(x, y))[0])


def gain_ratio(x: ArrayLike, y: ArrayLike) -> float:
    """The information gain divided by H(x); 0 if there is no gain."""
    return float(weigh_counts(*cross_table(x, y))[2])


def huffman_code(chances: Mapping[Any, float] | ArrayLike) -> dict[Any, str]:
    """The shortest prefix code on average, as {symbol: bits}. A list's symbols are 0, 1, 2 ..."""
    symbols = pd.Series(dict(chances) if isinstance(chances, Mapping) else chances)
    return dict(zip(symbols.index, huffman(proportions(symbols)), strict=True))
