"""Subsets of levels, and the charge for many."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cartlib
from cartlib import ClassificationTree, RandomForestClassifier, RegressionTree


def classifiers():
    for criterion in ("gini", "entropy", "misclassification"):
        yield ClassificationTree(criterion=criterion, min_samples_leaf=20)
        yield RandomForestClassifier(20, criterion=criterion, min_samples_leaf=3)
    yield ClassificationTree(alpha="cv", cv=3, min_samples_leaf=10)
    yield cartlib.GradientBoostingClassifier(n_estimators=40)


@pytest.mark.parametrize("model", list(classifiers()), ids=str)
def test_many_levels_cost_little_if_useless_and_are_used_if_not(model):
    rng, n = np.random.default_rng(0), 8000
    X, shop = pd.DataFrame(rng.normal(size=(n, 3)), columns=[*"abc"]), rng.integers(0, 100, n)
    odds = X["a"] + X["b"] * X["c"] + rng.logistic(size=n)

    def auc(table, y):
        shares = model.fit(table[:4000], y[:4000]).predict_proba(table[4000:])
        return roc_auc_score(y[4000:], shares[:, 1])

    for n_levels in (60, 2000):
        noise = pd.Categorical(rng.integers(0, n_levels, n))
        assert auc(X.assign(z=noise), odds > 0) > auc(X, odds > 0) - 0.02
    y = odds + 2 * rng.normal(size=100)[shop] > 0
    assert auc(X.assign(z=pd.Categorical(shop)), y) > auc(X, y) + 0.1


def test_the_charge_is_shown_and_starts_above_32_levels(heart):
    X, y = heart

    def with_noise(n_levels, seed=0):
        return X.assign(z=pd.Categorical(np.random.default_rng(seed).permutation(303) % n_levels))

    def root(table, **settings):
        return ClassificationTree(max_depth=1, **settings).fit(table, y).nodes()["feature"][0]

    assert {root(with_noise(100, seed)) for seed in range(10)} == {"Thal"}
    assert root(with_noise(150), many_levels=None) == "z"
    plain, charged = (ClassificationTree(many_levels=q).fit(with_noise(32), y) for q in (None, 32))
    assert plain.to_text() == charged.to_text()
    assert "charge" not in charged.candidate_splits(with_noise(32), y)
    splits = (tree := RegressionTree().fit(with_noise(100), y == "Yes")).candidate_splits(
        with_noise(100), y == "Yes"
    )
    assert splits.groupby("feature")["charge"].max()[["z", "Thal"]].tolist() == pytest.approx(
        [(98 + 14) * (y == "Yes").var(ddof=0), 0]
    )
    assert splits["feature"][0] == tree.nodes()["feature"][0]


def test_a_category_is_cut_only_in_the_order_of_its_means():
    """As in rpart: {a, c} against {b} would leave enough rows, but is not in that order."""
    x, y = [[level] for level in "aaa" + "b" * 10 + "ccc"], [0] * 3 + [1] * 10 + [100] * 3
    assert RegressionTree(min_samples_leaf=5).fit(x, y).get_n_leaves() == 1
