"""Bagging and random forests: average many trees, each grown on a bootstrap sample."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from ..core.grow import Grower
from ..core.leaf import class_shares
from ..engine.compiler import Array
from ..engine.nodes import Matrix, Tree
from ..inputs.parameters import jobs_of, whole
from ..show.model import Model
from .base import Classifier, Estimator, Training, as_shares
from .parallel import spread
from .trees import ClassificationTree, Fitted, RegressionTree, TreeEstimator


def bootstrap(weight: Array, rng: np.random.Generator) -> Array:
    """Draw n rows with replacement. A row drawn twice weighs double; one never drawn, nothing."""
    rows = weight.nonzero()[0]
    drawn = rows[rng.integers(len(rows), size=len(rows))]
    return weight * np.bincount(drawn, minlength=len(weight))


def bagged_tree(grow: Grower, task: tuple[Array, int]) -> tuple[Tree, Array]:
    """Grow one tree of a forest; also return which rows it never saw."""
    weight, seed = task
    return grow(weight, seed), weight == 0


def grow_forest(data: Training, n_trees: int, resample: bool) -> Iterator[tuple[Tree, Array]]:
    """All the random draws are made here, in order, so threads and clusters change nothing."""
    rng, grow = np.random.default_rng(data.seed), Grower(data.table, data.target, data.limits)
    seeds = range(data.seed << 24, (data.seed << 24) + n_trees)  # for each node's columns
    tasks = ((bootstrap(data.weight, rng) if resample else data.weight, seed) for seed in seeds)
    return spread(partial(bagged_tree, grow), tasks, n_trees, data.n_jobs, "tree")


def votes(x: Matrix, tree: Tree) -> Array:
    return tree.value.take(tree.apply(x), axis=0)


def member(owner: Estimator, model: Model) -> TreeEstimator:
    """One tree of an ensemble as an estimator of its own, which can be drawn and explained."""
    tree = RegressionTree() if model.classes is None else ClassificationTree()
    for name in vars(tree).keys() & vars(owner).keys():
        setattr(tree, name, getattr(owner, name))
    tree._state = Fitted(model, model.tree)
    return tree


class Grown(NamedTuple):
    model: Model  # of the first tree; all share its columns and classes
    members: list[TreeEstimator]
    out_of_bag: dict[str, Any]


class Forest(Estimator):
    """The methods of both forests."""

    n_estimators: int
    bootstrap: bool
    oob_score: bool
    n_jobs: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. The table is encoded and sorted once for all of them."""
        n_trees = whole("n_estimators", self.n_estimators, 1)
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: otherwise no row is out of bag.")
        data = self._prepare(X, y, sample_weight)
        members, counts = [], np.zeros(len(data.weight))
        sums = np.zeros((len(counts), data.target.n_classes or 1))
        for tree, unseen in grow_forest(data, n_trees, self.bootstrap):
            members.append(member(self, data.model(tree)))
            if self.oob_score:
                sums, counts = sums + votes(data.table.x, tree) * unseen[:, None], counts + unseen
        scores = self._score_out_of_bag(data, sums, counts) if self.oob_score else {}
        self._state = Grown(members[0]._model, members, scores)
        return self

    def _score_out_of_bag(self, data: Training, sums: Array, counts: Array) -> dict[str, Any]:
        """Rows that every tree saw have no prediction, and are left out of the error."""
        scored = (counts > 0) & (data.weight > 0)
        if scored.sum() < 2:
            raise ValueError("Too few rows were out of bag for oob_score: use more trees or rows.")
        mean = sums / np.where(counts, counts, np.nan)[:, None]
        y, weight = data.target.y[scored], data.weight[scored]
        if data.classes is None:
            error = np.average((y - mean[scored, 0]) ** 2, weights=weight)
            score = r2_score(y, mean[scored, 0], sample_weight=weight)
            return {"error": float(error), "score": float(score), "prediction": mean[:, 0]}
        error = np.average(y != class_shares(mean[scored]).argmax(axis=1), weights=weight)
        return {"error": float(error), "score": float(1 - error), "prediction": mean}

    def _average(self, X: Any) -> Array:
        trees = [tree._model.tree for tree in self.estimators_]
        each = spread(
            partial(votes, self._convert(X)), trees, len(trees), jobs_of(self.n_jobs), "tree"
        )
        return np.asarray(sum(each)) / len(trees)

    def _out_of_bag(self, name: str) -> Any:
        if not self._fitted.out_of_bag:
            raise AttributeError("Out-of-bag results need a forest fitted with oob_score=True.")
        return self._fitted.out_of_bag[name]

    @property
    def estimators_(self) -> list[TreeEstimator]:
        """The trees."""
        return self._fitted.members

    @property
    def oob_error_(self) -> float:
        """Mean squared error, or error rate, with each row predicted by the trees that lack it."""
        return self._out_of_bag("error")

    @property
    def oob_score_(self) -> float:
        """The same as R² or accuracy."""
        return self._out_of_bag("score")

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of a tree's gain, averaged over the trees."""
        return as_shares(np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0))


class RandomForestRegressor(RegressorMixin, Forest):
    """The mean of many regression trees.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None
        How many columns each node searches. All of them (None or 1.0) is bagging.
    bootstrap : bool
        Whether each tree gets a bootstrap sample, or all the rows.
    oob_score : bool
        Whether to work out the out-of-bag results.
    n_jobs : int or None
        Threads, or workers of the joblib backend selected. The forest is the same for any number.
    random_state : int, random generator or None
        Draws the samples and the columns.

    Notes
    -----
    The stopping rules are those of `RegressionTree`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: float | str | None = 1.0,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def predict(self, X: Any) -> Array:
        """The mean of the trees' predictions."""
        return self._average(X)[:, 0]

    @property
    def oob_prediction_(self) -> Array:
        """Each training row's out-of-bag prediction; NaN if every tree saw the row."""
        return self._out_of_bag("prediction")


class RandomForestClassifier(Classifier, Forest):
    """The mean class shares of many classification trees.

    The parameters are those of `RandomForestRegressor`, and `ClassificationTree`'s `criterion`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str | Callable[[Array], float] = "gini",
        max_features: float | str | None = "sqrt",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def predict_proba(self, X: Any) -> Array:
        """The mean of the trees' class shares."""
        return class_shares(self._average(X))

    def predict(self, X: Any) -> Array:
        """The class with the largest mean share."""
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]

    @property
    def oob_decision_function_(self) -> Array:
        """Each training row's out-of-bag class shares; NaN if every tree saw the row."""
        return self._out_of_bag("prediction")
