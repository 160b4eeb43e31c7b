"""What forests and boosting have in common: predicting from scores, and showing their trees."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..core.leaf import majority
from ..engine import Array, Matrix, Trees
from ..engine.predicting.routing import block_size
from ..inputs.parameters import jobs_of
from .base import Estimator
from .parallel import in_threads
from .trees import ClassificationTree, RegressionTree, TreeEstimator


@dataclass(eq=False, repr=False, kw_only=True)
class EnsembleEstimator(Estimator):
    """A *score* is a forest's mean, or boosting's sum. There is a row of them for each row of X."""

    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    max_features: float | str | None = None
    many_levels: int | None = 32

    def _scores(self, X: Any) -> Array:
        raise NotImplementedError

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        raise NotImplementedError

    def _shares(self, scores: Array) -> Array:
        """In a classifier, the probability of each class."""
        raise NotImplementedError

    def _predictions(self, scores: Array) -> Array:
        if self.model_.classes is None:
            return scores[:, 0]
        return self.model_.classes[majority(self._shares(scores))]

    def predict(self, X: Any) -> Array:
        """A number, or the most probable class, from all the trees."""
        return self._predictions(self._scores(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The prediction after each stage: of the first tree, the first two, and so on."""
        return map(self._predictions, self._staged_scores(X))

    def _in_blocks(self, score: Callable[[Trees, Matrix], Array], X: Any) -> Array:
        """Threads take a block of rows each, through all the trees."""
        trees = self.model_.joined
        x = self._convert(X)
        n_jobs = jobs_of(self.n_jobs)
        rows_a_thread = math.ceil(x.n_rows / n_jobs)
        size = max(1000, min(rows_a_thread, 10_000 + block_size(trees)))

        def score_block(start: int) -> Array:
            return score(trees, x.rows(start, start + size).by_columns())

        starts = range(0, x.n_rows, size)
        return np.concatenate(in_threads(score_block, starts, n_jobs))

    def _members(self) -> list[TreeEstimator]:
        """Each tree as an estimator of its own, which can be drawn and explained."""
        ensemble = self.model_
        if not ensemble.members:
            kind = RegressionTree if ensemble.first.classes is None else ClassificationTree
            shared = [field.name for field in fields(kind) if hasattr(self, field.name)]
            parameters = {name: getattr(self, name) for name in shared}
            members = []
            for tree in ensemble.trees:
                member = kind(**parameters)
                member.model_ = ensemble.first.with_tree(tree)
                members.append(member)
            ensemble.members = members
        return ensemble.members
