"""Counting a column's values, subtracting counts, and binning must not change what is found."""

import numpy as np
import oracle
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

import cartlib
from cartlib import ClassificationTree, GradientBoostingRegressor, RegressionTree
from cartlib.estimators import training


def friedman(n, seed=0, p=6):
    rng = np.random.default_rng(seed)
    x = rng.random((n, p))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3]
    return x, y + rng.normal(size=n)


def cuts(model):
    """Each column's thresholds, over all the trees."""
    nodes = pd.concat(tree.nodes() for tree in model.estimators_.ravel())
    return nodes.dropna(subset="threshold").groupby("feature")["threshold"].unique()


AWKWARD = {
    "plain": lambda y, w, group: (y, None),
    "far from zero": lambda y, w, group: (y + 1e9, None),
    "one group far off": lambda y, w, group: (y + 1e13 * group, None),
    "uneven weights": lambda y, w, group: (y, w),
    "some weigh nothing": lambda y, w, group: (y, w * (w > 0.7)),
    "one group far heavier": lambda y, w, group: (y, w * np.where(group, 1e12, 1)),
}


@pytest.mark.parametrize("awkward", AWKWARD)
@pytest.mark.parametrize(
    "settings", [{"max_depth": 6}, {"max_leaf_nodes": 20}, {"max_depth": 6, "n_jobs": 2}], ids=str
)
def test_subtracted_counts_give_the_tree_of_the_sorted_rows(awkward, settings, monkeypatch):
    x, y = friedman(12_000)
    X = pd.DataFrame(x.round(1)).mask(np.random.default_rng(1).random(x.shape) < 0.05)
    X["group"] = x[:, 5] > 0.8
    y, w = AWKWARD[awkward](y, 0.1 + 3 * x[::-1, 4], X["group"].to_numpy())
    counted = RegressionTree(**settings).fit(X, y, w)
    monkeypatch.setattr(training, "few_values", lambda *sizes: 0)
    kept = RegressionTree(**settings).fit(X, y, w)
    oracle.same_tree(counted, kept)
    np.testing.assert_allclose(counted.nodes()["gain"], kept.nodes()["gain"], rtol=1e-8)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_classes_are_subtracted_as_well(criterion, monkeypatch):
    x, y = friedman(12_000)
    X, y = pd.DataFrame(x.round(1)), np.digitize(y, [8, 12, 16])
    model = {"criterion": criterion, "max_depth": 5, "class_weight": "balanced"}
    counted = ClassificationTree(**model).fit(X, y)
    monkeypatch.setattr(training, "few_values", lambda *sizes: 0)
    oracle.same_tree(counted, ClassificationTree(**model).fit(X, y))


def test_a_shallow_tree_on_hundreds_of_values_is_scikit_learns():
    x, y = friedman(30_000)
    x = (x * 300).round()
    trees = RegressionTree(max_depth=4), DecisionTreeRegressor(max_depth=4)
    np.testing.assert_allclose(*(tree.fit(x, y).predict(x) for tree in trees))


def boosted(X, y, weight=None, **settings):
    return GradientBoostingRegressor(**{"n_estimators": 15} | settings).fit(X, y, weight)


@pytest.mark.parametrize("n", [100, 4000])
@pytest.mark.parametrize("max_bins", [2, 5, 20])
def test_thresholds_are_quantiles_in_the_datas_own_units(max_bins, n):
    x, y = friedman(n)
    x = 1e4 * np.exp(3 * x)
    found = cuts(boosted(x, y, max_bins=max_bins, max_depth=5))
    assert max_bins / 2 <= max(map(len, found)) < max_bins
    for name, thresholds in found.items():
        bins = np.sort(x[:, int(name[1:])]).reshape(max_bins, -1)
        assert set(thresholds) <= set(bins[:-1, -1] / 2 + bins[1:, 0] / 2)


def test_bins_give_the_exact_fit_to_a_table_binned_beforehand():
    x, y = friedman(4000)
    x[np.random.default_rng(0).permutation(4000)[:800], 0] = np.nan
    coarse = pd.DataFrame(x).apply(pd.qcut, q=16, labels=False)
    ours, exact = boosted(x, y, max_bins=16), boosted(coarse, y)
    np.testing.assert_allclose(ours.predict(x), exact.predict(coarse))


@pytest.mark.parametrize("max_bins", [101, 255, 10**12])
def test_enough_bins_change_nothing(max_bins):
    x, y = friedman(2000)
    ours, exact = (boosted(x.round(2), y, max_depth=6, max_bins=b) for b in (max_bins, None))
    np.testing.assert_array_equal(ours.predict(x), exact.predict(x))


def test_a_common_value_takes_one_bin_and_a_category_keeps_its_levels():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"spent": rng.random(2000) * (np.arange(2000) < 200)})
    assert len(cuts(boosted(X, X["spent"], max_bins=11, max_depth=6))["spent"]) == 10
    X = pd.DataFrame({"letter": rng.choice(list("abcdef"), 600)})
    y = X["letter"].map(ord)
    model = boosted(X, y, max_bins=2, learning_rate=1, n_estimators=1, max_depth=5)
    np.testing.assert_allclose(model.predict(X), y)


@pytest.mark.parametrize("max_bins", [2, 16, 40])
def test_rare_values_are_parted_from_a_common_one_on_either_side(max_bins):
    rare = np.random.default_rng(0).uniform(1, 2, 50)
    for sign in (1, -1):
        x = np.append(np.zeros(950), sign * rare)[:, None]
        y = x[:, 0] != 0
        model = boosted(x, y, max_bins=max_bins, n_estimators=1, learning_rate=1)
        assert model.score(x, y) == pytest.approx(1)
        every_cut = boosted(x, x[:, 0], max_bins=max_bins, n_estimators=1, max_depth=None)
        assert len(cuts(every_cut)["x0"]) == max_bins - 1


@pytest.mark.parametrize("seed", range(40))
def test_each_value_that_fills_a_bin_has_one_to_itself(seed):
    rng = np.random.default_rng(seed)
    max_bins = int(rng.integers(7, 30))
    x, weight = np.arange(300.0), rng.uniform(0.5, 2, 300)
    weight[rng.choice([0, 1, 100, 101, 103, 200, 298, 299], 3)] = rng.uniform(30, 900, 3)
    model = boosted(x[:, None], x, weight, max_bins=max_bins, n_estimators=1, max_depth=None)
    bins = np.digitize(x, np.sort(cuts(model)["x0"]))
    assert max_bins - 3 <= bins.max() + 1 <= max_bins
    assert (np.bincount(bins)[bins[weight >= weight.sum() / max_bins]] == 1).all()


def test_with_too_few_bins_the_commonest_value_comes_first():
    x, weight = np.arange(9.0), np.array([1, 30, 1, 30, 1, 1, 1, 35, 1])
    model = boosted(x[:, None], x, weight, max_bins=4, n_estimators=1, max_depth=None)
    assert {6.5, 7.5} < set(cuts(model)["x0"]) and len(cuts(model)["x0"]) == 3


@pytest.mark.parametrize("seed", range(8))
def test_in_bins_too_a_weight_is_a_number_of_rows(seed):
    X, y, _ = oracle.random_table(seed, 200)
    X["day"] = pd.Timestamp(2020, 1, 1) + pd.to_timedelta(np.arange(200), "D")
    w = np.random.default_rng(seed).integers(0, 4, 200)
    settings, rows = {"max_bins": (2, 4, 9, 160)[seed % 4]}, np.arange(200).repeat(w)
    weighted, repeated = boosted(X, y, w, **settings), boosted(X.iloc[rows], y[rows], **settings)
    np.testing.assert_allclose(weighted.predict(X), repeated.predict(X), atol=1e-12)


def test_the_held_out_error_is_that_of_scikit_learns_binned_booster():
    (x, y), new = friedman(8000), friedman(8000, seed=1)
    theirs = HistGradientBoostingRegressor(max_depth=3, min_samples_leaf=1, early_stopping=False)
    ours = boosted(x, y, n_estimators=100, max_bins=255)
    assert ours.score(*new) == pytest.approx(theirs.fit(x, y).score(*new), abs=0.004)


def test_a_binned_classifier_is_saved_whole(tmp_path):
    x, y = friedman(500)
    model = cartlib.GradientBoostingClassifier(n_estimators=5, max_bins=8)
    model.fit(x, np.digitize(y, [9, 14])).save(tmp_path / "model.json")
    loaded = cartlib.load(tmp_path / "model.json")
    assert loaded.max_bins == 8 and max(map(len, cuts(loaded))) <= 7
    np.testing.assert_array_equal(loaded.predict_proba(x), model.predict_proba(x))


@pytest.mark.parametrize("max_bins", [1, 0, -5, 2.5, True, "255"])
def test_bad_max_bins_is_refused(max_bins):
    with pytest.raises(ValueError, match="max_bins must be a whole number of at least 2"):
        boosted([[1], [2]], [1, 2], max_bins=max_bins)
