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
from .steps import Case, Step, items, number, numbers, table
from .trees import as_dict, read_tree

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
        x = [i + 1 for i, group in enumerate(groups) for _ in group]
        trees.append(RegressionTree().fit(table({"x": x}), np.concatenate(groups)))
    return trees


def branch_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        whole = fitted.pruning_path().iloc[0]
        yield Case((as_dict(fitted),), (whole["risk"], whole["n_leaves"]))


def read_pair(answer: Any, *arguments: Any) -> tuple[float, float]:
    risk, n_leaves = numbers(answer)
    return risk, n_leaves


def link_cases() -> Iterator[Case]:
    """The root's g is the slope from one end of the pruning path to the other."""
    for fitted in fitted_trees()[1:]:
        ends = fitted.pruning_path().iloc[[0, -1]].diff().iloc[1]
        yield Case((as_dict(fitted),), ends["risk"] / -ends["n_leaves"])


def weakest_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        yield Case((as_dict(fitted),), [*fitted.pruning_path()["alpha"], np.inf][1])


def prune_cases() -> Iterator[Case]:
    """A price within each range, and on those breakpoints that rounding cannot blur."""
    for fitted in fitted_trees():
        tree, breaks = as_dict(fitted), fitted.pruning_path()["alpha"].tolist()
        within = [round(0.9 * low + 0.1 * high, 2) for low, high in pairwise(breaks)]
        within += [round(0.1 * low + 0.9 * high, 2) for low, high in pairwise(breaks[1:])]
        exact = breaks[1:] if (fitted.nodes()["risk"] * 8 % 1 == 0).all() else []
        for alpha in sorted([*within, *exact, breaks[-1] // 1 + 10]):
            yield Case((tree, alpha), read_pruned(as_dict(fitted.prune(alpha))))
    yield Case((tree, np.inf), as_dict(fitted.prune(np.inf)))


def read_pruned(answer: Any, *arguments: Any) -> dict:
    fields = {"prediction": number, "risk": number}
    return read_tree(answer, fields, fields)


def path_cases() -> Iterator[Case]:
    for fitted in fitted_trees():
        path = fitted.pruning_path()[["alpha", "n_leaves", "risk"]]
        yield Case((as_dict(fitted),), read_path(path))


def read_path(answer: Any, *arguments: Any) -> list[tuple]:
    return [tuple(numbers(line)) for line in items(answer)]


def grow_full_tree(X: pd.DataFrame, y: Any) -> dict:
    return copy.deepcopy(full_tree(tuple(X["x"]), tuple(y)))


@cache
def full_tree(x: tuple, y: tuple) -> dict:
    return as_dict(RegressionTree().fit(table({"x": x}), y))


def validation_cases() -> Iterator[Case]:
    for targets, folds, alphas in [
        ([0, 2, 6, 10], [0, 1, 0, 1], [0.0, 25, 50, 100]),
        ([1, 3, 8, 12, 20], [0, 1, 2, 0, 1], [0.0, 11, 110]),
        ([5, 1, 2, 9, 14, 11, 20], [2, 0, 1, 0, 1, 2, 0], [1, 9, 50, 230, np.inf]),
    ]:
        X, y = table({"x": range(1, len(targets) + 1)}), np.array(targets, float)
        fold, losses = np.array(folds), np.zeros(len(alphas))
        for out in (fold == k for k in set(folds)):
            fitted = RegressionTree().fit(X[~out], y[~out])
            pruned = (fitted.prune(alpha * (~out).mean()) for alpha in alphas)
            losses += [np.sum((y[out] - tree.predict(X[out])) ** 2) for tree in pruned]
        yield Case((grow_full_tree, X, y, fold, np.array(alphas, float)), list(losses / len(y)))


STEPS = [
    Step(solutions.branch, "a pair (risk, leaves)", branch_cases, read_pair, mistakes.BRANCH),
    Step(solutions.weigh_link, "one number", link_cases, number, mistakes.WEIGH_LINK),
    Step(solutions.weakest_link, "one number, g", weakest_cases, number, mistakes.WEAKEST_LINK),
    Step(solutions.prune, "a tree of dicts", prune_cases, read_pruned, mistakes.PRUNE),
    Step(
        solutions.pruning_path,
        "a list of (alpha, leaves, risk)",
        path_cases,
        read_path,
        mistakes.PRUNING_PATH,
    ),
    Step(
        solutions.cross_validate,
        "one number for each alpha",
        validation_cases,
        numbers,
        mistakes.CROSS_VALIDATE,
    ),
]
