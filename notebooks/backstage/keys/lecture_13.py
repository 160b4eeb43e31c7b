"""Keys to the exercises of lecture 13."""

import cartlib
from cartlib import ClassificationTree, RegressionTree

from ..common import players
from . import Key


def key_13a() -> Key:
    X, y = players()
    stump = RegressionTree(max_depth=1).fit(X, y)
    nodes = stump.split(X, y, node=0, feature="Years", cut=10).nodes()
    left, right = nodes["risk"][1:]
    return Key(
        f"""The two leaves have {left:.1f} and {right:.1f}, which make **{left + right:.1f}**. The
        feature is the greedy tree's, and yet most of its gain is lost: the threshold matters too.

        ```python
        one_leaf.split(two, salary, node=0, feature="Years", cut=10).nodes()["risk"][1:].sum()
        ```""",
        answer=left + right,
        slips={"That is the gain. What remains?": nodes["gain"][0]},
    )


def key_13b() -> Key:
    x = [[0]] * 12 + [[1]] * 6
    y = [0] * 9 + [1] * 3 + [0] * 2 + [1] * 4
    stump = ClassificationTree().fit(x, y)
    before = sum(stump.predict(x) != y)
    after = sum(stump.snip(0).predict(x) != y)
    return Key(
        """The leaves err on 3 + 2 = 5 rows. Together they hold (11, 7), and err on 7. So snipping
        adds **2**.""",
        answer=after - before,
        slips={
            "That is how many it then makes. How many more is that?": after,
            "That is how many the two leaves make.": before,
            "Four rows become wrong, but two become right.": 4,
        },
    )


def key_13c() -> Key:
    return Key(
        """Depth two takes 2 × 12 = 24 stumps. Depth three runs that whole search on both sides of
        every root: 2 × 12 × 24 = **576**. Each further level multiplies the work again.""",
        answer=(2 * 12) ** 2,
        slips={
            "That is for depth two.": 2 * 12,
            "Every question has two sides, on both levels.": 12**2,
            "Both sides of the root need a search of their own.": 2 * 12**2,
            "The two sides are searched apart, so their work adds.": 12**3,
        },
    )


def key_13d() -> Key:
    heart = cartlib.load_heart()
    stump = ClassificationTree(max_depth=1).fit(heart[["Ca"]], heart["AHD"])
    return Key(
        """`NULL < 0.5` is not true, so the patient falls through to `ELSE`, and is called ill. The
        stump learned to send such patients left, and calls them well, as its last two `WHEN`s
        show.""",
        show=stump.to_sql,
    )
