"""Illustrations for lecture 13."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..common import Frames, dots_and_means, label_rows, panels, plain_partition


def cut_by_cut(by_hand: list[Any], greedy: list[Any], X: pd.DataFrame, y: pd.Series) -> Frames:
    """A frame for each size: the regions of the tree made by hand, and of the greedy one."""

    def rss_of(tree: Any) -> float:
        return np.sum((y - tree.predict(X)) ** 2)

    for hand_tree, greedy_tree in zip(by_hand, greedy, strict=True):
        figure, (left, right) = panels(2, 9.5, 4, sharey=True)
        for ax, name, tree in ((left, "by hand", hand_tree), (right, "greedy", greedy_tree)):
            ax.set_title(f"{name}: RSS {rss_of(tree):.1f}")
            plain_partition(tree, X, y, ax)
        caption = (
            f"{hand_tree.get_n_leaves()} leaves: an RSS of {rss_of(hand_tree):.1f} by hand, "
            f"and {rss_of(greedy_tree):.1f} by greed."
        )
        yield caption, figure


def training_and_test(errors: pd.DataFrame) -> Figure:
    """`errors` has a row for each split, and a column for each (part, tree)."""
    figure, axes = panels(2, 9.5, 2.8, sharex=True)
    for ax, part in zip(axes, ("training", "test"), strict=True):
        names = [name for its_part, name in errors.columns if its_part == part]
        runs = pd.DataFrame({name: errors[part, name] for name in names})
        dots_and_means(ax, runs)
        label_rows(ax, [f"{name}: {run.mean():.3f}" for name, run in runs.items()])
        ax.set_xlabel(f"{part} error rate")
    return figure
