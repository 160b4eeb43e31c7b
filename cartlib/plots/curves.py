"""Curves: the cost of every cut, and error against the size of the tree."""

import copy
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..export.wording import number_text, value_text
from ..model import Model
from .arguments import model_of
from .style import BLUE, GREY, ORANGE, RED, literal_style, new_axes


def plot_cuts(
    estimator: Any, X: Any, y: Any, feature: Any, ax: Axes | None = None, *, node: int = 0
) -> Axes:
    """The children's RSS, or size-weighted impurity, for every threshold on one numeric feature.

    Each row counts once, whatever weights the tree was fitted with.
    """
    model = model_of(estimator)
    is_position = model.schema.labels is None and isinstance(feature, int)
    name = f"x{feature}" if is_position else str(feature)
    cuts = cuts_on(estimator, X, y, name, node)
    best = cuts.iloc[0]
    cost_left = best["n_left"] * best["impurity_left"]
    cost_right = best["n_right"] * best["impurity_right"]
    cost_unsplit = cost_left + cost_right + best["gain"]

    ax = new_axes(ax)
    ax.axhline(cost_unsplit, color=GREY, linestyle="--", linewidth=1, label="no split")
    curve = cuts.sort_values("threshold")
    line = ".-" if len(curve) < 300 else "-"
    ax.plot(curve["threshold"], cost_unsplit - curve["gain"], line, color=BLUE, linewidth=1.2)
    threshold = best["threshold"]
    text = number_text(threshold, 6) if isinstance(threshold, float) else value_text(threshold)
    least_cost = cost_unsplit - best["gain"]
    ax.plot(threshold, least_cost, "o", color=RED, markersize=9, label=f"best: {text}")

    cost_name = "RSS" if model.classes is None else "rows × impurity"
    ax.set_xlabel(f"threshold on {name}", **literal_style(name))
    ax.set_ylabel(f"{cost_name} after the split")
    ax.legend(frameon=False)
    return ax


def cuts_on(estimator: Any, X: Any, y: Any, name: str, node: int) -> pd.DataFrame:
    """The candidate split at each threshold on one feature, best first, with no weights."""
    unweighted = copy.copy(estimator)
    unweighted.class_weight = None
    splits = unweighted.candidate_splits(X, y, node)
    # A split by levels has no threshold, and that of the test "is missing" is infinite.
    cuts = splits[splits["threshold"].notna() & (splits["threshold"] != np.inf)]
    is_cart = "n_left" in cuts
    offered = cuts["feature"].unique().tolist() if is_cart else []
    if name not in offered:
        raise ValueError(f"At node {node}, CART weighs thresholds on {offered}, not on {name!r}.")
    on_feature = cuts[cuts["feature"] == name]
    # Missing values can go to either side of a threshold: keep the better.
    return on_feature.drop_duplicates("threshold").infer_objects()


def plot_cv(estimator: Any, ax: Axes | None = None, *, test: tuple[Any, Any] | None = None) -> Axes:
    """Training and cross-validated error against size, for a tree fitted with `alpha="cv"`.

    The band is one standard error. `test=(X, y)` adds the error on those rows.
    """
    if not hasattr(estimator, "cv_results_"):
        raise ValueError("plot_cv needs a tree fitted with alpha='cv'.")
    model = model_of(estimator)
    path = estimator.cv_results_
    sizes = path["n_leaves"]
    error = path["cv_error"]
    se = path["cv_se"]

    ax = new_axes(ax)
    dots: dict[str, Any] = {"marker": "o" if len(path) < 60 else "", "markersize": 4}
    # The training risk is on the same scale, unless that is the Brier loss: only Gini is that.
    if loss_name(model) != "Brier loss" or estimator.criterion == "gini":
        training_error = path["risk"] / model.tree.nodes[0].weight
        ax.plot(sizes, training_error, color=GREY, label="training", **dots)
    ax.plot(sizes, error, color=BLUE, label="cross-validation ± 1 SE", **dots)
    ax.fill_between(sizes, error - se, error + se, color=BLUE, alpha=0.15, linewidth=0)
    if test is not None:
        X_test, y_test = test
        class_weight = getattr(estimator, "class_weight", None)
        test_error = model.errors_along_path(X_test, y_test, class_weight)
        ax.plot(sizes, test_error, color=ORANGE, label="test", **dots)

    best = error[::-1].idxmin()  # backwards, so that a tie goes to the smaller tree
    limit = error[best] + se[best]
    ax.axhline(limit, color=BLUE, linestyle=":", linewidth=1, label="least error + 1 SE")
    n_leaves = estimator.get_n_leaves()
    ring_chosen(ax, n_leaves, error[sizes == n_leaves])

    set_size_ticks(ax, largest=sizes.max())
    measure = f"weighted {loss_name(model)}" if model.weighted else loss_name(model)
    ax.set(xlabel="leaves", ylabel=measure, ylim=(0, None))
    ax.legend(frameon=False)
    return ax


def loss_name(model: Model) -> str:
    """What cross-validation measured."""
    if model.classes is None:
        return "mean squared error"
    if model.tree.by_errors:
        return "error rate"
    return "Brier loss"


def ring_chosen(ax: Axes, n_leaves: int, error: pd.Series) -> None:
    """Draw a ring around the chosen subtree's point."""
    noun = "leaf" if n_leaves == 1 else "leaves"
    ax.plot(
        n_leaves,
        error,
        "o",
        markersize=11,
        markerfacecolor="none",
        markeredgecolor=RED,
        markeredgewidth=2,
        label=f"chosen: {n_leaves:,} {noun}",
    )


def set_size_ticks(ax: Axes, largest: int) -> None:
    """Whole numbers of leaves, on a logarithmic scale if there are many."""
    if largest <= 50:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        return
    ax.set_xscale("log")
    first_digits = (1, 2, 5) if largest < 2000 else (1,)
    ax.xaxis.set_major_locator(LogLocator(subs=first_digits))
    ax.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
