"""Illustrations for lecture 02."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from cartlib.plots.style import BLUE, FAINT, GREY, INK, ORANGE, RED

from ..common import panels


def residuals(y: pd.Series, guesses: list[float], rss: Callable[[float], float]) -> Figure:
    """The leaf's residuals about each of two guesses."""
    figure, axes = panels(2, 9, 3.4, sharey=True)
    rank = np.arange(1, len(y) + 1)
    values = np.sort(y)
    for ax, c in zip(axes, guesses, strict=True):
        ax.vlines(rank, c, values, color=ORANGE, lw=1)
        ax.plot(rank, values, ".", color=BLUE)
        ax.axhline(c, color=INK)
        ax.set(title=f"c = {c}: RSS = {rss(c):.1f}", xlabel="players, from lowest paid to highest")
    axes[0].set_ylabel("log Salary")
    return figure


def parabola(y: pd.Series, rss: Callable[[float], float]) -> Figure:
    """The RSS against the prediction, lowest at the mean."""
    figure, ax = panels(1, 6.5, 3.6)
    guesses = np.linspace(4, 6.2, 100)
    mean = y.mean()
    ax.plot(guesses, [rss(c) for c in guesses], lw=2)
    ax.plot([5, 6], [rss(5), rss(6)], "o", color=GREY)
    ax.plot(mean, rss(mean), "o", color=RED, ms=9)
    ax.text(mean, rss(mean) - 20, f"mean {mean:.3f}, RSS {rss(mean):.2f}", ha="center")
    ax.set(xlabel="the prediction c (log Salary)", ylabel="RSS(c)", ylim=(0, None))
    return figure


def likelihood(y: pd.Series) -> Figure:
    """Two Gaussians over the leaf's values, and the likelihood of every centre."""
    figure, (left, right) = panels(2, 9.5, 3.5)
    grid = np.linspace(3, 8.2, 200)
    spread = y.std(ddof=0)
    left.hist(y, np.arange(3, 8.2, 0.25), density=True, color=FAINT, ec="white")
    left.plot(grid, stats.norm.pdf(grid, y.mean(), spread), color=BLUE, lw=2, label="c = the mean")
    left.plot(grid, stats.norm.pdf(grid, 6, spread), color=ORANGE, lw=2, ls="--", label="c = 6")
    left.set(xlabel="log Salary", ylabel="density", title="two bells over the leaf's players")
    left.legend()

    guesses = y.mean() + np.linspace(-0.6, 0.6, 241)
    column = y.to_numpy()[:, None]  # to pair every player with every guess
    log_likelihood = stats.norm.logpdf(column, guesses, spread).sum(axis=0)
    peak = guesses[log_likelihood.argmax()]
    right.plot(guesses, np.exp(log_likelihood - log_likelihood.max()), lw=2)
    right.plot(peak, 1, "o", color=RED, label=f"peak at {peak:.3f}")
    right.set(xlabel="c (log Salary)", ylabel="L(c) ÷ its largest value", title="the likelihood")
    right.legend()
    return figure


def laplace(y: pd.Series) -> Figure:
    """Laplace noise beside Gaussian, and the absolute error, which is lowest at the median."""

    def absolute_error(c: float) -> float:
        return abs(y - c).sum()

    figure, (left, right) = panels(2, 9.5, 3.5)
    z = np.linspace(-4, 4, 201)
    scale = 0.5**0.5  # for a variance of one, like the Gaussian's
    left.semilogy(z, stats.norm.pdf(z), lw=2, label="Gaussian")
    left.semilogy(z, stats.laplace.pdf(z, scale=scale), lw=2, ls="--", label="Laplace")
    left.set(xlabel="noise (standard deviations)", ylabel="density", title="two kinds of noise")
    left.legend()

    guesses = np.linspace(4.7, 5.4, 200)
    median = y.median()
    mean = y.mean()
    right.plot(guesses, [absolute_error(c) for c in guesses], color=ORANGE, lw=2)
    right.plot(median, absolute_error(median), "o", color=RED, label=f"median {median:.3f}")
    right.plot(mean, absolute_error(mean), "s", color=GREY, label=f"mean {mean:.3f}")
    right.set(
        xlabel="c (log Salary)",
        ylabel="sum of absolute residuals",
        title="the leaf's absolute error",
    )
    right.legend(loc="upper center")
    return figure


def estimates(leaves: dict[str, np.ndarray]) -> Figure:
    """How the mean and the median scatter. Each kind of noise has a simulated leaf in each row."""
    figure, axes = panels(2, 9.5, 3.5, sharey=True)
    bins = np.linspace(-0.9, 0.9, 46)
    for ax, (noise, values) in zip(axes, leaves.items(), strict=True):
        for estimate, style in ((np.mean, "-"), (np.median, "--")):
            found = estimate(values, axis=1)
            label = f"{estimate.__name__}: {np.mean(found**2):.3f}"
            ax.hist(found, bins, histtype="step", lw=2, ls=style, label=label)
        ax.set(title=f"{noise} noise", xlabel="estimate (the truth is 0)", ylim=(0, 2900))
        ax.legend(loc="upper left", title="average squared miss", title_fontsize=10)
    axes[0].set_ylabel("simulated leaves")
    return figure


def class_share(ill: int, n: int) -> Figure:
    """The likeliest probability is the share who are ill, but the majority makes fewest errors."""
    well = n - ill

    def expected_errors(says_ill: Any) -> Any:
        return ill * (1 - says_ill) + well * says_ill

    figure, (left, right) = panels(2, 9.5, 3.4)
    p = np.linspace(0, 1, 201)
    curve = p**ill * (1 - p) ** well
    peak = p[curve.argmax()]
    left.plot(p, curve / curve.max(), lw=2)
    left.plot(peak, 1, "o", color=RED, label=f"peak at {peak:.1f}")
    left.set(xlabel="probability p of being ill", ylabel="L(p) ÷ its largest value")
    left.legend()

    right.plot(p, expected_errors(p), lw=2)
    for name, says_ill, marker, colour in (
        ("match the share", ill / n, "s", GREY),
        ("always the majority", 1, "o", RED),
    ):
        errors = expected_errors(says_ill)
        right.plot(says_ill, errors, marker, color=colour, label=f"{name}: {errors:g} errors")
    right.set(xlabel='how often the leaf says "ill"', ylabel=f"expected errors in {n}")
    right.set_ylim(0, None)
    right.legend(loc="lower left")
    return figure
