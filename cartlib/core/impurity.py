"""The formulas: how mixed a node is, and how much a split lowers that.

A criterion sees a node only through its *totals*. For classes they are the weight of each class.
For regression there is one: the weighted sum of the residuals from the node's mean.
"""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..engine.compiler import Array, call_at, inlined

SQUARED_ERROR, GINI, ENTROPY, MISCLASSIFICATION, CUSTOM = np.arange(5)
CLASS_CRITERIA = {"gini": GINI, "entropy": ENTROPY, "misclassification": MISCLASSIFICATION}
TIE = 1e-10  # numbers this close, relative to their scale, differ by rounding alone
NO_TABLE = np.empty(0)


class Criterion(NamedTuple):
    kind: Any  # one of the five constants
    address: int  # of the reader's own function, if any
    table: Array  # n log n for n = 0, 1, 2 ...; empty unless all weights are whole
    shares: Array  # room for the proportions that the reader's function is given


@inlined
def gini_of(totals: Array, weight: float) -> float:
    """The chance that two rows drawn from the node differ in class."""
    same, per_row = 0.0, 1 / weight
    for k in range(len(totals)):
        share = totals[k] * per_row
        same += share * share
    return 1 - same


@inlined
def n_log_n(n: float, table: Array) -> float:
    """n log2(n), where 0 log 0 = 0; looked up when whole counts allow it."""
    if len(table):
        return table[np.uint32(n)]
    return n * math.log2(n) if n > 0 else 0.0


@inlined
def entropy_of(totals: Array, weight: float, table: Array) -> float:
    """-sum(p log p) in bits, rearranged as (n log n - sum(n_k log n_k)) / n."""
    bits = n_log_n(weight, table)
    for k in range(len(totals)):
        bits -= n_log_n(totals[k], table)
    return bits / weight


@inlined
def misclassification_of(totals: Array, weight: float) -> float:
    """The share of rows outside the largest class."""
    largest = 0.0
    for k in range(len(totals)):
        largest = max(largest, totals[k])
    return 1 - largest / weight


@inlined
def class_impurity(criterion: Criterion, totals: Array, weight: float) -> float:
    if criterion.kind == GINI:
        return gini_of(totals, weight)
    if criterion.kind == ENTROPY:
        return entropy_of(totals, weight, criterion.table)
    if criterion.kind == MISCLASSIFICATION:
        return misclassification_of(totals, weight)
    for k in range(len(totals)):
        criterion.shares[k] = min(max(totals[k] / weight, 0.0), 1.0)
    return call_at(criterion.address, criterion.shares)


@inlined
def rss_decrease(left_total: float, left_weight: float, weight: float) -> float:
    """How far a split lowers the RSS, from the sum of the residuals that go left."""
    return left_total * left_total * weight / (left_weight * (weight - left_weight))


def n_log_n_table(weight: Array) -> Array:
    """A table for `n_log_n` if every total of these weights is a smallish whole number."""
    total = weight.sum()
    if total > 4 * len(weight) or (weight != np.floor(weight)).any():
        return NO_TABLE
    n = np.arange(total + 1)
    return n * np.log2(np.maximum(n, 1))


def proportions(counts: ArrayLike) -> Array:
    """Counts or proportions, checked and scaled to sum to 1."""
    given = np.asarray(counts)
    array = (
        given.astype(float)
        if given.dtype.kind in "iuf" or all(isinstance(c, Real) for c in given.flat)
        else np.empty(0)
    )
    if array.ndim != 1 or not np.isfinite(array).all() or (array < 0).any() or not array.any():
        raise ValueError(
            "Give one count or proportion per class: finite, none negative, not all 0."
        )
    return array / array.sum()


def gini(counts: ArrayLike) -> float:
    """The Gini index of class counts or proportions."""
    return float(gini_of(proportions(counts), 1.0))


def entropy(counts: ArrayLike) -> float:
    """The entropy of class counts or proportions, in bits."""
    return float(entropy_of(proportions(counts), 1.0, NO_TABLE))


def misclassification(counts: ArrayLike) -> float:
    """The error rate of the majority class, from class counts or proportions."""
    return float(misclassification_of(proportions(counts), 1.0))
