"""How mixed a node is. `totals` holds the weight of each class in it, and `weight` is their sum."""

import numpy as np

from ..engine import ENTROPY, GINI, MISCLASSIFICATION, Array, Criterion, own_impurity, unsigned


def misclassification_of(totals: Array, weight: float) -> float:
    """The share of rows outside the largest class."""
    largest = 0.0
    for total in totals:
        largest = max(largest, total)
    return 1 - largest / weight


def gini_of(totals: Array, weight: float) -> float:
    """The chance that two rows drawn from the node differ in class."""
    share_of_one = 1 / weight
    same = 0.0
    for total in totals:
        share = total * share_of_one
        same += share * share
    return 1 - same


def entropy_of(totals: Array, weight: float, table: Array) -> float:
    """-sum(p log p) in bits, rearranged as (n log n - sum(n_k log n_k)) / n."""
    bits = n_log_n(weight, table)
    for total in totals:
        bits -= n_log_n(total, table)
    return bits / weight


def n_log_n(n: float, table: Array) -> float:
    """n log2(n), where 0 log 0 = 0; looked up when whole counts allow it."""
    if len(table):
        return table[unsigned(n)]
    return n * np.log2(n) if n > 0 else 0.0


def class_impurity(criterion: Criterion, totals: Array, weight: float) -> float:
    if criterion.kind == GINI:
        return gini_of(totals, weight)
    if criterion.kind == ENTROPY:
        return entropy_of(totals, weight, criterion.table)
    if criterion.kind == MISCLASSIFICATION:
        return misclassification_of(totals, weight)
    return own_impurity(criterion, totals, weight)
