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
    restore: Callable[[Any], Any]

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
        return (self.restore(self.said[model]["value"]) - self.truth).abs().mean()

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


def conclusion(test: Test, tree: Any) -> str:
    kept = test.losses["tree"].mean() / test.losses["constant"].mean()
    if test.beats("tree", "constant"):
        root = tree.nodes()["feature"][0]
        words = f"The tree beats the constant: on held-out rows it loses {1 - kept:.0%} less."
        words += f" Its first question is about {root!r}." * (tree.get_n_leaves() > 1)
        if kept < 0.05:
            words += " That is almost too good. If that column is a leak, put it in DROP."
        if test.beats("forest", "tree"):
            return f"{words} The forest is clearly better still, so the tree misses something."
        return f"{words} The forest is not clearly better."
    if test.beats("forest", "constant"):
        return (
            "The tree does not beat the constant, but the forest does. There is a pattern, and it "
            "is too faint or too scattered for one small tree."
        )
    return (
        "Neither the tree nor the forest beats the constant by more than luck would. These rows "
        "show no pattern to rely on, whatever the picture says. A faint one would take more rows."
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
        f"the {(truth == watched).sum():,} rows of {watched!r}, and wrongly flags "
        f"{(alarms & ~found).sum():,} of the rest. Its {'cost a row' if costs else 'error rate'} "
        f"is {paid['tree']:.3g}, and the constant's {paid['constant']:.3g}."
    )
    return words + f" If a miss costs more, say so: COST = {{{watched!r}: 10}}." * (not costs)


def in_words(test: Test, tree: Any, costs: dict[Any, float]) -> Text:
    if test.kind == "classes":
        facts = [f"The tree's AUC is {test.auc('tree'):.2f}.", decisions(test, costs)]
    elif costs:
        raise ValueError(
            f"COST is for classes, and {test.y.name!r} is a quantity. Set COST = {{}}."
        )
    else:
        ours, theirs = (amount(test.mean_miss(name)) for name in ("tree", "constant"))
        facts = [
            f"On average the tree misses {test.y.name} by {ours}, and the constant by {theirs}."
        ]
    paragraphs = conclusion(test, tree), " ".join(facts)
    return Text("\n\n".join(textwrap.fill(paragraph, 90) for paragraph in paragraphs))
