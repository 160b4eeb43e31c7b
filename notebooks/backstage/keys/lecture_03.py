"""Keys to the exercises of lecture 03."""

import numpy as np
import pandas as pd

from cartlib import RegressionTree

from ..common import players
from ..figures.lecture_03 import watch_scan
from . import WEIGHT, Key


def key_3a() -> Key:
    x = [[1], [2], [3], [4], [5]]
    y = [1, 2, 6, 7, 9]
    stump = RegressionTree(max_depth=1).fit(x, y)
    root = stump.nodes().loc[0]
    remains = root["risk"] - root["gain"]
    return Key(
        """The mean is 5, so the residuals are −4, −3, 1, 2, 4, and S runs −4, −7, −6, −4. Each cut
        gains S² × 5 divided by the product of the sides' sizes: 80/4, 245/6, 180/6 and 80/4. The
        second is the largest, **40.833**.""",
        answer=root["gain"],
        slips={
            "That is the RSS that remains. Subtract it from the parent's.": remains,
            "That is the threshold; what does it gain?": root["threshold"],
            WEIGHT: np.var(y) - np.var(y[:2]) - np.var(y[2:]),
        },
    )


def key_3b() -> Key:
    X, y = players()
    stump = RegressionTree(max_depth=1).fit(X, y)
    cuts = stump.candidate_splits(X, y, node=2)  # the veterans' leaf
    hits = X["Hits"][X["Years"] >= 4.5]
    return Key(
        f"""There is one for each gap between distinct values, however many players share a value.
        The {len(hits)} veterans have {hits.nunique()} values of `Hits` among them, which leaves
        **{hits.nunique() - 1}** gaps.

        ```python
        X["Hits"][X["Years"] >= 4.5].nunique() - 1
        ```""",
        answer=(cuts["feature"] == "Hits").sum(),
        slips={
            "Thresholds lie between the values.": hits.nunique(),
            "Equal values cannot be separated.": len(hits) - 1,
            "That is at the root. A node sees only its own rows.": X["Hits"].nunique() - 1,
        },
    )


def key_3c() -> Key:
    X, y = players()
    tree = RegressionTree(min_samples_leaf=40).fit(X, y)
    return Key(
        """263 players have room for six leaves of 40 at most, and here the greedy splits happen to
        reach all **6**.

        ```python
        RegressionTree(min_samples_leaf=40).fit(X, y).get_n_leaves()
        ```""",
        answer=tree.get_n_leaves(),
    )


def key_3e() -> Key:
    x = pd.DataFrame({"x": range(1, 7)})
    y = pd.Series([0, 1, 100, 102, 120, 122])
    residuals = y - y.mean()
    running = residuals[:2].sum()  # with no fit, which the student's `print` would report
    return Key(
        """The table is what the line prints. S falls while the rows are below the mean, and then
        climbs back. The gain is largest where S is far from zero and neither side is small: after
        two rows, at S = **−147.333**.""",
        answer=running,
        slips={
            "S adds up the residuals, not the targets.": y[:2].sum(),
            "Mind the sign: the rows on the left are below the mean.": -running,
            "That is the gain. S is printed before it.": running**2 * 6 / (2 * 4),
        },
        show=lambda: watch_scan(x, y),
    )
