"""Forests and boosting: against scikit-learn's, against their own trees, and on a cluster."""

import io

import joblib
import numpy as np
import pytest
from sklearn import datasets, ensemble
from sklearn.model_selection import ShuffleSplit, cross_val_score

import cartlib
from cartlib.estimators import parallel


def heart():
    X = cartlib.load_heart()
    return X, X.pop("AHD")


def public(name):
    if name == "hitters":
        X = cartlib.load_hitters().dropna().select_dtypes("number")
        return X.drop(columns="Salary"), np.log(X["Salary"])
    return getattr(datasets, f"load_{name}")(return_X_y=True)


@pytest.mark.parametrize("family", ["RandomForest", "GradientBoosting"])
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes", "hitters"])
def test_accuracy_matches_scikit_learn(family, name):
    X, y = public(name)
    kind = family + ("Regressor" if name in ("diabetes", "hitters") else "Classifier")
    size = 5 if (family, name) == ("GradientBoosting", "digits") else 40
    folds = ShuffleSplit(5, test_size=0.3, random_state=0)
    ours, theirs = (
        cross_val_score(
            getattr(library, kind)(n_estimators=size, random_state=0), X, y, cv=folds
        ).mean()
        for library in (cartlib, ensemble)
    )
    assert ours == pytest.approx(theirs, abs=0.025)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_boosting_equals_scikit_learn_stage_by_stage(n_classes):
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(600, 4)).astype(np.float32), rng.uniform(1, 2, 600)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=600)
    y = (
        np.digitize(y, [0, -1, 1][: n_classes - 1] if n_classes == 2 else [-1, 0, 1])
        if n_classes
        else y
    )
    kind, method = (
        ("Classifier", "staged_predict_proba") if n_classes else ("Regressor", "staged_predict")
    )
    settings = {"n_estimators": 8, "min_samples_leaf": 20, "learning_rate": 0.3}
    ours, theirs = (
        getattr(library, f"GradientBoosting{kind}")(**settings).fit(X, y, w)
        for library in (cartlib, ensemble)
    )
    np.testing.assert_allclose(
        list(getattr(ours, method)(X)), list(getattr(theirs, method)(X)), atol=1e-8
    )
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-8)


def test_a_forest_is_the_mean_of_trees_that_can_be_read():
    X, y = heart()
    forest = cartlib.RandomForestClassifier(10).fit(X, y)
    np.testing.assert_allclose(
        forest.predict_proba(X),
        np.mean([tree.predict_proba(X) for tree in forest.estimators_], axis=0),
    )
    boosted = cartlib.GradientBoostingClassifier(n_estimators=3, subsample=0.5).fit(X, y)
    assert boosted.estimators_[2, 0].nodes()["n"][0] == 151
    assert forest.estimators_[0].nodes()["weight"][0] == 303 > forest.estimators_[0].nodes()["n"][0]
    for tree in (forest.estimators_[3], boosted.estimators_[2, 0]):
        assert (
            tree.explain(X.iloc[87]).startswith("Start")
            and len(tree.prune(n_leaves=4).plot().texts) > 2
        )


def test_one_tree_on_all_rows_and_columns_is_the_single_tree():
    X, y = heart()
    forest = cartlib.RandomForestClassifier(1, bootstrap=False, max_features=None).fit(X, y)
    assert forest.estimators_[0].to_text() == cartlib.ClassificationTree().fit(X, y).to_text()


def test_out_of_bag_uses_only_the_trees_that_lack_the_row():
    X, y = np.arange(50.0)[:, None], np.random.default_rng(0).normal(size=50)
    forest = cartlib.RandomForestRegressor(30, oob_score=True).fit(X, y)
    each = np.array([tree.predict(X) for tree in forest.estimators_])
    expected = np.nanmean(np.where(each == y, np.nan, each), axis=0)  # a full tree recalls its rows
    np.testing.assert_allclose(forest.oob_prediction_, expected)
    assert forest.oob_error_ == pytest.approx(np.mean((expected - y) ** 2))
    assert forest.oob_score_ == pytest.approx(1 - forest.oob_error_ / y.var())
    few = cartlib.RandomForestClassifier(2, oob_score=True).fit(*heart())
    assert np.isnan(few.oob_decision_function_).any() and 0.6 < few.oob_score_ == 1 - few.oob_error_


def results(n_jobs, seed=0):
    X, y = heart()
    forest = cartlib.RandomForestClassifier(
        12, oob_score=True, n_jobs=n_jobs, random_state=seed
    ).fit(X, y)
    own = cartlib.RandomForestClassifier(
        2, criterion=lambda p: 1 - p.max() ** 2, n_jobs=n_jobs
    ).fit(X, y)
    tree = cartlib.ClassificationTree(alpha="cv", n_jobs=n_jobs).fit(X, y)
    return (
        forest.predict_proba(X),
        forest.oob_decision_function_,
        own.predict_proba(X),
        tree.cv_results_.to_numpy(),
    )


def test_the_seed_decides_and_threads_do_not():
    np.testing.assert_equal(results(1), results(2))
    assert (results(1)[0] != results(1, seed=1)[0]).any()


def test_a_dask_cluster_gives_the_same_results():
    from distributed import Client, LocalCluster

    expected = results(1)
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        np.testing.assert_equal(results(None), expected)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


@pytest.mark.parametrize(("patience", "shown"), [(0, True), (1000, False)])
def test_only_long_work_shows_a_progress_bar(patience, shown, monkeypatch):
    import tqdm

    screen, real = io.StringIO(), tqdm.tqdm
    monkeypatch.setattr(parallel, "PATIENCE", patience)
    monkeypatch.setattr(
        tqdm, "tqdm", lambda **given: real(**given | {"file": screen, "disable": False})
    )
    cartlib.RandomForestClassifier(3).fit(*heart())
    cartlib.GradientBoostingClassifier(n_estimators=3).fit(*heart())
    cartlib.ClassificationTree(alpha="cv").fit(*heart())
    cartlib.ID3Tree().fit(*heart())
    assert [unit in screen.getvalue() for unit in ("tree", "stage", "fold", "row")] == [shown] * 4
