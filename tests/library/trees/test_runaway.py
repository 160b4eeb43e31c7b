"""Fits that could run on without end: they are bounded, or can be stopped."""

import time

import numpy as np
import pandas as pd
import pytest

from cartlib import ClassificationTree, ID3Tree, RandomForestClassifier


def test_the_error_rate_does_not_peel_off_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 3))
    tree = ClassificationTree(criterion="misclassification")
    assert tree.fit(X, X[:, 0] + 2 * rng.normal(size=30_000) > 1).get_depth() < 300


def test_id3s_limit_counts_classes():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 3000, (20_000, 3))).astype("category")
    with pytest.raises(ValueError, match="limit of 125,000 nodes for 200 classes"):
        ID3Tree().fit(X, rng.integers(0, 200, 20_000))


def interpreted_gini(p):
    return 1 - pd.Series(p).pow(2).sum()


@pytest.mark.parametrize(
    "model",
    [
        ClassificationTree(criterion=interpreted_gini),
        ClassificationTree(criterion=interpreted_gini, n_jobs=2),
        RandomForestClassifier(criterion=interpreted_gini, n_jobs=2),
        RandomForestClassifier(bootstrap=False, n_jobs=2),
    ],
    ids=["criterion", "both", "forest of both", "forest"],
)
def test_after_an_interrupt_no_work_goes_on(model, interrupt_after):
    """Each of these fits would take hours."""
    model.fit([[0], [1]], [0, 1])
    interrupt_after(1.5)
    with pytest.raises(KeyboardInterrupt):
        model.fit(np.arange(1_000_000)[:, None], np.arange(1_000_000) % 2)
    for _ in range(50):
        used = time.process_time()
        time.sleep(0.2)
        if time.process_time() - used < 0.05:
            return
    pytest.fail("Some thread is still at work.")
