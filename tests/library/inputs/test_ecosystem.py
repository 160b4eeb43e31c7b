"""Other libraries' tables go in, and scikit-learn's tools take our estimators."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracle import same_tree
from sklearn.exceptions import NotFittedError
from sklearn.inspection import PartialDependenceDisplay, permutation_importance
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree

TREES = [RegressionTree, ClassificationTree, ID3Tree]
ENSEMBLES = [
    cartlib.RandomForestRegressor,
    cartlib.RandomForestClassifier,
    cartlib.GradientBoostingRegressor,
    cartlib.GradientBoostingClassifier,
]


def exemptions(estimator):
    if "Forest" in type(estimator).__name__:  # as for scikit-learn's forests
        return {
            "check_sample_weight_equivalence_on_dense_data": "a bootstrap draws rows, not weights"
        }
    # scikit-learn's trees pass this only because it sets their min_weight_fraction_leaf.
    return {"check_class_weight_classifiers": "a pure leaf says its class, however light"}


@parametrize_with_checks(
    [kind() for kind in TREES] + [kind(n_estimators=20) for kind in ENSEMBLES],
    expected_failed_checks=exemptions,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def heart():
    X = cartlib.load_heart()
    return X, X.pop("AHD").eq("Yes").astype(int)


@pytest.mark.parametrize("kind", TREES)
def test_every_container_gives_the_same_tree(kind, heart):
    X, y = heart
    X = X.assign(
        Sex=X["Sex"] == 1, Seen=pd.Timestamp("2024-01-01") + pd.to_timedelta(X.pop("Chol"), "D")
    ).drop(columns="Chol", errors="ignore")
    expected, polars = kind().fit(X, y), pl.from_pandas(X)
    arrow = pa.Table.from_pandas(X.astype({"Thal": "category"})).to_pandas(
        types_mapper=pd.ArrowDtype
    )
    declared = X.assign(Thal=pd.Categorical(X["Thal"], ["fixed", "unused", "normal", "reversable"]))
    dates = X.assign(Seen=[datetime.date(*day.timetuple()[:3]) for day in X["Seen"]])
    frames = [
        X.convert_dtypes(),
        X.convert_dtypes(dtype_backend="pyarrow"),
        X.astype(object),
        arrow,
        declared,
        dates,
        polars,
        polars.cast({"Thal": pl.Categorical, "Seen": pl.Date}),
    ]
    targets = [
        y.astype("Int64"),
        y.astype("int64[pyarrow]"),
        y.tolist(),
        y.to_numpy(),
        pl.from_pandas(y),
    ]
    for i, frame in enumerate(frames):
        same_tree(kind().fit(frame, targets[i % 5]), expected)
        assert (expected.predict(frame) == expected.predict(X)).all()
    for rows in (X.to_numpy(), X.to_numpy().tolist()):
        same_tree(kind().fit(rows, y), expected, ("parent", "n", "threshold", "gain"))
        assert (expected.predict(rows) == expected.predict(X)).all()


def test_arrays_in_any_layout(heart):
    X, y = heart[0].select_dtypes("number").to_numpy(), heart[1]
    expected = RegressionTree().fit(X, y)
    masked = np.ma.masked_equal(np.nan_to_num(X, nan=-9), -9)
    for array in (
        np.ascontiguousarray(X),
        np.asfortranarray(X),
        X.repeat(2, axis=1)[:, ::2],
        X[::-1].copy()[::-1],
        masked,
    ):
        same_tree(RegressionTree().fit(array, y), expected)


@pytest.mark.parametrize("kind", TREES)
def test_model_selection_and_inspection(kind, heart):
    X, y = heart
    search = GridSearchCV(
        make_pipeline(kind()), {f"{kind.__name__.lower()}__alpha": [2, 1000]}, cv=3
    ).fit(X, y)
    assert list(search.best_params_.values()) == [2]
    folds = list(KFold(3).split(X))
    by_hand = [kind(alpha="cv", cv=3).fit(X.iloc[a], y[a]).score(X.iloc[b], y[b]) for a, b in folds]
    assert cross_val_score(kind(alpha="cv", cv=3), X, y, cv=folds).tolist() == by_hand
    assert min(by_hand) > (0 if kind is RegressionTree else y.value_counts(normalize=True).max())
    stump = kind(max_depth=1).fit(X, y)
    assert X.columns[
        permutation_importance(stump, X, y, n_repeats=2, random_state=0).importances_mean > 0
    ].tolist() == ["Thal"]
    complete = X.dropna()
    display = PartialDependenceDisplay.from_estimator(
        stump, complete, ["Oldpeak", "Thal"], categorical_features=["Thal"]
    )
    assert [np.ptp(result.average) > 0.1 for result in display.pd_results] == [False, True]
    numbers = X.select_dtypes("number")
    assert (
        make_pipeline(StandardScaler(), kind()).fit(numbers, y).predict(numbers)
        == kind().fit(numbers, y).predict(numbers)
    ).all()


def test_folds_of_any_kind(heart):
    X, y = heart
    folds = list(GroupKFold(3).split(X, y, X["Age"]))
    as_masks = [tuple(np.isin(X.index, rows) for rows in fold) for fold in folds]
    results = [
        ClassificationTree(alpha="cv", cv=cv).fit(X, y).cv_results_
        for cv in (folds, iter(folds), as_masks)
    ]
    assert results[0].equals(results[1]) and results[0].equals(results[2])
    with pytest.raises(ValueError, match="cv"):
        ClassificationTree(alpha="cv", cv=[([0, 1], [5000])]).fit(X, y)


def test_classes_smaller_than_the_number_of_folds_are_dealt_out():
    x, y = np.r_[0:8, 100:104][:, None], [0] * 8 + [1] * 4
    tree = ClassificationTree(alpha="cv").fit(x, y)
    # Every row is held out once. Two leaves get all of them right, and one leaf misses class 1.
    assert tree.cv_results_["cv_error"].tolist() == pytest.approx([0, 4 / 12])
    assert tree.predict(x).tolist() == y


@pytest.mark.parametrize("kind", TREES + ENSEMBLES)
def test_a_failed_fit_changes_nothing(kind, heart):
    X, y = heart
    model = kind()
    with pytest.raises(ValueError):
        model.fit(X, y[:5])
    with pytest.raises(NotFittedError):
        model.predict(X)
    before = model.fit(X, y).predict(X)
    with pytest.raises(ValueError):
        model.fit(X[["Age"]], y, -y)
    assert (model.predict(X) == before).all() and model.n_features_in_ == 13


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_ends_a_fit_that_would_take_hours(n_jobs, interrupt_after):
    tree, n = ClassificationTree(n_jobs=n_jobs), 2_000_000
    ClassificationTree().fit([[0], [1]], [0, 1])
    interrupt_after(0.7)
    with pytest.raises(KeyboardInterrupt):
        tree.fit(np.arange(n)[:, None], np.arange(n) % 2)
    assert not hasattr(tree, "classes_")


def uncompilable_gini(p):
    return 1 - pd.Series(p).pow(2).sum()


@pytest.mark.parametrize("function", [lambda p: 1 - (p**2).sum(), uncompilable_gini, cartlib.gini])
def test_the_readers_own_impurity(function, heart):
    X, y = heart[0][["Thal", "Ca", "Slope"]], heart[0]["ChestPain"]
    same_tree(
        ClassificationTree(criterion=function).fit(X, y),
        ClassificationTree().fit(X, y),
        ("condition", "gain", "impurity"),
    )


def picky(p):
    if p[0] > 0.9:
        raise KeyError("too pure")
    return 1 - p.max()


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda p: -(p * np.log2(p)).sum(), ValueError, "finite"),
        (lambda p: p, ValueError, "one finite number"),
        (picky, KeyError, "too pure"),
    ],
)
def test_a_faulty_impurity_is_reported(function, error, message, heart):
    with pytest.raises(error, match=message):
        ClassificationTree(criterion=function).fit(*heart)


def test_polars_integers_too_large_for_floats():
    with pytest.raises(ValueError, match="cannot tell apart"):
        RegressionTree().fit(pl.DataFrame({"a": [2**60, 2**60 + 1, None]}), [1, 2, 3])
