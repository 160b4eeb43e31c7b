"""Illustrations for lecture 02."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from cartlib.show.plots.style import BLUE, FAINT, GREY, INK, ORANGE, RED

from ..common import panels


def residuals(y: pd.Series, guesses: list[float], rss: Callable[[float], float]) -> Figure:
    figure, axes = panels(2, 9, 3.4, sharey=True)
    rank, values = np.arange(len(y)) + 1, np.sort(y)
    for ax, c in zip(axes, guesses, strict=True):
        ax.vlines(rank, c, values, color=ORANGE, lw=1)
        ax.plot(rank, values, ".", color=BLUE)
        ax.axhline(c, color=INK)
        ax.set(title=f"c = {c}: RSS = {rss(c):.1f}", xlabel="players, from lowest paid to highest")
    axes[0].set_ylabel("log Salary")
    return figure


def parabola(y: pd.Series, rss: Callable[[float], float]) -> Figure:
    figure, ax = panels(1, 6.5, 3.6)
    guesses, mean = np.linspace(4, 6.2, 100), y.mean()
    ax.plot(guesses, [rss(c) for c in guesses], lw=2)
    ax.plot([5, 6], [rss(5), rss(6)], "o", color=GREY)
    ax.plot(mean, rss(mean), "o", color=RED, ms=9)
    ax.text(mean, rss(mean) - 20, f"mean {mean:.3f}, RSS {rss(mean):.2f}", ha="center")
    ax.set(xlabel="the prediction c (log Salary)", ylabel="RSS(c)", ylim=(0, None))
    return figure


def likelihood(y: pd.Series) -> Figure:
    figure, (left, right) = panels(2, 9.5, 3.5)
    grid, spread = np.linspace(3, 8.2, 200), y.std(ddof=0)
    left.hist(y, np.arange(3, 8.2, 0.25), density=True, color=FAINT, ec="white")
    left.plot(grid, stats.norm.pdf(grid, y.mean(), spread), color=BLUE, lw=2, label="c = the mean")
    left.plot(grid, stats.norm.pdf(grid, 6, spread), color=ORANGE, lw=2, ls="--", label="c = 6")
    left.set(xlabel="log Salary", ylabel="density", title="two bells over the leaf's players")
    left.legend()
    guesses = y.mean() + np.linspace(-0.6, 0.6, 241)
    logs = stats.norm.logpdf(y.to_numpy()[:, None], guesses, spread).sum(axis=0)
    right.plot(guesses, np.exp(logs - logs.max()), lw=2)
    right.plot(
        guesses[logs.argmax()], 1, "o", color=RED, label=f"peak at {guesses[logs.argmax()]:.3f}"
    )
    right.set(xlabel="c (log Salary)", ylabel="L(c) ÷ its largest value", title="the likelihood")
    right.legend()
    return figure


def laplace(y: pd.Series) -> Figure:
    figure, (left, right) = panels(2, 9.5, 3.5)
    z = np.linspace(-4, 4, 201)
    left.semilogy(z, stats.norm.pdf(z), lw=2, label="Gaussian")
    left.semilogy(z, stats.laplace.pdf(z, scale=0.5**0.5), lw=2, ls="--", label="Laplace")
    left.set(xlabel="noise (standard deviations)", ylabel="density", title="two kinds of noise")
    left.legend()
    guesses = np.linspace(4.7, 5.4, 200)
    right.plot(guesses, [abs(y - c).sum() for c in guesses], color=ORANGE, lw=2)
    for name, marker, colour in (("median", "o", RED), ("mean", "s", GREY)):
        c = y.agg(name)
        right.plot(c, abs(y - c).sum(), marker, color=colour, label=f"{name} {c:.3f}")
    right.set(
        xlabel="c (log Salary)",
        ylabel="sum of absolute residuals",
        title="the leaf's absolute error",
    )
    right.legend(loc="upper center")
    return figure


def estimates(leaves: dict[str, np.ndarray]) -> Figure:
    figure, axes = panels(2, 9.5, 3.5, sharey=True)
    for ax, (noise, values) in zip(axes, leaves.items(), strict=True):
        for estimate, style in ((np.mean, "-"), (np.median, "--")):
            found = estimate(values, axis=1)
            label = f"{estimate.__name__}: {np.mean(found**2):.3f}"
            ax.hist(found, np.linspace(-0.9, 0.9, 46), histtype="step", lw=2, ls=style, label=label)
        ax.set(title=f"{noise} noise", xlabel="estimate (the truth is 0)", ylim=(0, 2900))
        ax.legend(loc="upper left", title="average squared miss", title_fontsize=10)
    axes[0].set_ylabel("simulated leaves")
    return figure


def class_share(ill: int, n: int) -> Figure:
    figure, (left, right) = panels(2, 9.5, 3.4)
    p, share = np.linspace(0, 1, 201), ill / n
    curve = p**ill * (1 - p) ** (n - ill)
    left.plot(p, curve / curve.max(), lw=2)
    left.plot(p[curve.argmax()], 1, "o", color=RED, label=f"peak at {p[curve.argmax()]:.1f}")
    left.set(xlabel="probability p of being ill", ylabel="L(p) ÷ its largest value")
    right.plot(p, ill * (1 - p) + (n - ill) * p, lw=2)
    for name, q, style in (("match the share", share, "s"), ("always the majority", 1, "o")):
        errors = ill * (1 - q) + (n - ill) * q
        right.plot(
            q, errors, style, color=RED if q == 1 else GREY, label=f"{name}: {errors:g} errors"
        )
    right.set(
        xlabel='how often the leaf says "ill"', ylabel=f"expected errors in {n}", ylim=(0, None)
    )
    left.legend()
    right.legend(loc="lower left")
    return figure
