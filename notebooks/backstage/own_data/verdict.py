"""What lecture 11's held-out predictions come to, in numbers and in words."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import roc_auc_score

from cartlib.inputs.parameters import number
from cartlib.show.describe import Text

from .own_table import named

MODELS = ["constant", "tree", "forest"]


@dataclass
class Test:
    """`folds` has a table for each held-out part, with the predictions of each of MODELS."""

    folds: list[pd.DataFrame]
    y: pd.Series
    goal: pd.Series  # y, on the scale that was fitted
    unit: np.ndarray
    kind: str
    restore: Callable[[Any], Any] | None  # from that scale to y's, if they differ

    def __post_init__(self) -> None:
        self.said = pd.concat(self.folds)
        self.truth = self.y[self.said.index]
        if self.kind == "classes":
            right = {label: self.truth == label for label in self.said["tree"]}
        else:
            right = {"value": self.goal[self.said.index]}
        self.right = pd.DataFrame(right).astype(float)
        losses = {name: ((self.said[name] - self.right) ** 2).sum(axis=1) for name in MODELS}
        self.losses = pd.DataFrame(losses)

    def lead(self, model: str, over: str) -> tuple[float, float]:
        """How much less a model loses on a row, and the margin of error of that."""
        saved = self.losses[over] - self.losses[model]
        units = pd.Series(self.unit, self.y.index)[saved.index]
        by_unit = (saved - saved.mean()).groupby(units).sum()  # a unit's rows err together
        se = by_unit.sem() * len(by_unit) / len(saved)
        return saved.mean(), se * stats.t.ppf(0.975, len(by_unit) - 1)

    def beats(self, model: str, other: str) -> bool:
        lead, margin = self.lead(model, other)
        return bool(lead > max(margin, 1e-3 * self.losses["constant"].mean()))

    def mean_miss(self, model: str) -> float:
        guess = self.said[model]["value"]
        return ((self.restore(guess) if self.restore else guess) - self.truth).abs().mean()

    def auc(self, model: str) -> float:
        """Of each class against the rest, within each fold, as each has a constant of its own."""
        areas = [
            roc_auc_score(right, fold[model][label])
            for fold in self.folds
            for label, right in self.right.loc[fold.index].items()
            if right.nunique() == 2
        ]
        return float(np.mean(areas or 0.5))


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def about_the_root(test: Test, tree: Any, too_good: bool) -> str:
    if tree.get_n_leaves() == 1:
        return ""
    root, column = tree.nodes()["feature"][0], tree.model_.tree.nodes["column"][0]
    words = f" Its first question is about {root!r}."
    if too_good:
        words += " That is almost too good. If that column is a leak, put it in DROP."
    levels, ungrouped = tree.model_.schema.columns[column].levels, len({*test.unit}) == len(test.y)
    if len(levels) >= 6 and ungrouped:
        words += (
            f" It was tested only on values of {root!r} that it had met. If those are subjects, "
            f"and it must work for new ones, set GROUP = {root!r}."
        )
    return words


def conclusion(test: Test, tree: Any) -> str:
    kept = test.losses["tree"].mean() / test.losses["constant"].mean()
    if test.beats("tree", "constant"):
        words = f"The tree beats the constant: its loss on held-out rows is {1 - kept:.0%} lower."
        words += about_the_root(test, tree, too_good=kept < 0.05)
        if test.beats("forest", "tree"):
            return f"{words} The forest is clearly better still, so the tree misses something."
        return f"{words} The forest is not clearly better."
    if test.beats("forest", "constant"):
        return (
            "The tree does not beat the constant, but the forest does. There is a pattern, and it "
            "is too faint or too scattered for one small tree."
        )
    return (
        "Neither the tree nor the forest beats the constant by more than luck would. These "
        "columns show no pattern to rely on, whatever the picture says. A faint one would take "
        "more rows."
    )


def decisions(test: Test, costs: dict[Any, float]) -> str:
    """What follows from predicting, for each row, the class that it would cost most to miss."""
    price = pd.Series(1.0, test.right.columns)
    for label, cost in zip(named("COST", costs, price.index), costs.values(), strict=True):
        price[label] = number("A cost", cost)
    guess = {name: (test.said[name] * price).idxmax(axis=1) for name in MODELS}
    truth = test.truth.astype(object)
    watched = price.index.tolist()[price.argmax() if costs else -1]  # or else the rarest
    paid = {name: (truth.map(price) * (guess[name] != truth)).mean() for name in MODELS}
    alarms, found = guess["tree"] == watched, (guess["tree"] == watched) & (truth == watched)
    words = (
        f"{'With your costs' if costs else 'By majority vote'}, the tree finds {found.sum():,} of "
        f"the {(truth == watched).sum():,} rows where {test.y.name} is {watched!r}, and wrongly "
        f"flags {(alarms & ~found).sum():,} of the rest. "
        f"Its {'cost a row' if costs else 'error rate'} "
        f"is {paid['tree']:.3g}, and the constant's {paid['constant']:.3g}."
    )
    if not costs and test.beats("tree", "constant"):
        words += f" If a miss costs more, say so: COST = {{{watched!r}: 10}}."
    return words


def misses(test: Test) -> str:
    """No constant misses by less than the median, so that is the one to compare with."""
    middle = test.y.median()
    ours, theirs = test.mean_miss("tree"), (test.truth - middle).abs().mean()
    words = (
        f"On average the tree misses {test.y.name} by {amount(ours)}. Always "
        f"guessing the median, {amount(middle)}, misses by {amount(theirs)}."
    )
    if (share := (test.y == middle).mean()) > 0.5:
        words += f" As {share:.0%} of the rows have that very value, read the leaves as a ranking."
    return words


def in_words(test: Test, tree: Any, costs: dict[Any, float]) -> Text:
    if test.kind == "classes":
        facts = [f"The tree's AUC is {test.auc('tree'):.2f}.", decisions(test, costs)]
    elif costs:
        raise ValueError(
            f"COST is for classes, and {test.y.name!r} is a quantity. Set COST = {{}}."
        )
    else:
        facts = [misses(test)]
    paragraphs = conclusion(test, tree), " ".join(facts)
    return Text("\n\n".join(textwrap.fill(paragraph, 90) for paragraph in paragraphs))
