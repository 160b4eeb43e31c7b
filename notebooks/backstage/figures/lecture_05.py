"""Illustrations for lecture 05."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import cartlib
from cartlib.plots.style import BLUE, GREY, INK, ORANGE, RED

from ..common import count_labels, panels

SHARES = np.linspace(0, 1, 201)


def simulate_films(n: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Films whose stars make or break them, the more so the larger their budget."""
    rng = np.random.default_rng(seed)
    budget = rng.integers(5, 200, n)
    stars = rng.integers(0, 7, n)
    appeal = (stars - 2.7) * (budget / 110) ** 2 + rng.normal(0, 0.7, n)
    outcomes = np.array(["flop", "middling", "hit"])
    band = np.digitize(appeal, [-1.2, 1.2])
    films = pd.DataFrame({"Budget (millions)": budget, "Stars": stars})
    return films, pd.Series(outcomes[band], name="Outcome")


def curve_of(impurity: Callable) -> np.ndarray:
    """The impurity of two classes, at each of SHARES."""
    return np.array([impurity([p, 1 - p]) for p in SHARES])


def curves(measures: dict[str, Callable]) -> Figure:
    """Three impurities against the share of one class."""
    figure, ax = panels(1, 6.5, 3.6)
    for (name, impurity), style in zip(measures.items(), (":", "-", "--"), strict=True):
        values = curve_of(impurity)
        if name == "entropy":  # halved, to peak where the others do
            ax.plot(SHARES, values / 2, style, lw=2.2, label=f"{name} ÷ 2")
        else:
            ax.plot(SHARES, values, style, lw=2.2, label=name)
    ax.set(xlabel="p, the share of the first class", ylabel="impurity")
    ax.legend(loc="lower center")
    return figure


def chord(ax: Axes, impurity: Callable, name: str, left: list[int], right: list[int]) -> None:
    """One split, given by its children's class counts. Δi is the parent's height over the chord."""

    def share(counts: list[int]) -> float:
        return counts[0] / sum(counts)

    parent = np.add(left, right).tolist()
    child_shares = [share(left), share(right)]
    child_impurities = [impurity(left), impurity(right)]
    before = impurity(parent)
    after = np.average(child_impurities, weights=[sum(left), sum(right)])

    ax.plot(SHARES, curve_of(impurity), color=GREY, lw=1.5)
    ax.plot(
        child_shares, child_impurities, "o-", color=BLUE, lw=2, label="children, and their chord"
    )
    ax.plot([share(parent), share(parent)], [after, before], color=RED, lw=3)
    ax.plot(share(parent), before, "s", color=INK, label="parent")
    for counts in (left, right, parent):
        p = share(counts)
        height = impurity(counts) + 0.015
        label = str(tuple(counts))
        if p < 0.4:  # each label stands outside the curve
            ax.text(p - 0.02, height, label, ha="right")
        else:
            ax.text(p + 0.02, height, label, ha="left")
    ax.set(
        title=f"{name}: Δi = {before - after:z.3f}",
        xlabel="p, the share of the first class",
        xlim=(0, 1.17),
        ylim=(-0.02, 0.58),
    )
    ax.set_xticks(np.linspace(0, 1, 6))


def chords(cases: list[tuple[Callable, str, list[int], list[int]]]) -> Figure:
    figure, axes = panels(2, 9.5, 3.7, sharey=True)
    for ax, (impurity, name, left, right) in zip(axes, cases, strict=True):
        chord(ax, impurity, name, left, right)
    axes[0].set_ylabel("impurity")
    axes[0].legend(loc="lower left", bbox_to_anchor=(0.06, 0))
    return figure


def two_splits(splits: dict[str, tuple[list[int], list[int]]]) -> Figure:
    """The class counts of each split's children, as stacked bars."""
    figure, axes = panels(2, 9, 2.4, sharex=True)
    sides = ["left child", "right child"]
    for ax, (name, children) in zip(axes, splits.items(), strict=True):
        first_class, second_class = np.transpose(children)
        first_bars = ax.barh(sides, first_class, color=BLUE)
        ax.bar_label(first_bars, count_labels(first_class), label_type="center", color="white")
        second_bars = ax.barh(sides, second_class, left=first_class, color=ORANGE)
        ax.bar_label(second_bars, count_labels(second_class), label_type="center", color=INK)
        ax.set(title=f"split {name}", xlabel="rows, coloured by class", ylim=(1.6, -0.6))
    return figure


def compare_partitions(trees: dict[str, Any], X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(2, 10, 3.9)
    for ax, (name, tree) in zip(axes, trees.items(), strict=True):
        n_errors = (tree.predict(X) != y).sum()
        ax.set_title(f"{name}: {n_errors} errors")
        is_last = ax is axes[-1]
        cartlib.plot_partition(tree, X, y, ax, probabilities=True, key=is_last)
    return figure
