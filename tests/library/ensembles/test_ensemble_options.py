"""Weights, metrics and backends do to an ensemble what a user expects."""

import joblib
import numpy as np
import pytest
from sklearn.metrics import f1_score, log_loss, mean_absolute_error, recall_score
from sklearn.model_selection import cross_val_predict

import cartlib
from cartlib import RandomForestClassifier


def test_weighting_a_class_makes_a_forest_find_more_of_it(heart):
    X, y = heart[0], heart[1] == "Yes"
    plain, weighted = (
        recall_score(y, cross_val_predict(RandomForestClassifier(), X, y, params=weights))
        for weights in ({}, {"sample_weight": 1 + 3 * y})
    )
    assert weighted > plain + 0.05


def test_the_out_of_bag_score_is_the_metric_given(heart):
    X, y = heart

    def f1(truth, guess):
        return f1_score(truth, guess, pos_label="Yes")

    forest = RandomForestClassifier(40, oob_score=f1).fit(X, y)
    assert forest.oob_score_ == f1(y, forest.classes_[forest.oob_decision_function_.argmax(1)])
    forest = cartlib.RandomForestRegressor(40, oob_score=mean_absolute_error).fit(X, X["Age"])
    assert forest.oob_score_ == pytest.approx(abs(forest.oob_prediction_ - X["Age"]).mean())
    with pytest.raises(ValueError, match="oob_score"):
        RandomForestClassifier(oob_score="f1").fit(X, y)


@pytest.mark.parametrize("seed", range(3))
def test_boosting_takes_bounded_steps_on_a_rare_class(seed):
    X, y = np.random.default_rng(seed).normal(size=(2000, 5)), np.arange(2000) < 9
    model = cartlib.GradientBoostingClassifier(subsample=0.5).fit(X, y)
    assert abs(model.decision_function(X)).max() < 30
    assert log_loss(y, model.predict_proba(X)) < log_loss(y, np.full(2000, y.mean()))


def test_joblibs_multiprocessing_backend(heart):
    expected = RandomForestClassifier(4).fit(*heart).predict_proba(heart[0])
    with joblib.parallel_config(backend="multiprocessing"):
        forest = RandomForestClassifier(4, n_jobs=2).fit(*heart)
        np.testing.assert_equal(forest.predict_proba(heart[0]), expected)
