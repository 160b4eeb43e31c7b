"""Every random draw is uniform, and tells nothing about any other.

The seeds are fixed, and a check fails only at odds of one in 100,000, so none is flaky.
"""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, chisquare

from cartlib import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    ID3Tree,
    RandomForestRegressor,
    RegressionTree,
)
from cartlib.core.forest import samples
from cartlib.engine.growing.allocating import Target
from cartlib.estimators.folds import make_folds

N_DRAWS = 600
N_COLUMNS = 5
UNLIKELY = 1e-5
X = np.random.default_rng(0).random((2000, N_COLUMNS))
Y = X.sum(axis=1)  # every column is best cut near its middle, so each tree below has all its nodes
ONE_COLUMN_A_NODE = {"max_features": 1, "max_depth": 3}


def assert_uniform_and_independent(draws):
    """`draws` has a row for each tree or seed, and a column for each thing that it drew."""
    for drawn in draws.T:
        assert chisquare(np.unique(drawn, return_counts=True)[1]).pvalue > UNLIKELY
    with_the_next_two = np.hstack([draws[:-2], draws[1:-1], draws[2:]])
    for first, second in combinations(with_the_next_two.T, 2):
        table = np.zeros((draws.max() + 1, draws.max() + 1))
        np.add.at(table, (first, second), 1)
        assert chi2_contingency(table).pvalue > UNLIKELY


def columns_tested(trees, n_nodes=3):
    """For each tree, the columns of its root and of the nodes that follow it."""
    return np.array([tree.model_.tree.nodes["column"][:n_nodes] for tree in trees])


def test_the_nodes_of_a_forest_draw_their_columns_independently():
    forest = RandomForestRegressor(N_DRAWS, **ONE_COLUMN_A_NODE).fit(X, Y)
    assert_uniform_and_independent(columns_tested(forest.estimators_, n_nodes=7))


@pytest.mark.parametrize(
    "trees_of",
    [
        lambda seed: [RegressionTree(**ONE_COLUMN_A_NODE, random_state=seed).fit(X, Y)],
        lambda seed: (
            RandomForestRegressor(2, **ONE_COLUMN_A_NODE, random_state=seed).fit(X, Y).estimators_
        ),
        lambda seed: (
            GradientBoostingRegressor(n_estimators=2, **ONE_COLUMN_A_NODE, random_state=seed)
            .fit(X, Y)
            .estimators_.ravel()
        ),
    ],
    ids=["tree", "forest", "boosting"],
)
def test_neighbouring_random_states_draw_their_columns_independently(trees_of):
    draws = [columns_tested(trees_of(seed)).ravel() for seed in range(N_DRAWS)]
    assert_uniform_and_independent(np.array(draws))


def test_stages_and_their_classes_draw_their_columns_independently():
    model = GradientBoostingClassifier(n_estimators=N_DRAWS, max_features=1, max_depth=1)
    stages = model.fit(X, np.digitize(Y, [2.2, 2.8])).estimators_
    roots = [columns_tested(stage, n_nodes=1).ravel() for stage in stages]
    assert_uniform_and_independent(np.array(roots))


def test_every_pair_of_columns_is_drawn_as_often():
    """Of two columns the better wins, so the k-th best of five wins in 5 - k of the ten pairs."""
    forest = RandomForestRegressor(1000, max_features=2, max_depth=1, bootstrap=False)
    forest.fit(X, X @ [5, 4, 3, 2, 0])
    wins = np.bincount(columns_tested(forest.estimators_, 1).ravel(), minlength=N_COLUMNS)
    assert chisquare(wins[:-1], [400, 300, 200, 100]).pvalue > UNLIKELY


def test_id3_chooses_at_random_independently():
    y = np.arange(len(X)) % 2
    coarse = pd.DataFrame(X > 0.5).astype("category")
    draws = []
    for seed in range(N_DRAWS):
        tree = ID3Tree(criterion="random", max_depth=2, random_state=seed).fit(coarse, y)
        root, left, right = columns_tested([tree])[0]
        draws.append([(left - root - 1) % N_COLUMNS, (right - root - 1) % N_COLUMNS])
    assert_uniform_and_independent(np.array(draws))  # a child has the other four to choose from


def test_bootstrap_samples_are_independent_between_trees_and_seeds():
    """Two rows of a sample of 1,000 compete for its draws, but too slightly to show."""
    weight = np.ones(1000)
    by_tree = np.array([*samples(weight, N_DRAWS, seed=0)])
    by_seed = np.array([next(samples(weight, 1, seed)) for seed in range(N_DRAWS)])
    for counts in (by_tree, by_seed):
        assert chisquare(counts.sum(axis=0)).pvalue > UNLIKELY
        assert_uncorrelated_rows(counts)


def assert_uncorrelated_rows(draws):
    """No two rows of `draws` are more alike than chance allows among so many pairs."""
    correlations = np.corrcoef(draws)[np.triu_indices(len(draws), 1)]
    assert abs(correlations).max() < 6.5 / np.sqrt(draws.shape[1])


def rows_drawn(stage_tree):
    """A full tree's leaves hold one row each, and the row's number is its target."""
    leaves = stage_tree.model_.tree.nodes["n_children"] == 0
    rows = (stage_tree.model_.tree.value[leaves, 0] + 199.5).round().astype(int)
    return np.bincount(rows, minlength=400)


def test_subsamples_are_independent_between_stages_and_seeds():
    y = np.arange(400.0)
    settings = {"subsample": 0.5, "learning_rate": 0, "max_depth": None, "n_estimators": 40}
    models = [GradientBoostingRegressor(**settings, random_state=seed) for seed in range(5)]
    trees = [tree for model in models for tree in model.fit(y[:, None], y).estimators_[:, 0]]
    drawn = np.array([rows_drawn(tree) for tree in trees])
    assert set(drawn.sum(axis=1)) == {200}
    assert chisquare(drawn.sum(axis=0)).statistic < 0.5 * 540  # half a chi-square of 399 degrees
    assert_uncorrelated_rows(drawn)


@pytest.mark.parametrize("n_classes", [0, 2, 150], ids=["numbers", "stratified", "tiny classes"])
def test_folds_are_independent_between_rows_and_seeds(n_classes):
    target = Target(np.arange(400.0) % (n_classes or 400), n_classes, None)
    fold_of = np.zeros((N_DRAWS, 400), int)
    for seed in range(N_DRAWS):
        for k, fold in enumerate(make_folds(4, None, target, np.ones(400), seed)):
            fold_of[seed, fold.held_out] = k
    assert_uniform_and_independent(fold_of[:, [0, 1, 399]])
