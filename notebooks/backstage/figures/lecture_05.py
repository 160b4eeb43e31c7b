"""Illustrations for lecture 05."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import cartlib
from cartlib.show.plots.style import BLUE, GREY, INK, ORANGE, RED

from ..common import panels

SHARES = np.linspace(0, 1, 201)


def simulate_films(n: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    rng = np.random.default_rng(seed)
    budget, stars = rng.integers(5, 200, n), rng.integers(0, 7, n)
    appeal = (stars - 2.7) * (budget / 110) ** 2 + rng.normal(0, 0.7, n)
    outcome = pd.Series(np.array(["flop", "middling", "hit"])[np.digitize(appeal, [-1.2, 1.2])])
    return pd.DataFrame({"Budget (millions)": budget, "Stars": stars}), outcome.rename("Outcome")


def curves(measures: dict[str, Callable]) -> Figure:
    figure, ax = panels(1, 6.5, 3.6)
    for (name, impurity), style in zip(measures.items(), (":", "-", "--"), strict=True):
        half = name == "entropy"
        values = [impurity([p, 1 - p]) / (1 + half) for p in SHARES]
        ax.plot(SHARES, values, style, lw=2.2, label=name + " ÷ 2" * half)
    ax.set(xlabel="p, the share of the first class", ylabel="impurity")
    ax.legend(loc="lower center")
    return figure


def chords(cases: list[tuple[Callable, str, list[int], list[int]]]) -> Figure:
    figure, axes = panels(2, 9.5, 3.7, sharey=True)
    for ax, (impurity, name, left, right) in zip(axes, cases, strict=True):
        nodes = [left, right, np.add(left, right).tolist()]
        p, i = [node[0] / sum(node) for node in nodes], [impurity(node) for node in nodes]
        after = np.average(i[:2], weights=[sum(left), sum(right)])
        ax.plot(SHARES, [impurity([q, 1 - q]) for q in SHARES], color=GREY, lw=1.5)
        ax.plot(p[:2], i[:2], "o-", color=BLUE, lw=2, label="children, and their chord")
        ax.plot([p[2]] * 2, [after, i[2]], color=RED, lw=3)
        ax.plot(p[2], i[2], "s", color=INK, label="parent")
        for node, x, y in zip(nodes, p, i, strict=True):
            side = -1 if x < 0.4 else 1
            ax.text(
                x + 0.02 * side, y + 0.015, str(tuple(node)), ha="left" if side > 0 else "right"
            )
        ax.set(
            title=f"{name}: Δi = {i[2] - after:z.3f}",
            xlabel="p, the share of the first class",
            xlim=(0, 1.17),
            ylim=(-0.02, 0.58),
        )
        ax.set_xticks(np.linspace(0, 1, 6))
    axes[0].set_ylabel("impurity")
    axes[0].legend(loc="lower left", bbox_to_anchor=(0.06, 0))
    return figure


def two_splits(splits: dict[str, tuple[list[int], list[int]]]) -> Figure:
    figure, axes = panels(2, 9, 2.4, sharex=True)
    for ax, (name, children) in zip(axes, splits.items(), strict=True):
        counts, sides = np.array(children), ["left child", "right child"]
        for k, (colour, ink) in enumerate(((BLUE, "white"), (ORANGE, INK))):
            drawn = ax.barh(sides, counts[:, k], left=k * counts[:, 0], color=colour)
            ax.bar_label(
                drawn, [str(n or "") for n in counts[:, k]], label_type="center", color=ink
            )
        ax.set(title=f"split {name}", xlabel="rows, coloured by class", ylim=(1.6, -0.6))
    return figure


def compare_partitions(trees: dict[str, Any], X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(2, 10, 3.9)
    for ax, (name, tree) in zip(axes, trees.items(), strict=True):
        ax.set_title(f"{name}: {(tree.predict(X) != y).sum()} errors")
        cartlib.plot_partition(tree, X, y, ax, probabilities=True, key=ax is axes[1])
    return figure
