"""The same work in each library. A runner gives (seconds, leaves), or None if it has none."""

import importlib.util
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import ensemble, tree
from timing import best_time

import cartlib

LIMITS = {"min_samples_leaf": 5, "min_samples_split": 10}
UNREGULARISED = {"learning_rate": 0.1, "reg_lambda": 0, "n_jobs": 1}  # for XGBoost and LightGBM


def estimator(row, single, library, **extra):
    settings = LIMITS | {"max_depth": row.depth, "random_state": 0} | extra
    regression = row.criterion == "squared_error"
    if row.work == "boosting":
        kinds = library.GradientBoostingRegressor, library.GradientBoostingClassifier
        return kinds[not regression](**settings)
    if not regression:
        settings["criterion"] = row.criterion
    if row.work == "forest":
        kind = library.RandomForestRegressor if regression else library.RandomForestClassifier
        return kind(50, max_features=row.features, **settings)
    return single[not regression](**settings)


def fit_or_predict(model, row, X, y):
    if not row.predict:
        return best_time(lambda: model.fit(X, y))[0]
    model.fit(X[: row.predict], y[: row.predict])
    return best_time(partial(model.predict, X[-row.last :]))[0]


def mean_leaves(model):
    return np.mean([t.get_n_leaves() for t in np.ravel(getattr(model, "estimators_", model))])


def as_codes(X):
    """For a peer that takes only numbers. This is done outside the timing."""
    text = X.select_dtypes(exclude="number").astype("category")
    return X.assign(**{name: c.cat.codes.where(c.notna()) for name, c in text.items()})


def run_cartlib(row, X, y, **extra):
    extra |= {"alpha": "cv"} if row.work == "cv" else {}
    extra |= {"many_levels": None}  # the peers grow plain CART, and the work must be the same
    model = estimator(row, (cartlib.RegressionTree, cartlib.ClassificationTree), cartlib, **extra)
    seconds = fit_or_predict(model, row, X, y)
    return seconds, model.cv_results_["n_leaves"][0] if row.work == "cv" else mean_leaves(model)


def run_sklearn(row, X, y):
    if row.work == "cv":
        return None
    model = estimator(row, (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier), ensemble)
    return fit_or_predict(model, row, as_codes(X), y), mean_leaves(model)


def run_r(row, X, y):
    table = X.assign(y=y if row.criterion == "squared_error" else y.astype("category"))
    factors = [j + 1 for j, dtype in enumerate(table.dtypes) if dtype.kind == "O"]
    with tempfile.TemporaryDirectory() as folder:
        as_codes(table).to_numpy(float).ravel("F").tofile(path := Path(folder) / "table")
        settings = [path, *table.shape, row.criterion, row.depth, row.work, *factors]
        script = Path(__file__).with_name("peers.R")
        try:
            printed = subprocess.check_output(["Rscript", script, *map(str, settings)], timeout=60)
        except subprocess.TimeoutExpired:
            print(f"{row.name}: R was stopped after a minute.")
            return None
    return tuple(map(float, printed.split()))


def run_rpart(row, X, y):
    return run_r(row, X, y) if row.work in ("tree", "cv") and not row.predict else None


def run_ranger(row, X, y):
    offered = row.work == "forest" and row.criterion == "squared_error" and not row.predict
    return run_r(row, X, y) if offered else None


def run_ydf(row, X, y):
    import ydf

    if row.work not in ("tree", "forest") or row.criterion == "gini":
        return None
    table = X.assign(y=y).apply(lambda c: c.astype(object).fillna("") if c.dtype.kind == "O" else c)
    task = ydf.Task.REGRESSION if row.criterion == "squared_error" else ydf.Task.CLASSIFICATION
    # YDF counts the root as depth 1.
    settings = {"label": "y", "task": task, "min_examples": 5, "max_depth": row.depth + 1}
    settings |= {"num_threads": 1, "min_vocab_frequency": 1}
    if row.work == "forest":
        learner = ydf.RandomForestLearner(
            num_trees=50,
            num_candidate_attributes=X.shape[1] // 3,
            compute_oob_performances=False,
            **settings,
        )
    else:
        learner = ydf.CartLearner(validation_ratio=0.0, **settings)
    if row.predict:
        model = learner.train(table[: row.predict], verbose=0)
        seconds, _ = best_time(partial(model.predict, table[-row.last :], num_threads=1))
    else:
        seconds, model = best_time(lambda: learner.train(table, verbose=0))
    return seconds, (model.num_nodes() / model.num_trees() + 1) / 2


def xgboost_model(row, method):
    from xgboost import XGBClassifier, XGBRegressor

    settings = UNREGULARISED | {"max_depth": row.depth, "tree_method": method}
    if row.criterion == "squared_error":  # its least weight of a leaf is then a number of rows
        return XGBRegressor(min_child_weight=5, **settings)
    return XGBClassifier(**settings)


def run_xgboost(row, X, y):
    if row.work != "boosting":
        return None
    seconds = fit_or_predict(model := xgboost_model(row, "exact"), row, as_codes(X), y)
    return seconds, np.mean([text.count("leaf=") for text in model.get_booster().get_dump()])


def has(module):
    return importlib.util.find_spec(module) is not None


def r_has(package):
    command = ["Rscript", "-e", f"library({package})"]
    return shutil.which("Rscript") and not subprocess.call(command, stderr=subprocess.DEVNULL)


def installed(peers):
    """Those of the peers that can run here."""
    for name in (name for name, run in peers.items() if not run):
        print(f"Skipping {name}: it is not installed.")
    return {name: run for name, run in peers.items() if run}


def exact():
    return installed(
        {
            "scikit-learn": run_sklearn,
            "rpart": r_has("rpart") and run_rpart,
            "YDF": has("ydf") and run_ydf,
            "ranger": r_has("ranger") and run_ranger,
            "XGBoost": has("xgboost") and run_xgboost,
        }
    )
