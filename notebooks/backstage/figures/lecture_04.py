"""Illustrations for lecture 04."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import ShuffleSplit

import cartlib
from cartlib import RegressionTree
from cartlib.plots.style import BLUE, GREY, INK, ORANGE, RED
from cartlib.teaching.regression import link_table

from ..common import Frames, panels, plain_partition


def overgrown(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    """The regions of a full tree, with a ring round the player who has fewest hits."""
    figure, ax = panels(1, 7.5, 4.8)
    ax.set_title(f"{tree.get_n_leaves()} leaves for {len(X)} players")
    cartlib.plot_partition(tree, X, y, ax)
    player = X.loc[X["Hits"].idxmin()]
    ring = {"ms": 18, "mfc": "none", "mec": RED, "mew": 2.5, "clip_on": False}
    ax.plot(player["Years"], player["Hits"], "o", **ring)
    return figure


def links(tree: Any) -> pd.DataFrame:
    """Each internal node's risk, its branch's risk and leaves, and g."""
    conditions = tree.nodes()[["condition"]]
    table = conditions.join(link_table(tree), how="inner")
    return table.rename(columns={"RSS": "R(t)", "leaves' RSS": "R(T_t)"})


def cost_lines(path: pd.DataFrame) -> Figure:
    """Each subtree's cost against α, with the range in which three leaves cost least."""
    figure, ax = panels(1, 7, 4)
    alpha = np.linspace(0, 35, 351)
    costs = {}
    for subtree in path.query("n_leaves > 1").itertuples():
        costs[subtree.n_leaves] = subtree.risk + alpha * subtree.n_leaves
    least = np.min(list(costs.values()), axis=0)
    ax.plot(alpha, least, color="#dddddd", lw=9, label="the least cost")
    for size, cost in costs.items():
        ax.plot(alpha, cost, lw=1.6, label=f"{size} leaves")

    best_from = path.set_index("n_leaves")["alpha"]
    start = best_from[3]
    end = best_from[2]
    heights = np.interp([start, end], alpha, costs[3])
    ax.vlines([start, end], 70, heights, color=GREY, ls=":")
    ax.annotate("", (start, 85), (end, 85), arrowprops={"arrowstyle": "<->", "color": INK})
    ax.text((start + end) / 2, 89, "three leaves are best", ha="center")
    ax.set(xlabel="α, the price of a leaf", ylabel="RSS + α × leaves", ylim=(70, 200), xlim=(0, 35))
    ax.legend(loc="lower right")
    return figure


def cutting(tree: Any, X: pd.DataFrame, y: pd.Series) -> Frames:
    """From six leaves to one: a frame that marks the weakest link, and then one with it cut."""
    path = tree.cv_results_.query("n_leaves <= 12").set_index("n_leaves")
    curves = [
        ("training", path["risk"] / len(y), GREY),
        ("cross-validation", path["cv_error"], BLUE),
    ]

    def frame(subtree: Any, marked: list[int]) -> Figure:
        figure = plt.figure(figsize=(10, 6.2), layout="none")
        tree_ax = figure.add_axes((0, 0, 0.53, 1))
        subtree.plot(tree_ax, highlight=marked)
        regions_ax = figure.add_axes((0.6, 0.47, 0.39, 0.52))
        plain_partition(subtree, X, y, regions_ax)

        errors_ax = figure.add_axes((0.6, 0.08, 0.39, 0.29))
        size = subtree.get_n_leaves()
        for name, errors, colour in curves:
            errors_ax.plot(errors, ".-", color=colour, label=name)
            errors_ax.plot(size, errors[size], "o", ms=10, mfc="none", mec=RED, mew=2)
        errors_ax.set(xlabel="leaves", ylabel="mean squared error")
        errors_ax.legend()
        return figure

    for size in path.index[path.index <= 6]:
        subtree = tree.prune(n_leaves=size)
        noun = "leaves" if size > 1 else "leaf"
        state = f"{size} {noun}, RSS {path['risk'][size]:.2f}."
        if size < 6:
            yield f"The link is cut: {state}", frame(subtree, marked=[])
        if size > 1:
            g = link_table(subtree)["g"]
            caption = f"{state} The weakest link has g = {g.min():.2f}."
            yield caption, frame(subtree, marked=[g.idxmin()])


def validation_or_folds(X: pd.DataFrame, y: pd.Series) -> Figure:
    """Ten curves of held-out error from validation sets, and ten from cross-validation."""
    figure, (left, right) = panels(2, 9.5, 3.5, sharey=True)
    for seed in range(10):
        one_half = ShuffleSplit(1, test_size=0.5, random_state=seed)
        for ax, cv, colour in ((left, one_half, ORANGE), (right, 10, BLUE)):
            tree = RegressionTree(min_samples_leaf=5, alpha="cv", cv=cv, random_state=seed)
            tree.fit(X, y)
            curve = tree.cv_results_.query("n_leaves <= 20")
            ax.plot(curve["n_leaves"], curve["cv_error"], color=colour, lw=1)
    left.set(title="a validation set: half the rows", ylabel="held-out mean squared error")
    right.set(title="ten-fold cross-validation")
    for ax in (left, right):
        ax.set(xlabel="leaves", xticks=[1, 5, 10, 15, 20])
    return figure
