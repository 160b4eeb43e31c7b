"""Keys to the exercises of lecture 09."""

import math

import numpy as np

import cartlib
from cartlib import ClassificationTree, RegressionTree

from ..common import players, split_off
from ..figures.lecture_09 import points
from . import PERCENT, Key


def key_9a() -> Key:
    return Key(
        """Everything beyond the last threshold lands in the leaf of x = 10. So does x = 100, and
        that leaf holds 3 × 10 = **30**.""",
        RegressionTree().fit(np.c_[0:11], 3 * np.arange(11)).predict([[100]])[0],
        {"That is the truth. What does the last leaf hold?": 300},
    )


def key_9b() -> Key:
    X, y = players()
    return Key(
        """The gap is the same, between 4 and 5 years, but its middle is now taken on the new scale:
        (ln 4 + ln 5) / 2 = **1.498**. That is a little below ln 4.5, which is 1.504.""",
        RegressionTree(max_depth=1).fit(np.log(X[["Years"]]), y).nodes()["threshold"][0],
        {"The midpoint is taken after the logarithm.": math.log(4.5)},
    )


def key_9c() -> Key:
    X, y = split_off(cartlib.load_heart(), "AHD")
    with_thal = ClassificationTree(max_depth=1).fit(X, y).score(X, y)
    without = ClassificationTree(max_depth=1).fit(X.drop(columns="Thal"), y).score(X, y)
    return Key(
        f"""The stump asks about `ChestPain` instead, and reaches **{without:.1%}**, against
        {with_thal:.1%} with `Thal`. One stands in for the other at almost no cost, which is why the
        root changes so easily.

        ```python
        ClassificationTree(max_depth=1).fit(X.drop(columns="Thal"), y).score(X, y)
        ```""",
        without,
        {
            "That is the stump that has Thal. Now take it away.": with_thal,
            PERCENT: 100 * without,
        },
    )


def key_9d() -> Key:
    X = points(200, np.random.default_rng(0)).eval("across = x2 - 0.8 * x1")
    return Key(
        """Along the right direction, the slanted boundary is a plain threshold. Add the column
        `across = x2 - 0.8 * x1`, and one split is enough.""",
        show=lambda: ClassificationTree().fit(X, X["x2"] > 0.8 * X["x1"]),
    )
