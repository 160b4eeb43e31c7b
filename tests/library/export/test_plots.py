"""nbval does not compare images, so what the figures draw is tested here."""

import base64
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import oracle
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree
from cartlib.plots.style import font_with
from tools.overlaps import overlaps


@pytest.fixture
def salaries():
    players = cartlib.load_hitters().dropna()
    return players[["Years", "Hits"]], np.log(players["Salary"])


def words(ax):
    return [" ".join(text.get_text().split()) for text in ax.texts]


def boxes(ax):
    return {patch.get_gid(): patch for patch in ax.patches if patch.get_gid()}


def assert_legible(ax):
    ax.figure.canvas.draw()
    frames = [patch.get_window_extent() for patch in boxes(ax).values()]
    assert not overlaps(ax.figure)
    assert not any(a.overlaps(b) for a, b in combinations(frames, 2))
    for text in ax.texts:
        extent = text.get_window_extent()
        assert (
            text.get_fontsize() >= 7
            and ax.figure.bbox.padded(1).count_contains(extent.corners()) == 4
        )
        assert all(
            frame.count_contains(extent.corners()) == 4
            for frame in frames
            if frame.overlaps(extent)
        )


def test_the_tree_and_its_regions(salaries):
    tree = RegressionTree(max_leaf_nodes=3).fit(*salaries)
    left, right = cartlib.plot_tree_and_partition(tree, *salaries)
    assert {"Years < 4.5", "Years ≥ 4.5", "Hits < 117.5", "Hits ≥ 117.5", "5.107", "n = 83"} <= set(
        words(left)
    )
    assert words(right) == ["R1 5.107", "R2 5.998", "R3 6.740"]
    assert (right.get_xlabel(), right.get_ylabel()) == ("Years", "Hits")
    regions, points = right.collections
    assert (
        regions.get_paths()[2].vertices[0].tolist() == [4.5, 117.5]
        and len(points.get_offsets()) == 263
    )
    leaves = [boxes(left)[f"node {t}"].get_facecolor() for t in tree.rules().index]
    np.testing.assert_allclose(regions.get_facecolors(), leaves)
    assert len(set(leaves)) == 3
    assert_legible(left)


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
@pytest.mark.parametrize("columns", ["ac", "ad", "de", "a", "d"])
def test_regions_tile_the_plane_in_their_leaves_colours(kind, columns):
    X, y, _ = oracle.random_table(0, 80, 0 if kind is RegressionTree else 3)
    X = X[list(columns)]
    tree = kind(max_depth=3).fit(X, y)
    ax, drawn = cartlib.plot_partition(tree, X, y), boxes(tree.plot())
    paths, colours = ax.collections[0].get_paths(), ax.collections[0].get_facecolors()
    area = sum(np.ptp(path.vertices, axis=0).prod() for path in paths)
    assert area == pytest.approx(np.ptp(ax.get_xlim()) * np.ptp(ax.get_ylim()))
    rows = X.dropna()
    places = rows.apply(lambda c: c if c.dtype.kind == "f" else c.astype("category").cat.codes)
    for place, t in zip(places.to_numpy(), tree.apply(rows), strict=True):
        point = [*place, np.mean(ax.get_ylim())][:2]
        (colour,) = [
            c for path, c in zip(paths, colours, strict=True) if path.contains_point(point)
        ]
        np.testing.assert_allclose(colour, drawn[f"node {t}"].get_facecolor())


def test_a_partition_needs_two_columns_but_no_data(salaries):
    assert (
        len(
            cartlib.plot_partition(RegressionTree(max_leaf_nodes=3).fit(*salaries))
            .collections[0]
            .get_paths()
        )
        == 3
    )
    with pytest.raises(ValueError, match="two columns"):
        cartlib.plot_partition(RegressionTree().fit(*oracle.random_table(0)))


def test_shading_by_probability():
    X, y = [[0]] * 4 + [[1]] * 4, list("aaaaaaab")
    ax = cartlib.plot_partition(ClassificationTree().fit(X, y), X, y, probabilities=True)
    sure, unsure = ax.collections[0].get_facecolors()
    assert words(ax) == ["a 100%", "a 75%"] and sure.sum() < unsure.sum()


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
@pytest.mark.parametrize("seed", range(2))
def test_nothing_overlaps(kind, seed):
    X, y, _ = oracle.random_table(seed, 200, 0 if kind is RegressionTree else 4)
    X = X.add_prefix("a very long column name, with units (mmol per litre) " * seed)
    tree = (kind(max_depth=2) if kind is ID3Tree else kind(max_leaf_nodes=32)).fit(X, y)
    assert_legible(ax := tree.plot())
    assert len(boxes(ax)) == len(tree.nodes())
    assert_legible(tree.plot(plt.subplots(figsize=(6, 5), layout="constrained")[1]))


def test_a_huge_tree_is_cut_off_and_says_so():
    rng = np.random.default_rng(0)
    tree = RegressionTree().fit(rng.random((5000, 2)), rng.random(5000))
    assert_legible(ax := tree.plot())
    hidden = [int(w.split("… ")[1].split()[0].replace(",", "")) for w in words(ax) if "leaves" in w]
    assert sum(hidden) + 16 - len(hidden) == 5000
    wide = ID3Tree().fit(pd.DataFrame({"x": pd.Categorical(range(500))}), np.arange(500) % 2)
    assert "… 485 more branches" in words(wide.plot())


def test_a_root_alone_is_one_box():
    ax = ClassificationTree().fit([[0], [0]], ["a", "b"]).plot()
    assert words(ax) == ["a", "50% of 2"] and len(boxes(ax)) == 1


@pytest.mark.parametrize("text", ["$$", r"$\frac{$", "_a_b", "<b>", "흉통"])
def test_text_is_shown_as_typed(text):
    if not text.isascii() and font_with(text[0]) == "DejaVu Sans":
        pytest.skip("no installed font has these letters")
    X, y = (
        pd.DataFrame({text: [text, "z"] * 2, text * 2: range(4)}),
        pd.Series([text, "z"] * 2, name=text),
    )
    tree = ClassificationTree().fit(X, y)
    left, right = cartlib.plot_tree_and_partition(tree, X, y)
    left.figure.canvas.draw()  # a missing glyph warns, and bad mathematics raises
    assert f"{text} = {text}" in words(left) and right.get_xlabel() == text
    assert text in [label.get_text() for label in right.get_legend().get_texts()]
    cartlib.plot_cuts(tree, X, y, text * 2).figure.canvas.draw()
    page = tree.rules()._repr_html_()
    assert "<b>" not in page and "mathjax_ignore" in page


def test_curves(salaries):
    X, y = salaries
    tree = RegressionTree(min_samples_leaf=5, alpha="cv").fit(X, y)
    _, curve, best = cartlib.plot_cuts(tree, X, y, "Years").lines
    for cut, rss in curve.get_xydata():
        assert rss == pytest.approx(
            sum(len(part) * part.var(ddof=0) for _, part in y.groupby(X["Years"] < cut))
        )
    assert best.get_xdata()[0] == 4.5
    training, held_out, _, chosen = cartlib.plot_cv(tree).lines
    assert training.get_ydata()[-1] == pytest.approx(y.var(ddof=0))
    assert (
        held_out.get_xydata().tolist()
        == tree.cv_results_[["n_leaves", "cv_error"]].to_numpy().tolist()
    )
    assert chosen.get_xdata()[0] == tree.get_n_leaves()


def test_a_notebook_shows_a_fitted_tree_as_a_png(salaries):
    shown, _ = DisplayFormatter().format(RegressionTree(max_depth=1).fit(*salaries))
    assert set(shown) == {"image/png", "text/plain"} and not plt.get_fignums()
    assert base64.b64decode(shown["image/png"]).startswith(b"\x89PNG")
    assert DisplayFormatter().format(RegressionTree())[0] == {"text/plain": "RegressionTree()"}


def test_an_ensemble_is_not_drawn_as_one_of_its_trees(salaries):
    model = cartlib.GradientBoostingRegressor(n_estimators=2).fit(*salaries)
    for draw in (cartlib.plot_tree, cartlib.plot_partition, cartlib.plot_tree_and_partition):
        with pytest.raises(TypeError, match="estimators_"):
            draw(model)


def test_cuts_of_a_weighted_tree_and_of_an_unknown_feature():
    X, y = np.arange(4)[:, None], [0, 1, 10, 11]
    tree = RegressionTree(max_depth=1).fit(X, y, [0.1] * 4)
    assert cartlib.plot_cuts(tree, X, y, 0).lines[-1].get_ydata()[0] == pytest.approx(1)
    with pytest.raises(ValueError, match=r"on \['x0'\], not on 'z'"):
        cartlib.plot_cuts(tree, X, y, "z")
