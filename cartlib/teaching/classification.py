"""Practice problems on impurity: Gini, information gain, the gain ratio, and ID3's root."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..engine import Array
from ..measures import entropy, gini
from .working import Problem, by_hand, grid, written

UNWEIGHTED = "Weight each child's impurity by its share of the rows."
Rows = dict[str, Array]  # by column; the class is "y"


def draw_rows(rng: RandomState, n_rows: int, **letters: str) -> Rows:
    """Columns of the given letters, and a class, y. Every value occurs at least twice."""
    values = {name: list(letters[name]) for name in letters}
    values["y"] = ["yes", "no"]
    columns = {}
    for name in values:
        twice_each = values[name] * 2
        the_rest = rng.choice(values[name], n_rows - len(twice_each))
        columns[name] = twice_each + the_rest.tolist()
    return {name: rng.permutation(column) for name, column in columns.items()}


class Gain(NamedTuple):
    """The step that these problems share: how far a split on one column lowers the impurity."""

    counts: str  # a table of the classes at each value of the column
    working: str  # as far as the last equals sign
    worked: float  # what follows that sign
    exact: float
    slips: dict[str, float]


def work_out_gain(rows: Rows, name: str, impurity: Callable[[Array], float]) -> Gain:
    x = rows[name]
    n_rows = len(x)
    values, sizes = np.unique(x, return_counts=True)
    is_yes = rows["y"] == "yes"
    n_yes = np.array([is_yes[x == value].sum() for value in values])
    n_no = sizes - n_yes
    counts = np.column_stack([n_yes, n_no])

    before = impurity(counts.sum(axis=0))
    in_children = np.array([impurity(child) for child in counts])
    after = sizes @ in_children / n_rows
    gain = float(before - after)
    slips = {
        UNWEIGHTED: before - in_children.mean(),
        "That is what remains, not the decrease.": after,
    }
    if impurity is entropy:
        slips["That is in nats. Take every logarithm to base 2."] = gain * np.log(2)

    # The same again, rounded at each step as a student would.
    after_by_hand = by_hand(sizes @ by_hand(in_children) / n_rows)
    terms = []
    for size, in_child in zip(sizes, in_children, strict=True):
        terms.append(f"{size}/{n_rows} × {written(in_child)}")
    noun = "entropy" if impurity is entropy else "Gini index"
    table = {name: values, "yes": n_yes, "no": n_no}
    full_table = table | {"rows": sizes, noun: in_children}
    return Gain(
        counts=grid(table),
        working=(
            f"The {noun} of all {n_rows} rows is {written(before)}. "
            f"Each value of {name} leaves:{grid(full_table)}"
            f"Weighted, that is {' + '.join(terms)} = {written(after_by_hand)}. "
            f"So {name} gains {written(before)} − {written(after_by_hand)} ="
        ),
        worked=float(by_hand(by_hand(before) - after_by_hand)),
        exact=gain,
        slips=slips,
    )


def ask_for(wanted: str, gain: Gain) -> str:
    return f"The table counts the rows of each class. What is the {wanted}?{gain.counts}"


def gini_split(rng: RandomState) -> Problem:
    rows = draw_rows(rng, n_rows=rng.randint(10, 31), x="ab")
    gain = work_out_gain(rows, "x", gini)
    by_entropy = work_out_gain(rows, "x", entropy)
    return Problem(
        data=pd.DataFrame(rows),
        question=ask_for("decrease in the Gini index, Δi, from a split on x", gain),
        working=f"{gain.working} **{gain.worked:g}**.",
        answer=gain.exact,
        slips=gain.slips | {"That is by entropy. Use the Gini index.": by_entropy.exact},
    )


def information_gain(rng: RandomState) -> Problem:
    rows = draw_rows(rng, n_rows=rng.randint(10, 25), x="abc")
    gain = work_out_gain(rows, "x", entropy)
    return Problem(
        data=pd.DataFrame(rows),
        question=ask_for("information gain of x, in bits", gain),
        working=f"{gain.working} **{gain.worked:g}**.",
        answer=gain.exact,
        slips=gain.slips,
    )


def entropy_of_column(column: Array) -> float:
    _, counts = np.unique(column, return_counts=True)
    return entropy(counts)


def gain_ratio(rng: RandomState) -> Problem:
    rows = draw_rows(rng, n_rows=rng.randint(10, 25), x="abc")
    gain = work_out_gain(rows, "x", entropy)
    split_information = entropy_of_column(rows["x"])
    class_entropy = entropy_of_column(rows["y"])
    slips = {hint: slip / split_information for hint, slip in gain.slips.items()}
    slips["That is the gain. Divide it by the split information."] = gain.exact
    slips["Divide by the entropy of x, not that of the class."] = gain.exact / class_entropy
    divisor = by_hand(split_information)
    return Problem(
        data=pd.DataFrame(rows),
        question=ask_for("gain ratio of x", gain),
        working=(
            f"{gain.working} {gain.worked:g}. "
            f"The split information is the entropy of the children's sizes, {divisor:g}. "
            f"The ratio is {gain.worked} / {divisor:g} = **{gain.worked / divisor:.3f}**."
        ),
        answer=gain.exact / split_information,
        slips=slips,
    )


def id3_root(rng: RandomState) -> Problem:
    """Asks for the root's gain, since its name could be guessed one time in three."""
    a, b, c = rng.permutation(["ab", "pq", "uvw"])
    n_rows = rng.randint(8, 13)
    rows = draw_rows(rng, n_rows, A=a, B=b, C=c)
    gains = {name: work_out_gain(rows, name, entropy) for name in ("A", "B", "C")}
    ranked = sorted(gains, key=lambda name: gains[name].exact)
    root = ranked[-1]
    best = gains[root]

    slips = dict(best.slips)
    # This slip could choose another root too.
    slips[UNWEIGHTED] = max(gain.slips[UNWEIGHTED] for gain in gains.values())
    for name in ranked[:-1]:
        slips[f"That is {name}'s gain. Another is larger."] = gains[name].exact

    paragraphs = [f"{gain.working} {gain.worked:g}." for gain in gains.values()]
    paragraphs.append(f"The root is {root}, with the largest gain: **{best.worked:g}** bits.")
    table = grid({"row": range(1, n_rows + 1)} | rows, across=True)
    return Problem(
        data=pd.DataFrame(rows),
        question=f"ID3 predicts y from A, B and C. What is the gain of its root, in bits?{table}",
        working="\n\n".join(paragraphs),
        answer=best.exact,
        slips=slips,
    )
