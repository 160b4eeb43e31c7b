"""Keys to the exercises of lecture 01."""

import math

import numpy as np

from cartlib import RegressionTree, plot_tree_and_partition

from ..common import players
from . import WEIGHT, Key


def key_1a() -> Key:
    X, y = players()
    tree = RegressionTree(max_leaf_nodes=3).fit(X, y)
    leaf, other = tree.predict([[7, 150], [7, 100]])
    return Key(
        """Seven years goes right, and so does 150 hits, to the leaf that holds 6.740. That is a
        natural logarithm, so the salary is exp(6.740), or about **845** thousand dollars.""",
        answer=math.exp(leaf),
        slips={
            "That is the leaf's value. Undo the logarithm.": leaf,
            "The logarithm is natural, not to base 10.": round(10**leaf, 1),
            "Check the second test: 150 hits goes right.": math.exp(other),
            "That is in dollars. Give it in thousands.": round(1000 * math.exp(leaf), 2),
        },
    )


def key_1b() -> Key:
    return Key(
        "Each child counts once for each of its rows: (30 × 10 + 10 × 20) / 40 = **12.5**.",
        answer=np.average([10, 20], weights=[30, 10]),
        slips={WEIGHT: 15},
    )


def key_1c() -> Key:
    return Key(
        """Each level of tests can double the number of leaves, and each leaf makes one prediction:
        2 × 2 × 2 × 2 = **16**.""",
        answer=2**4,
        slips={"Each level doubles the leaves.": 8, "That counts all the nodes.": 31},
    )


def key_1d() -> Key:
    X, y = players()
    tree = RegressionTree(max_leaf_nodes=4).fit(X, y)
    return Key(
        """With `max_leaf_nodes=4` the new split divides the beginners by `Hits`, but only to fence
        off two players who hardly batted and were paid well all the same. That says little about
        beginners. Allow six leaves, though, and ordinary beginners are split by `Hits` too.""",
        show=lambda: plot_tree_and_partition(tree, X, y),
    )
