"""Keys to the exercises of lecture 04."""

import numpy as np

from cartlib import RegressionTree

from ..common import players
from . import Key


def key_4a() -> Key:
    return Key(
        "Cutting swaps four leaves for one, so it loses three: g = (60 − 24) / 3 = **12**.",
        answer=(60 - 24) / 3,
        slips={
            "Divide by the leaves lost, one fewer than the branch has.": 9,
            "Divide by the number of leaves lost.": 36,
        },
    )


def key_4b() -> Key:
    tree = RegressionTree().fit([[1], [2], [3], [4]], [0, 8, 8, 1])
    path = tree.pruning_path()
    siblings = 3 * np.var([8, 8, 1])
    return Key(
        """The leaves are {0}, {8, 8} and {1}, all exact. The lower node saves its RSS of 32.667
        with one extra leaf. The root saves its 56.75 with two, which is less for each, so the whole
        tree falls at once, at α = 56.75 / 2 = **28.375**.""",
        answer=path["alpha"][1],
        slips={"That merges only the sibling leaves. Is the root a weaker link?": siblings},
    )


def key_4c() -> Key:
    X, y = players()
    tree = RegressionTree(min_samples_leaf=5, alpha=3.6).fit(X, y)
    return Key(
        """Take the last line of the path whose `alpha` is not above the price of 3.6. That is the
        line of 3.501, which has **5** leaves.""",
        answer=tree.get_n_leaves(),
        slips={"That subtree takes over only at a higher price.": 4},
    )
