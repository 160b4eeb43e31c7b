"""What a fitted forest and a boosted model have in common."""

import copy
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..core.leaf import majority
from ..core.tree import Tree
from ..engine.nodes import Trees, tree_at
from ..engine.predicting.routing import block_size
from ..engine.primitives import Array
from ..engine.table.matrix import Matrix
from ..inputs.parameters import jobs_of
from ..model import Model
from .base import Classifier, Estimator, Regressor
from .parallel import in_threads
from .trees import ClassificationTree, RegressionTree, TreeEstimator


class Ensemble:
    """An ensemble's `model_`: its trees, and whatever else it `learned`."""

    def __init__(
        self, owner: Estimator, first: Model, classes: Any, trees: list[Tree], learned: dict
    ) -> None:
        self.schema, self.classes, self.learned = first.schema, classes, learned
        self.joined = Trees.of(*trees)
        self.first = RegressionTree() if first.classes is None else ClassificationTree()
        for name in vars(self.first).keys() & vars(owner).keys():
            setattr(self.first, name, getattr(owner, name))
        self.first.model_ = first

    @property
    def trees(self) -> list[Tree]:
        parts = (tree_at(self.joined, b)[:3] for b in range(self.joined.n_trees))
        return [Tree(*part, self.first.model_.tree.by_errors) for part in parts]

    def in_blocks(self, score: Callable[[Trees, Matrix], Array], x: Matrix, n_jobs: Any) -> Array:
        """Threads take a block of rows each, through all the trees."""
        size = max(1000, min(-(-x.n_rows // jobs_of(n_jobs)), 10_000 + block_size(self.joined)))
        scores = dict.fromkeys(range(0, x.n_rows, size), np.empty(0))

        def score_block(start: int) -> None:
            scores[start] = score(self.joined, x.rows(start, start + size).by_columns())

        in_threads(score_block, [*scores], jobs_of(n_jobs) if size < x.n_rows else 1)
        return np.concatenate([*scores.values()])

    @cached_property
    def members(self) -> list[TreeEstimator]:
        """Each tree as an estimator of its own, which can be drawn and explained."""
        members: list[TreeEstimator] = [copy.copy(self.first) for _ in range(self.joined.n_trees)]
        for member, tree in zip(members, self.trees, strict=True):
            member.model_ = member.model_._replace(tree=tree, grown=tree)
        return members


class EnsembleRegressor(Regressor):
    _scores: Callable[[Any], Array]  # a forest's mean, or boosting's sum: a row for each row of X
    _staged_scores: Callable[[Any], Iterator[Array]]

    def predict(self, X: Any) -> Array:
        """The mean of a forest's trees, or boosting's prediction after the last stage."""
        return self._scores(X)[:, 0]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The prediction after each stage: of the first tree, the first two, and so on."""
        return (scores[:, 0] for scores in self._staged_scores(X))


class EnsembleClassifier(Classifier):
    _scores: Callable[[Any], Array]
    _staged_scores: Callable[[Any], Iterator[Array]]
    _shares: Callable[[Array], Array]  # turns scores into a probability for each class

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class. In a forest, it is the mean of the trees' shares."""
        return self._shares(self._scores(X))

    def predict(self, X: Any) -> Array:
        """The most probable class."""
        return self.classes_[majority(self.predict_proba(X))]

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """The probabilities after each stage: a forest's first tree, its first two, and so on."""
        return map(self._shares, self._staged_scores(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The most probable class after each stage."""
        return (self.classes_[majority(shares)] for shares in self.staged_predict_proba(X))
