"""Ensembles on a category of many levels, against scikit-learn's TargetEncoder."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import TargetEncoder

import cartlib

N_NEW = 2000
FOREST = cartlib.RandomForestRegressor(30)
BOOSTING = cartlib.GradientBoostingRegressor(n_estimators=60)
CLASSIFIERS = [
    cartlib.RandomForestClassifier(30),
    cartlib.GradientBoostingClassifier(n_estimators=40),
]
CASES = [(FOREST, 0), (BOOSTING, 0), *((model, k) for model in CLASSIFIERS for k in (2, 3))]


def shops(n_levels, n_rows, seed=0, n_classes=0, effect=1.0):
    """The shop's effect, plus `a`, plus noise; each class has effects of its own."""
    rng = np.random.default_rng(seed)
    n = n_rows + N_NEW
    shop = rng.integers(n_levels, size=n)
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(size=n), "shop": shop})
    effects = effect * rng.normal(size=(n_levels, 3))
    scores = effects[shop] + X[["a"]].to_numpy() * [1, 0, -1] + rng.normal(size=(n, 3))
    y = scores[:, :n_classes].argmax(axis=1) if n_classes else scores[:, 0]
    return X.astype({"shop": "category"}), y


def held_out_score(model, X, y):
    """R² or AUC on the last rows, after a fit on the others."""
    model = clone(model).fit(X[:-N_NEW], y[:-N_NEW])
    if not is_classifier(model):
        return model.score(X[-N_NEW:], y[-N_NEW:])
    shares = model.predict_proba(X[-N_NEW:])
    return roc_auc_score(np.eye(shares.shape[1])[y[-N_NEW:]], shares)


def encoded(X, y):
    np.random.seed(0)  # for the encoder's folds, in any version of scikit-learn
    encoder = TargetEncoder()
    train = encoder.fit_transform(X[["shop"]][:-N_NEW], y[:-N_NEW])
    new = encoder.transform(X[["shop"]][-N_NEW:])
    return np.hstack([X[["a", "b"]], np.vstack([train, new])])


@pytest.mark.parametrize(("n_levels", "n_rows", "n_seeds"), [(40, 200, 4), (1000, 5000, 1)])
@pytest.mark.parametrize(("model", "n_classes"), CASES, ids=str)
def test_a_strong_category_is_used_and_a_useless_one_costs_little(
    model, n_classes, n_levels, n_rows, n_seeds
):
    shortfalls, costs = [], []
    for seed in range(n_seeds):
        X, y = shops(n_levels, n_rows, seed, n_classes)
        shortfalls.append(held_out_score(model, encoded(X, y), y) - held_out_score(model, X, y))
        X, y = shops(n_levels, n_rows, seed, n_classes, effect=0)
        costs.append(held_out_score(model, X[["a", "b"]], y) - held_out_score(model, X, y))
    assert np.mean(shortfalls) < 0.05
    assert np.mean(costs) < 0.02


@pytest.mark.parametrize("model", [FOREST, BOOSTING], ids=str)
def test_a_slope_that_differs_by_level_is_found_though_no_mean_shows_it(model):
    X, y = shops(40, 3000, effect=0)
    y = y + X["a"].to_numpy() * np.where(X["shop"].cat.codes % 2, 1, -3)
    assert held_out_score(model, X, y) > held_out_score(model, encoded(X, y), y) + 0.2


def test_a_rows_own_target_leaks_into_no_out_of_bag_score():
    X, y = shops(1000, 5000)
    forest = cartlib.RandomForestRegressor(60, oob_score=True).fit(X[:-N_NEW], y[:-N_NEW])
    assert forest.oob_score_ == pytest.approx(forest.score(X[-N_NEW:], y[-N_NEW:]), abs=0.06)


def test_rows_of_no_weight_tell_the_means_nothing():
    X, y = shops(100, 1000)
    weight = np.arange(len(y)) % 3 > 0
    honest = clone(BOOSTING).fit(X, y, weight)
    spoilt = clone(BOOSTING).fit(X, np.where(weight, y, 1e6), weight)
    np.testing.assert_allclose(spoilt.predict(X), honest.predict(X))


def test_a_row_of_no_weight_is_out_of_bag_as_a_new_row_is():
    X, y = shops(100, 1000)
    is_absent = np.arange(len(y)) % 3 == 0
    forest = clone(FOREST).set_params(oob_score=True).fit(X, y + 50, ~is_absent)
    np.testing.assert_allclose(forest.oob_prediction_[is_absent], forest.predict(X[is_absent]))


def test_missing_is_a_level_and_a_new_level_is_average():
    X, y = shops(100, 3000)
    X["shop"] = X["shop"].mask(X.index % 10 == 0)
    model = clone(BOOSTING).fit(X, y + 5 * X["shop"].isna())
    missing, new = model.predict(pd.DataFrame({"a": 0.0, "b": 0.0, "shop": [None, 777]}))
    assert missing == pytest.approx(5, abs=0.5)
    assert new == pytest.approx(0.5, abs=0.5)


def test_the_user_sees_their_own_columns_and_a_member_names_the_mean():
    X, y = shops(300, 1000, effect=3)
    forest = clone(FOREST).fit(X, pd.Series(y, name="sales"))
    member = forest.estimators_[0]
    for model in (forest, member):
        assert model.n_features_in_ == len(model.feature_importances_) == 3
        assert model.feature_importances_[2] > 0.7
    assert "mean sales by shop" in member.explain(X.iloc[0])
    each = [tree.predict(X) for tree in forest.estimators_]
    np.testing.assert_allclose(forest.predict(X), np.mean(each, axis=0))
    plain = clone(FOREST).set_params(many_levels=None).fit(X, y)
    assert " by shop" not in plain.estimators_[0].to_text()


@pytest.mark.parametrize(("model", "n_classes"), CASES, ids=str)
def test_the_means_are_saved_with_the_model(model, n_classes, tmp_path):
    X, y = shops(100, 500, n_classes=n_classes)
    model = clone(model).set_params(n_estimators=3).fit(X[:500], y[:500])
    model.save(tmp_path / "model.json")
    loaded = cartlib.load(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["version"] == 2
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    np.testing.assert_array_equal(loaded.feature_importances_, model.feature_importances_)
