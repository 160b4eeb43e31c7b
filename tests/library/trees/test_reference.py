"""R's rpart and Weka's Id3 grew the trees in reference/. Ours must be the same."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit

import cartlib

FOLDER = Path(__file__).parents[2] / "reference"
LOADERS = {
    "Hitters.csv": cartlib.load_hitters,
    "Heart.csv": cartlib.load_heart,
    "play_tennis.csv": cartlib.load_play_tennis,
    "restaurant.csv": cartlib.load_restaurant,
}
CART = sorted(path.stem for path in FOLDER.glob("h*.json"))


def close(expected):
    if np.asarray(expected).dtype.kind == "U":
        return expected
    return pytest.approx(expected, rel=1e-8, abs=1e-12)


def read(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def data_of(case, rows):
    data = case["data"]
    table = LOADERS[data["csv"]]().iloc[rows]
    y = table[data["target"]]
    return table[data["features"]], np.log(y) if data["target_transform"] != "none" else y


def fit(case, **extra):
    settings = dict(case["settings"])
    kind = cartlib.ClassificationTree
    if settings["criterion"] == "squared_error":
        kind, _ = cartlib.RegressionTree, settings.pop("criterion")
    X, y = data_of(case, case["data"]["rows"])
    return kind(**settings, **extra).fit(X, y), X, y


def test_all_seven_cart_cases_are_here():
    assert len(CART) == 7


@pytest.mark.parametrize("name", CART)
def test_nodes_fitted_values_and_path(name):
    case = read(name)
    tree, X, _ = fit(case)
    nodes, ours = tree.nodes(), {1: 0}
    assert len(nodes) == len(case["nodes"])
    for theirs in case["nodes"]:
        node = nodes.loc[ours[theirs["id"]]]
        assert (node["n"], node["depth"], node["leaf"]) == (
            theirs["n"],
            theirs["depth"],
            theirs["leaf"],
        )
        assert node["prediction"] == close(theirs["value"])
        assert (node["risk"], node["impurity"]) == close((theirs["deviance"], theirs["impurity"]))
        if not theirs["leaf"]:
            left, right = nodes.index[nodes["parent"].eq(node.name).fillna(False)]
            ours |= {2 * theirs["id"]: left, 2 * theirs["id"] + 1: right}
            assert (node["feature"], node["gain"]) == (theirs["feature"], close(theirs["gain"]))
            if "threshold" in theirs:
                assert node["threshold"] == close(theirs["threshold"])
            else:
                assert ", ".join(theirs["left_categories"]) in nodes["condition"][left]
    assert tree.predict(X).tolist() == close(case["fitted"])
    for column in ("alpha", "n_leaves", "risk"):
        assert tree.pruning_path()[column].tolist() == close(
            [s[column] for s in case["pruning_path"]]
        )


@pytest.mark.parametrize("name", [name for name in CART if "cv" in read(name)])
@pytest.mark.parametrize("rule", ["min", "1se"])
def test_cross_validation(name, rule):
    case = read(name)
    tree, *_ = fit(case, alpha="cv", cv=PredefinedSplit(case["cv"]["folds"]), rule=rule)
    assert tree.cv_results_["cv_error"].tolist() == close(case["cv"]["cv_error"])
    assert tree.cv_results_["cv_se"].tolist() == close(case["cv"]["cv_se"])
    assert tree.get_n_leaves() == case["cv"][f"n_leaves_{rule}"]


def test_error_on_the_other_half():
    case = read("hitters_islr_train")
    tree, *_ = fit(case)
    X, y = data_of(case, case["test"]["rows"])
    errors = [
        np.mean((tree.prune(alpha=a).predict(X) - y) ** 2) for a in tree.pruning_path()["alpha"]
    ]
    assert errors == close(case["test"]["mse"])
    curves = {
        line.get_label(): line
        for line in cartlib.plot_cv(fit(case, alpha="cv")[0], test=(X, y)).lines
    }
    assert list(curves["test"].get_ydata()) == close(case["test"]["mse"])


@pytest.mark.parametrize("name", ["id3_play_tennis", "id3_restaurant"])
def test_id3(name):
    case = read(name)
    X = LOADERS[case["data"]["csv"]]()
    y = X.pop(case["data"]["target"])
    tree = cartlib.ID3Tree().fit(X, y)
    weighed = tree.candidate_splits(X, y).set_index("feature")
    assert cartlib.entropy(y.value_counts()) == close(case["entropy"])
    for feature, scores in case["root"].items():
        assert cartlib.information_gain(X[feature], y) == close(scores["gain"])
        assert cartlib.gain_ratio(X[feature], y) == close(scores["gain_ratio"])
        ours = weighed.loc[feature, ["gain", "split_information", "gain_ratio"]]
        assert ours.tolist() == close(list(scores.values()))
    nodes, waiting = tree.nodes(), [(0, case["tree"])]
    while waiting:
        t, theirs = waiting.pop()
        children = nodes[nodes["parent"].eq(t).fillna(False)]
        assert nodes["n"][t] == theirs["n"]
        if "children" in theirs:
            assert nodes["gain"][t] == close(theirs["gain"])
            assert children["condition"].tolist() == [
                f"{theirs['feature']} = {v}" for v in theirs["children"]
            ]
            waiting += zip(children.index, theirs["children"].values(), strict=True)
        else:
            assert children.empty
            assert nodes["prediction"][t] == (
                theirs["value"] or nodes["prediction"][nodes["parent"][t]]
            )
