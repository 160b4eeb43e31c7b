"""The cases of lab C, with the answers of cartlib's forests and boosting."""

import copy
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from cartlib import GradientBoostingRegressor, RandomForestRegressor, RegressionTree
from cartlib.core import forest

from . import c_mistakes as mistakes
from . import c_solutions as solutions
from .steps import Case, Function, Step, Wrong, items, number, numbers, table

TARGETS = [[0, 8], [0, 3, 12], [1, 3, 8, 20], [2, 0, 7, 12, 24], [4, 1, 9, 6, 15, 30, 22]]
N_DRAWS = 400  # the limits in is_bootstrap are then six standard errors wide, or more


def grow_stump(X: pd.DataFrame, y: Any) -> RegressionTree:
    return RegressionTree(max_depth=1).fit(X, y)


def grow_deep(X: pd.DataFrame, y: Any) -> RegressionTree:
    return RegressionTree().fit(X, y)


def tables() -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    return ((table({"x": range(1, len(y) + 1)}), np.array(y, float)) for y in TARGETS)


def bootstrap_cases() -> Iterator[Case]:
    for n in (6, 11):
        yield Case((n, np.random.default_rng(n)), f"each time, {n} numbers from 0 to {n - 1}")


def draw_many(bootstrap: Function, n: int, rng: np.random.Generator) -> list:
    """Many samples from one generator, and then the first ten again, from its twin."""
    one, twin = copy.deepcopy(rng), copy.deepcopy(rng)
    return [bootstrap(n, source) for source in [one] * N_DRAWS + [twin] * 10]


def read_samples(answer: Any, *arguments: Any) -> list[list]:
    return [np.array(items(sample)).tolist() for sample in answer]


def is_bootstrap(samples: list[list], n: int, rng: np.random.Generator) -> bool:
    """There is no one right sample, so we ask whether they behave as samples should."""
    if any(len(sample) != n for sample in samples):
        raise Wrong(mistakes.LENGTH)
    drawn = np.array(samples[:N_DRAWS])
    if (drawn.sum(axis=1) == n).all():
        raise Wrong(mistakes.COUNTS)
    if drawn.dtype.kind not in "iu" or drawn.min() < 0 or drawn.max() >= n:
        raise Wrong(mistakes.RANGE)
    if all(len(set(sample)) == n for sample in samples):
        raise Wrong(mistakes.NO_REPEATS)
    if samples[:10] != samples[N_DRAWS:] or (drawn == drawn[0]).all():
        raise Wrong(mistakes.OWN_RNG)
    missed = np.mean([[row not in sample for row in range(n)] for sample in samples], axis=0)
    if np.abs(missed - (1 - 1 / n) ** n).max() > 0.15:
        raise Wrong(mistakes.UNEVEN)
    return True


@cache
def forests() -> list[tuple]:
    """Bagged stumps, each with its table and the rows that its trees drew."""
    found = []
    for (X, y), n_trees in zip(list(tables())[1:], (2, 3, 3, 5), strict=True):
        for seed in (0, 1):
            model = RandomForestRegressor(n_trees, max_depth=1, oob_score=True, random_state=seed)
            counts = forest.samples(np.ones(len(y)), n_trees, seed)
            samples = [np.repeat(np.arange(len(y)), count.astype(int)) for count in counts]
            if sum(any(row not in rows for rows in samples) for row in range(len(y))) > 1:
                found.append((model.fit(X, y), samples, X, y))
    return found


def predictions(trees: Any, X: pd.DataFrame) -> list[list[float]]:
    return [tree.predict(X).tolist() for tree in items(trees)]


def bag_cases() -> Iterator[Case]:
    for model, samples, X, y in forests():
        yield Case((grow_stump, X, y, samples), predictions(model.estimators_, X))
    deep = clone(model).set_params(max_depth=None).fit(X, y)
    yield Case((grow_deep, X, y, samples), predictions(deep.estimators_, X))


def read_bag(answer: Any, grow: Function, X: pd.DataFrame, *others: Any) -> list[list[float]]:
    return predictions(answer, X)


def average_cases() -> Iterator[Case]:
    for model, _, X, _ in forests():
        yield Case((list(model.estimators_), X), model.predict(X).tolist())


def oob_cases() -> Iterator[Case]:
    for model, samples, X, y in forests():
        yield Case((list(model.estimators_), samples, X, y), model.oob_error_)


def boosted_models() -> Iterator[tuple]:
    settings = [(2, 0.5), (1, 0.5), (2, 0.25), (3, 0.5), (4, 0.1)]
    for (X, y), (n_stages, rate) in zip(tables(), settings, strict=True):
        model = GradientBoostingRegressor(n_estimators=n_stages, learning_rate=rate, max_depth=1)
        yield model.fit(X, y), list(model.estimators_[:, 0]), X, y


def boost_cases() -> Iterator[Case]:
    for model, trees, X, y in boosted_models():
        arguments = grow_stump, X, y, model.n_estimators, model.learning_rate
        yield Case(arguments, [y.mean(), *predictions(trees, X)])
    deep = clone(model).set_params(max_depth=None).fit(X, y)
    yield Case((grow_deep, *arguments[1:]), [y.mean(), *predictions(deep.estimators_[:, 0], X)])


def read_boost(answer: Any, grow: Function, X: pd.DataFrame, *others: Any) -> list:
    start, trees = answer
    return [number(start), *predictions(trees, X)]


def add_up_cases() -> Iterator[Case]:
    for model, trees, X, y in boosted_models():
        yield Case((y.mean(), trees, model.learning_rate, X), model.predict(X).tolist())


PER_ROW = "one number for each row"
STEPS = [
    Step(
        solutions.bootstrap,
        "an array of n row numbers",
        bootstrap_cases,
        read_samples,
        mistakes.BOOTSTRAP,
        judge=is_bootstrap,
        note="Each line is the answer to one call.",
        call=draw_many,
    ),
    Step(
        solutions.bag,
        "a list of fitted trees",
        bag_cases,
        read_bag,
        mistakes.BAG,
        note="Each line is what one tree predicts for the rows of X.",
    ),
    Step(solutions.average, PER_ROW, average_cases, numbers, mistakes.AVERAGE),
    Step(solutions.oob_error, "one number", oob_cases, number, mistakes.OOB_ERROR),
    Step(
        solutions.boost,
        "a pair: the start, and a list of fitted trees",
        boost_cases,
        read_boost,
        mistakes.BOOST,
        note="After the start, each line is what one tree predicts for the rows of X.",
    ),
    Step(solutions.add_up, PER_ROW, add_up_cases, numbers, mistakes.ADD_UP),
]
