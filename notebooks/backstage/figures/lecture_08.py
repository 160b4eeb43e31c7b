"""Illustrations for lecture 08."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cartlib import ClassificationTree
from cartlib.plots.style import GREY, INK, ORANGE, RED

from ..common import panels


def gain_of(left: pd.Series, y: pd.Series) -> float:
    """The gain of sending these rows left, from a stump that has no other choice."""
    stump = ClassificationTree(max_depth=1).fit(left.to_frame(), y)
    return stump.nodes()["gain"][0]


def all_subsets(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """Every way to divide the levels in two, with its gain."""
    levels = sorted(x.unique())
    first = levels[0]  # always on the left, so that no split is listed with its mirror image
    rest = levels[1:]
    rows = []
    for size in range(len(rest)):
        for others in combinations(rest, size):
            left = [first] + list(others)
            right = [level for level in rest if level not in left]
            gain = gain_of(x.isin(left), y)
            rows.append({"left": ", ".join(left), "right": ", ".join(right), "gain": gain})
    return pd.DataFrame(rows).sort_values("gain", ascending=False, ignore_index=True)


def levels_in_order(x: pd.Series, y: pd.Series) -> Figure:
    """The levels by their share of disease, with the gain of each cut between neighbours."""
    figure, ax = panels(1, 7, 3.6)
    ill = y == "Yes"
    levels = ill.groupby(x).agg(["mean", "size"]).sort_values("mean")
    names = [f"{name}\nn = {n}" for name, n in levels["size"].items()]
    drawn = ax.bar(names, levels["mean"], width=0.6, color=ORANGE)
    ax.bar_label(drawn, fmt="{:.0%}", padding=2)

    gains = [gain_of(x.isin(levels.index[:k]), y) for k in range(1, len(levels))]
    for k, gain in enumerate(gains):
        colour = RED if gain == max(gains) else GREY
        ax.vlines(k + 0.5, 0, 0.85, color=colour, ls="--")
        ax.text(k + 0.5, 0.88, f"gain {gain:.1f}", ha="center", color=colour)
    ax.set(ylabel="share with heart disease", xlabel=x.name, ylim=(0, 1))
    return figure


def confusion(truth: pd.Series, predicted: np.ndarray) -> Figure:
    figure, ax = panels(1, 5, 3.6)
    classes = ["No", "Yes"]
    table = pd.crosstab(truth, predicted).reindex(columns=classes, fill_value=0)
    counts = table.to_numpy()
    ax.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max(), aspect="auto")
    names = [["rightly cleared", "false alarms"], ["missed", "found"]]
    for (row, column), name in np.ndenumerate(names):
        words = f"{counts[row, column]}\n{name}"
        ax.text(column, row, words, ha="center", va="center", size=12, color=INK)

    accuracy = counts.trace() / counts.sum()
    sensitivity = counts[1, 1] / counts[1].sum()
    specificity = counts[0, 0] / counts[0].sum()
    title = f"accuracy {accuracy:.0%}, sensitivity {sensitivity:.0%}, specificity {specificity:.0%}"
    ax.set_title(title, size=10.5)
    ax.set(xticks=[0, 1], yticks=[0, 1], xticklabels=classes, yticklabels=classes)
    ax.set(xlabel="predicted", ylabel="truly diseased")
    return figure
