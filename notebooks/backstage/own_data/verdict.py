"""What lecture 11's held-out predictions come to, in numbers and in words."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import roc_auc_score

from cartlib.export.display import Text
from cartlib.inputs.parameters import number

from .settings import named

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

        # What a perfect model would have said: for classes, 1 for the row's own and 0 for the rest.
        if self.kind == "classes":
            right = {label: self.truth == label for label in self.said["tree"].columns}
        else:
            right = {"value": self.goal[self.said.index]}
        self.right = pd.DataFrame(right).astype(float)

        losses = {}
        for model in MODELS:
            errors = self.said[model] - self.right
            losses[model] = (errors**2).sum(axis=1)
        self.losses = pd.DataFrame(losses)

    def lead(self, model: str, over: str) -> tuple[float, float]:
        """How much less a model loses on a row, and the margin of error of that."""
        saved = self.losses[over] - self.losses[model]
        units = pd.Series(self.unit, index=self.y.index)[saved.index]
        deviations = saved - saved.mean()
        by_unit = deviations.groupby(units).sum()  # a unit's rows err together
        n_units = len(by_unit)
        standard_error = by_unit.sem() * n_units / len(saved)
        margin = standard_error * stats.t.ppf(0.975, n_units - 1)
        return saved.mean(), margin

    def beats(self, model: str, other: str) -> bool:
        """Whether its lead is beyond luck, and large enough to matter."""
        lead, margin = self.lead(model, other)
        negligible = 1e-3 * self.losses["constant"].mean()
        return bool(lead > max(margin, negligible))

    def mean_miss(self, model: str) -> float:
        """The mean absolute error, in y's own units."""
        guess = self.said[model]["value"]
        if self.restore:
            guess = self.restore(guess)
        return (guess - self.truth).abs().mean()

    def auc(self, model: str) -> float:
        """Of each class against the rest, within each fold, as each has a constant of its own."""
        areas = []
        for fold in self.folds:
            for label, right in self.right.loc[fold.index].items():
                if right.nunique() == 2:  # an AUC needs rows of the class, and of the rest
                    areas.append(roc_auc_score(right, fold[model][label]))
        if not areas:
            return 0.5
        return float(np.mean(areas))


def amount(value: float) -> str:
    """Three digits, or a large number in full."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def about_the_root(test: Test, tree: Any, too_good: bool) -> str:
    if tree.get_n_leaves() == 1:
        return ""
    root = tree.nodes()["feature"][0]
    words = f" Its first question is about {root!r}."
    if too_good:
        words += " That is almost too good. If that column is a leak, put it in DROP."

    column = tree.model_.tree.nodes["column"][0]
    levels = tree.model_.schema.columns[column].levels
    ungrouped = len(set(test.unit)) == len(test.y)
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


def prices_of(classes: pd.Index, costs: dict[Any, float]) -> pd.Series:
    """What it costs to miss each class: 1, unless COST says otherwise."""
    price = pd.Series(1.0, index=classes)
    labels = named("COST", costs, classes)
    for label, cost in zip(labels, costs.values(), strict=True):
        price[label] = number("A cost", cost)
    return price


def decisions(test: Test, costs: dict[Any, float]) -> str:
    """What follows from predicting, for each row, the class that it would cost most to miss."""
    price = prices_of(test.right.columns, costs)
    truth = test.truth.astype(object)
    guess = {}
    paid = {}
    for model in ("tree", "constant"):
        guess[model] = (test.said[model] * price).idxmax(axis=1)
        wrong = guess[model] != truth
        paid[model] = truth.map(price).where(wrong, 0).mean()

    classes = price.index.tolist()
    if costs:
        watched = classes[price.argmax()]
        rule = "With your costs"
        measure = "cost a row"
    else:
        watched = classes[-1]  # the rarest
        rule = "By majority vote"
        measure = "error rate"

    present = truth == watched
    flagged = guess["tree"] == watched
    n_found = (flagged & present).sum()
    n_false_alarms = (flagged & ~present).sum()
    words = (
        f"{rule}, the tree finds {n_found:,} of the {present.sum():,} rows where {test.y.name} is "
        f"{watched!r}, and wrongly flags {n_false_alarms:,} of the rest. "
        f"Its {measure} is {paid['tree']:.3g}, and the constant's {paid['constant']:.3g}."
    )
    if not costs and test.beats("tree", "constant"):
        example = {watched: 10}
        words += f" If a miss costs more, say so: COST = {example}."
    return words


def misses(test: Test) -> str:
    """No constant misses by less than the median, so that is the one to compare with."""
    middle = test.y.median()
    tree_miss = test.mean_miss("tree")
    median_miss = (test.truth - middle).abs().mean()
    words = (
        f"On average the tree misses {test.y.name} by {amount(tree_miss)}. Always "
        f"guessing the median, {amount(middle)}, misses by {amount(median_miss)}."
    )
    share = (test.y == middle).mean()
    if share > 0.5:
        words += f" As {share:.0%} of the rows have that very value, read the leaves as a ranking."
    return words


def in_words(test: Test, tree: Any, costs: dict[Any, float]) -> Text:
    """Two paragraphs: whether to believe the tree, and how well it predicts."""
    if test.kind == "classes":
        facts = f"The tree's AUC is {test.auc('tree'):.2f}. {decisions(test, costs)}"
    elif costs:
        raise ValueError(
            f"COST is for classes, and {test.y.name!r} is a quantity. Set COST = {{}}."
        )
    else:
        facts = misses(test)
    paragraphs = [textwrap.fill(conclusion(test, tree), 90), textwrap.fill(facts, 90)]
    return Text("\n\n".join(paragraphs))
