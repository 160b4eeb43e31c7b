"""Words and pictures say only what is true, and stay legible."""

import logging

import numpy as np
import pandas as pd
import pytest

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree
from cartlib.plots.style import font_with


def leaf_texts(tree):
    return [line.split("-> ")[1] for line in tree.to_text().splitlines() if "->" in line]


def drawn(tree):
    return [" ".join(text.get_text().split()) for text in tree.plot().texts]


def test_a_weighted_share_says_so_everywhere():
    x, y = np.repeat([[0], [1]], [200, 700], axis=0), ["churn"] * 80 + ["stay"] * 820
    tree = ClassificationTree().fit(x, y, [9] * 80 + [1] * 820)
    assert leaf_texts(tree)[0] == "churn (86% of weight 840)"
    assert "churn (86% of weight 840)" in tree.explain([0]) and "86% of weight 840" in drawn(tree)
    assert tree.rules()[["n", "weight", "p(churn)"]].iloc[0].tolist() == [200, 840, 720 / 840]
    shaded = cartlib.plot_partition(tree, probabilities=True)
    assert shaded.texts[0].get_text() == "churn\n86% by weight"
    assert leaf_texts(ClassificationTree().fit(x, y))[0] == "stay (60% of 200)"
    member = cartlib.RandomForestClassifier(1).fit(x, y).estimators_[0]
    assert member.to_text().splitlines()[0].endswith("of weight 900)")


def test_leaves_that_differ_read_differently():
    means = [1.2, 3.7, 0.4, 9000, 9000.01]
    tree = RegressionTree().fit(np.c_[0:5], means)
    assert [float(text.split()[0]) for text in leaf_texts(tree)] == means
    x, y = np.repeat([[0], [1]], 2000, axis=0), np.isin(np.arange(4000), [0, *range(2000, 2009)])
    shares = [
        text.split("(")[1].split("%")[0] for text in leaf_texts(ClassificationTree().fit(x, y))
    ]
    assert len(set(shares)) == 2 and np.allclose(
        np.array(shares, float), [99.95, 99.55], atol=0.051
    )
    assert "100" not in "".join(shares)


def test_a_picture_sets_off_a_large_means_thousands():
    ax = RegressionTree().fit([[0], [1]], [84_178_774, 160_997_147]).plot()
    assert {"84,178,774", "160,997,147"} <= {text.get_text() for text in ax.texts}


def test_rules_do_not_round():
    tree = RegressionTree().fit([[230000.0], [239135.9]], [0, 1])
    assert tree.rules()["rule"].tolist() == ["x0 < 234567.95 or missing", "x0 >= 234567.95"]


@pytest.mark.parametrize("kind", [ClassificationTree, ID3Tree])
def test_levels_keep_their_declared_order(kind):
    week = ["Mon", "Tue", "Wed", "Thu", "Fri"]
    text = kind().fit(pd.DataFrame({"x": pd.Categorical(week, week)}), list("aaabb")).to_text()
    assert sorted(week, key=text.index) == week


def test_a_line_break_in_a_word_stays_on_one_line():
    tree = ClassificationTree().fit(pd.DataFrame({"a\nb": ["c\nd", "e\r"]}), ["f\ng", "h"])
    assert len(tree.to_text().splitlines()) == len(tree.explain(["c\nd"]).splitlines()) == 3
    assert "\n" not in "".join(tree.rules()["rule"])


def test_the_text_of_a_deep_tree_grows_with_its_nodes():
    tree = ClassificationTree().fit(np.c_[0:3000], np.arange(3000) % 2)
    lines = tree.to_text().splitlines()
    assert max(map(len, lines)) < 250 and "depth 2999 " in lines[-1]


def test_parts_of_a_table_are_shown_as_typed():
    X = pd.DataFrame({"$a$": ["$", "$$"]})
    tree = ClassificationTree().fit(X, [0, 1])
    for part in (
        tree.rules().head(),
        tree.nodes()[["condition"]],
        tree.candidate_splits(X, [0, 1]),
    ):
        assert "mathjax_ignore" in part._repr_html_()


@pytest.mark.parametrize("n_classes", [2, 7])
def test_long_class_names_stay_on_the_figure(n_classes):
    y = [f"a very long name for a class, number {k}, and more besides" for k in range(n_classes)]
    tree = ClassificationTree(max_leaf_nodes=2).fit(np.c_[0:n_classes], y)
    for ax in (tree.plot(), cartlib.plot_partition(tree)):
        ax.figure.canvas.draw()
        assert ax.figure.bbox.count_contains(ax.get_legend().get_window_extent().corners()) == 4


def test_a_long_list_of_levels_is_counted():
    levels = [f"the shop at the corner of street number {k} in the old town" for k in range(30)]
    tree = RegressionTree().fit(pd.DataFrame({"x": pd.Categorical(levels)}), np.arange(30) % 2)
    for label in (text for text in drawn(tree) if text.startswith("x in")):
        assert label.count("the shop") + int(label.split("… ")[1].split()[0]) == 15


def test_korean_in_bold_gives_no_warning(caplog):
    if font_with("흉") == "DejaVu Sans":
        pytest.skip("no installed font has these letters")
    with caplog.at_level(logging.WARNING):
        tree = ClassificationTree().fit(pd.DataFrame({"나이": [0, 1]}), ["흉통", "정상"])
        cartlib.plot_tree_and_partition(tree).tree.figure.canvas.draw()
    assert not caplog.records


def test_a_cells_picture_is_legible_in_its_column():
    X = cartlib.load_heart().add_prefix("a long name for the column ")
    for tree in (ClassificationTree(), ClassificationTree(max_leaf_nodes=30)):
        data, shown = tree.fit(X.iloc[:, :-1], X.iloc[:, -1])._repr_mimebundle_()
        pixels_of_type = 10 * 90 / 72 * min(1, 960 / shown["image/png"]["width"])
        assert pixels_of_type > 8.9 and data["text/plain"].count("leaves") > 3
