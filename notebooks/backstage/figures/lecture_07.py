"""Illustrations for lecture 07."""

import copy
from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cartlib.show.plots.style import BLUE, FAINT, GREEN, INK, ORANGE, RED

from ..common import bars, panels


def partly_grown(tree: Any, splits: list[int]) -> Any:
    """The tree with only these nodes split."""
    part, grown = copy.copy(tree), tree.model_.grown
    keep = np.isin(np.arange(len(grown.nodes)), splits)
    part.model_ = tree.model_._replace(tree=grown.subtree(keep))
    return part


def choosing(tree: Any, X: pd.DataFrame, y: pd.Series) -> Iterator[tuple[str, Figure]]:
    done: list[int] = []
    for t, node in tree.nodes().query("not leaf").iterrows():
        gains = tree.candidate_splits(X, y, t).set_index("feature")["gain"]
        rows = f"{node['condition'].replace('all rows', 'The root')}, {node['n']} days"
        for split in (False, True):
            done += [t] * split
            figure = plt.figure(figsize=(10, 3.9), layout="none")
            partly_grown(tree, done).plot(figure.add_axes((0, 0.09, 0.62, 0.9)), highlight=[t])
            ax = figure.add_axes((0.74, 0.2, 0.24, 0.6), title=rows)
            bars(gains, "information gain (bits)", ax, color=[RED] + [FAINT] * (len(gains) - 1))
            ax.set(xlim=(0, 1.3), xticks=[0, 0.5, 1])
            said = f"{rows}: {node['feature']} gains most, {node['gain']:.3f} bits."
            yield (f"Make a branch for each value of {node['feature']}." if split else said), figure


def before_and_after(grown: Any, pruned: Any) -> Figure:
    figure, (left, right) = panels(2, 11, 4, width_ratios=[2, 3])
    for ax, name, tree in ((left, "grown", grown), (right, "pruned", pruned)):
        ax.set_axis_off()
        ax.set_title(f"{name}: {tree.get_n_leaves()} leaves")
    grown.plot(left, text=False)
    pruned.plot(right)
    return figure


def tree_sizes(sizes: pd.Series, at_random: list[int]) -> Figure:
    figure, ax = panels(1, 7.5, 3.6)
    label = (
        f"random ({len(at_random)} seeds): median {np.median(at_random):g}, least {min(at_random)}"
    )
    ax.hist(at_random, np.arange(0.5, max(at_random) + 1), color=FAINT, ec="white", label=label)
    for (name, size), colour, style in zip(
        sizes.items(), (ORANGE, GREEN, BLUE), ("-", "--", "-"), strict=True
    ):
        ax.axvline(size, color=colour, ls=style, lw=2.5, label=f"{name}: {size}")
    ax.set(
        xlabel="leaves that hold rows, in the restaurant tree",
        ylabel="random trees",
        xlim=(4.5, None),
    )
    ax.legend(loc="upper left", bbox_to_anchor=(0, 1.3), ncols=2)
    return figure


def growth_of_size(leaves: pd.DataFrame) -> Figure:
    figure, ax = panels(1, 6.5, 3.6)
    for name, sizes in leaves.items():
        ax.semilogy(sizes, "o-")
        ax.text(sizes.index[-1] + 0.25, sizes.iloc[-1], f"{name}: {sizes.iloc[-1]}", va="center")
    ax.set(xlabel="attributes, d", ylabel="leaves", xlim=(0.5, 13), xticks=leaves.index)
    ax.yaxis.set_major_formatter("{x:.0f}")
    return figure


def pixels_read(tree: Any, images: np.ndarray, digits: np.ndarray) -> Figure:
    figure, axes = panels(len(images), 9.5, 2.1)
    shape, guesses = tree.model_.tree, tree.predict(images)
    for ax, image, t, digit, guess in zip(
        axes, images, tree.apply(images), digits, guesses, strict=True
    ):
        ax.imshow(image.reshape(8, 8), cmap="Greys")
        for pixel in shape.nodes["column"][shape.path_to(t)[:-1]]:
            row, column = divmod(pixel, 8)
            ax.add_patch(plt.Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, ec=RED, lw=2))
        ax.set_title(f"{digit}, read as {guess}", size=11, color=INK)
        ax.set_axis_off()
    return figure
