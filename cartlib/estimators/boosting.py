"""The two boosted estimators."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..core.boost import LogLoss, SquaredError, boost, subsample, targets_of
from ..core.tree import Tree, total_of
from ..engine import SQUARED_ERROR, Array, Trees
from ..engine.growing.allocating import Target
from ..inputs.parameters import Settings, number, share, whole
from ..model import Ensemble, Steps, as_shares, gains_of
from .base import Classifier, Regressor, cart_settings
from .ensemble import EnsembleEstimator
from .growers import Grower
from .parallel import Progress
from .training import Training


def for_residuals(data: Training) -> Training:
    """Whatever the target is, boosting grows regression trees, and reads each column often."""
    return data._replace(
        table=data.table._replace(x=data.table.x.by_columns()),
        target=Target(y=data.target.y, n_classes=0, kind=SQUARED_ERROR),
        classes=None,
        target_name="correction",
    )


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(EnsembleEstimator):
    """The methods of both boosted models."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    subsample: float = 1.0
    max_depth: int | None = 3
    max_bins: int | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the stages. The table is encoded and sorted once for all of them."""
        n_stages = whole("n_estimators", self.n_estimators, 1)
        part = share("subsample", self.subsample)
        rate = number("learning_rate", self.learning_rate)
        data = self._prepare(X, y, sample_weight)
        n_classes = data.target.n_classes
        if n_classes == 1:
            raise ValueError("y has only one class; boosting needs at least two.")

        loss = LogLoss(n_classes) if n_classes else SquaredError()
        targets = targets_of(data.target.y, n_classes)
        start = loss.best_constant(targets, data.weight)
        rng = np.random.default_rng(data.seed)
        samples = (subsample(data.weight, part, rng) for _ in range(n_stages))
        grower = Grower(for_residuals(data))

        def grow_tree(residuals: Array, weight: Array) -> tuple[Tree, Array]:
            seed = int(rng.integers(2**32))
            tree = grower.grow(weight, seed, y=residuals, n_jobs=data.n_jobs)
            return tree, grower.leaves_of_last(tree)

        with grower, Progress(n_stages, "stage") as progress:
            trees = boost(grow_tree, targets, start, loss, rate, progress.over(samples))
        self.model_ = Ensemble(
            first=grower.data.model(trees[0]),
            joined=Trees.of(*trees),
            classes=data.classes,
            steps=Steps(start=start, rate=rate),
        )
        return self

    def _scores(self, X: Any) -> Array:
        steps = self.model_.steps
        return self._in_blocks(partial(total_of, start=steps.start.ravel(), rate=steps.rate), X)

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        x = self._convert(X).by_columns()
        trees = self.model_.trees
        scores = self.model_.steps.start
        trees_a_stage = len(scores)
        for first in range(0, len(trees), trees_a_stage):
            stage = trees[first : first + trees_a_stage]
            corrections = np.array([tree.predict(x)[:, 0] for tree in stage])
            scores = scores + self.model_.steps.rate * corrections
            yield scores.T

    @property
    def estimators_(self) -> Array:
        """The regression trees, with a row per stage and, for over two classes, a column each."""
        trees_a_stage = len(self.model_.steps.start)
        return np.array(self._members(), object).reshape(-1, trees_a_stage)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the gain of all the trees."""
        gains = [gains_of(tree, self.model_.schema) for tree in self.model_.trees]
        return as_shares(np.sum(gains, axis=0))


class GradientBoostingRegressor(Regressor, Boosting):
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

    def _settings(self) -> Settings:
        return cart_settings(self)._replace(adds_level_means=True, max_bins=self.max_bins)


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(Classifier, Boosting):
    """Boosted regression trees on log loss, for any number of classes.

    It takes `GradientBoostingRegressor`'s parameters, and `ClassificationTree`'s `class_weight`.
    """

    class_weight: Mapping[Any, float] | str | None = None

    def _settings(self) -> Settings:
        return cart_settings(self)._replace(
            adds_level_means=True,
            max_bins=self.max_bins,
            classifies=True,
            class_weight=self.class_weight,
        )

    def _shares(self, scores: Array) -> Array:
        n_classes = len(self.classes_)
        chances = LogLoss(n_classes).prediction(scores.T).T
        return np.hstack([1 - chances, chances]) if n_classes == 2 else chances

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class."""
        return self._shares(self._scores(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """The probabilities after each stage."""
        return map(self._shares, self._staged_scores(X))

    def decision_function(self, X: Any) -> Array:
        """The log odds of the second class or, with more classes, a score for each."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores
