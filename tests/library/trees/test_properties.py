"""What must hold for any table, tried on seeded random ones."""

import re

import numpy as np
import oracle
import pandas as pd
import pytest

from cartlib import ClassificationTree, ID3Tree, RegressionTree

SHAPE = ("parent", "n", "feature", "missing_to")


@pytest.fixture(
    params=[
        (kind, seed) for kind in (RegressionTree, ClassificationTree, ID3Tree) for seed in range(6)
    ],
    ids=lambda p: f"{p[0].__name__}-{p[1]}",
)
def case(request):
    kind, seed = request.param
    return kind, *oracle.random_table(seed, 150, 0 if kind is RegressionTree else 2 + seed % 3)


def test_row_order_changes_nothing(case):
    kind, X, y, w = case
    order = np.random.default_rng(0).permutation(len(y))
    budget = {} if kind is ID3Tree else {"max_leaf_nodes": 30, "max_features": 3}
    for settings in ({}, {"min_samples_leaf": 3, "alpha": 0.5}, budget):
        one, other = (
            kind(**settings).fit(X, y, w),
            kind(**settings).fit(X.iloc[order], y[order], w[order]),
        )
        oracle.same_tree(one, other)
        np.testing.assert_allclose(one.predict(X), other.predict(X), atol=1e-12)


def test_scaling_and_shifting_change_nothing(case):
    kind, X, y, w = case
    moved = X.assign(a=X["a"] * 1e-9, b=X["b"] + 1.8e9, c=np.exp(X["c"]) * 1e300)
    tree = kind().fit(X, y, w)
    for target in [y * 1e-9, y * 7e8, y * 0.3 + 1000] if kind is RegressionTree else [y]:
        oracle.same_tree(tree, kind().fit(moved, target, w * 1e-7), SHAPE)


def test_whole_weights_equal_repeated_rows(case):
    kind, X, y, _ = case
    w = np.random.default_rng(1).integers(0, 4, len(y))
    weighted, repeated = kind().fit(X, y, w), kind().fit(X.loc[X.index.repeat(w)], y.repeat(w))
    oracle.same_tree(weighted, repeated, ("parent", "condition", "weight", "risk", "missing_to"))
    pd.testing.assert_frame_equal(weighted.pruning_path(), repeated.pruning_path())


def test_a_zero_weight_is_an_absent_row_in_cross_validation_too(case):
    kind, X, y, _ = case
    w = np.arange(len(y)) % 3 > 0
    one, other = kind(alpha="cv").fit(X, y, w), kind(alpha="cv").fit(X[w], y[w])
    pd.testing.assert_frame_equal(one.cv_results_, other.cv_results_)


def selected_by(rule, X):
    """Read a printed rule as a person would."""
    chosen = pd.Series(True, X.index)
    for part in rule.split(" and "):
        part = part.strip("()")
        test = part.removesuffix(" or missing")
        column = X[re.search(r"\b[a-f]\b", test)[0]]
        if test.endswith("missing"):
            passes = column.notna() if " not " in test else column.isna()
        elif levels := re.fullmatch(r"\w (?:=|is|in|not in) \{?(.*?)\}?", test):
            listed = column.astype(str).isin(levels[1].split(", "))
            passes = ~listed & column.notna() if " not in " in test else listed
        else:
            low, high = re.fullmatch(r"(?:(\S+) <= )?\w(?: < (\S+)| >= \S+)", test).groups()
            low = test.split()[-1] if ">=" in test else low or "-inf"
            passes = column.between(float(low), float(high or "inf"), "left")
        chosen &= passes | (column.isna() & (test != part))
    return chosen


@pytest.mark.parametrize("missing", [False, True])
def test_every_possible_row_meets_one_rule_the_one_that_predict_follows(case, missing):
    kind, X, y, w = case
    X = X.assign(a=X["a"] / 7 + 234567, f=X["c"] > 0.25)
    train = X.notna().all(axis=1) | missing
    tree, rng = kind(min_samples_leaf=2).fit(X[train], y[train], w[train]), np.random.default_rng(0)
    new = X.astype(object).apply(lambda column: rng.choice(column, 2000))
    for name, cuts in tree.nodes().dropna(subset="threshold").groupby("feature")["threshold"]:
        cuts = cuts[np.isfinite(cuts)].to_numpy()
        if name in "abc" and len(cuts):  # on each threshold, and as near below it as can be
            new.loc[:999, name] = rng.choice(np.r_[cuts, np.nextafter(cuts, -np.inf)], 1000)
    new[["d", "e"]] = new[["d", "e"]].mask(rng.random((2000, 2)) < 0.2, "new")
    new = new.mask(rng.random(new.shape) < 0.1).astype(dict.fromkeys("abc", float))
    reached, rules = tree.apply(new), tree.rules()
    assert set(reached) <= set(rules.index) and rules["n"].sum() == train.sum()
    assert (rules["prediction"][reached] == tree.predict(new)).all()
    for t, rule in rules["rule"].items():
        assert (selected_by(rule, new) == (reached == t)).all(), rule


def test_the_callers_data_is_never_changed(case):
    kind, X, y, w = case
    numbers = np.asfortranarray(X[["a", "b", "c"]])
    before = X.copy(), numbers.copy(), y.copy(), w.copy()
    for table in (X, numbers):
        kind(alpha="cv").fit(table, y, w).candidate_splits(table, y)
    assert X.equals(before[0])
    np.testing.assert_equal((numbers, y, w), before[1:])


@pytest.mark.parametrize("settings", [{}, {"max_features": 3}, {"alpha": "cv", "cv": 3}], ids=str)
@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree])
def test_threads_grow_the_same_tree(kind, settings):
    X, y, w = oracle.random_table(1, 60_000, 0 if kind is RegressionTree else 3)
    X["f"] = np.random.default_rng(0).normal(size=len(y)) + y
    one, two = (kind(min_samples_leaf=20, n_jobs=n, **settings).fit(X, y, w) for n in (1, 2))
    assert one.to_text() == two.to_text()
    assert (one.predict(X) == two.predict(X)).all()


def test_counting_and_keeping_a_column_agree():
    """A node that searches one column of twenty counts it; one of two, keeps it sorted."""
    X, y, w = oracle.random_table(4, 900, categories=False)
    x = X[["a"]].to_numpy() + np.random.default_rng(0).normal(size=(900, 1)).round(2)
    kept, counted = (RegressionTree(max_features=1).fit(x.repeat(p, axis=1), y, w) for p in (2, 20))
    oracle.same_tree(kept, counted, ("parent", "threshold", "n", "gain"))


def test_max_features_draws_columns_evenly_and_goes_on_past_constant_ones():
    x = np.arange(20.0)[:, None]
    roots = [
        RegressionTree(max_features=1, max_depth=1, random_state=seed)
        .fit(np.c_[x, x, 0 * x, x], x[:, 0])
        .feature_importances_
        for seed in range(300)
    ]
    np.testing.assert_allclose(np.mean(roots, axis=0), [1 / 3, 1 / 3, 0, 1 / 3], atol=0.09)


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
def test_folds_that_sort_a_huge_table_afresh_score_the_same(kind, monkeypatch):
    X, y, w = oracle.random_table(2, 300, 0 if kind is RegressionTree else 3)
    X["f"] = np.random.default_rng(0).normal(size=len(y)) + y
    expected = kind(alpha="cv").fit(X, y, w).cv_results_
    monkeypatch.setattr("cartlib.estimators.trees.HUGE", 0)
    pd.testing.assert_frame_equal(kind(alpha="cv").fit(X, y, w).cv_results_, expected)
