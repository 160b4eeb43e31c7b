"""Illustrations for lecture 06."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib import entropy, information_gain
from cartlib.show.plots.style import BLUE, FAINT, GREY, INK, RED

from ..common import panels


def surprise() -> Figure:
    figure, (left, right) = panels(2, 9.5, 3.5)
    p = np.linspace(0, 1, 401)
    left.plot(p[4:], -np.log2(p[4:]), lw=2)
    for bits in (1, 2, 3):
        left.plot(0.5**bits, bits, "o", color=RED)
        left.text(0.5**bits + 0.02, bits + 0.15, f"p = 1/{2**bits}")
    left.set(xlabel="probability of the outcome", ylabel="surprisal (bits)", ylim=(0, None))
    right.plot(p, [entropy([q, 1 - q]) for q in p], lw=2)
    right.plot(0.9, entropy([9, 1]), "o", color=RED)
    right.text(0.87, entropy([9, 1]), f"{entropy([9, 1]):.3f} bits", ha="right", va="center")
    right.set(xlabel="p, the share of the first class", ylabel="entropy (bits)", ylim=(0, 1.05))
    return figure


def code_tree(code: pd.Series, chances: pd.Series) -> Figure:
    figure, ax = panels(1, 6, 3.2)

    def at(prefix: str) -> np.ndarray:
        return np.array(
            [sum(0.8**i * (2 * int(bit) - 1) for i, bit in enumerate(prefix)), -len(prefix)]
        )

    for prefix in sorted({bits[:size] for bits in code for size in range(1, len(bits) + 1)}):
        ends = np.array([at(prefix[:-1]), at(prefix)])
        ax.plot(*ends.T, "o-", color=GREY)
        ax.text(
            *ends.mean(axis=0),
            prefix[-1],
            ha="center",
            va="center",
            bbox={"fc": "white", "ec": "none", "pad": 2},
        )
    box = {"boxstyle": "round,pad=0.35", "fc": "#b3d5e8", "ec": INK}
    for symbol, bits in code.items():
        ax.text(
            *at(bits),
            f"{symbol}: {bits}\np = 1/{1 / chances[symbol]:g}",
            ha="center",
            va="top",
            bbox=box,
        )
    ax.set(xlim=(-3, 1.7), ylim=(-3.8, 0.1))
    ax.set_axis_off()
    return figure


def areas(ax: Axes, x: Any, y: Any, size: float) -> None:
    """Each answer as a bar: as wide as its share of the rows, and as tall as its entropy."""
    counts = pd.crosstab(x, y)
    widths, before = counts.sum(axis=1) / len(y), entropy(counts.sum())
    middles = widths.cumsum() - widths / 2
    ax.bar(0.5, before, 1, color=FAINT, alpha=0.45)
    ax.bar(middles, counts.apply(entropy, axis=1), widths, color=BLUE, ec="white", lw=1.5)
    ax.axhline(before, color=INK, ls="--", lw=1)
    ax.set_xticks(
        middles, [f"{value}\n{tuple(row.tolist())}" for value, row in counts.iterrows()], size=size
    )
    ax.set(xlim=(0, 1), ylim=(0, 1.13))


def before_and_after(x: np.ndarray, y: np.ndarray) -> Figure:
    figure, ax = panels(1, 5.5, 3.4)
    areas(ax, x, y, 11)
    sizes = " + ".join(map(str, pd.Series(x).value_counts()))
    ax.text(0.99, 1.02, f"the parent: {sizes} = {len(x)} rows", ha="right")
    ax.text(0.78, 0.67, "gained", ha="center")
    ax.text(0.28, 0.36, "remains", ha="center", color="white")
    ax.set(ylabel="entropy (bits)", xlabel="the answer, with its class counts")
    return figure


def every_attribute(X: pd.DataFrame, y: pd.Series) -> Figure:
    figure, axes = panels(X.shape[1], 10 if X.shape[1] > 2 else 8.5, 3.4, sharey=True)
    for ax, name in zip(axes, X, strict=True):
        areas(ax, X[name], y, 9.5)
        ax.set_title(f"{name}\ngain {information_gain(X[name], y):.3f}")
    figure.supxlabel(
        "counts are (No, Yes); the dashed line is the entropy before asking, "
        f"{entropy(y.value_counts()):.3f}",
        size=10,
    )
    axes[0].set_ylabel("entropy (bits)")
    return figure
