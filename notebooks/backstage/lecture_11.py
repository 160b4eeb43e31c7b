"""Illustrations for lecture 11. They must cope with any table, and any text in it."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cartlib.show.plots.style import BLUE, FAINT, GREEN, INK, SKY, as_typed, class_colours

from .common import bars, label_rows, panels


def target(y: pd.Series, regression: bool) -> Figure:
    name = str(y.name)
    if regression:
        figure, ax = panels(1, 6.5, 3)
        ax.hist(y, 40, color=BLUE, ec="white")
        ax.set_ylabel("rows")
        ax.set_xlabel(name, **as_typed(name))
        ax.xaxis.set_major_locator(MaxNLocator(6))
    else:
        counts = y.value_counts().sort_index()
        shown = counts.index.isin(counts.nlargest(15).index)
        figure = bars(counts[shown], "rows", digits=0, color=class_colours(len(counts))[shown])
    title = f"{name}: regression" if regression else f"{name}: {y.nunique()} classes"
    figure.axes[0].set_title(title, **as_typed(title))
    return figure


def held_out(losses: pd.DataFrame, regression: bool) -> Figure:
    figure, ax = panels(1, 7, 2.3)
    mean, se = losses.mean(), losses.astype(float).sem().fillna(0)
    ax.barh(range(len(mean)), mean, xerr=2 * se, color=[FAINT, BLUE, GREEN], ecolor=INK, capsize=4)
    label_rows(ax, [f"{name}: {error:.3g}" for name, error in mean.items()])
    ax.set_xlabel(
        f"{'mean squared error' if regression else 'error rate'} on {len(losses):,} held-out rows"
    )
    ax.set_xlim(0, None)
    ax.xaxis.set_major_locator(MaxNLocator(5))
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
