"""Illustrations for lecture 04."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import ShuffleSplit

import cartlib
from cartlib import RegressionTree
from cartlib.show.plots.style import BLUE, GREY, INK, ORANGE, RED
from cartlib.teaching.problems import link_table

from ..common import panels, plain_partition


def overgrown(tree: Any, X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, ax = panels(1, 7.5, 4.8)
    ax.set_title(f"{tree.get_n_leaves()} leaves for {len(X)} players")
    cartlib.plot_partition(tree, X, y, ax)
    ax.plot(*X.loc[X["Hits"].idxmin()], "o", ms=18, mfc="none", mec=RED, mew=2.5, clip_on=False)
    return figure


def links(tree: Any) -> pd.DataFrame:
    """Each internal node's risk, its branch's risk and leaves, and g."""
    names = {"RSS": "R(t)", "leaves' RSS": "R(T_t)"}
    return tree.nodes()[["condition"]].join(link_table(tree), how="inner").rename(columns=names)


def cost_lines(path: pd.DataFrame) -> Figure:
    figure, ax = panels(1, 7, 4)
    alpha = np.linspace(0, 35, 351)
    costs = {
        step.n_leaves: step.risk + alpha * step.n_leaves
        for step in path.itertuples()
        if step.n_leaves > 1
    }
    ax.plot(
        alpha, np.min(list(costs.values()), axis=0), color="#dddddd", lw=9, label="the least cost"
    )
    for size, cost in costs.items():
        ax.plot(alpha, cost, lw=1.6, label=f"{size} leaves")
    ends = path.set_index("n_leaves")["alpha"][[3, 2]]
    ax.vlines(ends, 70, np.interp(ends, alpha, costs[3]), color=GREY, ls=":")
    ax.annotate("", (ends[3], 85), (ends[2], 85), arrowprops={"arrowstyle": "<->", "color": INK})
    ax.text(ends.mean(), 89, "three leaves are best", ha="center")
    ax.set(xlabel="α, the price of a leaf", ylabel="RSS + α × leaves", ylim=(70, 200), xlim=(0, 35))
    ax.legend(loc="lower right")
    return figure


def cutting(tree: Any, X: pd.DataFrame, y: pd.Series) -> Iterator[tuple[str, Figure]]:
    path = tree.cv_results_.query("n_leaves <= 12").set_index("n_leaves")
    curves = {
        "training": (path["risk"] / len(y), GREY),
        "cross-validation": (path["cv_error"], BLUE),
    }

    def frame(subtree: Any, marked: list[int]) -> Figure:
        figure = plt.figure(figsize=(10, 6.2), layout="none")
        subtree.plot(figure.add_axes((0, 0, 0.53, 1)), highlight=marked)
        plain_partition(subtree, X, y, figure.add_axes((0.6, 0.47, 0.39, 0.52)))
        ax, size = figure.add_axes((0.6, 0.08, 0.39, 0.29)), subtree.get_n_leaves()
        for name, (errors, colour) in curves.items():
            ax.plot(errors, ".-", color=colour, label=name)
            ax.plot(size, errors[size], "o", ms=10, mfc="none", mec=RED, mew=2)
        ax.set(xlabel="leaves", ylabel="mean squared error")
        ax.legend()
        return figure

    for size in path.index[path.index <= 6]:
        subtree = tree.prune(n_leaves=size)
        state = f"{size} {'leaves' if size > 1 else 'leaf'}, RSS {path['risk'][size]:.2f}."
        if size < 6:
            yield f"The link is cut: {state}", frame(subtree, [])
        if size > 1:
            g = link_table(subtree)["g"]
            yield f"{state} The weakest link has g = {g.min():.2f}.", frame(subtree, [g.idxmin()])


def validation_or_folds(X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(2, 9.5, 3.5, sharey=True)
    for seed in range(10):
        for ax, cv, colour in zip(
            axes,
            (ShuffleSplit(1, test_size=0.5, random_state=seed), 10),
            (ORANGE, BLUE),
            strict=True,
        ):
            tree = RegressionTree(min_samples_leaf=5, alpha="cv", cv=cv, random_state=seed).fit(
                X, y
            )
            ax.plot(
                "n_leaves",
                "cv_error",
                data=tree.cv_results_.query("n_leaves <= 20"),
                color=colour,
                lw=1,
            )
    axes[0].set(title="a validation set: half the rows", ylabel="held-out mean squared error")
    axes[1].set(title="ten-fold cross-validation")
    for ax in axes:
        ax.set(xlabel="leaves", xticks=[1, 5, 10, 15, 20])
    return figure
