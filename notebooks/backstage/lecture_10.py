"""Illustrations for lecture 10."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.model_selection import train_test_split

from cartlib import GradientBoostingRegressor, RandomForestClassifier
from cartlib.show.plots.style import BLUE, GREY, INK, ORANGE, PALETTE, RED

from .common import panels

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
    """A thin line for each seed, and a thick one for their mean."""
    ax.plot(x, np.transpose(runs), color=colour, lw=0.6, alpha=0.45)
    ax.plot(x, np.mean(runs, axis=0), color=colour, lw=2.5, label=label)


def decorrelation(
    X: pd.DataFrame, y: pd.Series, n_features: list[int], n_trees: int, seeds: range
) -> Figure:
    def measure(m: int, seed: int) -> tuple[float, float]:
        parts = train_test_split(X, y, test_size=1 / 3, stratify=y, random_state=seed)
        train, test, y_train, y_test = parts
        forest = RandomForestClassifier(n_trees, max_features=m, random_state=seed)
        each = [tree.score(test, y_test) for tree in forest.fit(train, y_train).estimators_[:20]]
        return 1 - np.mean(each), 1 - forest.score(test, y_test)

    one, whole = np.transpose([[measure(m, seed) for seed in seeds] for m in n_features])
    figure, ax = panels(1, 7, 3.6)
    with_seeds(ax, n_features, one, ORANGE, "one tree")
    with_seeds(ax, n_features, whole, BLUE, "the forest")
    ax.set(xlabel="features drawn at each node", xticks=n_features)
    ax.set(ylabel="test error rate", ylim=(0, None))
    ax.legend(loc="lower right", ncols=2)
    return figure


def error_by_trees(
    X: pd.DataFrame, y: pd.Series, kinds: dict[str, Any], sizes: list[int], seeds: range
) -> Figure:
    figure, ax = panels(1, 7, 3.6)
    for (name, m), colour in zip(kinds.items(), (ORANGE, BLUE), strict=True):
        forests = [
            [
                RandomForestClassifier(b, max_features=m, oob_score=True, random_state=s)
                for b in sizes
            ]
            for s in seeds
        ]
        runs = np.array([[forest.fit(X, y).oob_error_ for forest in run] for run in forests])
        with_seeds(ax, sizes, runs, colour, f"{name}: ends at {runs[:, -1].mean():.3f}")
    ax.set(xscale="log", xlabel="trees, B", ylabel="out-of-bag error rate")
    ax.set_xticks(sizes, map(str, sizes))
    ax.minorticks_off()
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


def learning_rates(
    X: pd.DataFrame, y: pd.Series, rates: list[float], n_stages: int, seeds: range
) -> Figure:
    def errors(rate: float, seed: int) -> np.ndarray:
        train, test, y_train, y_test = train_test_split(X, y, test_size=1 / 3, random_state=seed)
        model = GradientBoostingRegressor(n_estimators=n_stages, learning_rate=rate).fit(
            train, y_train
        )
        return np.mean(
            (np.array(list(model.staged_predict(test))) - y_test.to_numpy()) ** 2, axis=1
        )

    figure, ax = panels(1, 7.5, 3.8)
    for rate, colour in zip(rates, PALETTE, strict=False):
        mean = np.mean([errors(rate, seed) for seed in seeds], axis=0)
        label = f"η = {rate}: least {mean.min():.2f}, last {mean[-1]:.2f}"
        ax.plot(range(1, n_stages + 1), mean, color=colour, lw=2, label=label)
    ax.set(
        xscale="log",
        xlabel="stages",
        ylabel=f"MSE, mean of {len(seeds)} test sets",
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
        for row, (_, runs) in enumerate(errors.items()):
            ax.plot(
                runs, row + np.linspace(-0.15, 0.15, len(runs)), "o", color=BLUE, alpha=0.6, ms=5
            )
            ax.vlines(runs.mean(), row - 0.3, row + 0.3, color=INK, lw=2)
        ax.set_yticks(range(errors.shape[1]), errors.columns)
        ax.set(xlabel=title, ylim=(errors.shape[1] - 0.5, -0.5))
    return figure
