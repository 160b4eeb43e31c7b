"""Keys to the exercises of lecture 02."""

import numpy as np

from cartlib import RegressionTree

from ..common import players
from . import Key


def key_2a() -> Key:
    rss = 4 * np.var([2, 3, 7, 8])
    return Key(
        """The best constant is the mean, 5. The residuals are −3, −2, 2 and 3, and their squares
        add up to **26**.""",
        answer=rss,
        slips={
            "That is the variance; RSS is not divided by n.": rss / 4,
            "That is the mean; now add up the squared residuals.": 5,
        },
    )


def key_2b() -> Key:
    return Key(
        """By the second form of the parabola, the rise is n times the squared distance from the
        mean: 90 × 0.5² = **22.5**. To see the data agree, run
        `rss(y.mean() + 0.5) - rss(y.mean())`.""",
        answer=90 * 0.5**2,
        slips={"The excess counts once for each row.": 0.25, "Square the distance.": 45},
    )


def key_2c() -> Key:
    leaf = RegressionTree().fit([[0], [0], [0]], [1, 2, 6], sample_weight=[1, 1, 2])
    return Key(
        "A weight of 2 is two copies of the row: (1 + 2 + 6 + 6) / 4 = **3.75**.",
        answer=leaf.predict([[0]])[0],
        slips={"Use the weights.": 3, "Divide by the total weight, not by the number of rows.": 5},
    )


def key_2d() -> Key:
    X, y = players()
    beginners = y[X["Years"] < 4.5]
    with_typo = beginners.copy()
    with_typo[beginners == beginners.max()] += np.log(1000)
    shift = with_typo.agg(["mean", "median"]) - beginners.agg(["mean", "median"])
    return Key(
        """One log salary of the 90 rises by ln 1000, so the mean moves by (ln 1000) / 90. The
        median stays put: that player was above it already.""",
        show=lambda: shift.rename("moves by"),
    )
