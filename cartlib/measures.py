"""The core's formulas, for counts and columns as a reader has them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .core.impurity import gini_of, misclassification_of
from .core.information import entropy_of_counts, huffman, remaining_entropy, weigh_counts
from .engine import Array
from .inputs.columns import as_series
from .inputs.targets import check_index

MAX_CELLS = 100_000_000


def proportions(counts: ArrayLike) -> Array:
    """Counts or proportions, checked and scaled to sum to 1."""
    given = np.asarray(counts)
    if given.dtype.kind in "iuf" or all(isinstance(count, Real) for count in given.flat):
        array = given.astype(float)
        in_range = np.isfinite(array).all() and (array >= 0).all()
        if array.ndim == 1 and in_range and array.any():
            return array / array.sum()
    raise ValueError("Give a count or proportion per class: finite, none negative, not all 0.")


def gini(counts: ArrayLike) -> float:
    """The Gini index of class counts or proportions."""
    return float(gini_of(proportions(counts), 1.0))


def entropy(counts: ArrayLike) -> float:
    """The entropy of class counts or proportions, in bits."""
    return float(entropy_of_counts(proportions(counts)))


def misclassification(counts: ArrayLike) -> float:
    """The error rate of the majority class, from class counts or proportions."""
    return float(misclassification_of(proportions(counts), 1.0))


class CrossTable(NamedTuple):
    """How many rows have each value of x together with each class of y."""

    counts: Array  # a row per value, and a column per class
    sizes: Array  # the sum for each value
    totals: Array  # the sum for each class


def cross_table(x: ArrayLike, y: ArrayLike) -> CrossTable:
    """Count the rows by value and class. In x, missing is one more value."""
    check_index(x, y=y)
    x_codes, _ = as_series(x).factorize(use_na_sentinel=False)
    y_codes, _ = as_series(y).factorize()
    if len(x_codes) != len(y_codes) or len(x_codes) == 0:
        raise ValueError(f"x and y need the same rows, but have {len(x_codes)} and {len(y_codes)}.")
    if y_codes.min() < 0:
        raise ValueError("y has missing values. Set those rows aside first.")

    n_values = int(x_codes.max()) + 1
    n_classes = int(y_codes.max()) + 1
    shape = (n_values, n_classes)
    if n_values * n_classes > MAX_CELLS:
        raise ValueError(f"x and y have {shape} values; the limit is {MAX_CELLS:,} pairs.")
    counts = np.zeros(shape)
    np.add.at(counts, (x_codes, y_codes), 1)
    return CrossTable(counts=counts, sizes=counts.sum(axis=1), totals=counts.sum(axis=0))


def conditional_entropy(x: ArrayLike, y: ArrayLike) -> float:
    """H(y | x): the bits of uncertainty about y that remain once x is known."""
    table = cross_table(x, y)
    return float(remaining_entropy(table.counts, table.sizes))


def information_gain(x: ArrayLike, y: ArrayLike) -> float:
    """H(y) - H(y | x), in bits. Each distinct value of x is a branch."""
    table = cross_table(x, y)
    gain, _, _ = weigh_counts(table.counts, table.sizes, table.totals)
    return float(gain)


def gain_ratio(x: ArrayLike, y: ArrayLike) -> float:
    """The information gain divided by H(x); 0 if there is no gain."""
    table = cross_table(x, y)
    _, _, ratio = weigh_counts(table.counts, table.sizes, table.totals)
    return float(ratio)


def huffman_code(chances: Mapping[Any, float] | ArrayLike) -> dict[Any, str]:
    """The shortest prefix code on average, as {symbol: bits}. A list's symbols are 0, 1, 2 ..."""
    if isinstance(chances, Mapping):
        chances = dict(chances)
    by_symbol = pd.Series(chances)
    codes = huffman(proportions(by_symbol))
    return dict(zip(by_symbol.index, codes, strict=True))
