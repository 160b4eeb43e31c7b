"""Illustrations for lecture 10."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.show.plots.style import BLUE, GREY, INK, ORANGE, PALETTE, RED

from ..common import dots_and_means, panels

GRID = np.linspace(0, 1, 400)[:, None]
TRUTH = np.sin(2 * np.pi * GRID[:, 0])


def wave(ax: Axes, x: np.ndarray, y: np.ndarray, fit: np.ndarray) -> None:
    ax.plot(x, y, ".", color=GREY)
    ax.plot(GRID, TRUTH, color=INK, ls="--", lw=1.2, label="the truth")
    ax.plot(GRID, fit, color=BLUE, lw=2)
    ax.set_xlabel("x")


def bagging(forest: Any, x: np.ndarray, y: np.ndarray) -> Figure:
    figure, axes = panels(3, 10, 3.4, sharey=True)
    each = np.array([tree.predict(GRID) for tree in forest.estimators_])
    for ax, size in zip(axes, (1, 5, len(each)), strict=True):
        wave(ax, x, y, fit := each[:size].mean(axis=0))
        ax.set_title(f"B = {size}: MSE from truth {np.mean((fit - TRUTH) ** 2):.3f}", size=11)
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
    for name, colour in (("one tree", ORANGE), ("the forest", BLUE)):
        runs = np.transpose([[run[name] for run in runs] for runs in errors.values()])
        with_seeds(ax, [*errors], runs, colour, name)
    ax.set(xlabel="features drawn at each node", xticks=[*errors])
    ax.set(ylabel="test error rate", ylim=(0, None))
    ax.legend(loc="lower right", ncols=2)
    return figure


def error_by_trees(errors: dict[str, list[list[float]]]) -> Figure:
    figure, ax = panels(1, 7, 3.6)
    for (name, runs), colour in zip(errors.items(), (ORANGE, BLUE), strict=True):
        mean = np.mean(runs, axis=0)
        label = f"{name}: ends at {mean[-1]:.3f}"
        ax.plot(range(1, len(mean) + 1), mean, color=colour, lw=2, label=label)
    ax.set(xscale="log", xlabel="trees, B", ylim=(0, None))
    ax.set_ylabel(f"error rate, mean of {len(runs)} test sets")
    ax.xaxis.set_major_formatter("{x:.0f}")
    ax.legend()
    return figure


def boosting(model: Any, x: np.ndarray, y: np.ndarray, stages: list[int]) -> Figure:
    figure, axes = plt.subplots(2, 3, figsize=(10, 5.2), sharex=True, sharey=True)
    before, after = [y.mean(), *model.staged_predict(x)], list(model.staged_predict(GRID))
    for (top, bottom), stage in zip(axes.T, stages, strict=True):
        top.plot(x, y - before[stage - 1], ".", color=ORANGE)
        top.plot(GRID, model.estimators_[stage - 1, 0].predict(GRID), color=RED, lw=2)
        top.set_title(f"stage {stage}")
        wave(bottom, x, y, after[stage - 1])
    axes[0, 0].set_ylabel("residuals, and new stump")
    axes[1, 0].set_ylabel("y, and the sum so far")
    axes[1, 0].legend()
    return figure


def learning_rates(errors: dict[float, list[list[float]]]) -> Figure:
    figure, ax = panels(1, 7.5, 3.8)
    for (rate, runs), colour in zip(errors.items(), PALETTE, strict=False):
        mean = np.mean(runs, axis=0)
        label = f"η = {rate}: least {mean.min():.2f}, last {mean[-1]:.2f}"
        ax.plot(range(1, len(mean) + 1), mean, color=colour, lw=2, label=label)
    ax.set(
        xscale="log",
        xlabel="stages",
        ylabel=f"MSE, mean of {len(runs)} test sets",
        ylim=(0, None),
    )
    ax.xaxis.set_major_formatter("{x:.0f}")
    ax.legend()
    return figure


def importances(names: pd.Index, by_gain: np.ndarray, shuffled: Any) -> Figure:
    figure, (left, right) = panels(2, 9.5, 4.6, sharey=True)
    order = np.argsort(by_gain)
    colours = [RED if name.startswith("Random") else BLUE for name in names[order]]
    left.barh(names[order], by_gain[order], color=colours)
    right.barh(
        names[order],
        shuffled.importances_mean[order],
        xerr=shuffled.importances_std[order],
        color=colours,
        ecolor=GREY,
    )
    right.axvline(0, color=INK, lw=0.8)
    ranks = {
        name: len(names) - list(names[order]).index(name)
        for name in names
        if name.startswith("Random")
    }
    left.set(
        xlabel="share of the gain, in training",
        title="noise ranks " + " and ".join(map(str, sorted(ranks.values()))) + f" of {len(names)}",
    )
    right.set(xlabel="fall in test accuracy when shuffled (± 1 SD)", title="permutation importance")
    return figure


def race(results: dict[str, pd.DataFrame]) -> Figure:
    figure, axes = panels(2, 9.5, 3, sharey=True)
    for ax, (title, errors) in zip(axes, results.items(), strict=True):
        dots_and_means(ax, errors)
        ax.set_yticks(range(errors.shape[1]), errors.columns)
        ax.set(xlabel=title, ylim=(errors.shape[1] - 0.5, -0.5))
    return figure
