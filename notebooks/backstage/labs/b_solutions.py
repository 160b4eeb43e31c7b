"""The solutions to lab B. Reading on spoils it."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .a_solutions import predict


def branch(node: dict) -> tuple[float, int]:
    if "left" not in node:
        return node["risk"], 1
    left_risk, left_leaves = branch(node["left"])
    right_risk, right_leaves = branch(node["right"])
    return left_risk + right_risk, left_leaves + right_leaves


def weigh_link(node: dict) -> float:
    risk, n_leaves = branch(node)
    return (node["risk"] - risk) / (n_leaves - 1)


def weakest_link(tree: dict) -> float:
    if "left" not in tree:
        return np.inf
    return min(weigh_link(tree), weakest_link(tree["left"]), weakest_link(tree["right"]))


def prune(tree: dict, alpha: float) -> dict:
    leaf = {"prediction": tree["prediction"], "risk": tree["risk"]}
    if "left" not in tree:
        return leaf
    kept = dict(tree)  # a copy, which can be given other children
    kept["left"] = prune(tree["left"], alpha)
    kept["right"] = prune(tree["right"], alpha)
    return leaf if weigh_link(kept) <= alpha else kept


def pruning_path(tree: dict) -> list[tuple[float, int, float]]:
    risk, n_leaves = branch(tree)
    path = [(0.0, n_leaves, risk)]
    while n_leaves > 1:
        alpha = weakest_link(tree)
        tree = prune(tree, alpha + 1e-9)  # so that rounding spares no tied link
        risk, n_leaves = branch(tree)
        path.append((alpha, n_leaves, risk))
    return path


def cross_validate(
    grow: Callable, X: pd.DataFrame, y: np.ndarray, fold: np.ndarray, alphas: np.ndarray
) -> np.ndarray:
    losses = np.zeros(len(alphas))
    for k in np.unique(fold):
        held_out = fold == k
        others = fold != k
        tree = grow(X[others], y[others])
        share = others.mean()
        for i, alpha in enumerate(alphas):
            pruned = prune(tree, alpha * share)
            residuals = y[held_out] - predict(pruned, X[held_out])
            losses[i] += np.sum(residuals**2)
    return losses / len(y)
