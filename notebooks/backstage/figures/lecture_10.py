"""Illustrations for lecture 10."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.plots.style import BLUE, GREY, INK, ORANGE, PALETTE, RED

from ..common import dots_and_means, panels, true_wave

GRID = np.linspace(0, 1, 400)[:, None]
TRUTH = true_wave(GRID[:, 0])


def wave(ax: Axes, x: np.ndarray, y: np.ndarray, fit: np.ndarray) -> None:
    """The sample, the truth, and a fit that was predicted on GRID."""
    ax.plot(x, y, ".", color=GREY)
    ax.plot(GRID, TRUTH, color=INK, ls="--", lw=1.2, label="the truth")
    ax.plot(GRID, fit, color=BLUE, lw=2)
    ax.set_xlabel("x")


def bagging(forest: Any, x: np.ndarray, y: np.ndarray) -> Figure:
    """The average of one tree, of five, and of them all."""
    figure, axes = panels(3, 10, 3.4, sharey=True)
    each = np.array([tree.predict(GRID) for tree in forest.estimators_])
    for ax, size in zip(axes, (1, 5, len(each)), strict=True):
        fit = each[:size].mean(axis=0)
        error = np.mean((fit - TRUTH) ** 2)
        wave(ax, x, y, fit)
        ax.set_title(f"B = {size}: MSE from truth {error:.3f}", size=11)
    axes[0].set_ylabel("y")
    axes[0].legend()
    return figure


def with_seeds(ax: Axes, x: Sequence[int], runs: np.ndarray, colour: str, label: str) -> None:
    """A thin line for each test set, and a thick one for their mean."""
    ax.plot(x, np.transpose(runs), color=colour, lw=0.6, alpha=0.45)
    ax.plot(x, np.mean(runs, axis=0), color=colour, lw=2.5, label=label)


def decorrelation(errors: dict[int, list[dict[str, float]]]) -> Figure:
    """For each number of features, the errors of one tree and of the forest on each test set."""
    figure, ax = panels(1, 7, 3.6)
    n_features = list(errors)
    for name, colour in (("one tree", ORANGE), ("the forest", BLUE)):
        by_number = []
        for runs in errors.values():
            by_number.append([run[name] for run in runs])
        with_seeds(ax, n_features, np.transpose(by_number), colour, name)
    ax.set(xlabel="features drawn at each node", xticks=n_features)
    ax.set(ylabel="test error rate", ylim=(0, None))
    ax.legend(loc="lower right", ncols=2)
    return figure


def error_curves(ax: Axes, curves: dict[str, np.ndarray], colours: Sequence[str]) -> None:
    """Each curve, with its label, against the number of trees on a logarithmic axis."""
    for (label, errors), colour in zip(curves.items(), colours, strict=False):
        ax.plot(range(1, len(errors) + 1), errors, color=colour, lw=2, label=label)
    ax.set(xscale="log", ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:.0f}")
    ax.legend()


def error_by_trees(errors: dict[str, list[list[float]]]) -> Figure:
    """Each forest has, for each test set, its error after each tree."""
    curves = {}
    for name, runs in errors.items():
        n_test_sets = len(runs)  # the same for all
        mean = np.mean(runs, axis=0)
        curves[f"{name}: ends at {mean[-1]:.3f}"] = mean
    figure, ax = panels(1, 7, 3.6)
    error_curves(ax, curves, [ORANGE, BLUE])
    ax.set(xlabel="trees, B", ylabel=f"error rate, mean of {n_test_sets} test sets")
    return figure


def boosting(model: Any, x: np.ndarray, y: np.ndarray, stages: list[int]) -> Figure:
    """For each stage, counted from one: the stump on its residuals, and the sum below it."""
    figure, axes = plt.subplots(2, 3, figsize=(10, 5.2), sharex=True, sharey=True)
    before = [y.mean()] + list(model.staged_predict(x))
    after = list(model.staged_predict(GRID))
    for (top, bottom), stage in zip(axes.T, stages, strict=True):
        residuals = y - before[stage - 1]
        stump = model.estimators_[stage - 1, 0]
        top.plot(x, residuals, ".", color=ORANGE)
        top.plot(GRID, stump.predict(GRID), color=RED, lw=2)
        top.set_title(f"stage {stage}")
        wave(bottom, x, y, after[stage - 1])
    axes[0, 0].set_ylabel("residuals, and new stump")
    axes[1, 0].set_ylabel("y, and the sum so far")
    axes[1, 0].legend()
    return figure


def learning_rates(errors: dict[float, list[list[float]]]) -> Figure:
    """Each rate has, for each test set, its error after each stage."""
    curves = {}
    for rate, runs in errors.items():
        n_test_sets = len(runs)  # the same for all
        mean = np.mean(runs, axis=0)
        curves[f"η = {rate}: least {mean.min():.2f}, last {mean[-1]:.2f}"] = mean
    figure, ax = panels(1, 7.5, 3.8)
    error_curves(ax, curves, PALETTE)
    ax.set(xlabel="stages", ylabel=f"MSE, mean of {n_test_sets} test sets")
    return figure


def importances(names: pd.Index, by_gain: np.ndarray, shuffled: Any) -> Figure:
    """Importance by gain and by permutation. The columns of noise, named "Random...", are red."""
    figure, (left, right) = panels(2, 9.5, 4.6, sharey=True)
    order = np.argsort(by_gain)  # the least first, since bars are drawn from the bottom up
    ordered = names[order]
    is_noise = ordered.str.startswith("Random")
    colours = [RED if noise else BLUE for noise in is_noise]

    left.barh(ordered, by_gain[order], color=colours)
    noise_ranks = np.flatnonzero(is_noise[::-1]) + 1
    listed = " and ".join(str(rank) for rank in noise_ranks)
    left.set(xlabel="share of the gain, in training", title=f"noise ranks {listed} of {len(names)}")

    falls = shuffled.importances_mean[order]
    spreads = shuffled.importances_std[order]
    right.barh(ordered, falls, xerr=spreads, color=colours, ecolor=GREY)
    right.axvline(0, color=INK, lw=0.8)
    right.set(xlabel="fall in test accuracy when shuffled (± 1 SD)", title="permutation importance")
    return figure


def race(results: dict[str, pd.DataFrame]) -> Figure:
    """Each model's error on each test set, in a panel for each table."""
    figure, axes = panels(2, 9.5, 3, sharey=True)
    for ax, (title, errors) in zip(axes, results.items(), strict=True):
        dots_and_means(ax, errors)
        ax.set_yticks(range(errors.shape[1]), errors.columns)
        ax.set(xlabel=title, ylim=(errors.shape[1] - 0.5, -0.5))
    return figure
