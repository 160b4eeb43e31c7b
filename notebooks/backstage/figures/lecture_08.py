"""Illustrations for lecture 08."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cartlib import ClassificationTree
from cartlib.show.plots.style import GREY, INK, ORANGE, RED

from ..common import panels


def gain_of(left: pd.Series, y: pd.Series) -> float:
    return ClassificationTree(max_depth=1).fit(left.to_frame(), y).nodes()["gain"][0]


def all_subsets(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """Every way to divide the levels in two, with its gain."""
    first, *rest = sorted(x.unique())
    lefts = [[first, *others] for size in range(len(rest)) for others in combinations(rest, size)]
    rows = [
        (", ".join(left), ", ".join(v for v in rest if v not in left), gain_of(x.isin(left), y))
        for left in lefts
    ]
    table = pd.DataFrame(rows, columns=["left", "right", "gain"])
    return table.sort_values("gain", ascending=False, ignore_index=True)


def levels_in_order(x: pd.Series, y: pd.Series) -> Figure:
    figure, ax = panels(1, 7, 3.6)
    levels = (y == "Yes").groupby(x).agg(["mean", "size"]).sort_values("mean")
    drawn = ax.bar(
        [f"{name}\nn = {n}" for name, n in levels["size"].items()],
        levels["mean"],
        0.6,
        color=ORANGE,
    )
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
    counts = pd.crosstab(truth, predicted).reindex(columns=["No", "Yes"], fill_value=0).to_numpy()
    ax.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max(), aspect="auto")
    for (i, j), name in np.ndenumerate([["rightly cleared", "false alarms"], ["missed", "found"]]):
        ax.text(j, i, f"{counts[i, j]}\n{name}", ha="center", va="center", size=12, color=INK)
    accuracy, found, cleared = (
        counts.trace() / counts.sum(),
        *(counts.diagonal() / counts.sum(axis=1))[::-1],
    )
    ax.set_title(
        f"accuracy {accuracy:.0%}, sensitivity {found:.0%}, specificity {cleared:.0%}", size=10.5
    )
    ax.set(xticks=[0, 1], yticks=[0, 1], xticklabels=["No", "Yes"], yticklabels=["No", "Yes"])
    ax.set(xlabel="predicted", ylabel="truly diseased")
    return figure
