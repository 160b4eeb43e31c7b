"""Illustrations for lecture 01."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import cartlib
from cartlib.plots.style import BLUE, FAINT, INK, MEANS, ORANGE, RED, SKY

from ..common import panels


def salaries(X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, ax = panels(1, 6.5, 4.2)
    dots = ax.scatter(X["Years"], X["Hits"], c=y, cmap=MEANS, edgecolors=INK, linewidths=0.4, s=34)
    figure.colorbar(dots, label="log Salary")
    ax.set(xlabel="Years in the major leagues", ylabel="Hits in the season")
    return figure


def walk(tree: Any, X: pd.DataFrame, y: pd.Series, player: dict[str, int]) -> Figure:
    """One player's path down the tree, and his place among the regions."""
    [leaf] = tree.apply(pd.DataFrame([player]))
    path = tree.model_.tree.path_to(leaf)
    _, ax = cartlib.plot_tree_and_partition(tree, X, y, highlight=path)
    across, up = player.values()
    ax.plot(across, up, "*", ms=22, color=RED, mec="white", zorder=5)
    return ax.figure


def terraces(tree: Any) -> Figure:
    """The prediction against Hits, for a veteran and for a beginner."""
    figure, ax = panels(1, 6.5, 3.3)
    hits = np.arange(0, 240, 0.5)
    for years, colour in ((10, BLUE), (2, ORANGE)):
        prediction = tree.predict(pd.DataFrame({"Years": years, "Hits": hits}))
        ax.plot(hits, prediction, color=colour, lw=2.5)
        ax.text(238, prediction[-1] + 0.06, f"a player with {years} years", ha="right")
    ax.set(xlabel="Hits in the season", ylabel="predicted log Salary", ylim=(4.8, 7.1))
    return figure


def possible_partitions() -> Figure:
    figure, axes = panels(3, 9, 3.3)
    possible, pinwheel, unaligned = axes

    # A line is (its two x, its two y).
    cuts = [((4, 4), (0, 10)), ((0, 4), (6, 6)), ((4, 10), (3, 3)), ((7, 7), (3, 10))]
    ring = {"boxstyle": "circle", "fc": "white", "ec": BLUE}
    for number, (x, y) in enumerate(cuts, start=1):
        possible.plot(x, y, color=BLUE, lw=2)
        possible.text(np.mean(x), np.mean(y), number, ha="center", va="center", bbox=ring)

    blades = [((0, 7), (7, 7)), ((7, 7), (10, 3)), ((10, 3), (3, 3)), ((3, 3), (0, 7))]
    for x, y in blades:
        pinwheel.plot(x, y, color=RED, lw=2)

    turn = np.linspace(0, 2 * np.pi, 100)
    unaligned.plot([0, 7], [4, 10], color=RED, lw=2)
    unaligned.plot(6.3 + 2.3 * np.cos(turn), 3.5 + 2.3 * np.sin(turn), color=RED, lw=2)

    titles = ["a tree can draw this", "but not a pinwheel", "nor a slant or a curve"]
    for ax, title in zip(axes, titles, strict=True):
        ax.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect=1, title=title)
        ax.set(xlabel="$X_1$", ylabel="$X_2$")
        ax.spines[:].set(visible=True, color=FAINT)
    return figure


def two_means(dollars: pd.Series) -> Figure:
    """A leaf's salaries, with their geometric and arithmetic means."""
    figure, ax = panels(1, 6.5, 3.3)
    thousands = dollars / 1000
    ax.hist(thousands, np.arange(50, 2200, 50), color=SKY, ec="white")
    geometric_mean = np.exp(np.log(thousands).mean())
    ax.axvline(geometric_mean, color=INK, label="geometric mean: exp of the leaf")
    ax.axvline(thousands.mean(), color=RED, ls="--", label="arithmetic mean")
    ax.set(xlabel="Salary (thousands of dollars)", ylabel="players in the leaf")
    ax.legend()
    return figure
