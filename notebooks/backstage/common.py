"""What several lectures' illustrations and keys share."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import cartlib
from cartlib.plots.style import BLUE, INK, literal_style

Frames = Iterator[tuple[str, Figure]]  # the captions and figures of a slider


def panels(n: int = 1, width: float = 7, height: float = 3.8, **options: Any) -> tuple[Figure, Any]:
    """A figure with n Axes in a row. Its size is in inches."""
    return plt.subplots(1, n, figsize=(width, height), **options)


def players() -> tuple[pd.DataFrame, pd.Series]:
    """The running example: log Salary, from Years and Hits."""
    table = cartlib.load_hitters().dropna()
    X = table[["Years", "Hits"]]
    y = np.log(table["Salary"]).rename("log Salary")
    return X, y


def true_wave(x: np.ndarray) -> np.ndarray:
    """The curve behind the noisy samples of lectures 09 and 10."""
    return np.sin(2 * np.pi * x)


def islr_training_rows() -> np.ndarray:
    return np.loadtxt(Path(__file__).with_name("islr_training_rows.txt"), dtype=int)


def split_off(table: pd.DataFrame, target: str) -> tuple[pd.DataFrame, pd.Series]:
    """The table as X and y."""
    return table.drop(columns=target), table[target]


def plain_partition(tree: Any, X: Any, y: Any, ax: Axes, **options: Any) -> None:
    """A partition without its key, for a row of panels that needs only one."""
    cartlib.plot_partition(tree, X, y, ax, key=False, **options)


def trees_side_by_side(
    trees: dict[str, Any], width: float = 10, height: float = 4, ratios: Any = None
) -> Figure:
    figure, axes = panels(len(trees), width, height, width_ratios=ratios)
    # All the titles come first, since a tree is laid out to fit the room that is left.
    for ax, title in zip(axes, trees, strict=True):
        ax.set_axis_off()
        ax.set_title(title)
    for ax, tree in zip(axes, trees.values(), strict=True):
        tree.plot(ax)
    return figure


def label_rows(ax: Axes, names: list[str]) -> None:
    """Name horizontal bars, from the top down."""
    ax.set_yticks(range(len(names)), names, **literal_style(*names))
    ax.set_ylim(len(names) - 0.4, -0.6)


def dots_and_means(ax: Axes, runs: pd.DataFrame) -> None:
    """A row of dots for each column, with a bar at their mean."""
    for row, (_, run) in enumerate(runs.items()):
        heights = row + np.linspace(-0.15, 0.15, len(run))  # so that equal values can be seen
        ax.plot(run, heights, "o", color=BLUE, alpha=0.6, ms=5)
        ax.vlines(run.mean(), row - 0.3, row + 0.3, color=INK, lw=2)


def bars(
    values: pd.Series, xlabel: str, ax: Axes | None = None, digits: int = 3, **style: Any
) -> Figure:
    """A horizontal bar for each value, with its name and its number."""
    if ax is None:
        _, ax = panels(1, 6.5, 1.1 + 0.32 * len(values))
    drawn = ax.barh(range(len(values)), values, **style)
    ax.bar_label(drawn, fmt=f"%.{digits}f", padding=3)
    label_rows(ax, [str(name) for name in values.index])
    ax.set_xlabel(xlabel)
    ax.margins(x=0.15)
    return ax.figure


def count_labels(counts: Any) -> list[str]:
    """Labels for bars of counts. An empty bar gets none."""
    return [str(count) if count else "" for count in counts]


def counts_by_size(sizes: pd.DataFrame, most: int = 12) -> Figure:
    """How often each size of tree was chosen: a panel per column of `sizes`."""
    n_seeds, n_panels = sizes.shape
    width = min(10, 1.5 + 4 * n_panels)
    figure, axes = panels(n_panels, width, 3.2, sharey=True, squeeze=False)
    size_names = [str(size) for size in range(1, most)] + [f"{most}+"]
    for ax, name in zip(axes[0], sizes, strict=True):
        capped = sizes[name].clip(upper=most)
        counts = capped.value_counts().reindex(range(1, most + 1), fill_value=0)
        drawn = ax.bar(size_names, counts)
        ax.bar_label(drawn, count_labels(counts), size=9)
        ax.set(title=name, xlabel="leaves chosen", ylim=(0, n_seeds))
        ax.tick_params(labelsize=9)
    axes[0, 0].set_ylabel(f"seeds, of {n_seeds}")
    return figure
