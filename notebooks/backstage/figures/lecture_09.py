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
from cartlib.show.plots.style import BLUE, FAINT, GREY, INK, ORANGE, class_colours, tint

from ..common import panels

EDGE = np.linspace(-2, 2, 200)
GRID = pd.DataFrame({"x1": np.tile(EDGE, 200), "x2": EDGE.repeat(200)})


def points(n: int, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.uniform(-2, 2, (n, 2)), columns=["x1", "x2"])


def shade(ax: Axes, model: Any, X: pd.DataFrame, y: Any) -> None:
    colours = class_colours(2)
    guess = (model.predict(GRID) > 0.5).reshape(200, 200)
    ax.imshow(guess, ListedColormap(tint(colours, 0.3)), origin="lower", extent=(-2, 2, -2, 2))
    ax.scatter(X["x1"], X["x2"], s=9, c=colours[np.asarray(y, int)], linewidths=0)
    ax.set(xlim=(-2, 2), ylim=(-2, 2), xticks=[], yticks=[], xlabel="$X_1$", ylabel="$X_2$")


def test_error(world: Callable, model: Any, X: pd.DataFrame) -> float:
    return 1 - model.fit(X, world(X)).score(GRID, world(GRID))


def four_fits(worlds: dict[str, Callable], models: dict[str, Any], n: int, seed: int) -> Figure:
    figure, axes = plt.subplots(2, 2, figsize=(6.8, 6.8))
    X = points(n, np.random.default_rng(seed))
    for row, (world_name, world) in zip(axes, worlds.items(), strict=True):
        for ax, (name, model) in zip(row, models.items(), strict=True):
            ax.set_title(
                f"{world_name}, {name}: test error {test_error(world, model, X):.0%}", size=11
            )
            shade(ax, model, X, world(X))
            ax.contour(
                EDGE,
                EDGE,
                world(GRID).to_numpy().reshape(200, 200),
                [0.5],
                colors=INK,
                linestyles="--",
            )
    return figure


def mean_test_errors(
    worlds: dict[str, Callable], models: dict[str, Any], n: int, seeds: Iterable[int]
) -> pd.DataFrame:
    tables = [points(n, np.random.default_rng(seed)) for seed in seeds]
    errors = [
        [np.mean([test_error(w, m, X) for X in tables]) for m in models.values()]
        for w in worlds.values()
    ]
    return pd.DataFrame(errors, list(worlds), list(models)).map("{:.1%}".format)


def five_models() -> Figure:
    x, y = make_moons(250, noise=0.22, random_state=0)
    X = pd.DataFrame(
        (x - x.mean(axis=0)) / x.std(axis=0) * 0.85 @ [[0.8, 0.6], [-0.6, 0.8]],
        columns=["x1", "x2"],
    )
    models = {
        "lasso": Lasso(alpha=0.02),
        "additive model": make_pipeline(SplineTransformer(), LogisticRegression(C=10)),
        "tree": ClassificationTree(max_leaf_nodes=8),
        "SVM": SVC(C=10),
        "deep network": MLPClassifier(
            [20] * 3, learning_rate_init=0.01, max_iter=1000, random_state=0
        ),
    }
    figure, axes = panels(5, 10.5, 2.7)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        shade(ax, model.fit(X, y), X, y)
        ax.set(title=name, ylabel="$X_2$" * (ax is axes[0]))
    figure.supxlabel("←  easier to explain" + " " * 60 + "more flexible  →", size=11)
    return figure


def forecast(models: dict[str, Any], past: pd.DataFrame, demand: pd.Series) -> Figure:
    figure, ax = panels(1, 7, 3.5)
    months = pd.DataFrame({"Month": np.linspace(0, 60, 601)})
    ax.axvspan(
        past["Month"].max() + 0.5, 60, color=FAINT, alpha=0.35, lw=0, label="beyond the data"
    )
    ax.plot(past["Month"], demand, "o", color=GREY, ms=4)
    for name, model in models.items():
        ax.plot(months, model.fit(past, demand).predict(months), lw=2, label=name)
    ax.set(xlabel="month", ylabel="demand (units sold)", xlim=(-1, 60))
    ax.legend()
    return figure


def many_fits(x: np.ndarray, curves: dict[int, np.ndarray]) -> Figure:
    figure, axes = panels(3, 10, 3.5, sharey=True)
    for ax, (size, fits) in zip(axes, curves.items(), strict=True):
        ax.plot(x, fits[:15].T, color=BLUE, lw=0.6, alpha=0.45)
        ax.plot(x, fits.mean(axis=0), color=ORANGE, lw=3, label="average of all the trees")
        ax.plot(x, np.sin(2 * np.pi * x), color=INK, ls="--", label="the truth, f")
        ax.set(title=f"{size} leaves", xlabel="x")
    axes[0].set_ylabel("prediction")
    axes[0].legend(loc="lower left")
    return figure


def bias_and_variance(x: np.ndarray, curves: dict[int, np.ndarray], noise: float) -> Figure:
    figure, ax = panels(1, 7, 3.8)
    bias = pd.Series(
        {m: np.mean((c.mean(axis=0) - np.sin(2 * np.pi * x)) ** 2) for m, c in curves.items()}
    )
    variance = pd.Series({m: c.var(axis=0).mean() for m, c in curves.items()})
    total = bias + variance + noise
    ax.plot(
        total, "o-", color=INK, label=f"total: least {total.min():.2f}, at {total.idxmin()} leaves"
    )
    ax.axhline(noise, color=GREY, ls=":", label=f"noise: {noise:.2f}")
    ax.plot(variance, "s-", color=BLUE, label="variance")
    ax.plot(bias, "^-", color=ORANGE, label="bias²")
    ax.set(xscale="log", xlabel="leaves", ylabel="mean squared error", ylim=(0, None))
    ax.set_xticks(total.index, total.index.astype(str))
    ax.minorticks_off()
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
