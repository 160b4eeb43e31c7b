"""The engine against exhaustive search, and against scikit-learn where nothing ties."""

import numpy as np
import oracle
import pandas as pd
import pytest
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartlib import ClassificationTree, ID3Tree, RegressionTree, information_gain

CRITERIA = [
    ("squared_error", 0),
    ("gini", 2),
    ("gini", 4),
    ("entropy", 3),
    ("misclassification", 3),
]


def make(criterion, **settings):
    if criterion == "squared_error":
        return RegressionTree(**settings)
    return ClassificationTree(criterion=criterion, **settings)


@pytest.mark.parametrize(("criterion", "n_classes"), CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_every_split_has_the_largest_gain(criterion, n_classes, seed):
    X, y, w = oracle.random_table(seed, (30, 130)[seed // 3], n_classes)
    tree = make(criterion, max_depth=4).fit(X, y, w)
    nodes = tree.nodes()
    for t, rows in oracle.rows_of_nodes(tree, X).items():
        assert nodes["n"][t] == len(rows)
        if nodes["depth"][t] < 4:
            best = oracle.best_split(X.iloc[rows], y[rows], w[rows], criterion)
            assert nodes["leaf"][t] == (best is None or len(set(y[rows])) == 1)
            if not nodes["leaf"][t]:
                assert (nodes["gain"][t], nodes["feature"][t]) == (
                    pytest.approx(best[0], abs=1e-9),
                    best[1],
                )
                children = nodes[nodes["parent"].eq(t).fillna(False)]
                after = children["weight"] @ children["impurity"]
                assert oracle.cost(y[rows], w[rows], criterion) - after == pytest.approx(
                    best[0], abs=1e-9
                )


@pytest.mark.parametrize(("criterion", "n_classes"), CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_ties_go_to_the_first_column_and_lowest_threshold(criterion, n_classes, seed):
    X, y, _ = oracle.random_table(seed, (30, 130)[seed // 3], n_classes, categories=False)
    min_leaf = 1 + seed % 3
    tree = make(criterion, min_samples_leaf=min_leaf, max_depth=6).fit(X, y)
    nodes, rows = tree.nodes(), oracle.rows_of_nodes(tree, X)
    for t in nodes.index[~nodes["leaf"]]:
        here = np.array(rows[t])
        *_, left = oracle.best_split(X.iloc[here], y[here], np.ones(len(here)), criterion, min_leaf)
        assert rows[nodes["parent"].eq(t).fillna(False).idxmax()] == here[left].tolist()


@pytest.mark.parametrize(("criterion", "n_classes"), CRITERIA)
@pytest.mark.parametrize("seed", range(3))
def test_candidate_splits_adds_up(criterion, n_classes, seed):
    X, y, _ = oracle.random_table(seed, 130, n_classes)
    tree = make(criterion, max_depth=2, min_samples_leaf=2).fit(X, y)
    for t, node in tree.nodes().query("not leaf").iterrows():
        splits = tree.candidate_splits(X, y, t)
        after = (
            splits["n_left"] * splits["impurity_left"]
            + splits["n_right"] * splits["impurity_right"]
        )
        np.testing.assert_allclose(splits["gain"], node["n"] * node["impurity"] - after, atol=1e-9)
        assert (splits["n_left"] + splits["n_right"] == node["n"]).all()
        assert splits[["n_left", "n_right"]].min(axis=None) >= 2
        assert (splits["feature"][0], splits["gain"][0]) == (
            node["feature"],
            pytest.approx(node["gain"]),
        )
    allowed = sum(2 <= left.sum() <= len(X) - 2 for left in oracle.masks(X["a"]))
    assert (tree.candidate_splits(X, y)["feature"] == "a").sum() == allowed


@pytest.mark.parametrize("n_levels", [9, 10])
def test_all_subsets_up_to_ten_levels(n_levels):
    rng = np.random.default_rng(n_levels)
    X, y = (
        pd.DataFrame({"x": rng.choice(list("abcdefghij")[:n_levels], 200)}),
        rng.integers(0, 6, 200),
    )
    tree = ClassificationTree(max_depth=1).fit(X, y)
    assert tree.nodes()["gain"][0] == pytest.approx(
        oracle.best_split(X, y, np.ones(200), "gini")[0]
    )
    assert len(tree.candidate_splits(X, y)) == 2 ** (n_levels - 1) - 1


def test_many_levels_are_cut_in_order_of_their_means():
    rng = np.random.default_rng(0)
    level, y = pd.Series(rng.integers(0, 3000, 20_000)), pd.Series(rng.normal(size=20_000))
    tree = RegressionTree(max_depth=1, many_levels=None).fit(level.astype("category").to_frame(), y)
    by_mean = DecisionTreeRegressor(max_depth=1).fit(
        means := y.groupby(level).transform("mean").to_frame(), y
    )
    np.testing.assert_allclose(tree.predict(level.to_frame()), by_mean.predict(means))


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
@pytest.mark.parametrize("seed", range(8))
def test_the_path_holds_the_smallest_optimal_subtrees(kind, seed):
    X, y, w = oracle.random_table(seed, 24, 0 if kind is RegressionTree else 3)
    tree = kind(max_depth=2 if kind is ID3Tree else 4).fit(X, y, w)
    everything, path = np.array(oracle.subtrees(tree.nodes())), tree.pruning_path()
    assert path["alpha"][0] == 0 and (np.diff(path["alpha"]) > 0).all()
    for step in path.itertuples():
        for alpha in (step.alpha, step.alpha * 1.00001 + 1e-7):
            costs = everything[:, 0] + alpha * everything[:, 1]
            assert everything[costs <= costs.min() + 1e-9, 1].min() == step.n_leaves
            assert step.risk + alpha * step.n_leaves == pytest.approx(costs.min())
            assert tree.prune(alpha=alpha).get_n_leaves() == step.n_leaves
        oracle.same_tree(
            tree.prune(n_leaves=step.n_leaves),
            kind(max_depth=tree.max_depth, alpha=step.alpha).fit(X, y, w),
        )


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
def test_cross_validation_equals_refitting_by_hand(kind):
    regression = kind is RegressionTree
    X, y, w = oracle.random_table(2, 70, 0 if regression else 3)
    tree = kind(alpha="cv", cv=4, random_state=5).fit(X, y, w)
    alphas = tree.cv_results_["alpha"].to_numpy()
    losses = np.empty((len(alphas), len(y)))
    for train, test in (KFold if regression else StratifiedKFold)(
        4, shuffle=True, random_state=5
    ).split(X, y):
        fold = kind().fit(X.iloc[train], y[train], w[train])
        for i, alpha in enumerate([*np.sqrt(alphas[1:] * alphas[:-1]), np.inf]):
            guess = fold.prune(alpha=alpha * w[train].sum() / w.sum()).predict(X.iloc[test])
            losses[i, test] = (guess - y[test]) ** 2 if regression else guess != y[test]
    np.testing.assert_allclose(tree.cv_results_["cv_error"], losses @ w / w.sum())


@pytest.mark.parametrize("seed", range(5))
def test_id3_takes_the_largest_gain_at_every_node(seed):
    X, y, _ = oracle.random_table(seed, 120, 3)
    tree = ID3Tree(max_depth=4).fit(X, y)
    nodes, rows = tree.nodes(), oracle.rows_of_nodes(tree, X)
    for t in nodes.index[~nodes["leaf"]]:
        here, labels = X.iloc[rows[t]], y[rows[t]]
        cut = oracle.best_split(here[["a", "b", "c"]], labels, np.ones(len(here)), "entropy")
        gains = [information_gain(here[name], labels) for name in "de"] + [
            cut[0] / len(here) if cut else 0
        ]
        assert nodes["gain"][t] == pytest.approx(max(gains), abs=1e-9)
        assert nodes["n"][t] == len(here)


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 4},
        {"max_leaf_nodes": 13},
        {"min_samples_leaf": 0.02},
        {"min_samples_split": 700},
        {"min_impurity_decrease": 0.004},
    ],
    ids=str,
)
def test_equals_scikit_learn(criterion, settings):
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(5000, 5)).astype(np.float32), rng.uniform(0.5, 2, 5000)
    X[:, 4] = X[:, 4].round()
    y = X[:, 0] + X[:, 1] * X[:, 4] + rng.normal(size=5000)
    regression = criterion == "squared_error"
    settings = {"min_samples_leaf": 10} | settings  # in tinier nodes, columns tie
    y = y if regression else np.digitize(y, [-1, 1])
    ours = make(criterion, **settings).fit(X, y, w)
    theirs = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(
        criterion=criterion, **settings
    ).fit(X, y, w)
    method = "predict" if regression else "predict_proba"
    np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    assert (ours.get_n_leaves(), ours.get_depth()) == (theirs.get_n_leaves(), theirs.get_depth())
    if regression:
        alphas = theirs.cost_complexity_pruning_path(X, y, w).ccp_alphas
        np.testing.assert_allclose(ours.pruning_path()["ccp_alpha"], alphas)


@pytest.mark.parametrize("n", [5, 33, 101, 2001, 9000])
def test_the_sort_orders_awkward_floats(n):
    rng = np.random.default_rng(n)
    pools = [
        rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
        1.8e9 + rng.random(n),
        1 + rng.integers(0, n, n) * 2.0**-52,
    ]
    for x in [*pools, np.r_[0.0, -0.0, rng.choice(np.concatenate(pools), n)]]:
        rank = np.unique(x, return_inverse=True)[1]
        assert (RegressionTree().fit(x[:, None], rank).predict(x[:, None]) == rank).all()
