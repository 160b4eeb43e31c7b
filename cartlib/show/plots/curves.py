"""Curves: the cost of every cut, and error against the size of the tree."""

import copy
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..conditions import number_text, value_text
from .style import BLUE, GREY, ORANGE, RED, as_typed, model_of, new_axes


def plot_cuts(
    estimator: Any, X: Any, y: Any, feature: Any, ax: Axes | None = None, *, node: int = 0
) -> Axes:
    """The children's RSS, or size-weighted impurity, for every threshold on one numeric feature.

    Each row counts once, whatever weights the tree was fitted with.
    """
    model, unweighted = model_of(estimator), copy.copy(estimator)
    unweighted.class_weight = None
    schema, splits = model.schema, unweighted.candidate_splits(X, y, node)
    feature = f"x{feature}" if schema.labels is None and isinstance(feature, int) else str(feature)
    splits = splits[splits["threshold"].notna() & (splits["threshold"] != np.inf)]
    offered = splits["feature"].unique().tolist() if "n_left" in splits else []
    if feature not in offered:
        raise ValueError(
            f"At node {node}, CART weighs thresholds on {offered}, not on {feature!r}."
        )
    splits = splits[splits["feature"] == feature].drop_duplicates("threshold").infer_objects()
    after = splits.eval("n_left * impurity_left + n_right * impurity_right", engine="python")
    before, ax = (after + splits["gain"]).iloc[0], new_axes(ax)
    best, curve = splits.iloc[0], splits.sort_values("threshold")
    cut = best["threshold"]
    label = f"best: {number_text(cut, 6) if isinstance(cut, float) else value_text(cut)}"
    ax.axhline(before, color=GREY, ls="--", lw=1, label="no split")
    style = ".-" if len(curve) < 300 else "-"
    ax.plot(curve["threshold"], before - curve["gain"], style, color=BLUE, lw=1.2)
    ax.plot(cut, before - best["gain"], "o", color=RED, ms=9, label=label)
    ax.set_xlabel(f"threshold on {feature}", **as_typed(feature))
    ax.set_ylabel(f"{'RSS' if model.classes is None else 'rows × impurity'} after the split")
    ax.legend(frameon=False)
    return ax


def plot_cv(estimator: Any, ax: Axes | None = None, *, test: tuple[Any, Any] | None = None) -> Axes:
    """Training and cross-validated error against size, for a tree fitted with `alpha="cv"`.

    The band is one standard error. `test=(X, y)` adds the error on those rows.
    """
    if not hasattr(estimator, "cv_results_"):
        raise ValueError("plot_cv needs a tree fitted with alpha='cv'.")
    model, path, ax = model_of(estimator), estimator.cv_results_, new_axes(ax)
    size, error, se = path["n_leaves"], path["cv_error"], path["cv_se"]
    style: dict[str, Any] = {"marker": "o" if len(path) < 60 else "", "ms": 4}
    brier = model.classes is not None and not model.tree.by_errors
    if not brier or estimator.criterion == "gini":  # no other impurity is the Brier loss
        ax.plot(size, path["risk"] / model.tree.nodes[0].weight, GREY, label="training", **style)
    ax.plot(size, error, color=BLUE, label="cross-validation ± 1 SE", **style)
    ax.fill_between(size, error - se, error + se, color=BLUE, alpha=0.15, lw=0)
    if test is not None:
        errors = model.errors_along_path(*test, vars(estimator).get("class_weight"))
        ax.plot(size, errors, color=ORANGE, label="test", **style)
    limit = error.min() + se[error[::-1].idxmin()]
    ax.axhline(limit, color=BLUE, ls=":", lw=1, label="least error + 1 SE")
    chosen = estimator.get_n_leaves()
    label = f"chosen: {chosen:,} {'leaf' if chosen == 1 else 'leaves'}"
    ax.plot(chosen, error[size == chosen], "o", ms=11, mfc="none", mec=RED, mew=2, label=label)
    if size.max() > 50:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if size.max() < 2000 else (1,)))
        ax.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    measure = "error rate" if model.tree.by_errors else "mean squared error"
    measure = "Brier loss" if brier else measure
    ax.set(xlabel="leaves", ylabel="weighted " * model.weighted + measure, ylim=(0, None))
    ax.legend(frameon=False)
    return ax
