"""The figures that end the labs: a student's results as dots, on cartlib's as a line."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cartlib.plots.style import BLUE, GREY, ORANGE

YOURS: Any = {"marker": "o", "linestyle": "", "color": ORANGE, "label": "yours"}
THEIRS: Any = {"color": BLUE, "label": "cartlib's"}


def validation_curves(n_leaves: Any, errors: Any, fitted: Any) -> Figure:
    figure, ax = plt.subplots(figsize=(7, 3.6))
    ax.plot(fitted.cv_results_["n_leaves"], fitted.cv_results_["cv_error"], **THEIRS)
    ax.plot(n_leaves, errors, markersize=4, **YOURS)
    ax.set(xlabel="leaves", ylabel="cross-validated MSE of log Salary")
    ax.legend()
    return figure


def ensemble_curves(yours: dict, models: dict, X: pd.DataFrame, y: np.ndarray) -> Figure:
    """`yours` holds, for bagging and for boosting, the test error at some numbers of trees."""
    one_tree_error = np.mean((y - models["one pruned tree"].predict(X)) ** 2)
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True)
    for ax, name in zip(axes, ("bagging", "boosting"), strict=True):
        predictions = np.array(list(models[name].staged_predict(X)))  # a row for each stage
        errors = np.mean((y - predictions) ** 2, axis=1)
        ax.plot(range(1, len(errors) + 1), errors, **THEIRS)
        ax.plot(list(yours[name].keys()), list(yours[name].values()), **YOURS)
        ax.axhline(one_tree_error, color=GREY, linestyle="--", label="one pruned tree")
        ax.set(title=name, xlabel="trees", xscale="log")
        ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    axes[0].set(ylabel="test MSE of log Salary", ylim=(0, None))
    axes[1].legend()
    return figure
