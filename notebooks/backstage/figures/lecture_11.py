"""Illustrations for lecture 11. They must cope with any table, and any text in it."""

import copy
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from cartlib.plots.style import BLUE, FAINT, GREEN, INK, SKY, class_colours, literal_style

from ..common import bars, label_rows, panels
from ..own_data.verdict import MODELS, Test, amount


def class_counts(y: pd.Series) -> Figure:
    """A bar for each of the fifteen commonest classes, in the colour that a tree gives it."""
    counts = y.value_counts().sort_index()
    shown = counts.index.isin(counts.nlargest(15).index)
    colours = class_colours(len(counts))
    return bars(counts[shown], "rows", digits=0, color=colours[shown])


def histogram(y: pd.Series, log: bool) -> Figure:
    name = str(y.name)
    figure, ax = panels(1, 6.5, 3)
    ax.hist(y, bins=40, color=BLUE, ec="white", log=log)
    ax.set_ylabel("rows")
    ax.set_xlabel(name, **literal_style(name))
    ax.xaxis.set(major_locator=MaxNLocator(5), major_formatter="{x:,.15g}")
    ax.yaxis.set(major_formatter="{x:,g}", minor_formatter=NullFormatter())
    return figure


def target(y: pd.Series, kind: str) -> Figure:
    """The distribution of the target."""
    if kind == "classes":
        figure = class_counts(y)
        about = f"{len(y.value_counts())} classes"
    elif kind == "long tail":
        figure = histogram(y, log=True)
        about = "a quantity with a long tail"
    else:
        figure = histogram(y, log=False)
        about = "a quantity"
    title = f"{y.name}: {about}"
    figure.axes[0].set_title(title, **literal_style(title))
    return figure


def in_own_units(tree: Any, restore: Callable[[Any], Any]) -> Any:
    """A tree of a squeezed target with its predictions restored, for pictures and rules alone."""
    model = tree.model_
    value = restore(model.tree.value)
    spread = value.std() or abs(value[0, 0]) or 1.0  # a single leaf has none, and may predict 0
    nodes = model.tree.nodes.copy()
    nodes["impurity"][0] = spread**2  # sets the colours

    # Keep three digits of the spread, or of the smallest value if that is smaller and not zero.
    smallest = abs(value).min()
    scale = min(spread, smallest) if smallest else spread
    decimals = 2 - int(np.floor(np.log10(scale)))
    restored = model.tree._replace(nodes=nodes, value=value.round(decimals))

    shown = copy.copy(tree)
    shown.model_ = model._replace(tree=restored, target_name="y")  # they are no longer means
    return shown


def rare_class(y: pd.Series) -> Any:
    """The rarer of two classes, if it has under a fifth of the rows; otherwise None."""
    shares = y.value_counts(normalize=True)
    if len(shares) == 2 and shares.min() < 0.2:
        return shares.index[-1]
    return None


def legible(tree: Any, y: pd.Series) -> Figure:
    """As much of a tree as a notebook's cell has room for, with the rate of a rare class."""
    rare = rare_class(y) if hasattr(tree, "classes_") else None
    for most in range(tree.get_n_leaves(), 0, -1):
        figure = tree.plot(max_leaves=most, rate_of=rare).figure
        if figure.get_figwidth() < 13 or most == 1:
            break
        plt.close(figure)
    name = str(y.name)
    if tree.model_.target_name != name:  # as after `in_own_units`
        figure.axes[0].set_title(f"typical {name}", size=11, **literal_style(name))
    return figure


def model_bars(ax: Axes, scores: list[float], **style: Any) -> None:
    """A bar for each of MODELS, named with its score."""
    ax.barh(range(len(MODELS)), scores, color=[FAINT, BLUE, GREEN], **style)
    labels = [f"{name}: {amount(score)}" for name, score in zip(MODELS, scores, strict=True)]
    label_rows(ax, labels)
    ax.xaxis.set_major_locator(MaxNLocator(4))


def held_out(test: Test) -> Figure:
    """Each model's loss on the held-out rows, and a score that is easier to read."""
    figure, (left, right) = panels(2, 9.5, 2.5)
    figure.suptitle(f"On {len(test.losses):,} held-out rows", size=11)

    loss = test.losses.mean()
    whiskers = []
    for name in MODELS:
        _, margin = test.lead(name, over="constant")
        whiskers.append(margin)
    model_bars(left, loss.tolist(), xerr=whiskers, ecolor=INK, capsize=4)
    left.axvline(loss["constant"], color=INK, ls="--", lw=1)
    loss_names = {"classes": "Brier loss", "long tail": "mean squared error, squeezed"}
    left.set(xlabel=loss_names.get(test.kind, "mean squared error"), xlim=(0, None))

    if test.kind == "classes":
        scores = [test.auc(name) for name in MODELS]
        about = "AUC (higher is better)"
        right.set_xlim(0, 1)
    else:
        scores = [test.mean_miss(name) for name in MODELS]
        about = f"mean miss in {test.y.name}"
    model_bars(right, scores)
    right.set_xlabel(about, **literal_style(about))
    return figure


def stability(depths: pd.DataFrame) -> Figure:
    """`depths` has a row per sample, with the least depth at which each feature is tested."""
    counts = pd.DataFrame({"root": (depths == 0).sum(), "below": (depths == 1).sum()})
    counts = counts.sort_values(["root", "below"], ascending=False).head(8)
    figure, ax = panels(1, 7, 1.4 + 0.32 * len(counts))
    rows = range(len(counts))
    drawn = ax.barh(rows, counts["root"], color=BLUE, label="at the root")
    ax.barh(rows, counts["below"], left=counts["root"], color=SKY, alpha=0.5, label="just below it")
    labels = [str(n) if n > 1 else "" for n in counts["root"]]  # a bar of one has no room
    ax.bar_label(drawn, labels, label_type="center", color="white")
    label_rows(ax, [textwrap.fill(name, 40) for name in counts.index])
    ax.set(xlabel=f"bootstrap samples, of {len(depths)}", xlim=(0, len(depths)))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure
