"""The cases of lab C, with the answers of cartlib's forests and boosting."""

import copy
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from cartlib import GradientBoostingRegressor, RandomForestRegressor, RegressionTree
from cartlib.core import forest

from . import c_mistakes as mistakes
from . import c_solutions as solutions
from .steps import Case, Function, Step, Wrong
from .values import in_a_row, items, number, numbers

TARGETS = [[0, 8], [0, 3, 12], [1, 3, 8, 20], [2, 0, 7, 12, 24], [4, 1, 9, 6, 15, 30, 22]]
N_DRAWS = 400  # the limits in is_bootstrap are then six standard errors wide, or more
N_REPEATS = 10


class Bagged(NamedTuple):
    """Bagged stumps, with their table and the rows that each one drew."""

    model: RandomForestRegressor
    samples: list[np.ndarray]
    X: pd.DataFrame
    y: np.ndarray


class Boosted(NamedTuple):
    """Boosted stumps, with their table."""

    model: GradientBoostingRegressor
    X: pd.DataFrame
    y: np.ndarray


def grow_stump(X: pd.DataFrame, y: Any) -> RegressionTree:
    return RegressionTree(max_depth=1).fit(X, y)


def grow_deep(X: pd.DataFrame, y: Any) -> RegressionTree:
    return RegressionTree().fit(X, y)


def bootstrap_cases() -> Iterator[Case]:
    for n in (6, 11):
        rng = np.random.default_rng(n)
        yield Case(arguments=(n, rng), expected=f"each time, {n} numbers from 0 to {n - 1}")


def draw_many(bootstrap: Function, n: int, rng: np.random.Generator) -> list:
    """Many samples from one generator, and then the first few again, from its twin."""
    one = copy.deepcopy(rng)
    twin = copy.deepcopy(rng)
    samples = [bootstrap(n, one) for _ in range(N_DRAWS)]
    repeats = [bootstrap(n, twin) for _ in range(N_REPEATS)]
    return samples + repeats


def read_samples(answer: Any, *arguments: Any) -> list[list]:
    return [np.array(items(sample)).tolist() for sample in answer]


def is_bootstrap(samples: list[list], n: int, rng: np.random.Generator) -> bool:
    """There is no one right sample, so we ask whether they behave as samples should."""
    if any(len(sample) != n for sample in samples):
        raise Wrong(mistakes.LENGTH)
    drawn = np.array(samples[:N_DRAWS])
    if (drawn.sum(axis=1) == n).all():
        raise Wrong(mistakes.COUNTS)
    whole_numbers = drawn.dtype.kind in "iu"
    if not whole_numbers or drawn.min() < 0 or drawn.max() >= n:
        raise Wrong(mistakes.RANGE)
    if all(len(set(sample)) == n for sample in samples):
        raise Wrong(mistakes.NO_REPEATS)

    twin_agrees = samples[:N_REPEATS] == samples[N_DRAWS:]
    all_alike = (drawn == drawn[0]).all()
    if not twin_agrees or all_alike:
        raise Wrong(mistakes.OWN_RNG)

    missed = [[row not in sample for row in range(n)] for sample in samples]
    share_missed = np.mean(missed, axis=0)
    chance_of_a_miss = (1 - 1 / n) ** n
    if np.abs(share_missed - chance_of_a_miss).max() > 0.15:
        raise Wrong(mistakes.UNEVEN)
    return True


def rows_drawn(n: int, n_trees: int, seed: int) -> list[np.ndarray]:
    """The row numbers that each tree of a forest draws. cartlib gives a count for each row."""
    counts_by_tree = forest.samples(np.ones(n), n_trees, seed)
    return [np.repeat(np.arange(n), counts.astype(int)) for counts in counts_by_tree]


def n_out_of_bag(n: int, samples: list[np.ndarray]) -> int:
    """How many of the n rows are missed by some sample."""
    in_every_sample = [row for row in range(n) if all(row in rows for rows in samples)]
    return n - len(in_every_sample)


@cache
def forests() -> list[Bagged]:
    found = []
    for targets, n_trees in zip(TARGETS[1:], (2, 3, 3, 5), strict=True):
        X, y = in_a_row(targets)
        for seed in (0, 1):
            samples = rows_drawn(len(y), n_trees, seed)
            if n_out_of_bag(len(y), samples) < 2:
                continue  # too few for an out-of-bag error
            model = RandomForestRegressor(n_trees, max_depth=1, oob_score=True, random_state=seed)
            found.append(Bagged(model=model.fit(X, y), samples=samples, X=X, y=y))
    return found


def predictions(trees: Any, X: pd.DataFrame) -> list[list[float]]:
    return [tree.predict(X).tolist() for tree in items(trees)]


def bag_cases() -> Iterator[Case]:
    for model, samples, X, y in forests():
        expected = predictions(model.estimators_, X)
        yield Case(arguments=(grow_stump, X, y, samples), expected=expected)

    # One case of deep trees catches a function that grows stumps of its own.
    model, samples, X, y = forests()[-1]
    deep = clone(model).set_params(max_depth=None).fit(X, y)
    yield Case(arguments=(grow_deep, X, y, samples), expected=predictions(deep.estimators_, X))


def read_bag(answer: Any, grow: Function, X: pd.DataFrame, *others: Any) -> list[list[float]]:
    return predictions(answer, X)


def average_cases() -> Iterator[Case]:
    for model, _, X, _ in forests():
        yield Case(arguments=(list(model.estimators_), X), expected=model.predict(X).tolist())


def oob_cases() -> Iterator[Case]:
    for model, samples, X, y in forests():
        yield Case(arguments=(list(model.estimators_), samples, X, y), expected=model.oob_error_)


def boosted_models() -> list[Boosted]:
    settings = [(2, 0.5), (1, 0.5), (2, 0.25), (3, 0.5), (4, 0.1)]
    found = []
    for targets, (n_stages, rate) in zip(TARGETS, settings, strict=True):
        X, y = in_a_row(targets)
        model = GradientBoostingRegressor(n_estimators=n_stages, learning_rate=rate, max_depth=1)
        found.append(Boosted(model=model.fit(X, y), X=X, y=y))
    return found


def trees_of(model: GradientBoostingRegressor) -> list[RegressionTree]:
    return list(model.estimators_[:, 0])  # a row for each stage, which here has one tree


def boost_case(grow: Function, model: Any, X: pd.DataFrame, y: np.ndarray) -> Case:
    return Case(
        arguments=(grow, X, y, model.n_estimators, model.learning_rate),
        expected=[y.mean()] + predictions(trees_of(model), X),
    )


def boost_cases() -> Iterator[Case]:
    models = boosted_models()
    for model, X, y in models:
        yield boost_case(grow_stump, model, X, y)

    model, X, y = models[-1]
    deep = clone(model).set_params(max_depth=None).fit(X, y)
    yield boost_case(grow_deep, deep, X, y)


def read_boost(answer: Any, grow: Function, X: pd.DataFrame, *others: Any) -> list:
    start, trees = answer
    return [number(start)] + predictions(trees, X)


def add_up_cases() -> Iterator[Case]:
    for model, X, y in boosted_models():
        yield Case(
            arguments=(y.mean(), trees_of(model), model.learning_rate, X),
            expected=model.predict(X).tolist(),
        )


PER_ROW = "one number for each row"
STEPS = [
    Step(
        solution=solutions.bootstrap,
        returns="an array of n row numbers",
        make_cases=bootstrap_cases,
        read=read_samples,
        mistakes=mistakes.BOOTSTRAP,
        judge=is_bootstrap,
        note="Each line is the answer to one call.",
        call=draw_many,
    ),
    Step(
        solution=solutions.bag,
        returns="a list of fitted trees",
        make_cases=bag_cases,
        read=read_bag,
        mistakes=mistakes.BAG,
        note="Each line is what one tree predicts for the rows of X.",
    ),
    Step(
        solution=solutions.average,
        returns=PER_ROW,
        make_cases=average_cases,
        read=numbers,
        mistakes=mistakes.AVERAGE,
    ),
    Step(
        solution=solutions.oob_error,
        returns="one number",
        make_cases=oob_cases,
        read=number,
        mistakes=mistakes.OOB_ERROR,
    ),
    Step(
        solution=solutions.boost,
        returns="a pair: the start, and a list of fitted trees",
        make_cases=boost_cases,
        read=read_boost,
        mistakes=mistakes.BOOST,
        note="After the start, each line is what one tree predicts for the rows of X.",
    ),
    Step(
        solution=solutions.add_up,
        returns=PER_ROW,
        make_cases=add_up_cases,
        read=numbers,
        mistakes=mistakes.ADD_UP,
    ),
]
