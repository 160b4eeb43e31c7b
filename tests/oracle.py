"""Slow and obvious answers, sharing no code with cartlib."""

from itertools import combinations, product

import numpy as np
import pandas as pd


def cost(y, w, criterion):
    """Weight x impurity."""
    if criterion == "squared_error":
        return np.sum(w * (y - np.average(y, weights=w)) ** 2)
    p = np.array([w[y == k].sum() for k in set(y)]) / w.sum()
    impurity = {"gini": 1 - p @ p, "entropy": -p @ np.log2(p), "misclassification": 1 - p.max()}
    return w.sum() * impurity[criterion]


def masks(column):
    """Every way to cut a column, lowest threshold first, as the rows that go left."""
    missing = column.isna().to_numpy()
    values = column.dropna().drop_duplicates().sort_values().tolist()
    ordered = column.dtype.kind in "if" or getattr(column.dtype, "ordered", False)
    if ordered:
        lefts = [values[:size] for size in range(1, len(values) + 1)]
    else:
        lefts = [c for size in range(1, len(values) + 1) for c in combinations(values, size)]
    for left in lefts:
        yield column.isin(left).to_numpy()
        if missing.any():
            yield column.isin(left).to_numpy() | missing


def best_split(X, y, w, criterion, min_leaf=1):
    """The first split with the largest gain, as (gain, column, left rows); None if none exists."""
    parent, best = cost(y, w, criterion), None
    for name in X:
        for left in masks(X[name]):
            if min(left.sum(), (~left).sum()) >= min_leaf:
                gain = parent - sum(cost(y[side], w[side], criterion) for side in (left, ~left))
                if best is None or gain > best[0] + 1e-9:
                    best = gain, name, left
    if criterion == "misclassification" and best and best[0] < 1e-9:  # Gini breaks this tie
        return 0.0, *best_split(X, y, w, "gini", min_leaf)[1:]
    return best


def subtrees(nodes, t=0):
    """The (risk, leaves) of every subtree that keeps the root."""
    found = [(nodes["risk"][t], 1)]
    children = nodes.index[nodes["parent"].eq(t).fillna(False)]
    if len(children):
        for parts in product(*(subtrees(nodes, child) for child in children)):
            found.append((sum(risk for risk, _ in parts), sum(size for _, size in parts)))
    return found


def rows_of_nodes(tree, X):
    """For each node, the positions of the rows that pass through it."""
    parent, rows = tree.nodes()["parent"].tolist(), {}
    for row, t in enumerate(tree.apply(X).tolist()):
        while t is not pd.NA:
            rows.setdefault(t, []).append(row)
            t = parent[t]
    return rows


def random_table(seed, n=40, n_classes=0, categories=True, missing=True):
    """Columns of every kind, full of ties, with a target and weights."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=n).round(1), "b": rng.integers(0, 2, n) * 1.0})
    X["c"] = rng.integers(0, 6, n) * 0.1
    if categories:
        X["d"] = rng.choice(list("pqrst"), n)
        X["e"] = pd.Categorical(rng.choice(["S", "M", "L"], n), ["S", "M", "L"], ordered=True)
    if missing:
        X = X.mask(rng.random(X.shape) < 0.12)
    y = rng.integers(0, n_classes, n) if n_classes else rng.normal(size=n).round(seed % 3)
    return X, y, rng.integers(1, 4, n) * (1.0, 0.37)[seed % 2]


def same_tree(one, other, columns=("parent", "condition", "n", "feature", "missing_to")):
    pd.testing.assert_frame_equal(one.nodes()[list(columns)], other.nodes()[list(columns)])
