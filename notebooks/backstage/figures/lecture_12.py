"""Illustrations for lecture 12. The curves and the matrix are scikit-learn's."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.calibration import calibration_curve
from sklearn.metrics import ConfusionMatrixDisplay, roc_auc_score, roc_curve

from cartlib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED

from ..common import panels


def holders(X: pd.DataFrame, y: pd.Series) -> Figure:
    """The card holders by balance and income, with those who defaulted drawn larger."""
    figure, ax = panels(1, 7.5, 4)
    for label, name, colour, size in (("No", "paid", BLUE, 3), ("Yes", "defaulted", ORANGE, 12)):
        rows = X[y == label]
        words = f"{name}: {len(rows):,} of {len(X):,}, or {len(rows) / len(X):.1%}"
        ax.scatter(rows["balance"], rows["income"], s=size, c=colour, lw=0, label=words)
    ax.set(xlabel="balance (dollars)", ylabel="income (dollars a year)")
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, markerscale=2.5)
    return figure


def confusion(truth: pd.Series, predicted: np.ndarray) -> Figure:
    figure, ax = panels(1, 5, 3.2)
    look = {"cmap": "Blues", "colorbar": False, "values_format": ",", "text_kw": {"size": 13}}
    ConfusionMatrixDisplay.from_predictions(truth, predicted, ax=ax, **look)
    ax.set(xlabel="predicted", ylabel="truly defaulted", aspect="auto")
    return figure


def against_the_diagonal(diagonal: str, xlabel: str, ylabel: str) -> tuple[Figure, Any]:
    """Square Axes of two shares, with the line on which they are equal."""
    figure, ax = panels(1, 7.5, 4.2)
    ax.plot([0, 1], [0, 1], color=GREY, ls="--", lw=1, label=diagonal)
    ax.set(xlabel=xlabel, ylabel=ylabel, aspect="equal")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure, ax


def roc(trees: dict[str, Any], X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, ax = against_the_diagonal("guessing", "of those who paid, flagged", "recall")
    defaulted = y == "Yes"
    for (name, tree), colour in zip(trees.items(), (RED, BLUE), strict=True):
        p = tree.predict_proba(X)[:, 1]
        false_alarms, recall, _ = roc_curve(defaulted, p)
        label = f"{name}: AUC {roc_auc_score(defaulted, p):.2f}"
        ax.plot(false_alarms, recall, "o-", color=colour, label=label)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def calibration(trees: dict[str, Any], X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, ax = against_the_diagonal("calibrated", "probability given", "share who defaulted")
    for (name, tree), colour in zip(trees.items(), (BLUE, GREEN), strict=True):
        p = tree.predict_proba(X)[:, 1]
        observed, given = calibration_curve(y == "Yes", p, n_bins=10)
        ax.plot(given, observed, "o-", color=colour, label=name)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def cost_by_threshold(costs: pd.Series, marks: dict[str, float]) -> Figure:
    """`costs` is indexed by threshold, and `marks` names the thresholds to point out."""
    figure, ax = panels(1, 7, 3.6)
    ax.step(costs.index, costs, where="post", color=BLUE, lw=2)
    place = {"xytext": (-14, -19), "textcoords": "offset points", "color": INK}
    for name, threshold in marks.items():
        cost = costs.asof(threshold)
        ax.plot(threshold, cost, "o", color=RED, ms=9)
        ax.annotate(f"{name}: {cost}", (threshold, cost), **place)
    ax.set(xlabel="raise the alarm above this probability", xlim=(-0.02, 1), ylim=(0, None))
    ax.set_ylabel("cost, in false alarms")
    return figure
