"""Keys to the exercises of lecture 05."""

from cartlib import ClassificationTree, gini

from ..figures.lecture_05 import simulate_films
from . import WEIGHT, Key


def key_5a() -> Key:
    return Key(
        "The shares are 0.6, 0.3 and 0.1, so the index is 1 − 0.36 − 0.09 − 0.01 = **0.54**.",
        answer=gini([6, 3, 1]),
        slips={
            "Subtract the sum of squares from 1.": 1 - gini([6, 3, 1]),
            "That is the error rate.": 0.4,
        },
    )


def key_5b() -> Key:
    parent = gini([8, 4])
    left = gini([7, 1])
    right = gini([1, 3])
    after = (8 * left + 4 * right) / 12
    return Key(
        """The parent's Gini is 4/9. The children's are 7/32 and 3/8, and they hold 8 and 4 of the
        12 rows. So Δi = 4/9 − 8/12 × 7/32 − 4/12 × 3/8 = 25/144, or **0.174**.""",
        answer=parent - after,
        slips={
            WEIGHT: parent - (left + right) / 2,
            "That is what remains. Subtract it from the parent's.": after,
            "That is the gain; divide it by the 12 rows.": 12 * (parent - after),
        },
    )


def key_5c() -> Key:
    return Key(
        """Each of the two leaves gets one row wrong, and each costs 1/20. That makes
        2/12 + 2/20 = 4/15, or **0.267**.""",
        answer=2 / 12 + 0.05 * 2,
        slips={
            "R(T) is a share of the rows here, not a count.": 2.1,
            "Add the price of the leaves.": 2 / 12,
        },
    )


def key_5d() -> Key:
    return Key(
        """Each half of its curve sags below its chords, so a split that changes the shares but
        keeps the majority does harm. Split (15, 5) into (9, 1) and (6, 4). The parent has
        0.25² = 0.0625, and the children average (0.1² + 0.4²) / 2 = 0.085: a gain of −0.0225."""
    )


def key_5e() -> Key:
    films, outcome = simulate_films(n=240, seed=0)
    cubed = ClassificationTree(criterion=lambda p: 1 - (p**3).sum(), max_leaf_nodes=6)
    cubed.fit(films, outcome)
    wrong = (cubed.predict(films) != outcome).sum()
    by_gini = ClassificationTree(max_leaf_nodes=6).fit(films, outcome)
    wrong_by_gini = (by_gini.predict(films) != outcome).sum()
    return Key(
        f"""This is the chance that three rows drawn from the node are not all of one class. Its
        tree gets **{wrong}** films wrong.

        ```python
        def cubes(p):
            return 1 - (p**3).sum()

        cubed = ClassificationTree(criterion=cubes, max_leaf_nodes=6)
        (cubed.fit(films, outcome).predict(films) != outcome).sum()
        ```""",
        answer=wrong,
        slips={"That is Gini's count. Pass your function as the criterion.": wrong_by_gini},
    )
