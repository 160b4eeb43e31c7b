"""Illustrations for lecture 09."""

from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.datasets import make_moons
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sklearn.svm import SVC

from cartlib import ClassificationTree
from cartlib.plots.style import BLUE, FAINT, GREY, INK, ORANGE, class_colours, tint

from ..common import panels, true_wave

SIDE = 200  # the points along each side of the grid that covers the square
EDGE = np.linspace(-2, 2, SIDE)
GRID = pd.DataFrame({"x1": np.tile(EDGE, SIDE), "x2": EDGE.repeat(SIDE)})


def points(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """n points scattered over the square."""
    return pd.DataFrame(rng.uniform(-2, 2, (n, 2)), columns=["x1", "x2"])


def shade(ax: Axes, model: Any, X: pd.DataFrame, y: Any) -> None:
    """The points, over the regions that a fitted model gives to each class."""
    colours = class_colours(2)
    pale = ListedColormap(tint(colours, 0.3))
    guess = model.predict(GRID) > 0.5  # the lasso predicts a number, not a class
    ax.imshow(guess.reshape(SIDE, SIDE), cmap=pale, origin="lower", extent=(-2, 2, -2, 2))
    ax.scatter(X["x1"], X["x2"], s=9, c=colours[np.asarray(y, int)], linewidths=0)
    ax.set(xlim=(-2, 2), ylim=(-2, 2), xticks=[], yticks=[], xlabel="$X_1$", ylabel="$X_2$")


def test_error(world: Callable, model: Any) -> float:
    """A fitted model's error rate over the whole square. A world gives each point its class."""
    return 1 - model.score(GRID, world(GRID))


def four_fits(worlds: dict[str, Callable], models: dict[str, Any], n: int, seed: int) -> Figure:
    """Each of two models in each of two worlds, with the true boundary dashed."""
    figure, axes = plt.subplots(2, 2, figsize=(6.8, 6.8))
    X = points(n, np.random.default_rng(seed))
    for row, (world_name, world) in zip(axes, worlds.items(), strict=True):
        y = world(X)
        truth = world(GRID).to_numpy().reshape(SIDE, SIDE)
        for ax, (name, model) in zip(row, models.items(), strict=True):
            model.fit(X, y)
            error = test_error(world, model)
            ax.set_title(f"{world_name}, {name}: test error {error:.0%}", size=11)
            shade(ax, model, X, y)
            ax.contour(EDGE, EDGE, truth, levels=[0.5], colors=INK, linestyles="--")
    return figure


def mean_test_errors(
    worlds: dict[str, Callable], models: dict[str, Any], n: int, seeds: Iterable[int]
) -> pd.DataFrame:
    """A row for each world and a column for each model, averaged over a sample for each seed."""
    samples = [points(n, np.random.default_rng(seed)) for seed in seeds]
    rows = []
    for world in worlds.values():
        row = {}
        for name, model in models.items():
            errors = [test_error(world, model.fit(X, world(X))) for X in samples]
            row[name] = f"{np.mean(errors):.1%}"
        rows.append(row)
    return pd.DataFrame(rows, index=list(worlds))


def five_models() -> Figure:
    """Five kinds of model on two crescents, from the easiest to explain to the most flexible."""
    moons, y = make_moons(250, noise=0.22, random_state=0)
    scaled = (moons - moons.mean(axis=0)) / moons.std(axis=0) * 0.85
    rotation = [[0.8, 0.6], [-0.6, 0.8]]
    X = pd.DataFrame(scaled @ rotation, columns=["x1", "x2"])
    network = MLPClassifier([20, 20, 20], learning_rate_init=0.01, max_iter=1000, random_state=0)
    models = {
        "lasso": Lasso(alpha=0.02),
        "additive model": make_pipeline(SplineTransformer(), LogisticRegression(C=10)),
        "tree": ClassificationTree(max_leaf_nodes=8),
        "SVM": SVC(C=10),
        "deep network": network,
    }
    figure, axes = panels(5, 10.5, 2.7)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        model.fit(X, y)
        shade(ax, model, X, y)
        ax.set_title(name)
    for ax in axes[1:]:
        ax.set_ylabel("")
    figure.supxlabel("←  easier to explain" + " " * 60 + "more flexible  →", size=11)
    return figure


def forecast(models: dict[str, Any], past: pd.DataFrame, demand: pd.Series) -> Figure:
    """What each model predicts for the months that it has seen, and beyond them."""
    figure, ax = panels(1, 7, 3.5)
    months = pd.DataFrame({"Month": np.linspace(0, 60, 601)})
    end_of_data = past["Month"].max() + 0.5
    ax.axvspan(end_of_data, 60, color=FAINT, alpha=0.35, lw=0, label="beyond the data")
    ax.plot(past["Month"], demand, "o", color=GREY, ms=4)
    for name, model in models.items():
        model.fit(past, demand)
        ax.plot(months, model.predict(months), lw=2, label=name)
    ax.set(xlabel="month", ylabel="demand (units sold)", xlim=(-1, 60))
    ax.legend()
    return figure


def many_fits(x: np.ndarray, curves: dict[int, np.ndarray]) -> Figure:
    """For each size of tree, the fits to many samples, their average and the truth."""
    figure, axes = panels(3, 10, 3.5, sharey=True)
    for ax, (size, fits) in zip(axes, curves.items(), strict=True):
        ax.plot(x, fits[:15].T, color=BLUE, lw=0.6, alpha=0.45)
        ax.plot(x, fits.mean(axis=0), color=ORANGE, lw=3, label="average of all the trees")
        ax.plot(x, true_wave(x), color=INK, ls="--", label="the truth, f")
        ax.set(title=f"{size} leaves", xlabel="x")
    axes[0].set_ylabel("prediction")
    axes[0].legend(loc="lower left")
    return figure


def bias_and_variance(x: np.ndarray, curves: dict[int, np.ndarray], noise: float) -> Figure:
    """`curves` holds, for each size of tree, a row of predictions at x for each sample."""
    truth = true_wave(x)
    bias = pd.Series(0.0, index=list(curves))
    variance = pd.Series(0.0, index=list(curves))
    for size, fits in curves.items():
        average_fit = fits.mean(axis=0)
        bias[size] = np.mean((average_fit - truth) ** 2)
        variance[size] = fits.var(axis=0).mean()
    total = bias + variance + noise

    figure, ax = panels(1, 7, 3.8)
    label = f"total: least {total.min():.2f}, at {total.idxmin()} leaves"
    ax.plot(total, "o-", color=INK, label=label)
    ax.axhline(noise, color=GREY, ls=":", label=f"noise: {noise:.2f}")
    ax.plot(variance, "s-", color=BLUE, label="variance")
    ax.plot(bias, "^-", color=ORANGE, label="bias²")
    ax.set(xscale="log", xlabel="leaves", ylabel="mean squared error", ylim=(0, None))
    ax.set_xticks(total.index, total.index.astype(str))
    ax.minorticks_off()
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
