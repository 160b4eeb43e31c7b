"""The two boosted estimators."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np

from ..core.boost import LogLoss, Loss, SquaredError, Stage, boost
from ..core.tree import total_of
from ..engine.growing.criterion import SQUARED_ERROR
from ..engine.growing.workspace import Target
from ..engine.primitives import Array
from ..engine.sampling import subsample
from ..inputs.parameters import number, share, whole
from .base import Binary, as_shares, gains_of
from .ensemble import Ensemble, EnsembleClassifier, EnsembleRegressor
from .growers import Grower
from .parallel import Progress


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Binary):
    """The methods of both boosted models."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    subsample: float = 1.0
    max_depth: int | None = 3
    max_bins: int | None = None
    _loss: ClassVar[Loss] = SquaredError()
    _adds_level_means = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the stages. The table is encoded and sorted once for all of them."""
        n_stages = whole("n_estimators", self.n_estimators, 1)
        part, rate = share("subsample", self.subsample), number("learning_rate", self.learning_rate)
        data = self._prepare(X, y, sample_weight)
        codes, n_classes, rng = *data.target[:2], np.random.default_rng(data.seed)
        if n_classes == 1:
            raise ValueError("y has only one class; boosting needs at least two.")
        goal = codes[None] if n_classes <= 2 else 1.0 * (codes == np.arange(n_classes)[:, None])
        table = data.table._replace(x=data.table.x.by_columns())
        grower = Grower(data._replace(table=table, target=Target(codes, 0, SQUARED_ERROR)))

        def grow(residuals: Array) -> Stage:
            stage = Stage([], [], subsample(data.weight, part, rng))
            for row in residuals:
                stage.trees.append(grower(stage.weight, int(rng.integers(2**32)), row, data.n_jobs))
                stage.leaves.append(grower.leaves_of_last(stage.trees[-1]))
            return stage

        start, trees = self._loss.best_constant(goal, data.weight), []
        with grower, Progress(n_stages, "stage") as progress:
            for stage in islice(boost(grow, goal, start, self._loss, rate), n_stages):
                trees += stage.trees
                progress.add(1)
        first = data.model(trees[0])._replace(classes=None, target_name="correction")
        self.model_ = Ensemble(self, first, data.classes, trees, {"start": start, "rate": rate})
        return self

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        x, trees, learned = self._convert(X).by_columns(), self.model_.trees, self.model_.learned
        scores = learned["start"]
        for first in range(0, len(trees), len(scores)):
            steps = [tree.predict(x)[:, 0] for tree in trees[first : first + len(scores)]]
            yield (scores := scores + learned["rate"] * np.array(steps)).T

    def _scores(self, X: Any) -> Array:
        start, rate = self.model_.learned["start"].ravel(), self.model_.learned["rate"]
        score = partial(total_of, start=start, rate=rate)
        return self.model_.in_blocks(score, self._convert(X), self.n_jobs)

    @property
    def estimators_(self) -> Array:
        """The regression trees, with a row per stage and, for over two classes, a column each."""
        return np.array(self.model_.members, object).reshape(-1, len(self.model_.learned["start"]))

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the gain of all the trees."""
        gains = [gains_of(tree, self.model_.schema) for tree in self.model_.trees]
        return as_shares(np.sum(gains, axis=0))


class GradientBoostingRegressor(EnsembleRegressor, Boosting):
    """Boosted regression trees, on squared error.

    Parameters
    ----------
    n_estimators : int
        The number of stages.
    learning_rate : float
        How much of each tree is added.
    subsample : float
        The share of the rows that each stage draws, without replacement.
    max_bins : int or None
        Cut a number, date or ordered category only between this many bins of about equal weight,
        which is faster on large tables; 255 is usual. None tries every cut.

    Notes
    -----
    The other parameters are those of `RegressionTree`, and apply to each tree.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(EnsembleClassifier, Boosting):
    """Boosted regression trees on log loss, for any number of classes.

    It takes `GradientBoostingRegressor`'s parameters, and `ClassificationTree`'s `class_weight`.
    """

    class_weight: Mapping[Any, float] | str | None = None
    _loss = LogLoss()

    def _shares(self, scores: Array) -> Array:
        chances = self._loss.prediction(scores.T).T
        return np.hstack([1 - chances, chances]) if scores.shape[1] == 1 else chances

    def decision_function(self, X: Any) -> Array:
        """The log odds of the second class or, with more classes, a score for each."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores
