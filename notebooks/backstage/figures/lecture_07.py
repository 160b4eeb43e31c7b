"""Illustrations for lecture 07."""

import copy
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cartlib.plots.style import BLUE, FAINT, GREEN, INK, ORANGE, RED

from ..common import Frames, bars, panels


def partly_grown(tree: Any, splits: list[int]) -> Any:
    """The tree with only these nodes split."""
    grown = tree.model_.grown
    keep = np.isin(np.arange(len(grown.nodes)), splits)
    part = copy.copy(tree)
    part.model_ = tree.model_._replace(tree=grown.subtree(keep))
    return part


def tree_and_gains(tree: Any, t: int, gains: pd.Series, title: str) -> Figure:
    """The tree with node t marked, beside the gains there, which come best first."""
    figure = plt.figure(figsize=(10, 3.9), layout="none")
    tree_ax = figure.add_axes((0, 0.09, 0.62, 0.9))
    tree.plot(tree_ax, highlight=[t])
    gains_ax = figure.add_axes((0.74, 0.2, 0.24, 0.6), title=title)
    colours = [RED] + [FAINT] * (len(gains) - 1)
    bars(gains, "information gain (bits)", gains_ax, color=colours)
    gains_ax.set(xlim=(0, 1.3), xticks=[0, 0.5, 1])
    return figure


def choosing(tree: Any, X: pd.DataFrame, y: pd.Series) -> Frames:
    """Two frames for each test of ID3: before its node is split, and after."""
    done: list[int] = []
    for t, node in tree.nodes().query("not leaf").iterrows():
        gains = tree.candidate_splits(X, y, t).set_index("feature")["gain"]
        condition = node["condition"].replace("all rows", "The root")
        title = f"{condition}, {node['n']} days"

        before = tree_and_gains(partly_grown(tree, done), t, gains, title)
        yield f"{title}: {node['feature']} gains most, {node['gain']:.3f} bits.", before
        done.append(t)
        after = tree_and_gains(partly_grown(tree, done), t, gains, title)
        yield f"Make a branch for each value of {node['feature']}.", after


def before_and_after(grown: Any, pruned: Any) -> Figure:
    """A tree as it was grown, too large for its words, beside the pruned one."""
    figure, (left, right) = panels(2, 11, 4, width_ratios=[2, 3])
    for ax, name, tree in ((left, "grown", grown), (right, "pruned", pruned)):
        ax.set_axis_off()
        ax.set_title(f"{name}: {tree.get_n_leaves()} leaves")
    grown.plot(left, text=False)
    pruned.plot(right)
    return figure


def tree_sizes(sizes: pd.Series, at_random: list[int]) -> Figure:
    """The sizes of trees that test attributes at random, with a line for each of `sizes`."""
    figure, ax = panels(1, 7.5, 3.6)
    median = np.median(at_random)
    label = f"random ({len(at_random)} seeds): median {median:g}, least {min(at_random)}"
    bins = np.arange(0.5, max(at_random) + 1)
    ax.hist(at_random, bins, color=FAINT, ec="white", label=label)
    looks = [(ORANGE, "-"), (GREEN, "--"), (BLUE, "-")]
    for (name, size), (colour, style) in zip(sizes.items(), looks, strict=True):
        ax.axvline(size, color=colour, ls=style, lw=2.5, label=f"{name}: {size}")
    ax.set(
        xlabel="leaves that hold rows, in the restaurant tree",
        ylabel="random trees",
        xlim=(4.5, None),
    )
    ax.legend(loc="upper left", bbox_to_anchor=(0, 1.3), ncols=2)
    return figure


def growth_of_size(leaves: pd.DataFrame) -> Figure:
    """`leaves` has a row for each number of attributes, and a column for each function."""
    figure, ax = panels(1, 6.5, 3.6)
    for name, sizes in leaves.items():
        ax.semilogy(sizes, "o-")
        last = sizes.iloc[-1]
        ax.text(sizes.index[-1] + 0.25, last, f"{name}: {last}", va="center")
    ax.set(xlabel="attributes, d", ylabel="leaves", xlim=(0.5, 13), xticks=leaves.index)
    ax.yaxis.set_major_formatter("{x:.0f}")
    return figure


def pixels_read(tree: Any, images: np.ndarray, digits: np.ndarray) -> Figure:
    """Each image, with a frame round the pixels that the tree asks about."""
    figure, axes = panels(len(images), 9.5, 2.1)
    shape = tree.model_.tree
    leaves = tree.apply(images)
    guesses = tree.predict(images)
    for i, ax in enumerate(axes):
        ax.imshow(images[i].reshape(8, 8), cmap="Greys")
        tests = shape.path_to(leaves[i])[:-1]
        for pixel in shape.nodes["column"][tests]:
            row, column = divmod(pixel, 8)
            corner = (column - 0.5, row - 0.5)
            ax.add_patch(plt.Rectangle(corner, 1, 1, fill=False, ec=RED, lw=2))
        ax.set_title(f"{digits[i]}, read as {guesses[i]}", size=11, color=INK)
        ax.set_axis_off()
    return figure
