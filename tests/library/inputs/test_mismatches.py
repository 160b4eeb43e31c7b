"""Rows, values or labels that do not match their partners are refused."""

import unicodedata

import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold

import cartlib
from cartlib import ClassificationTree, RegressionTree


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


def test_a_splitter_that_needs_groups_names_the_remedy(heart):
    with pytest.raises(ValueError, match=r"cv=list\(GroupKFold\(...\).split\(X, y, groups\)\)"):
        ClassificationTree(alpha="cv", cv=GroupKFold(3)).fit(*heart)
