"""Keys to the exercises of lecture 11."""

from cartlib import RegressionTree

from ..common import players
from . import Key


def key_11a() -> Key:
    return Key(
        "`ccp_alpha` is a price for each row, and `alpha` is for them all: 0.02 × 500 = **10**.",
        answer=0.02 * 500,
        slips={"Multiply by the number of rows; do not divide.": 0.02 / 500},
    )


def key_11b() -> Key:
    X, y = players()
    stump = RegressionTree(max_depth=1).fit(X, y)
    root_risk = stump.nodes()["risk"][0]
    return Key(
        """The `cp` is a share of the root's risk, which is the last risk on the path:
        15 / 207.15 = **0.0724**.""",
        answer=15 / root_risk,
        slips={"That is ccp_alpha. cp divides by the root's risk.": 15 / len(y)},
    )
