"""Information in bits: how much one variable says about another, and codes that achieve it."""

import heapq
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..engine.compiler import Array, inlined
from ..inputs.table import as_series
from .impurity import NO_TABLE, entropy_of, proportions

MAX_CELLS = 100_000_000


@inlined
def remaining_entropy(counts: Array, sizes: Array) -> float:
    """H(Y | X): the entropy of each row of a table of counts, weighted by that row's size."""
    bits = 0.0
    for v in range(len(counts)):
        if sizes[v] > 0:
            bits += sizes[v] * entropy_of(counts[v], sizes[v], NO_TABLE)
    return bits / sizes.sum()


@inlined
def weigh_counts(counts: Array, sizes: Array, totals: Array) -> tuple[float, float, float]:
    """The gain, split information and gain ratio of a table, given its two margins."""
    n = sizes.sum()
    gain = entropy_of(totals, n, NO_TABLE) - remaining_entropy(counts, sizes)
    gain = gain if gain > 1e-13 else 0.0  # rounding must not make a gain of nothing
    split_information = entropy_of(sizes, n, NO_TABLE)
    return gain, split_information, gain / split_information if gain else 0.0


def cross_table(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """Counts with a row per value of x (missing is one) and a column per class; their margins."""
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
    codes = [""] * len(symbols)
    groups = [(chance, [i]) for i, chance in enumerate(proportions(symbols))]
    heapq.heapify(groups)
    while len(groups) > 1:  # join the two rarest groups; one more bit tells them apart
        (p, first), (q, second) = heapq.heappop(groups), heapq.heappop(groups)
        for bit, members in (("0", first), ("1", second)):
            for i in members:
                codes[i] = bit + codes[i]
        heapq.heappush(groups, (p + q, first + second))
    return dict(zip(symbols.index, codes, strict=True))
