"""Illustrations for lecture 03."""

import os
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import cartlib
from cartlib import RegressionTree
from cartlib.core.scan import split_gain
from cartlib.plots.style import BLUE, FAINT, GREY, INK, ORANGE, RED

from ..common import Frames, panels, plain_partition


def moving_threshold(X: pd.DataFrame, y: pd.Series) -> Frames:
    """A frame for each threshold on Years: the two means above, and the RSS below."""
    stump = RegressionTree(max_depth=1).fit(X[["Years"]], y)
    cuts = stump.candidate_splits(X, y).sort_values("threshold")
    cuts["rss"] = stump.nodes()["risk"][0] - cuts["gain"]
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(X))
    x = X["Years"] + jitter
    for cut in cuts.head(15).itertuples():
        figure, (top, bottom) = plt.subplots(
            2, figsize=(7.5, 5.2), sharex=True, height_ratios=[3, 2], layout="none"
        )
        figure.subplots_adjust(left=0.1, bottom=0.1, right=0.98, top=0.98, hspace=0.08)

        left = X["Years"] < cut.threshold
        fitted = y.groupby(left).transform("mean")
        means = [y[left].mean(), y[~left].mean()]
        top.vlines(x, fitted, y, color=ORANGE, lw=0.5)
        top.plot(x, y, ".", color=BLUE, ms=5)
        top.hlines(means, xmin=[0, cut.threshold], xmax=[cut.threshold, 25], color=INK, lw=2.5)
        top.axvline(cut.threshold, color=RED, lw=1.2)
        top.set(ylabel="log Salary", xlim=(0, 25))

        bottom.plot(cuts["threshold"], cuts["rss"], ".-", color=GREY)
        bottom.plot(cut.threshold, cut.rss, "o", color=RED, ms=9)
        bottom.axvline(cut.threshold, color=RED, lw=1.2)
        bottom.set_xlabel("Years (players are spread a little, to be seen)")
        bottom.set_ylabel("RSS after the split")

        caption = (
            f"Years < {cut.threshold}: {cut.n_left} players go left and {cut.n_right} right. "
            f"RSS {cut.rss:.2f}."
        )
        yield caption, figure


def cuts_of_both(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    """Every cut of the root, in a panel for each of the two features."""
    figure, axes = panels(2, 9.5, 3.6, sharey=True)
    for ax, feature in zip(axes, X, strict=True):
        cartlib.plot_cuts(tree, X, y, feature, ax)
        ax.legend(loc="lower right")
    axes[1].set_ylabel("")
    return figure


def with_leaves(size: int, X: pd.DataFrame, y: pd.Series) -> RegressionTree:
    if size == 1:  # max_leaf_nodes starts at two, so prune a stump away
        return RegressionTree(max_leaf_nodes=2, alpha=np.inf).fit(X, y)
    return RegressionTree(max_leaf_nodes=size).fit(X, y)


def growth(X: pd.DataFrame, y: pd.Series) -> Frames:
    """The tree and its regions from one leaf to six, with the newest split marked."""
    seen: set[float] = set()  # a split is known by its gain, since the nodes get new numbers
    for size in range(1, 7):
        tree = with_leaves(size, X, y)
        nodes = tree.nodes()
        splits = nodes[~nodes["leaf"]]
        new = splits[~splits["gain"].isin(seen)]
        seen.update(new["gain"])

        figure, (left, right) = panels(2, 10, 4.6, layout="none")
        figure.subplots_adjust(left=0, bottom=0.12, right=0.99, top=0.99, wspace=0.14)
        tree.plot(left, highlight=list(new.index))
        plain_partition(tree, X, y, right)

        if new.empty:
            step = "One leaf."
        else:
            split = new.iloc[0]
            test = f"{split['feature']} < {split['threshold']:g}"
            step = f"Split {size - 1}: {test} gains {split['gain']:.2f}."
        rss = nodes["risk"][nodes["leaf"]].sum()
        yield f"{step} RSS {rss:.2f}.", figure


def dealing() -> Figure:
    """Sorted rows are dealt to two children, and stay sorted."""
    hits = [42, 66, 81, 104, 118, 130, 151, 169]
    sides = "LRLLRLRR"
    colours = {"L": ORANGE, "R": BLUE}
    fills = {"L": "#f8e2b3", "R": "#b3d5e8"}
    next_place = {"L": -0.5, "R": 4.5}

    figure, ax = panels(1, 7.5, 2.7)
    for above, (value, side) in enumerate(zip(hits, sides, strict=True)):
        below = next_place[side]
        next_place[side] += 1
        box = {"boxstyle": "round,pad=0.4", "fc": fills[side], "ec": GREY}
        card = {"ha": "center", "va": "center", "bbox": box, "family": "monospace"}
        ax.plot([above, below], [1, 0], color=colours[side], lw=1.2)
        ax.text(above, 1, f"{value:3}", **card)
        ax.text(below, 0, f"{value:3}", **card)
    ax.text(3.5, 1.3, "the parent, sorted by Hits", ha="center")
    ax.text(1, -0.4, "few Years: still sorted", ha="center")
    ax.text(6, -0.4, "many Years: still sorted", ha="center")
    ax.set(xlim=(-1.2, 8.2), ylim=(-0.5, 1.5))
    ax.set_axis_off()
    return figure


def still_open(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    """The tree and its regions, with those that can be split no further hatched."""
    _, ax = cartlib.plot_tree_and_partition(tree, X, y)
    leaves = tree.rules().index
    regions = ax.collections[0].get_paths()  # they were drawn first, in the order of the leaves
    for leaf, region in zip(leaves, regions, strict=True):
        if tree.candidate_splits(X, y, leaf).empty:
            across, up = region.vertices.T
            ax.fill(across, up, fill=False, hatch="//", ec=GREY, lw=0, zorder=1)
    return ax.figure


def two_choices(X: pd.DataFrame, y: pd.Series) -> Figure:
    """The three leaves that come of each rule for choosing the next leaf to split."""
    figure, axes = panels(2, 9, 3.2, sharey=True)
    x = X["x"]
    leaf_by_rule = {
        "smallest children's RSS": x.clip(upper=3),  # x = 1, x = 2, and all the rest
        "largest decrease": RegressionTree(max_leaf_nodes=3).fit(X, y).apply(X),
    }
    for ax, (rule, leaf) in zip(axes, leaf_by_rule.items(), strict=True):
        fitted = y.groupby(leaf).transform("mean")
        for _, in_leaf in x.groupby(leaf):
            mean = fitted[in_leaf.index[0]]
            ax.hlines(mean, in_leaf.min() - 0.45, in_leaf.max() + 0.45, color=INK, lw=2)
            ax.axvline(in_leaf.max() + 0.5, color=FAINT)
        ax.vlines(x, fitted, y, color=ORANGE, lw=2)
        ax.plot(x, y, "o", color=BLUE)
        rss = ((y - fitted) ** 2).sum()
        ax.set(title=f"{rule}: RSS {rss:g}", xlabel="x", xlim=(0.5, 6.49))
    axes[0].set_ylabel("y")
    return figure


def watch_scan(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """What a print in `scan` would show, taken from a stump grown as plain Python."""
    seen = []

    def watched(node: Any, left: Any) -> float:
        gain = split_gain(node, left)
        seen.append({"left.n_rows": left.n_rows, "left.total": left.total, "gain": gain})
        return gain

    with (
        patch.dict(os.environ, NUMBA_DISABLE_JIT="1"),
        patch("cartlib.core.scan.split_gain", watched),
    ):
        RegressionTree(max_depth=1).fit(X, y)
    return pd.DataFrame(seen).rename_axis("cut")
