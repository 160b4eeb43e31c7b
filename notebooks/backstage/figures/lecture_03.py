"""Illustrations for lecture 03."""

import os
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import cartlib
from cartlib import RegressionTree
from cartlib.core.scan import split_gain
from cartlib.show.plots.style import BLUE, FAINT, GREY, INK, ORANGE, RED

from ..common import panels, plain_partition

Frames = Iterator[tuple[str, Figure]]


def moving_threshold(X: pd.DataFrame, y: pd.Series) -> Frames:
    stump = RegressionTree(max_depth=1).fit(X[["Years"]], y)
    cuts = stump.candidate_splits(X, y).sort_values("threshold")
    cuts["rss"] = stump.nodes()["risk"][0] - cuts["gain"]
    x = X["Years"] + np.random.default_rng(0).uniform(-0.3, 0.3, len(X))
    for cut in cuts.head(15).itertuples():
        figure, (top, bottom) = plt.subplots(
            2, figsize=(7.5, 5.2), sharex=True, height_ratios=[3, 2], layout="none"
        )
        figure.subplots_adjust(0.1, 0.1, 0.98, 0.98, hspace=0.08)
        left = X["Years"] < cut.threshold
        top.vlines(x, y.groupby(left).transform("mean"), y, color=ORANGE, lw=0.5)
        top.plot(x, y, ".", color=BLUE, ms=5)
        top.hlines(
            [y[left].mean(), y[~left].mean()],
            [0, cut.threshold],
            [cut.threshold, 25],
            color=INK,
            lw=2.5,
        )
        bottom.plot(cuts["threshold"], cuts["rss"], ".-", color=GREY)
        bottom.plot(cut.threshold, cut.rss, "o", color=RED, ms=9)
        for ax in (top, bottom):
            ax.axvline(cut.threshold, color=RED, lw=1.2)
        top.set(ylabel="log Salary", xlim=(0, 25))
        bottom.set(
            xlabel="Years (players are spread a little, to be seen)", ylabel="RSS after the split"
        )
        yield (
            f"Years < {cut.threshold}: {cut.n_left} players go left and {cut.n_right} right. "
            f"RSS {cut.rss:.2f}.",
            figure,
        )


def cuts_of_both(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(2, 9.5, 3.6, sharey=True)
    for ax, feature in zip(axes, X, strict=True):
        cartlib.plot_cuts(tree, X, y, feature, ax).legend(loc="lower right")
    axes[1].set_ylabel("")
    return figure


def growth(X: pd.DataFrame, y: pd.Series) -> Frames:
    seen: set[float] = set()
    for size in range(1, 7):
        tree = RegressionTree(max_leaf_nodes=max(size, 2), alpha=None if size > 1 else np.inf).fit(
            X, y
        )
        nodes = tree.nodes()
        new = nodes[~nodes["leaf"] & ~nodes["gain"].isin(seen)]
        seen |= set(new["gain"])
        figure, (left, right) = panels(2, 10, 4.6, layout="none")
        figure.subplots_adjust(0, 0.12, 0.99, 0.99, wspace=0.14)
        tree.plot(left, highlight=list(new.index))
        plain_partition(tree, X, y, right)
        rss = f"RSS {nodes['risk'][nodes['leaf']].sum():.2f}."
        steps = [
            f"Split {size - 1}: {n.feature} < {n.threshold:g} gains {n.gain:.2f}. {rss}"
            for n in new.itertuples()
        ]
        yield (steps[0] if steps else f"One leaf. {rss}"), figure


def dealing() -> Figure:
    hits, veteran = [42, 66, 81, 104, 118, 130, 151, 169], np.array([0, 1, 0, 0, 1, 0, 1, 1], bool)
    figure, ax = panels(1, 7.5, 2.7)
    places = np.where(veteran, 4.5 + veteran.cumsum() - 1, (~veteran).cumsum() - 1.5)
    for i, (value, right, place) in enumerate(zip(hits, veteran, places, strict=True)):
        box = {"boxstyle": "round,pad=0.4", "fc": "#b3d5e8" if right else "#f8e2b3", "ec": GREY}
        ax.plot([i, place], [1, 0], color=BLUE if right else ORANGE, lw=1.2)
        for x, height in ((i, 1), (place, 0)):
            ax.text(x, height, f"{value:3}", ha="center", va="center", bbox=box, family="monospace")
    for x, height, words in (
        (3.5, 1.3, "the parent, sorted by Hits"),
        (1, -0.4, "few Years: still sorted"),
        (6, -0.4, "many Years: still sorted"),
    ):
        ax.text(x, height, words, ha="center")
    ax.set(xlim=(-1.2, 8.2), ylim=(-0.5, 1.5))
    ax.set_axis_off()
    return figure


def still_open(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    _, ax = cartlib.plot_tree_and_partition(tree, X, y)
    for leaf, region in zip(tree.rules().index, ax.collections[0].get_paths(), strict=True):
        if tree.candidate_splits(X, y, leaf).empty:
            ax.fill(*region.vertices.T, fill=False, hatch="//", ec=GREY, lw=0, zorder=1)
    return ax.figure


def two_choices(X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(2, 9, 3.2, sharey=True)
    right = RegressionTree(max_leaf_nodes=3).fit(X, y).apply(X)
    choices = {"smallest children's RSS": X["x"].clip(upper=3), "largest decrease": right}
    for ax, (rule, leaf) in zip(axes, choices.items(), strict=True):
        fitted = y.groupby(leaf).transform("mean")
        for _, xs in X["x"].groupby(leaf):
            ax.hlines(fitted[xs.index[0]], xs.min() - 0.45, xs.max() + 0.45, color=INK, lw=2)
            ax.axvline(xs.max() + 0.5, color=FAINT)
        ax.vlines(X["x"], fitted, y, color=ORANGE, lw=2)
        ax.plot(X["x"], y, "o", color=BLUE)
        ax.set(title=f"{rule}: RSS {((y - fitted) ** 2).sum():g}", xlabel="x", xlim=(0.5, 6.49))
    axes[0].set_ylabel("y")
    return figure


def watch_scan(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """What a print in `scan` would show, taken from a stump grown as plain Python."""
    seen = []

    def watched(node: Any, left: Any) -> float:
        seen.append((left.n_rows, left.total, split_gain(node, left)))
        return seen[-1][-1]

    with (
        patch.dict(os.environ, NUMBA_DISABLE_JIT="1"),
        patch("cartlib.core.scan.split_gain", watched),
    ):
        RegressionTree(max_depth=1).fit(X, y)
    return pd.DataFrame(seen, columns=["left.n_rows", "left.total", "gain"]).rename_axis("cut")
