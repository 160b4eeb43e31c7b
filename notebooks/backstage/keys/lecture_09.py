"""Keys to the exercises of lecture 09."""

import math

import numpy as np

import cartlib
from cartlib import ClassificationTree, RegressionTree

from ..common import players, split_off
from ..figures.lecture_09 import points
from . import PERCENT, Key


def key_9a() -> Key:
    x = np.arange(11)
    tree = RegressionTree().fit(x[:, None], 3 * x)
    return Key(
        """Everything beyond the last threshold lands in the leaf of x = 10. So does x = 100, and
        that leaf holds 3 × 10 = **30**.""",
        answer=tree.predict([[100]])[0],
        slips={"That is the truth. What does the last leaf hold?": 300},
    )


def key_9b() -> Key:
    X, y = players()
    stump = RegressionTree(max_depth=1).fit(np.log(X[["Years"]]), y)
    return Key(
        """The gap is the same, between 4 and 5 years, but its middle is now taken on the new scale:
        (ln 4 + ln 5) / 2 = **1.498**. That is a little below ln 4.5, which is 1.504.""",
        answer=stump.nodes()["threshold"][0],
        slips={"The midpoint is taken after the logarithm.": math.log(4.5)},
    )


def key_9c() -> Key:
    X, y = split_off(cartlib.load_heart(), "AHD")
    stump = ClassificationTree(max_depth=1).fit(X, y)
    with_thal = stump.score(X, y)
    other_stump = ClassificationTree(max_depth=1).fit(X.drop(columns="Thal"), y)
    without = other_stump.score(X, y)
    return Key(
        f"""The stump asks about `ChestPain` instead, and reaches **{without:.1%}**, against
        {with_thal:.1%} with `Thal`. One stands in for the other at almost no cost, which is why the
        root changes so easily.

        ```python
        ClassificationTree(max_depth=1).fit(X.drop(columns="Thal"), y).score(X, y)
        ```""",
        answer=without,
        slips={
            "That is the stump that has Thal. Now take it away.": with_thal,
            PERCENT: 100 * without,
        },
    )


def key_9d() -> Key:
    X = points(200, np.random.default_rng(0))
    X["across"] = X["x2"] - 0.8 * X["x1"]
    above = X["x2"] > 0.8 * X["x1"]
    return Key(
        """Along the right direction, the slanted boundary is a plain threshold. Add the column
        `across = x2 - 0.8 * x1`, and one split is enough.""",
        show=lambda: ClassificationTree().fit(X, above),
    )
