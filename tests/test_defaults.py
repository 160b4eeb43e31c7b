"""Ordinary use that must not ruin a model or mislead without a word: tables and models."""

import time
import unicodedata

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, log_loss, mean_absolute_error, recall_score, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

import cartlib
from cartlib import ClassificationTree, ID3Tree, RandomForestClassifier, RegressionTree


@pytest.fixture
def heart():
    X = cartlib.load_heart()
    return X, X.pop("AHD")


def test_the_same_index_in_another_order_is_refused(heart):
    X, y = heart[0], heart[1].eq("Yes") * 1.0
    shuffled, tree = X.sample(frac=1, random_state=0), RegressionTree(max_depth=1).fit(X, y)
    for call in (
        lambda: RegressionTree().fit(shuffled, y),
        lambda: ClassificationTree().fit(X, y, pd.Series(1, shuffled.index)),
        lambda: tree.score(shuffled, y),
        lambda: ClassificationTree().fit(X, y).score(shuffled, y),
        lambda: cartlib.plot_partition(tree, shuffled, y),
        lambda: cartlib.information_gain(shuffled["Thal"], y),
    ):
        with pytest.raises(ValueError, match=r"different orders.*\.loc\[X.index\]"):
            call()
    assert tree.score(shuffled, y.loc[shuffled.index]) == pytest.approx(tree.score(X, y))
    assert tree.score(X, y.set_axis(y.index + 1000)) == tree.score(X, y)


def classifiers():
    for criterion in ("gini", "entropy", "misclassification"):
        yield ClassificationTree(criterion=criterion, min_samples_leaf=20)
        yield RandomForestClassifier(20, criterion=criterion, min_samples_leaf=3)
    yield ClassificationTree(alpha="cv", cv=3, min_samples_leaf=10)
    yield cartlib.GradientBoostingClassifier(n_estimators=40)


@pytest.mark.parametrize("model", list(classifiers()), ids=str)
def test_many_levels_cost_little_if_useless_and_are_used_if_not(model):
    rng, n = np.random.default_rng(0), 8000
    X, shop = pd.DataFrame(rng.normal(size=(n, 3)), columns=[*"abc"]), rng.integers(0, 100, n)
    odds = X["a"] + X["b"] * X["c"] + rng.logistic(size=n)

    def auc(table, y):
        shares = model.fit(table[:4000], y[:4000]).predict_proba(table[4000:])
        return roc_auc_score(y[4000:], shares[:, 1])

    for n_levels in (60, 2000):
        noise = pd.Categorical(rng.integers(0, n_levels, n))
        assert auc(X.assign(z=noise), odds > 0) > auc(X, odds > 0) - 0.02
    y = odds + 2 * rng.normal(size=100)[shop] > 0
    assert auc(X.assign(z=pd.Categorical(shop)), y) > auc(X, y) + 0.1


def test_the_charge_is_shown_and_starts_above_32_levels(heart):
    X, y = heart

    def with_noise(n_levels, seed=0):
        return X.assign(z=pd.Categorical(np.random.default_rng(seed).permutation(303) % n_levels))

    def root(table, **settings):
        return ClassificationTree(max_depth=1, **settings).fit(table, y).nodes()["feature"][0]

    assert {root(with_noise(100, seed)) for seed in range(10)} == {"Thal"}
    assert root(with_noise(150), many_levels=None) == "z"
    plain, charged = (ClassificationTree(many_levels=q).fit(with_noise(32), y) for q in (None, 32))
    assert plain.to_text() == charged.to_text()
    assert "charge" not in charged.candidate_splits(with_noise(32), y)
    splits = (tree := RegressionTree().fit(with_noise(100), y == "Yes")).candidate_splits(
        with_noise(100), y == "Yes"
    )
    assert splits.groupby("feature")["charge"].max()[["z", "Thal"]].tolist() == pytest.approx(
        [(98 + 14) * (y == "Yes").var(ddof=0), 0]
    )
    assert splits["feature"][0] == tree.nodes()["feature"][0]


def test_identifiers_are_flagged_by_their_values():
    rng, n = np.random.default_rng(0), np.arange(300)
    flagged = {
        "who": rng.permutation([f"P{k // 5:03}" for k in n]),
        "이름": [chr(0xAC00 + k // 5) * 3 for k in n],
        "번호": 20240000 + np.cumsum(rng.integers(1, 9, 300)),
        "numéro": rng.permutation(n) * 7 + 1000,
        "환자": 500 + n // 5,
    }
    fair = {
        "city": rng.choice([chr(97 + k % 26) * (1 + k // 26) for k in range(40)], 300),
        "나이": rng.integers(20, 80, 300),
        "소득": rng.lognormal(11, 0.5, 300).astype(int),
        "연도": 1960 + n // 5,
    }
    report = cartlib.screen_columns(pd.DataFrame(flagged | fair))
    assert report.index[report["problem"] == "identifier"].tolist() == list(flagged)


def test_advice_says_what_it_would_lose_and_codes_need_none():
    tickets = pd.DataFrame({"t": [str(1000 + k % 60) if k % 4 else "PC 17" for k in range(200)]})
    with pytest.raises(ValueError, match="would lose 50 of its 200 values"):
        RegressionTree().fit(tickets, range(200))
    with pytest.raises(ValueError, match="'1 kg'.*Remove the units"):
        RegressionTree().fit([[f"{1 + k % 30} kg"] for k in range(200)], range(200))
    codes = [[f"{k % 20:05}"] for k in range(200)]
    assert RegressionTree().fit(codes, np.arange(200) % 2).get_n_leaves() == 2


@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        (["01", "02"], [1, 2]),
        (["01", "02"], ["1", "2"]),
        (pd.cut([1, 9], [0, 5, 10]), [1.5, 9.0]),
        (pd.Categorical([1, 2]), ["1", "2"]),
        ([False, True], [0, 2]),
    ],
    ids=str,
)
def test_values_of_another_sort_are_refused(trained, asked):
    tree = ClassificationTree().fit(pd.DataFrame({"x": trained}), ["a", "b"])
    with pytest.raises(ValueError, match=r"X\['x'\].*training"):
        tree.predict(pd.DataFrame({"x": asked}))
    with pytest.raises(ValueError, match=r"X\['x'\].*training"):
        tree.explain({"x": asked[1]})


def test_decomposed_letters_are_the_same_word():
    tree = ClassificationTree().fit([["서울"], ["서울"], ["부산"]], list("aab"))
    assert tree.predict([[unicodedata.normalize("NFD", "부산")], ["대구"]]).tolist() == ["b", "a"]


def test_a_score_needs_some_known_class(heart):
    with pytest.raises(ValueError, match="No label in y.*'No', 'Yes'"):
        ClassificationTree().fit(*heart).score(heart[0], heart[1] == "Yes")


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


def test_joblibs_multiprocessing_backend(heart):
    expected = RandomForestClassifier(4).fit(*heart).predict_proba(heart[0])
    with joblib.parallel_config(backend="multiprocessing"):
        forest = RandomForestClassifier(4, n_jobs=2).fit(*heart)
        np.testing.assert_equal(forest.predict_proba(heart[0]), expected)


def test_a_splitter_that_needs_groups_names_the_remedy(heart):
    with pytest.raises(ValueError, match=r"cv=list\(GroupKFold\(...\).split\(X, y, groups\)\)"):
        ClassificationTree(alpha="cv", cv=GroupKFold(3)).fit(*heart)


def test_a_category_is_cut_only_in_the_order_of_its_means():
    """As in rpart: {a, c} against {b} would leave enough rows, but is not in that order."""
    x, y = [[level] for level in "aaa" + "b" * 10 + "ccc"], [0] * 3 + [1] * 10 + [100] * 3
    assert RegressionTree(min_samples_leaf=5).fit(x, y).get_n_leaves() == 1
