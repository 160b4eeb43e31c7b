"""Keys to the exercises of lecture 10."""

import math

import cartlib
from cartlib import GradientBoostingClassifier, GradientBoostingRegressor, RandomForestClassifier

from ..common import split_off
from . import Key


def key_10a() -> Key:
    return Key(
        "It must escape five draws, each with probability 4/5, and (4/5)⁵ = **0.328**.",
        answer=(1 - 1 / 5) ** 5,
        slips={
            "That is the limit for large n.": 1 / math.e,
            "That is the chance of being drawn.": 1 - 0.8**5,
        },
    )


def key_10b() -> Key:
    return Key(
        """It is ρv + (1 − ρ)v / B = 0.3 + 0.7 / 10 = **0.37**. Most of that is the first term,
        which no number of trees can remove.""",
        answer=0.3 + 0.7 / 10,
        slips={"That would need independent trees.": 0.1, "That is the limit for many trees.": 0.3},
    )


def key_10c() -> Key:
    boosted = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5).fit([[0], [1]], [0, 8])
    return Key(
        """Start at the mean, 4. The residual is 4, so add 2. The residual is now 2, so add 1. That
        makes **7**.""",
        answer=boosted.predict([[1]])[0],
        slips={
            "That is after one stage.": 6,
            "The second tree fits the new residuals, not the first ones.": 8,
        },
    )


def key_10d() -> Key:
    X, y = split_off(cartlib.load_heart(), "AHD")
    bagged = RandomForestClassifier(300, max_features=None).fit(X, y)
    return Key(
        """A patient counts once for each time drawn. The root's weight is 303, from fewer different
        patients. This is `bagged.estimators_[0].plot(max_leaves=4)`.""",
        show=lambda: bagged.estimators_[0].plot(max_leaves=4),
    )


def key_10e() -> Key:
    x = [[0]] * 4 + [[1]] * 4
    ill = [1, 1, 1, 0, 1, 0, 0, 0]
    boosted = GradientBoostingClassifier(n_estimators=1, learning_rate=1).fit(x, ill)
    return Key(
        """The residuals are 1/2, 1/2, 1/2 and −1/2, so their mean is 1/4. So is p(1 − p), and the
        step is 1. The log odds go from 0 to 1, and p becomes e / (1 + e) = **0.731**, close to the
        leaf's three in four.""",
        answer=boosted.predict_proba([[0]])[0, 1],
        slips={
            "That is the step in log odds. Turn it into a probability.": 1,
            "That is the leaf's share. The step is taken in log odds.": 0.75,
            "Divide the mean residual by p(1 - p) first.": 1 / (1 + math.exp(-1 / 4)),
        },
    )
