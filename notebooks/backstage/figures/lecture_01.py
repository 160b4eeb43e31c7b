"""Illustrations for lecture 01."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import cartlib
from cartlib.show.plots.style import BLUE, FAINT, INK, MEANS, ORANGE, RED, SKY

from ..common import panels


def salaries(X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, ax = panels(1, 6.5, 4.2)
    dots = ax.scatter(X["Years"], X["Hits"], c=y, cmap=MEANS, edgecolors=INK, linewidths=0.4, s=34)
    figure.colorbar(dots, label="log Salary")
    ax.set(xlabel="Years in the major leagues", ylabel="Hits in the season")
    return figure


def walk(tree: Any, X: pd.DataFrame, y: pd.Series, player: dict[str, int]) -> Figure:
    path = tree.model_.tree.path_to(tree.apply(pd.DataFrame([player]))[0])
    _, ax = cartlib.plot_tree_and_partition(tree, X, y, highlight=path)
    ax.plot(*player.values(), "*", ms=22, color=RED, mec="white", zorder=5)
    return ax.figure


def terraces(tree: Any) -> Figure:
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
    cuts = [((4, 4), (0, 10)), ((0, 4), (6, 6)), ((4, 10), (3, 3)), ((7, 7), (3, 10))]
    for number, (x, y) in enumerate(cuts, 1):
        axes[0].plot(x, y, color=BLUE, lw=2)
        ring = {"boxstyle": "circle", "fc": "white", "ec": BLUE}
        axes[0].text(np.mean(x), np.mean(y), number, ha="center", va="center", bbox=ring)
    for x, y in [((0, 7), (7, 7)), ((7, 7), (10, 3)), ((10, 3), (3, 3)), ((3, 3), (0, 7))]:
        axes[1].plot(x, y, color=RED, lw=2)
    turn = np.linspace(0, 2 * np.pi, 100)
    axes[2].plot(
        [0, 7], [4, 10], 6.3 + 2.3 * np.cos(turn), 3.5 + 2.3 * np.sin(turn), color=RED, lw=2
    )
    titles = ["a tree can draw this", "but not a pinwheel", "nor a slant or a curve"]
    for ax, title in zip(axes, titles, strict=True):
        ax.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect=1, title=title)
        ax.set(xlabel="$X_1$", ylabel="$X_2$")
        ax.spines[:].set(visible=True, color=FAINT)
    return figure


def two_means(dollars: pd.Series) -> Figure:
    figure, ax = panels(1, 6.5, 3.3)
    thousands = dollars / 1000
    ax.hist(thousands, np.arange(50, 2200, 50), color=SKY, ec="white")
    ax.axvline(np.exp(np.log(thousands).mean()), color=INK, label="geometric mean: exp of the leaf")
    ax.axvline(thousands.mean(), color=RED, ls="--", label="arithmetic mean")
    ax.set(xlabel="Salary (thousands of dollars)", ylabel="players in the leaf")
    ax.legend()
    return figure
