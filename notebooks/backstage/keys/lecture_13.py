"""Keys to the exercises of lecture 13."""

import cartlib
from cartlib import ClassificationTree, RegressionTree

from ..common import players
from . import Key


def key_13a() -> Key:
    X, y = players()
    nodes = RegressionTree(max_depth=1).fit(X, y).split(X, y, 0, "Years", 10).nodes()
    left, right = nodes["risk"][1:]
    return Key(
        f"""The two leaves have {left:.1f} and {right:.1f}, which make **{left + right:.1f}**. The
        feature is the greedy tree's, and yet most of its gain is lost: the threshold matters too.

        ```python
        one_leaf.split(two, salary, node=0, feature="Years", cut=10).nodes()["risk"][1:].sum()
        ```""",
        left + right,
        {"That is the gain. What remains?": nodes["gain"][0]},
    )


def key_13b() -> Key:
    x, y = [[0]] * 12 + [[1]] * 6, [0] * 9 + [1] * 3 + [0] * 2 + [1] * 4
    stump = ClassificationTree().fit(x, y)
    before, after = (sum(tree.predict(x) != y) for tree in (stump, stump.snip(0)))
    return Key(
        """The leaves err on 3 + 2 = 5 rows. Together they hold (11, 7), and err on 7. So snipping
        adds **2**.""",
        after - before,
        {
            "That is how many it then makes. How many more is that?": after,
            "That is how many the two leaves make.": before,
            "Four rows become wrong, but two become right.": 4,
        },
    )


def key_13c() -> Key:
    return Key(
        """Depth two takes 2 × 12 = 24 stumps. Depth three runs that whole search on both sides of
        every root: 2 × 12 × 24 = **576**. Each further level multiplies the work again.""",
        (2 * 12) ** 2,
        {
            "That is for depth two.": 2 * 12,
            "Every question has two sides, on both levels.": 12**2,
            "Both sides of the root need a search of their own.": 2 * 12**2,
            "The two sides are searched apart, so their work adds.": 12**3,
        },
    )


def key_13d() -> Key:
    heart = cartlib.load_heart()
    return Key(
        """`NULL < 0.5` is not true, so the patient falls through to `ELSE`, and is called ill. The
        stump learned to send such patients left, and calls them well, as its last two `WHEN`s
        show.""",
        show=ClassificationTree(max_depth=1).fit(heart[["Ca"]], heart["AHD"]).to_sql,
    )
