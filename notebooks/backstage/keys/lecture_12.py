"""Keys to the exercises of lecture 12."""

import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

import cartlib
from cartlib import ClassificationTree, RandomForestClassifier

from ..common import split_off
from . import PERCENT, Key


def key_12a() -> Key:
    return Key(
        """Precision looks only at the 50 payments that were flagged, of which 15 are fraud:
        15 / 50 = **30%**. That there are 20 frauds in 1,000 matters to recall and accuracy.""",
        answer=15 / 50,
        slips={
            "That is the recall. Precision is a share of those flagged.": 15 / 20,
            "That is the accuracy. Count only the payments flagged.": 1 - (35 + 5) / 1000,
            PERCENT: 30,
        },
    )


def key_12b() -> Key:
    x = [[0]] * 5 + [[1]] * 15
    y = [1] * 3 + [0] * 2 + [1] * 1 + [0] * 14
    stump = ClassificationTree().fit(x, y)
    return Key(
        """There are 4 × 16 = 64 pairs of a defaulter and a payer. The stump ranks 3 × 14 = 42 of
        them rightly. It ties the 3 × 2 + 1 × 14 = 20 that share a leaf, and those count half:
        (42 + 10) / 64 = **0.8125**.""",
        answer=roc_auc_score(y, stump.predict_proba(x)[:, 1]),
        slips={
            "A pair in the same leaf is a tie, and counts half.": 42 / 64,
            "A tie counts half, not whole.": 62 / 64,
            "That is the accuracy. Count pairs of a defaulter and a payer.": 17 / 20,
            PERCENT: 81.25,
        },
    )


def key_12c() -> Key:
    return Key(
        """Inspecting wastes 30 (1 − p) on average, and not inspecting costs 450 p. They are equal
        at p = 30 / (30 + 450) = **0.0625**.""",
        answer=30 / (30 + 450),
        slips={
            "That is the odds. Divide by the sum of the two costs.": 30 / 450,
            "That would make the inspection the dearer mistake.": 450 / 480,
            PERCENT: 6.25,
        },
    )


def key_12d() -> Key:
    return Key(
        """A share of three quarters is odds of 3 to 1. Without the weight they are 3 to 9, and
        3 / (3 + 9) = **0.25**.""",
        answer=0.75 / (0.75 + 9 * 0.25),
        slips={
            "The weight multiplies the odds, not the share.": 0.75 / 9,
            "That is the odds. Turn them into a probability.": 3 / 9,
            "Divide the odds by the weight; do not multiply.": 27 / 28,
            PERCENT: 25,
        },
    )


def key_12e() -> Key:
    def aucs() -> pd.Series:
        X, y = split_off(cartlib.load_default(), "default")
        X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
        scores = {}
        for leaf in (1, 50):
            forest = RandomForestClassifier(min_samples_leaf=leaf).fit(X_train, y_train)
            p = forest.predict_proba(X_test)[:, 1]
            scores[f"min_samples_leaf={leaf}"] = roc_auc_score(y_test, p)
        return pd.Series(scores, name="AUC")

    return Key(
        """With single rows in its leaves, a forest gives most people a probability of exactly zero,
        and does no better than the tree. With at least 50 it averages real probabilities, and
        ranks more finely than the tree's four steps can.

        ```python
        forest = cartlib.RandomForestClassifier(min_samples_leaf=50).fit(X_train, y_train)
        roc_auc_score(y_test, forest.predict_proba(X_test)[:, 1])
        ```""",
        show=aucs,
    )
