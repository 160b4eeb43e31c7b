"""The solutions to lab A. Reading on spoils it."""

from collections.abc import Callable

import numpy as np
import pandas as pd


def gini(y: np.ndarray) -> float:
    _, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return 1 - np.sum(shares**2)


def entropy(y: np.ndarray) -> float:
    _, counts = np.unique(y, return_counts=True)  # an absent class is not listed, so no log of 0
    shares = counts / len(y)
    return -np.sum(shares * np.log2(shares))


def gain(y: np.ndarray, left: np.ndarray, impurity: Callable) -> float:
    before = len(y) * impurity(y)
    after = sum(len(child) * impurity(child) for child in (y[left], y[~left]))
    return before - after


def best_split(X: pd.DataFrame, y: np.ndarray, impurity: Callable) -> tuple | None:
    gains = {}
    for feature in X:
        column = X[feature].to_numpy()
        values = np.unique(column)
        for threshold in (values[:-1] + values[1:]) / 2:
            gains[feature, threshold] = gain(y, column < threshold, impurity)
    return max(gains, key=lambda cut: gains[cut], default=None)


def grow(X: pd.DataFrame, y: np.ndarray, depth: int, impurity: Callable) -> dict:
    classes, counts = np.unique(y, return_counts=True)
    split = best_split(X, y, impurity) if depth > 0 and len(classes) > 1 else None
    if split is None:
        return {"prediction": classes[counts.argmax()]}
    feature, threshold = split
    left = X[feature].to_numpy() < threshold
    return {
        "feature": feature,
        "threshold": threshold,
        "left": grow(X[left], y[left], depth - 1, impurity),
        "right": grow(X[~left], y[~left], depth - 1, impurity),
    }


def predict(tree: dict, X: pd.DataFrame) -> np.ndarray:
    predictions = []
    for row in X.to_dict("records"):
        node = tree
        while "left" in node:
            node = node["left"] if row[node["feature"]] < node["threshold"] else node["right"]
        predictions.append(node["prediction"])
    return np.array(predictions)
