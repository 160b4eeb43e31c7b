"""Prediction moves rows in groups and blocks. Here each row walks down alone, for comparison."""

import numpy as np
import oracle
import pandas as pd
import pytest

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree
from cartlib.engine import Matrix


def walk_alone(tree, row):
    t = 0
    while (node := tree.nodes[t])["n_children"]:
        value, routes = row[node["column"]], tree.routes[node["first_route"] :][: node["n_routes"]]
        if np.isnan(value):
            branch = node["missing"] if node["missing"] >= 0 else node["fallback"]
        elif len(routes) or np.isinf(value):
            branch = dict(routes.tolist()).get(value, node["fallback"])
        else:
            branch = int(value >= node["threshold"])
        if branch < 0:
            break
        t = node["first_child"] + branch
    return t


def table(seed, n, n_classes, categories=True):
    """The training rows have fewer levels, and fewer missing values, than the rest."""
    X, y, _ = oracle.random_table(seed, n, n_classes, categories)
    rng = np.random.default_rng(seed)
    X.loc[:600, "a"] = rng.normal(size=601)
    if categories:
        X["f"] = pd.Categorical(rng.integers(0, np.where(np.arange(n) < 600, 150, 170)))
        X["e"] = X["e"].cat.add_categories("XL").mask(X.index > n - 50, "XL")
    return X, y


@pytest.mark.parametrize("categories", [False, True])
@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (RegressionTree(many_levels=None), 0),
        (RegressionTree(max_depth=3), 0),
        (ClassificationTree(max_depth=6, many_levels=None), 3),
        (ID3Tree(), 3),
        (ID3Tree(max_depth=2), 2),
        (ID3Tree(criterion="most_values"), 2),
    ],
    ids=str,
)
def test_every_row_ends_where_it_would_alone(model, n_classes, categories):
    X, y = table(n_classes, 1500, n_classes, categories)
    fitted = model.fit(X[:600], y[:600]).model_
    x = fitted.convert(X)
    cells = np.column_stack([x.column(j) for j in range(x.n_columns)])
    expected = np.array([walk_alone(fitted.tree, row) for row in cells])
    assert len(set(expected)) > 3
    for n in (1, 7, 300, 30_011):  # the last takes several blocks
        rows = np.random.default_rng(n).integers(0, len(X), n)
        for order in "CF":
            reached = fitted.tree.apply(Matrix.of(np.asarray(cells[rows], order=order)))
            np.testing.assert_array_equal(reached, expected[rows])


@pytest.mark.parametrize("sign", [1, -1])
def test_many_rows_go_down_a_long_chain(sign):
    X, y = sign * np.arange(90.0)[:, None], 4.0 ** np.arange(90)
    tree = RegressionTree().fit(X, y)
    assert tree.get_depth() == 89
    np.testing.assert_array_equal(tree.predict(np.tile(X, (20, 1))), np.tile(y, 20))


@pytest.mark.parametrize("categories", [False, True])
@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (cartlib.RandomForestRegressor(4, max_depth=4), 0),
        (cartlib.RandomForestClassifier(4, n_jobs=2), 3),
        (cartlib.GradientBoostingRegressor(n_estimators=4, n_jobs=2), 0),
        (cartlib.GradientBoostingClassifier(n_estimators=4, max_depth=6), 2),
        (cartlib.GradientBoostingClassifier(n_estimators=4), 3),
    ],
    ids=lambda value: type(value).__name__,
)
def test_all_trees_at_once_give_what_they_give_one_by_one(model, n_classes, categories):
    X, y = table(1, 30_011, n_classes, categories)
    X = X if categories else np.ascontiguousarray(X)
    model.fit(X[:600], y[:600])
    method = "predict_proba" if n_classes else "predict"
    *_, last = getattr(model, f"staged_{method}")(X)
    np.testing.assert_allclose(getattr(model, method)(X), last, rtol=1e-14)
    np.testing.assert_allclose(getattr(model, method)(X[-1:]), last[-1:], rtol=1e-14)
