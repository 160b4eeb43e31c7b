"""The cases of lab B, with cartlib's answers."""

import copy
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cartlib import RegressionTree

from . import b_mistakes as mistakes
from . import b_solutions as solutions
from .steps import Case, Step
from .trees import as_dict, read_regression_tree
from .values import in_a_row, items, number, numbers, table

# The targets of each tree, at x = 1, 2, 3 and so on. Equal neighbours in x cannot be parted.
TARGETS = [
    [[1, 3]],
    [[0], [4]],
    [[0, 2], [7, 9]],
    [[0], [2], [10, 12]],
    [[0, 2], [10], [14]],
    [[0], [8, 8], [1]],
    [[0], [2], [10], [12]],  # two links tie
    [[0], [1], [5], [11]],
    [[0], [10, 10], [1], [100, 100], [107, 107]],
    [[3, 4], [9], [1], [20, 23], [14], [15, 17]],
]


@cache
def fitted_trees() -> list[RegressionTree]:
    trees = []
    for groups in TARGETS:
        x = []
        for place, group in enumerate(groups, start=1):
            x += [place] * len(group)
        y = np.concatenate(groups)
        trees.append(RegressionTree().fit(table({"x": x}), y))
    return trees


def branch_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        whole = fitted.pruning_path().iloc[0]
        yield Case(arguments=(as_dict(fitted),), expected=(whole["risk"], whole["n_leaves"]))


def read_pair(answer: Any, *arguments: Any) -> tuple[float, float]:
    risk, n_leaves = numbers(answer)
    return risk, n_leaves


def link_cases() -> Iterator[Case]:
    """The root's g is the slope from one end of the pruning path to the other."""
    for fitted in fitted_trees()[1:]:  # the first is a single leaf, with no link
        path = fitted.pruning_path()
        whole = path.iloc[0]
        root = path.iloc[-1]
        g = (root["risk"] - whole["risk"]) / (whole["n_leaves"] - root["n_leaves"])
        yield Case(arguments=(as_dict(fitted),), expected=g)


def weakest_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        alphas = fitted.pruning_path()["alpha"].tolist()
        first_cut = alphas[1] if len(alphas) > 1 else np.inf
        yield Case(arguments=(as_dict(fitted),), expected=first_cut)


def prices_to_try(fitted: RegressionTree) -> list[float]:
    """Prices near both ends of each range, and on those breakpoints that rounding cannot blur."""
    breaks = fitted.pruning_path()["alpha"].tolist()
    just_above = [round(0.9 * low + 0.1 * high, 2) for low, high in pairwise(breaks)]
    just_below = [round(0.1 * low + 0.9 * high, 2) for low, high in pairwise(breaks[1:])]
    beyond_all = breaks[-1] // 1 + 10
    prices = just_above + just_below + [beyond_all]

    eighths = fitted.nodes()["risk"] * 8
    if (eighths % 1 == 0).all():  # a float holds whole eighths exactly
        prices += breaks[1:]
    return sorted(prices)


def prune_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        tree = as_dict(fitted)
        for alpha in prices_to_try(fitted):
            pruned = as_dict(fitted.prune(alpha))
            yield Case(arguments=(tree, alpha), expected=read_regression_tree(pruned))
    largest = fitted_trees()[-1]
    yield Case(arguments=(as_dict(largest), np.inf), expected=as_dict(largest.prune(np.inf)))


def path_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        path = fitted.pruning_path()[["alpha", "n_leaves", "risk"]]
        yield Case(arguments=(as_dict(fitted),), expected=read_path(path))


def read_path(answer: Any, *arguments: Any) -> list[tuple]:
    return [tuple(numbers(line)) for line in items(answer)]


def grow_full_tree(X: pd.DataFrame, y: Any) -> dict:
    """The `grow` that the student is given. Each tree is a copy, in case they change it."""
    tree = full_tree(tuple(X["x"]), tuple(y))
    return copy.deepcopy(tree)


@cache
def full_tree(x: tuple, y: tuple) -> dict:
    fitted = RegressionTree().fit(table({"x": x}), y)
    return as_dict(fitted)


def validation_errors(X: pd.DataFrame, y: np.ndarray, fold: np.ndarray, alphas: list) -> list:
    """The cross-validated error at each price, from cartlib's trees."""
    losses = np.zeros(len(alphas))
    for k in np.unique(fold):
        held_out = fold == k
        others = fold != k
        fitted = RegressionTree().fit(X[others], y[others])
        for i, alpha in enumerate(alphas):
            pruned = fitted.prune(alpha * others.mean())
            residuals = y[held_out] - pruned.predict(X[held_out])
            losses[i] += np.sum(residuals**2)
    return list(losses / len(y))


def validation_cases() -> Iterator[Case]:
    for targets, folds, alphas in [
        ([0, 2, 6, 10], [0, 1, 0, 1], [0.0, 25, 50, 100]),
        ([1, 3, 8, 12, 20], [0, 1, 2, 0, 1], [0.0, 11, 110]),
        ([5, 1, 2, 9, 14, 11, 20], [2, 0, 1, 0, 1, 2, 0], [1, 9, 50, 230, np.inf]),
    ]:
        X, y = in_a_row(targets)
        fold = np.array(folds)
        yield Case(
            arguments=(grow_full_tree, X, y, fold, np.array(alphas, float)),
            expected=validation_errors(X, y, fold, alphas),
        )


STEPS = [
    Step(
        solution=solutions.branch,
        returns="a pair (risk, leaves)",
        make_cases=branch_cases,
        read=read_pair,
        mistakes=mistakes.BRANCH,
    ),
    Step(
        solution=solutions.weigh_link,
        returns="one number",
        make_cases=link_cases,
        read=number,
        mistakes=mistakes.WEIGH_LINK,
    ),
    Step(
        solution=solutions.weakest_link,
        returns="one number, g",
        make_cases=weakest_cases,
        read=number,
        mistakes=mistakes.WEAKEST_LINK,
    ),
    Step(
        solution=solutions.prune,
        returns="a tree of dicts",
        make_cases=prune_cases,
        read=read_regression_tree,
        mistakes=mistakes.PRUNE,
    ),
    Step(
        solution=solutions.pruning_path,
        returns="a list of (alpha, leaves, risk)",
        make_cases=path_cases,
        read=read_path,
        mistakes=mistakes.PRUNING_PATH,
    ),
    Step(
        solution=solutions.cross_validate,
        returns="one number for each alpha",
        make_cases=validation_cases,
        read=numbers,
        mistakes=mistakes.CROSS_VALIDATE,
    ),
]
