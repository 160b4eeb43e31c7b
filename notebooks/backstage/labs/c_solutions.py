"""The solutions to lab C. Reading on spoils it."""

from collections.abc import Callable

import numpy as np
import pandas as pd


def bootstrap(n: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(n, size=n, replace=True)


def bag(grow: Callable, X: pd.DataFrame, y: np.ndarray, samples: list) -> list:
    return [grow(X.iloc[rows], y[rows]) for rows in samples]


def average(trees: list, X: pd.DataFrame) -> np.ndarray:
    return np.mean([tree.predict(X) for tree in trees], axis=0)


def oob_error(trees: list, samples: list, X: pd.DataFrame, y: np.ndarray) -> float:
    total = np.zeros(len(y))
    n_trees = np.zeros(len(y))
    for tree, rows in zip(trees, samples, strict=True):
        unseen = ~np.isin(np.arange(len(y)), rows)
        total += tree.predict(X) * unseen
        n_trees += unseen
    scored = n_trees > 0
    return np.mean((y[scored] - total[scored] / n_trees[scored]) ** 2)


def boost(
    grow: Callable, X: pd.DataFrame, y: np.ndarray, n_stages: int, rate: float
) -> tuple[float, list]:
    start = y.mean()
    trees = []
    score = np.full(len(y), start)
    for _ in range(n_stages):
        tree = grow(X, y - score)
        score = score + rate * tree.predict(X)
        trees.append(tree)
    return start, trees


def add_up(start: float, trees: list, rate: float, X: pd.DataFrame) -> np.ndarray:
    return start + rate * np.sum([tree.predict(X) for tree in trees], axis=0)
