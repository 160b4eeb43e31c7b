"""The inputs on which tree software is known to go wrong."""

import pickle

import numpy as np
import pandas as pd
import pytest
from oracle import same_tree

from cartlib import ClassificationTree, ID3Tree, RegressionTree

AABB = list("aabb")


def table(values, **options):
    return pd.DataFrame({"x": pd.Series(values, **options)})


def steps(n):
    return table(np.arange(float(n)))


@pytest.mark.parametrize("kind", [ClassificationTree, ID3Tree])
@pytest.mark.parametrize(
    "x",
    [
        [1e-9, 2e-9, 3e-9, 4e-9],
        1_800_000_000 + np.arange(4),
        [1.4e308, 1.5e308, 1.6e308, 1.7e308],
        [-1.7e308, -1.6e308, 1.6e308, 1.7e308],
        [1.0, 1.0, 1 + 2**-52, 1 + 2**-52],
        [1 + 2**-52, 1 + 2**-52, 1 + 2**-51, 1 + 2**-51],
        [0, 0, 5e-324, 5e-324],
        [0.0011, 0.0012, 0.0016, 0.0017],
    ],
)
def test_any_scale_of_x_gives_two_leaves_and_a_threshold_that_works(kind, x):
    tree = kind().fit(table(x), AABB)
    assert (tree.get_n_leaves(), tree.predict(table(x)).tolist()) == (2, AABB)
    assert x[1] < float(tree.rules()["rule"].iloc[0].split()[2]) <= x[2]


@pytest.mark.parametrize("y", [[1e-9, 1e-9, 3e-9, 3e-9], [1e9, 1e9, 1e9 + 1, 1e9 + 1]])
def test_any_scale_of_y_gives_two_leaves_that_print_differently(y):
    tree = RegressionTree().fit(steps(4), y)
    assert (tree.get_n_leaves(), tree.predict(steps(4)).tolist()) == (2, y)
    assert [float(line.split()[-4]) for line in tree.to_text().splitlines()[1:]] == [y[0], y[-1]]


def test_small_differences_beside_a_huge_one_are_still_split():
    y = [1e-6, 1e-6, 2e-6, 2e-6, 1e9, 1e9]
    assert RegressionTree().fit(steps(6), y).pruning_path()["n_leaves"].tolist() == [3, 2, 1]


def test_one_odd_row_among_many_is_found_at_once():
    assert (
        ClassificationTree().fit(steps(300_000), np.arange(300_000) == 140_000).get_n_leaves() == 3
    )


def test_a_constant_target_is_one_leaf():
    tree = RegressionTree(alpha="cv").fit(steps(10), [1.1] * 10)
    assert (tree.get_n_leaves(), tree.predict(steps(1))[0], tree.feature_importances_.tolist()) == (
        1,
        1.1,
        [0],
    )
    assert tree.rules()["rule"].tolist() == ["all rows"]


def test_the_first_of_two_equal_columns_wins():
    assert (
        ClassificationTree().fit(steps(4).assign(z=[9, 8, 7, 6]), AABB).nodes()["feature"][0] == "x"
    )


def test_a_row_of_weight_zero_does_not_move_a_threshold():
    same_tree(
        ClassificationTree().fit(table([0, 1, 2, 9]), list("aaab"), [1, 1, 0, 1]),
        ClassificationTree().fit(table([0, 1, 9]), list("aab")),
    )


@pytest.mark.parametrize(
    ("X", "y", "weight", "cause"),
    [
        (steps(2), [1, 2], [0, 0], "Every sample_weight is zero"),
        (steps(2), [1, 2], [1, -1], "negative"),
        (steps(2), [1, 2], [1, np.nan], "sample_weight is infinite or missing"),
        (table([1, np.inf]), [1, 2], None, r"X\['x'\] holds an infinite"),
        (table([-np.inf, np.nan]), [1, 2], None, "infinite"),
        (steps(2), [1, np.inf], None, "y is infinite"),
        (steps(2), [1, None], None, "y is missing"),
        (steps(0), [], None, "no rows"),
        (steps(2), [1, 2, 3], None, "X has 2 rows, but y has 3"),
        (steps(2)["x"], [1, 2], None, "table of rows and columns"),
        (steps(2)[["x", "x"]], [1, 2], None, "more than one column named 'x'"),
        (table([2**60, 2**60 + 1]), [1, 2], None, "cannot tell apart"),
        ([[1, 2], [3]], [1, 2], None, "same length"),
    ],
)
@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
def test_bad_data_is_refused_by_name(kind, X, y, weight, cause):
    with pytest.raises(ValueError, match=cause):
        kind().fit(X, y, weight)


@pytest.mark.parametrize(
    "setting",
    [
        {"max_depth": 0},
        {"max_depth": 2.5},
        {"min_samples_leaf": 0},
        {"min_samples_split": 1},
        {"min_samples_leaf": 5.0},
        {"max_leaf_nodes": 1},
        {"max_features": "all"},
        {"max_features": 2},
        {"alpha": -1},
        {"alpha": "CV"},
        {"alpha": np.nan},
        {"rule": "2se"},
        {"cv": 1, "alpha": "cv"},
        {"cv": 9, "alpha": "cv"},
        {"cv": "ten", "alpha": "cv"},
        {"n_jobs": 0},
        {"criterion": "mse"},
        {"random_state": -1},
    ],
    ids=str,
)
def test_a_bad_parameter_is_refused_by_name(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ClassificationTree(**setting).fit(steps(4), AABB)


def test_no_alpha_is_negative():
    assert RegressionTree().fit(table([0, 0, 1, 1, 1, 1]), [0.1, 0.6] * 3).pruning_path()[
        "alpha"
    ].tolist() == [0]


def test_tied_links_fall_together_and_the_smaller_tree_wins():
    tree = RegressionTree(alpha=0.5).fit(steps(4), [0, 1, 10, 11])
    assert (tree.pruning_path()["alpha"].tolist(), tree.get_n_leaves()) == ([0, 0.5, 100], 2)
    assert tree.prune(n_leaves=3).get_n_leaves() == 2


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
def test_xor(kind):
    assert kind().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).get_n_leaves() == 4


def test_a_very_deep_tree_does_everything():
    X, y = steps(1200), np.arange(1200) % 2
    tree = pickle.loads(pickle.dumps(ClassificationTree().fit(X, y)))
    assert tree.get_depth() == 1199 and (tree.predict(X) == y).all()
    assert tree.prune(n_leaves=5).get_n_leaves() <= 5
    assert len(tree.to_text().splitlines()) == len(tree.nodes()) == 2399
    assert len(tree.rules()) == 1200 and len(tree.explain([1199]).splitlines()) == 1201
    assert any("leaves" in text.get_text() for text in tree.plot().texts)


@pytest.mark.parametrize("kind", [ClassificationTree, ID3Tree])
@pytest.mark.parametrize("value", [7, "oak"])
def test_being_missing_is_a_split(kind, value):
    X = table([value] * 3 + [None] * 3)
    tree = kind().fit(X, list("aaabbb"))
    assert tree.predict(X).tolist() == list("aaabbb")
    assert tree.rules()["rule"].iloc[1] == "x is missing" and "x is missing" in tree.to_text()
    assert tree.explain([value]).endswith("Predict a")


@pytest.mark.parametrize(
    "dtype",
    [
        "str",
        "category",
        pd.CategoricalDtype(["oak", "elm"], True),
        pd.CategoricalDtype(["elm", "oak"], True),
    ],
)
def test_what_was_never_seen_takes_the_heavier_side(dtype):
    X, y, new = (
        table(["oak"] * 3 + ["elm"] * 2, dtype=dtype),
        list("ooo" + "ee"),
        table(["yew", None]),
    )
    tree = ClassificationTree().fit(X, y)
    assert tree.predict(new).tolist() == ["o", "o"] and "heavier" in tree.explain({"x": "yew"})
    assert ClassificationTree().fit(X, y, [1, 1, 1, 5, 5]).predict(new).tolist() == ["e", "e"]


def test_id3_stops_at_what_it_never_saw():
    tree = ID3Tree().fit(table(list("ppqrs")), list("aabbb"))
    assert tree.predict_proba(table(["z", None])).tolist() == [[0.4, 0.6]] * 2
    assert "no branch" in tree.explain(["z"])


def test_columns_are_matched_by_name_and_levels_by_value():
    X = table(list("ppqq"), dtype="category").assign(z=0.0)
    tree = ClassificationTree().fit(X, AABB)
    later = pd.DataFrame({"extra": "?", "z": 1, "x": pd.Categorical(list("ppqq"), ["r", "q", "p"])})
    assert tree.predict(later).tolist() == AABB
    with pytest.raises(ValueError, match="lacks the column.*'z'"):
        tree.predict(X[["x"]])
    with pytest.raises(ValueError, match="'P ' where training had 'p'"):
        tree.predict(later.assign(x="P "))
    with pytest.raises(ValueError, match=r"X\['z'\] held numbers in training.*'\?'"):
        tree.predict(later.assign(z=["1", "?", "2", "3"]))


def test_forty_pure_levels_give_three_leaves():
    level = np.arange(400) % 40
    assert ClassificationTree().fit(table([f"L{k}" for k in level]), level % 3).get_n_leaves() == 3


def test_no_node_lists_a_level_that_an_ancestor_excluded():
    sizes = ["S", "M", "L", "XL"]
    tree = RegressionTree().fit(
        table(sizes, dtype=pd.CategoricalDtype(sizes, True)), [0, 1, 10, 11]
    )
    assert tree.nodes()["condition"][1:].tolist() == [
        "x in {S, M}",
        "x in {L, XL}",
        "x = S",
        "x = M",
        "x = L",
        "x = XL",
    ]


@pytest.mark.parametrize("zone", [None, "Asia/Seoul"])
def test_dates_in_any_unit(zone):
    days = pd.date_range("2024-03-01", periods=4, tz=zone, unit="s")
    tree = ClassificationTree().fit(table(days), AABB)
    assert tree.predict(table(days.as_unit("ns"))).tolist() == AABB
    assert tree.rules()["rule"].iloc[0].startswith("x < 2024-03-02 12:00:00")
    assert tree.nodes()["condition"][1].startswith("x < 2024-03-03")
    assert (
        tree.nodes()["threshold"][0]
        == tree.candidate_splits(table(days), AABB)["threshold"][0]
        == days[1] + pd.Timedelta("12h")
    )


@pytest.mark.parametrize(
    ("values", "dtype", "rule"),
    [
        ([True, True, False, False], bool, "x is False"),
        ([True, True, False, pd.NA], "boolean", "x is False or missing"),
        ([True, True, False, pd.NA], object, "x is False or missing"),
        ([1, pd.NA, 3, 4], "Int64", "x < 2 or missing"),
        ([1, pd.NA, 3, 4], object, "x < 2 or missing"),
        (["p", pd.NA, "q", "q"], "string", "x = p or missing"),
        (["p", pd.NA, "q", "q"], object, "x = p or missing"),
        (pd.to_timedelta([1, 2, 4, 5], "D"), None, "x < 3 days"),
        (pd.period_range("2024-01", periods=4, freq="M"), None, "x < 2024-02-16"),
    ],
)
def test_dtypes(values, dtype, rule):
    X = table(values, dtype=dtype)
    tree = ClassificationTree().fit(X, AABB)
    assert (tree.nodes()["condition"][1], tree.predict(X).tolist()) == (rule, AABB)
    assert all(tree.explain(X.iloc[i]).endswith(AABB[i]) for i in range(4))


@pytest.mark.parametrize("kind", [ClassificationTree, ID3Tree])
@pytest.mark.parametrize("dtype", [float, object, "category", "str", "datetime64[s]"])
def test_an_empty_column_is_harmless(kind, dtype):
    X = table([None] * 4, dtype=dtype).assign(z=range(4))
    tree = kind().fit(X, AABB)
    assert tree.predict(X).tolist() == AABB and set(tree.candidate_splits(X, AABB)["feature"]) == {
        "z"
    }


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["?", *map(str, np.arange(299) / 8)], r"X\['x'\] is numbers.*except '\?'.*to_numeric"),
        (["?", *np.arange(299) % 40], r"is numbers.*except '\?'"),
        ([f"${k % 50},000" for k in range(300)], "is numbers.*Remove the units"),
        ([f"P-{k}" for k in range(295)] + ["P-1"] * 5, "'P-0'.*an ID, a date or free text.*del X"),
        ([f"2024-01-{k % 28 + 1:02}" for k in range(300)], "dates stored as text.*to_datetime"),
        (["Yes", "yes ", "No"] * 100, "'Yes' and 'yes ' differ only in case or spacing"),
    ],
)
def test_text_that_would_give_nonsense_is_refused_unless_it_is_a_category(values, message):
    y = np.arange(300) % 3
    with pytest.raises(ValueError, match=message):
        ClassificationTree().fit(table(values), y)
    plain_cart = ClassificationTree(many_levels=None)
    assert plain_cart.fit(table(values, dtype="category"), y).get_n_leaves() > 1


def test_a_few_numeric_levels_are_simply_categories():
    assert (
        RegressionTree().fit(table(["0", "1", "2", "3+"] * 75), [0, 1, 2, 3] * 75).get_n_leaves()
        == 4
    )


@pytest.mark.parametrize(
    ("kind", "y", "message"),
    [
        (ClassificationTree, ["Yes", "yes ", "No"] * 100, "differ only in case or spacing"),
        (ClassificationTree, np.arange(300) / 7, "continuous.*RegressionTree"),
        (ID3Tree, np.arange(300) * 1000, "continuous.*RegressionTree"),
        (RegressionTree, ["Yes", "No"] * 150, "text.*ClassificationTree"),
        (RegressionTree, ["?", *map(str, range(299))], r"y is numbers.*except '\?'"),
        (RegressionTree, np.arange(300) * 1e200, "rescale"),
    ],
)
def test_the_wrong_kind_of_target(kind, y, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(steps(300), y)


def test_labels_come_from_the_model():
    assert (
        "x < 1.5 -> yes" in ClassificationTree().fit(steps(4), ["yes", "yes", "no", "no"]).to_text()
    )


def test_explain_adds_digits_when_a_row_is_close_to_the_threshold():
    tree = ClassificationTree().fit(table([0, 0, 2 / 3, 2 / 3]), AABB)
    assert "x < 0.3333 " in tree.to_text()
    assert "x is 0.33332, so follow x < 0.333333:" in tree.explain([0.33332])


def test_size_limits():
    with pytest.raises(ValueError, match="limit is 100,000,000 rows"):
        RegressionTree().fit(np.broadcast_to(0.0, (100_000_001, 1)), [0])
    with pytest.raises(ValueError, match="50,001 levels; the limit"):
        RegressionTree().fit(table(range(50_001), dtype="category"), range(50_001))
    with pytest.raises(ValueError, match="1,001 classes; the limit"):
        ClassificationTree().fit(steps(4004), np.arange(4004) // 4)
    with pytest.raises(ValueError, match="limit of 256"):
        RegressionTree().fit(steps(4), range(4)).plot(max_leaves=1000)
    X = table(np.arange(100_000) // 2, dtype="category")
    assert RegressionTree(max_depth=1).fit(X, X["x"].cat.codes >= 49_999).rules()["n"].tolist() == [
        99_998,
        2,
    ]
    assert ClassificationTree(max_depth=2).fit(steps(4000), np.arange(4000) // 4).predict_proba(
        [[0]]
    ).shape == (1, 1000)


@pytest.mark.parametrize(
    "labels", [[0.5, 1.5], [1, "b"], pd.to_datetime(["2024-01-01", "2024-01-02"])]
)
def test_any_label_can_be_scored(labels):
    y = pd.Series(pd.Categorical.from_codes([0, 0, 1, 1], labels))
    tree = ClassificationTree().fit(steps(4), y)
    assert (tree.score(steps(4), y), tree.score(steps(4), y.iloc[[0, 2, 2, 2]], [1, 3, 1, 1])) == (
        1,
        0.5,
    )


def test_dates_in_several_zones():
    days = [pd.Timestamp(f"2024-03-{day} 12:00+0{1 + day // 30}:00") for day in (28, 29, 30, 31)]
    assert ClassificationTree().fit(table(days), AABB).predict(table(days)).tolist() == AABB
    with pytest.raises(ValueError, match="with and without a time zone"):
        ClassificationTree().fit(table([*days[:3], pd.Timestamp("2024-04-01")]), AABB)
