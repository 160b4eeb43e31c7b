"""Trees changed by hand, against sums worked out in pandas."""

import pickle

import numpy as np
import pandas as pd
import pytest
from kinds import every_kind

import cartlib
from cartlib import ClassificationTree, RegressionTree

X, Y = every_kind(200, 0)
LABELS = pd.Series(np.array(["a", "b", "c"])[np.digitize(Y, [-1, 1])])
WEIGHT = np.random.default_rng(0).choice([0, 0.3, 1, 2], len(X))
CUTS = [
    ("number", 0.123456789, X["number"] < 0.123456789, "number < 0.123456789"),
    ("flag", True, ~X["flag"], "flag is False"),
    ("flag", 0.5, ~X["flag"], "flag is False"),
    ("flag", {True}, X["flag"], "flag is True"),
    ("colour", {"red", "it's"}, X["colour"].isin(["red", "it's"]), "colour in {it's, red}"),
    ("size", "large", X["size"] < "large", "size in {small, medium}"),
    ("size", ["huge", "small"], X["size"].isin(["huge", "small"]), "size in {small, huge}"),
    ("day", "2024-02-29", X["day"] < "2024-02-29", "day < 2024-02-29"),
    ("day", np.datetime64("2024-02-28T03"), X["day"] < "2024-02-28 03:00", "day < 2024-02-28 03:"),
    ("wait", pd.Timedelta("70min"), X["wait"] < "70min", "wait < 0 days 01:10:00"),
    ("code", np.array([30]), X["code"] == 30, "code = 30"),
    ("moment", "2024-03-31 02:00", X["moment"].dt.hour < 2, "moment < 2024-03-31 02:00:00+00:00"),
]


def root():
    return RegressionTree(max_depth=1).fit(X, Y).snip(0)


def rss(y):
    return ((y - y.mean()) ** 2).sum()


@pytest.mark.parametrize("feature, cut, left, words", CUTS)
def test_a_cut_is_made_as_given_and_missing_values_take_the_better_side(feature, cut, left, words):
    tree, gaps = root().split(X, Y, 0, feature, cut), X[feature].isna()
    left = left.fillna(False).astype(bool) & ~gaps
    best = min(left, left | gaps, key=lambda side: rss(Y[side]) + rss(Y[~side]))
    assert ((tree.apply(X) == 1) == best).all()
    assert tree.predict(X) == pytest.approx(Y.groupby(best).transform("mean"))
    assert tree.nodes()["gain"][0] == pytest.approx(rss(Y) - rss(Y[best]) - rss(Y[~best]))
    assert tree.nodes()["condition"][1].startswith(words)
    assert tree.feature_importances_.tolist() == (X.columns == feature).tolist()
    assert tree.plot() and cartlib.plot_partition(tree, X, Y) and tree.explain(X.iloc[[0]])


@pytest.mark.parametrize("feature", X.columns)
def test_an_infinite_cut_asks_whether_the_value_is_missing(feature):
    tree = root().split(X, Y, 0, feature, np.inf)
    assert ((tree.apply(X) == 2) == X[feature].isna()).all()
    assert tree.nodes()["condition"][2] == f"{feature} is missing"


@pytest.mark.parametrize(
    "tree, y",
    [
        (RegressionTree(min_samples_leaf=7), Y),
        (ClassificationTree(class_weight="balanced"), LABELS),
        (ClassificationTree(criterion="entropy", prune_by="impurity"), LABELS),
        (ClassificationTree(criterion=lambda p: 1 - p @ p, class_weight={"a": 3}), LABELS),
    ],
)
def test_the_greedy_choices_made_by_hand_give_the_greedy_tree(tree, y):
    greedy = tree.set_params(max_depth=1 if callable(vars(tree).get("criterion")) else 4)
    by_hand = greedy.fit(X, y, WEIGHT).snip(0)
    order = np.random.default_rng(1).permutation(len(X))
    for node, feature in greedy.nodes()["feature"].dropna().items():
        by_hand = by_hand.split(X.iloc[order], y[order], node, feature, None, WEIGHT[order])
    pd.testing.assert_frame_equal(by_hand.nodes(), greedy.nodes())
    pd.testing.assert_frame_equal(by_hand.rules(), greedy.rules())
    pd.testing.assert_frame_equal(by_hand.pruning_path(), greedy.pruning_path())


def test_edits_start_from_the_pruned_tree_and_leave_nothing_stale():
    tree = RegressionTree(alpha="cv", random_state=np.random.default_rng(0)).fit(X, Y)
    tree = tree.prune(n_leaves=8)
    before, kept = pickle.dumps(tree), ~tree.model_.tree.is_below(1)[tree.apply(X)]
    for edited in tree.snip(1), tree.split(X, Y, 1, "wait"):
        assert edited.alpha_ is None and not hasattr(edited, "cv_results_")
        assert (edited.predict(X) == tree.predict(X))[kept].all()
        path = edited.pruning_path()
        assert path["n_leaves"][0] == edited.get_n_leaves()
        assert path["risk"][0] == pytest.approx(((Y - edited.predict(X)) ** 2).sum())
        assert edited.prune(alpha=0).to_text() == edited.to_text()
    assert pickle.dumps(tree) == before


def test_no_stopping_rule_or_charge_refuses_a_split():
    rng = np.random.default_rng(0)
    noise = X.assign(noise=pd.Categorical(rng.integers(0, 80, len(X))))
    limits = {"min_samples_leaf": 150, "min_samples_split": 500, "min_impurity_decrease": 9}
    tree = RegressionTree(max_depth=1, max_features=1, **limits).fit(noise, Y)
    assert tree.split(noise, Y, 0, "noise").split(noise, Y, 1, "number").get_depth() == 2


def test_a_named_level_goes_left_even_if_unmet_and_other_unmet_ones_follow_the_weight():
    table, y = pd.DataFrame({"k": list("abbbcd"), "x": [0, 0, 0, 0, 1, 1]}), [0, 1, 2, 3, 8, 9]
    tree = RegressionTree().fit(table, y).split(table, y, 0, "x").split(table, y, 1, "k", {*"ac"})
    new = pd.DataFrame({"k": ["a", "b", "c", "d", "new", None], "x": 0})
    assert tree.predict(new).tolist() == [0, 2, 0, 2, 2, 2]


def test_an_arrays_columns_go_by_position_or_by_their_printed_names():
    x = np.random.default_rng(0).normal(size=(200, 3))
    tree = RegressionTree(max_depth=2).fit(x, Y)
    by_name = tree.split(np.asfortranarray(x), Y, 0, "x2", 0)
    assert tree.split(x, Y, 0, 2, 0).to_text() == by_name.to_text()


@pytest.mark.parametrize(
    "node, feature, cut, message",
    [
        (1, "number", None, "node must be below 1"),
        (-1, "number", None, "node must be a whole number"),
        (0, "nope", None, "feature must be one of the columns"),
        (0, "number", 99, "one side empty"),
        (0, "number", -np.inf, "one side empty"),
        (0, "number", np.nan, "one side empty"),
        (0, "number", {0.1}, "cut must be one number"),
        (0, "number", "low", "held numbers"),
        (0, "day", 3, "held dates"),
        (0, "flag", False, "one side empty"),
        (0, "colour", set(), "one side empty"),
        (0, "colour", {"red", "green", "blue", "it's"}, "one side empty"),
        (0, "colour", {"red", "pink"}, "a set of levels"),
        (0, "code", 10, "a set of levels"),
        (0, "size", "small", "one side empty"),
    ],
)
def test_a_bad_request_is_refused(node, feature, cut, message):
    with pytest.raises(ValueError, match=message):
        root().split(X, Y, node, feature, cut)


def test_a_node_with_nothing_to_split_says_so():
    table, y = pd.DataFrame({"x": [0, 1, 2, 3], "same": 1}), [0, 0, 1, 1]
    tree = RegressionTree().fit(table, y)
    with pytest.raises(ValueError, match="it is pure"):
        tree.split(table, y, 1, "x", 0.5)
    with pytest.raises(ValueError, match="one side empty"):
        tree.split(table, y, 0, "same")


def test_other_data_is_noticed_even_by_a_tree_of_one_leaf():
    tree, swapped = ClassificationTree().fit(X, LABELS).snip(0), LABELS.copy()
    pair = [LABELS.eq("a").argmax(), LABELS.eq("b").argmax()]
    swapped[pair] = ["b", "a"]
    others = [
        (X[1:], LABELS[1:], None),
        (X, swapped, None),
        (X, LABELS.str.upper(), None),
        (X.assign(number=-X["number"]), LABELS, None),
        (X, LABELS, np.r_[0.5, 1.5, np.ones(198)]),
        (pd.concat([X, X]), pd.concat([LABELS, LABELS]), 0.5),
    ]
    for table, y, weight in others:
        with pytest.raises(ValueError, match="split needs"):
            tree.split(table, y, 0, "wait", sample_weight=weight)
    with pytest.raises(ValueError, match="criterion"):
        tree.set_params(criterion="entropy").split(X, LABELS, 0, "wait")
    assert not hasattr(cartlib.ID3Tree(), "split") and not hasattr(cartlib.ID3Tree(), "snip")
