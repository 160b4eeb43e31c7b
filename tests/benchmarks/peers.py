"""The same work in each library. A runner gives (seconds, leaves), or None if it has none."""

import importlib.util
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn import ensemble, tree

import cartlib

LIMITS = {"min_samples_leaf": 5, "min_samples_split": 10}


def best_time(work):
    """The least time of 3 to 200 runs, in about two seconds after the first; and the result."""
    start, result = time.perf_counter(), work()
    times = [time.perf_counter() - start]
    if times[0] > 8:
        return times[0], result
    while len(times) < 3 or (sum(times[1:]) < 2 and len(times) <= 200):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times), result


def estimator(row, single, library, **extra):
    settings = LIMITS | {"max_depth": row.depth, "random_state": 0} | extra
    regression = row.criterion == "squared_error"
    if not regression:
        settings["criterion"] = row.criterion
    if row.work == "forest":
        kind = library.RandomForestRegressor if regression else library.RandomForestClassifier
        return kind(50, max_features=row.features, **settings)
    if row.work == "boosting":
        return library.GradientBoostingRegressor(**settings)
    return single[not regression](**settings)


def fit_or_predict(model, row, X, y):
    if row.work == "predict":
        model.fit(X, y)
    seconds, _ = best_time(lambda: model.predict(X) if row.work == "predict" else model.fit(X, y))
    if row.work == "cv":
        return seconds, model.cv_results_["n_leaves"][0]
    return seconds, np.mean(
        [t.get_n_leaves() for t in np.ravel(getattr(model, "estimators_", model))]
    )


def run_cartlib(row, X, y, **extra):
    extra |= {"alpha": "cv"} if row.work == "cv" else {}
    extra |= {"many_levels": None}  # the peers grow plain CART, and the work must be the same
    single = cartlib.RegressionTree, cartlib.ClassificationTree
    return fit_or_predict(estimator(row, single, cartlib, **extra), row, X, y)


def run_sklearn(row, X, y):
    if row.work == "cv":
        return None
    if len(X.select_dtypes("category").columns):  # it is given their codes, outside the timing
        X = X.apply(lambda c: c.cat.codes.where(c.notna()) if c.dtype == "category" else c)
    single = tree.DecisionTreeRegressor, tree.DecisionTreeClassifier
    return fit_or_predict(estimator(row, single, ensemble), row, X, y)


def run_rpart(row, X, y):
    if row.work not in ("tree", "cv"):
        return None
    table = X.assign(y=y if row.criterion == "squared_error" else y.astype("category"))
    factors = [str(j + 1) for j, dtype in enumerate(table.dtypes) if dtype == "category"]
    numbers = table.apply(lambda c: c.cat.codes.where(c.notna()) if c.dtype == "category" else c)
    with tempfile.TemporaryDirectory() as folder:
        numbers.to_numpy(float).ravel("F").tofile(path := Path(folder) / "table")
        settings = [path, *table.shape, row.criterion, row.depth, 10 * (row.work == "cv"), *factors]
        script = Path(__file__).with_name("peers.R")
        try:
            printed = subprocess.check_output(["Rscript", script, *map(str, settings)], timeout=60)
        except subprocess.TimeoutExpired:
            print(f"{row.name}: rpart was stopped after a minute.")
            return None
    seconds, leaves = printed.split()
    return float(seconds), int(leaves)


def run_ydf(row, X, y):
    import ydf

    if row.work not in ("tree", "predict", "forest") or row.criterion == "gini":
        return None
    table = X.assign(y=y).apply(
        lambda c: c.astype(object).fillna("") if c.dtype == "category" else c
    )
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
    seconds, model = best_time(lambda: learner.train(table, verbose=0))
    if row.work == "predict":
        seconds, _ = best_time(lambda: model.predict(X, num_threads=1))
    return seconds, (model.num_nodes() / model.num_trees() + 1) / 2


def installed():
    """The peers that can run here, and the names of those that cannot."""
    has_rpart = shutil.which("Rscript") and not subprocess.call(
        ["Rscript", "-e", "library(rpart)"], stderr=subprocess.DEVNULL
    )
    peers = {
        "scikit-learn": run_sklearn,
        "rpart": has_rpart and run_rpart,
        "YDF": importlib.util.find_spec("ydf") and run_ydf,
    }
    return {name: run for name, run in peers.items() if run}, [
        name for name in peers if not peers[name]
    ]
