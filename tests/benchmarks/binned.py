"""Boosting on binned columns. A runner gives (seconds, error on a fifth of the rows, held out)."""

from functools import partial

import numpy as np
import peers
from sklearn import ensemble
from sklearn.metrics import log_loss
from timing import best_time

import cartlib


def run(make, row, X, y):
    n, model = len(X) * 4 // 5, make(row, row.criterion != "squared_error")
    train = X[:n].copy(), y[:n]
    seconds, _ = best_time(lambda: model.fit(*train))
    if row.criterion == "squared_error":
        return seconds, np.mean((model.predict(X[n:]) - y[n:]) ** 2)
    return seconds, log_loss(y[n:], model.predict_proba(X[n:]))


def ours(row, classes, max_bins=255):
    return peers.estimator(row, None, cartlib, max_bins=max_bins)


def lightgbm(row, classes):
    from lightgbm import LGBMClassifier, LGBMRegressor

    size = {"max_depth": row.depth, "num_leaves": 2**row.depth, "min_child_samples": 5}
    return (LGBMRegressor, LGBMClassifier)[classes](verbose=-1, **size, **peers.UNREGULARISED)


def xgboost(row, classes):
    return peers.xgboost_model(row, "hist")


def sklearn(row, classes):
    kinds = ensemble.HistGradientBoostingRegressor, ensemble.HistGradientBoostingClassifier
    size = {"max_depth": row.depth, "max_leaf_nodes": None, "min_samples_leaf": 5}
    return kinds[classes](early_stopping=False, random_state=0, **size)


def runners():
    """cartlib's runner, and its peers'."""
    others = {
        "LightGBM": peers.has("lightgbm") and partial(run, lightgbm),
        "XGBoost": peers.has("xgboost") and partial(run, xgboost),
        "scikit-learn": partial(run, sklearn),
    }
    return partial(run, ours), peers.installed(others)
