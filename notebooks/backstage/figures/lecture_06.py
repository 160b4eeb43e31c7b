"""Illustrations for lecture 06."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib import entropy, information_gain
from cartlib.plots.style import BLUE, FAINT, GREY, INK, RED

from ..common import panels


def surprise() -> Figure:
    """The surprisal of one outcome, and the entropy of two classes."""
    figure, (left, right) = panels(2, 9.5, 3.5)
    p = np.linspace(0, 1, 401)
    not_tiny = p[4:]  # the surprisal has no bound near zero
    left.plot(not_tiny, -np.log2(not_tiny), lw=2)
    for bits in (1, 2, 3):
        left.plot(0.5**bits, bits, "o", color=RED)
        left.text(0.5**bits + 0.02, bits + 0.15, f"p = 1/{2**bits}")
    left.set(xlabel="probability of the outcome", ylabel="surprisal (bits)", ylim=(0, None))

    example = entropy([9, 1])
    right.plot(p, [entropy([q, 1 - q]) for q in p], lw=2)
    right.plot(0.9, example, "o", color=RED)
    right.text(0.87, example, f"{example:.3f} bits", ha="right", va="center")
    right.set(xlabel="p, the share of the first class", ylabel="entropy (bits)", ylim=(0, 1.05))
    return figure


def place_of(prefix: str) -> tuple[float, float]:
    """Where these bits lead: 0 goes down to the left and 1 to the right, less far each time."""
    x = 0.0
    for depth, bit in enumerate(prefix):
        step = 0.8**depth
        x += step if bit == "1" else -step
    return x, -len(prefix)


def code_tree(code: pd.Series, chances: pd.Series) -> Figure:
    """A prefix code as a tree. Both Series are indexed by symbol."""
    figure, ax = panels(1, 6, 3.2)
    prefixes = set()
    for bits in code:
        prefixes.update(bits[:size] for size in range(1, len(bits) + 1))

    gap = {"fc": "white", "ec": "none", "pad": 2}
    for prefix in sorted(prefixes):
        ends = np.array([place_of(prefix[:-1]), place_of(prefix)])
        ax.plot(ends[:, 0], ends[:, 1], "o-", color=GREY)
        x, y = ends.mean(axis=0)
        ax.text(x, y, prefix[-1], ha="center", va="center", bbox=gap)

    box = {"boxstyle": "round,pad=0.35", "fc": "#b3d5e8", "ec": INK}
    for symbol, bits in code.items():
        x, y = place_of(bits)
        label = f"{symbol}: {bits}\np = 1/{1 / chances[symbol]:g}"
        ax.text(x, y, label, ha="center", va="top", bbox=box)
    ax.set(xlim=(-3, 1.7), ylim=(-3.8, 0.1))
    ax.set_axis_off()
    return figure


def areas(ax: Axes, x: Any, y: Any, font_size: float) -> None:
    """Each answer as a bar: as wide as its share of the rows, and as tall as its entropy."""
    counts = pd.crosstab(x, y)
    before = entropy(counts.sum())
    widths = counts.sum(axis=1) / len(y)
    heights = counts.apply(entropy, axis=1)
    middles = widths.cumsum() - widths / 2
    ax.bar(0.5, before, width=1, color=FAINT, alpha=0.45)
    ax.bar(middles, heights, width=widths, color=BLUE, ec="white", lw=1.5)
    ax.axhline(before, color=INK, ls="--", lw=1)
    labels = [f"{answer}\n{tuple(row.tolist())}" for answer, row in counts.iterrows()]
    ax.set_xticks(middles, labels, size=font_size)
    ax.set(xlim=(0, 1), ylim=(0, 1.13))


def before_and_after(x: np.ndarray, y: np.ndarray) -> Figure:
    """The `areas` of one question, with what is gained and what remains named."""
    figure, ax = panels(1, 5.5, 3.4)
    areas(ax, x, y, font_size=11)
    sizes = " + ".join(str(size) for size in pd.Series(x).value_counts())
    ax.text(0.99, 1.02, f"the parent: {sizes} = {len(x)} rows", ha="right")
    ax.text(0.78, 0.67, "gained", ha="center")
    ax.text(0.28, 0.36, "remains", ha="center", color="white")
    ax.set(ylabel="entropy (bits)", xlabel="the answer, with its class counts")
    return figure


def every_attribute(X: pd.DataFrame, y: pd.Series) -> Figure:
    """The `areas` of each column, under its gain."""
    n_attributes = X.shape[1]
    width = 10 if n_attributes > 2 else 8.5
    figure, axes = panels(n_attributes, width, 3.4, sharey=True)
    for ax, name in zip(axes, X, strict=True):
        areas(ax, X[name], y, font_size=9.5)
        ax.set_title(f"{name}\ngain {information_gain(X[name], y):.3f}")
    before = entropy(y.value_counts())
    note = f"counts are (No, Yes); the dashed line is the entropy before asking, {before:.3f}"
    figure.supxlabel(note, size=10)
    axes[0].set_ylabel("entropy (bits)")
    return figure
