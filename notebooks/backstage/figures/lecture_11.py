"""Illustrations for lecture 11. They must cope with any table, and any text in it."""

import copy
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from cartlib.show.plots.style import BLUE, FAINT, GREEN, INK, SKY, as_typed, class_colours

from ..common import bars, label_rows, panels
from ..own_data.verdict import MODELS, Test, amount


def target(y: pd.Series, kind: str) -> Figure:
    name = str(y.name)
    if kind == "classes":
        counts = y.value_counts().sort_index()
        shown = counts.index.isin(counts.nlargest(15).index)
        figure = bars(counts[shown], "rows", digits=0, color=class_colours(len(counts))[shown])
        title = f"{name}: {len(counts)} classes"
    else:
        figure, ax = panels(1, 6.5, 3)
        ax.hist(y, 40, color=BLUE, ec="white", log=kind == "long tail")
        ax.set_ylabel("rows")
        ax.set_xlabel(name, **as_typed(name))
        ax.xaxis.set(major_locator=MaxNLocator(5), major_formatter="{x:,.15g}")
        ax.yaxis.set(major_formatter="{x:,g}", minor_formatter=NullFormatter())
        title = f"{name}: a quantity" + " with a long tail" * (kind == "long tail")
    figure.axes[0].set_title(title, **as_typed(title))
    return figure


def in_own_units(tree: Any, restore: Callable[[Any], Any]) -> Any:
    """A tree of a squeezed target with its predictions restored, for pictures and rules alone."""
    shown, model = copy.copy(tree), tree.model_
    nodes, value = model.tree.nodes.copy(), restore(model.tree.value)
    spread = value.std() or abs(value[0, 0]) or 1.0
    nodes["impurity"][0] = spread**2  # sets the colours
    value = value.round(2 - int(np.floor(np.log10(min(spread, abs(value).min() or spread)))))
    restored = model.tree._replace(nodes=nodes, value=value)
    shown.model_ = model._replace(tree=restored, target_name="y")  # they are no longer means
    return shown


def legible(tree: Any, y: pd.Series) -> Figure:
    """As much of a tree as a notebook's cell has room for, with the rate of a rare class."""
    shares, classes = y.value_counts(normalize=True), hasattr(tree, "classes_")
    rare = shares.index[-1] if classes and len(shares) == 2 and shares.min() < 0.2 else None
    for most in range(tree.get_n_leaves(), 0, -1):
        figure = tree.plot(max_leaves=most, rate_of=rare).figure
        if figure.get_figwidth() < 13 or most == 1:
            break
        plt.close(figure)
    if tree.model_.target_name != str(y.name):
        figure.axes[0].set_title(f"typical {y.name}", size=11, **as_typed(str(y.name)))
    return figure


def held_out(test: Test) -> Figure:
    figure, (left, right) = panels(2, 9.5, 2.5)
    loss, colours = test.losses.mean(), [FAINT, BLUE, GREEN]
    whiskers = [test.lead(name, "constant")[1] for name in MODELS]
    left.barh(range(3), loss, xerr=whiskers, color=colours, ecolor=INK, capsize=4)
    left.axvline(loss["constant"], color=INK, ls="--", lw=1)
    label_rows(left, [f"{name}: {amount(value)}" for name, value in loss.items()])
    names = {"classes": "Brier loss", "long tail": "mean squared error, squeezed"}
    left.set(xlabel=names.get(test.kind, "mean squared error"), xlim=(0, None))
    if test.kind == "classes":
        scores, about = [*map(test.auc, MODELS)], "AUC (higher is better)"
        right.set_xlim(0, 1)
    else:
        scores, about = [*map(test.mean_miss, MODELS)], f"mean miss in {test.y.name}"
    right.barh(range(3), scores, color=colours)
    label_rows(right, [f"{name}: {amount(s)}" for name, s in zip(MODELS, scores, strict=True)])
    right.set_xlabel(about, **as_typed(about))
    figure.suptitle(f"On {len(test.losses):,} held-out rows", size=11)
    for ax in (left, right):
        ax.xaxis.set_major_locator(MaxNLocator(4))
    return figure


def stability(depths: pd.DataFrame) -> Figure:
    """`depths` has a row per sample, with the least depth at which each feature is tested."""
    counts = pd.DataFrame({"root": (depths == 0).sum(), "below": (depths == 1).sum()})
    counts = counts.sort_values(["root", "below"], ascending=False).head(8)
    figure, ax = panels(1, 7, 1.4 + 0.32 * len(counts))
    rows = range(len(counts))
    drawn = ax.barh(rows, counts["root"], color=BLUE, label="at the root")
    ax.barh(rows, counts["below"], left=counts["root"], color=SKY, alpha=0.5, label="just below it")
    ax.bar_label(
        drawn, [str(n) if n > 1 else "" for n in counts["root"]], label_type="center", color="white"
    )
    label_rows(ax, [textwrap.fill(name, 40) for name in counts.index])
    ax.set(xlabel=f"bootstrap samples, of {len(depths)}", xlim=(0, len(depths)))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure
