"""Information in bits: how much one variable says about another, and codes that achieve it.

`counts` has a row for each answer to a question, and a column for each class. `sizes` holds the
sums of its rows, and `totals` the sums of its columns.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from ..engine import Array
from .impurity import entropy_of

NO_TABLE = np.empty(0)  # so every logarithm is worked out


class Information(NamedTuple):
    gain: float
    split_information: float
    gain_ratio: float


def entropy_of_counts(counts: Array) -> float:
    return entropy_of(counts, counts.sum(), NO_TABLE)


def remaining_entropy(counts: Array, sizes: Array) -> float:
    """H(Y | X): the entropy of the classes after each answer, weighted by that answer's size."""
    bits = 0.0
    for answer in range(len(counts)):
        if sizes[answer] > 0:
            bits += sizes[answer] * entropy_of_counts(counts[answer])
    return bits / sizes.sum()


def weigh_counts(counts: Array, sizes: Array, totals: Array) -> Information:
    """What a question tells of the class, and how many bits it spends on that."""
    gain = entropy_of_counts(totals) - remaining_entropy(counts, sizes)
    if gain <= 1e-13:  # rounding must not make a gain of nothing
        gain = 0.0
    split_information = entropy_of_counts(sizes)
    gain_ratio = gain / split_information if gain else 0.0
    return Information(gain=gain, split_information=split_information, gain_ratio=gain_ratio)


def huffman(chances: Array) -> list[str]:
    """For each outcome, its digits in the code that is shortest on average."""
    codes = [""] * len(chances)
    groups = sorted((chance, [outcome]) for outcome, chance in enumerate(chances))
    while len(groups) > 1:
        p, rarest = heappop(groups)
        q, second = heappop(groups)
        for outcome in rarest:
            codes[outcome] = "0" + codes[outcome]
        for outcome in second:
            codes[outcome] = "1" + codes[outcome]
        heappush(groups, (p + q, rarest + second))
    return codes
