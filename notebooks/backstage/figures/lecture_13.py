"""Illustrations for lecture 13."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..common import dots_and_means, label_rows, panels, plain_partition


def cut_by_cut(
    by_hand: list[Any], greedy: list[Any], X: pd.DataFrame, y: pd.Series
) -> Iterator[tuple[str, Figure]]:
    for pair in zip(by_hand, greedy, strict=True):
        figure, axes = panels(2, 9.5, 4, sharey=True)
        rss = [np.sum((y - tree.predict(X)) ** 2) for tree in pair]
        for ax, tree, name, left in zip(axes, pair, ("by hand", "greedy"), rss, strict=True):
            ax.set_title(f"{name}: RSS {left:.1f}")
            plain_partition(tree, X, y, ax)
        size = pair[0].get_n_leaves()
        yield f"{size} leaves: an RSS of {rss[0]:.1f} by hand, and {rss[1]:.1f} by greed.", figure


def training_and_test(errors: pd.DataFrame) -> Figure:
    """`errors` has a row for each split, and a column for each (part, tree)."""
    figure, axes = panels(2, 9.5, 2.8, sharex=True)
    for ax, part in zip(axes, ("training", "test"), strict=True):
        runs = pd.DataFrame({name: errors[of, name] for of, name in errors if of == part})
        dots_and_means(ax, runs)
        label_rows(ax, [f"{name}: {run.mean():.3f}" for name, run in runs.items()])
        ax.set_xlabel(f"{part} error rate")
    return figure
