"""Class weights, pruning by impurity, rates in pictures, and a forest's stages."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

import cartlib
from cartlib import ClassificationTree, ID3Tree
from cartlib.plots.output import figure_text

CLASSIFIERS = [
    ClassificationTree,
    ID3Tree,
    cartlib.RandomForestClassifier,
    cartlib.GradientBoostingClassifier,
]
# From rpart 4.1.19 on Heart's complete rows, with parms=list(loss=matrix(c(0, 4, 1, 0), 2)),
# minbucket=7, minsplit=20 and cp=0: each row's predicted class.
RPART_SAYS_YES = (
    "111000111110100100101111101101111100111110011111010110111111101011101101111011010001000011110"
    "111100001010111111011110111111101101110000111010010110010001111111010101011111111110011111101"
    "110110110010111111101000110001100011000110110011100000111111111100010011110111111111100111101"
    "011100101110111111"
)


def heart():
    table = cartlib.load_heart().dropna()
    return table.drop(columns="AHD"), table["AHD"]


def simulated(seed, n_classes=2):
    """With random weights, and leaves that stay impure, no two splits tie."""
    X, y = make_classification(600, 5, n_informative=3, n_classes=n_classes, random_state=seed)
    return X.astype(np.float32), y, np.random.default_rng(seed).uniform(0.5, 2, 600)


def fraud():
    rng = np.random.default_rng(0)
    X = rng.random((8000, 2))
    return X, np.where(rng.random(8000) < np.where(X[:, 0] > 0.9, 0.38, 0.013), "fraud", "fine")


def test_class_weights_give_rparts_tree_under_a_loss_matrix():
    X, y = heart()
    limits = {"min_samples_leaf": 7, "min_samples_split": 20}
    tree = ClassificationTree(class_weight={"Yes": 4}, alpha=0, **limits).fit(X, y)
    assert tree.pruning_path()["n_leaves"].tolist() == [11, 8, 7, 5, 3, 1]
    assert tree.pruning_path()["risk"].tolist() == [73, 75, 76, 89, 107, 160]
    assert "".join(np.where(tree.predict(X) == "Yes", "1", "0")) == RPART_SAYS_YES


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("class_weight", ["balanced", {0: 1, 1: 3, 2: 0.5}])
def test_class_weights_are_scikit_learns_row_weights(kind, class_weight):
    X, y, _ = simulated(0, n_classes=3)
    X, y = X[(keep := (y > 0) | (X[:, 0] > 1))], y[keep]
    by_class = kind(max_depth=3, class_weight=class_weight).fit(X, y)
    by_row = kind(max_depth=3).fit(X, y, compute_sample_weight(class_weight, y))
    assert by_class.predict_proba(X) == pytest.approx(by_row.predict_proba(X))


def test_balanced_classes_weigh_the_same_under_row_weights_too():
    X, y, weight = simulated(1, n_classes=3)
    root = ClassificationTree(class_weight="balanced").fit(X, y, weight * (y < 2)).nodes().loc[0]
    assert root[["p(0)", "p(1)", "p(2)"]].tolist() == pytest.approx([0.5, 0.5, 0])


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize(
    "wrong",
    [
        {"yes": 4},
        {1: 4},
        {"Yes": -1},
        {"Yes": np.inf},
        {"Yes": "4"},
        {"No": 0, "Yes": 0},
        "even",
        4,
    ],
)
def test_a_bad_class_weight_is_named(kind, wrong):
    with pytest.raises(ValueError, match="class_weight"):
        kind(class_weight=wrong).fit(*heart())


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(4))
def test_the_path_by_impurity_is_scikit_learns(criterion, seed):
    X, y, weight = simulated(seed, n_classes=2 + seed % 2)
    limits = {"criterion": criterion, "min_samples_leaf": 15}
    ours = ClassificationTree(prune_by="impurity", **limits).fit(X, y, weight)
    theirs = DecisionTreeClassifier(**limits).cost_complexity_pruning_path(X, y, weight)
    path = ours.pruning_path()
    real = np.diff(theirs.ccp_alphas, prepend=-1) > 1e-12  # rounding has them split pure nodes
    assert path["ccp_alpha"].tolist() == pytest.approx(theirs.ccp_alphas[real])
    assert (path["risk"] / weight.sum()).tolist() == pytest.approx(theirs.impurities[real])
    between = theirs.ccp_alphas[-5:-3].mean()
    pruned = DecisionTreeClassifier(ccp_alpha=between, **limits).fit(X, y, weight)
    shares = ours.prune(alpha=between * weight.sum()).predict_proba(X)
    assert shares == pytest.approx(pruned.predict_proba(X))


@pytest.mark.parametrize("kind", [ClassificationTree, ID3Tree])
def test_cross_validation_by_impurity_scores_the_brier_loss(kind):
    X, y, _ = simulated(2, n_classes=3)
    folds, settings = [*KFold(3).split(X)], {"prune_by": "impurity", "max_depth": 4}
    results = kind(alpha="cv", cv=folds, **settings).fit(X, y).cv_results_
    alphas = [*np.sqrt(results["alpha"] * results["alpha"].shift(-1))[:-1], np.inf]
    losses = np.zeros(len(alphas))
    for train, test in folds:
        tree = kind(**settings).fit(X[train], y[train])
        for i, alpha in enumerate(alphas):
            shares = tree.prune(alpha=alpha * 2 / 3).predict_proba(X[test])
            losses[i] += sum(brier_score_loss(y[test] == k, shares[:, k]) for k in range(3)) / 3
    assert results["cv_error"].tolist() == pytest.approx(losses)


def test_a_rule_that_changes_no_vote_survives_only_by_impurity():
    train, test, y_train, y_test = train_test_split(*fraud(), random_state=0)
    assert ClassificationTree(alpha="cv", rule="1se").fit(train, y_train).get_n_leaves() == 1
    tree = ClassificationTree(alpha="cv", prune_by="impurity").fit(train, y_train)
    assert roc_auc_score(y_test, tree.predict_proba(test)[:, 1]) > 0.8
    with pytest.raises(ValueError, match="prune_by"):
        ClassificationTree(prune_by="brier").fit(train, y_train)


def test_the_curves_of_a_weighted_tree_share_one_loss():
    X, y = heart()
    tree = ClassificationTree(alpha="cv", prune_by="impurity", class_weight={"Yes": 4}).fit(X, y)
    ax = cartlib.plot_cv(tree, test=(X, y))
    curves = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert curves["test"] == pytest.approx(curves["training"])
    assert ax.get_ylabel() == "weighted Brier loss"


def test_a_picture_can_show_a_rate_and_number_its_nodes():
    X, y = np.repeat([0, 1], [1000, 200])[:, None], np.zeros(1200, bool)
    y[:13] = y[1000:1076] = True
    tree = ClassificationTree().fit(X, y)
    words = figure_text(tree.plot(rate_of=True, numbers=True).figure)
    assert "1.3% True | of 1,000 node 1" in words and "38% True | of 200 node 2" in words
    regions = cartlib.plot_tree_and_partition(tree, X, y, rate_of=False).partition
    assert [text.get_text() for text in regions.texts] == ["R1\n99% False", "R2\n62% False"]
    assert "38% class 1" in figure_text(ClassificationTree().fit(X, 1 * y).plot(rate_of=1).figure)
    with pytest.raises(ValueError, match=r"rate_of .* \[False, True\]"):
        tree.plot(rate_of="Yes")


@pytest.mark.parametrize("kind", [cartlib.RandomForestClassifier, cartlib.RandomForestRegressor])
def test_a_forests_stages_are_the_smaller_forests(kind):
    X, y, _ = simulated(3)
    stages = list(kind(6, max_features=2).fit(X, y).staged_predict(X))
    assert len(stages) == 6
    for size, guess in enumerate(stages, 1):
        assert guess == pytest.approx(kind(size, max_features=2).fit(X, y).predict(X))
