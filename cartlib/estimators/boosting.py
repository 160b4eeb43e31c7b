"""Gradient boosting: add up small trees, each fitted to what the others still get wrong."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import RegressorMixin

from ..core.grow import Grower
from ..core.impurity import SQUARED_ERROR
from ..engine.compiler import Array
from ..engine.nodes import Tree
from ..engine.workspace import Target
from ..inputs.parameters import number, share, whole
from ..show.model import Model
from .base import Classifier, Estimator, Training, as_shares
from .forests import member, votes
from .parallel import Progress

# Scores have a row per tree of a stage: one for a number or two classes, otherwise one per class.


def expected(scores: Array, n_classes: int) -> Array:
    """What scores predict: the number itself, or the probability of their class."""
    return scores if not n_classes else expit(scores) if n_classes == 2 else softmax(scores, axis=0)


def starting_point(data: Training) -> tuple[Array, Array]:
    """What the scores should predict in each row, and the best constant scores."""
    y, n_classes = data.target.y, data.target.n_classes
    goal = y[None] if n_classes <= 2 else 1.0 * (y == np.arange(n_classes)[:, None])
    mean = np.average(goal, axis=1, weights=data.weight)[:, None]
    if not n_classes:
        return goal, mean
    mean = mean.clip(1e-15, 1 - 1e-15)
    return goal, np.log(mean / (1 - mean) if n_classes == 2 else mean)


def newton_step(tree: Tree, leaf: Array, chance: Array, weight: Array, n_classes: int) -> Tree:
    """Turn mean residuals, which are differences of probabilities, into changes of log odds."""
    curvature = tree.sum_up(np.bincount(leaf, weight * chance * (1 - chance), len(tree.nodes)))
    mean_curvature = curvature / tree.nodes["weight"]
    damping = 1.0 if n_classes == 2 else 1 - 1 / n_classes  # all the classes' scores move at once
    step = damping / np.where(mean_curvature > 1e-150, mean_curvature, np.inf)
    return tree._replace(value=tree.value * step[:, None])


def subsampled(weight: Array, part: float, rng: np.random.Generator) -> Array:
    if part == 1:
        return weight
    rows = np.flatnonzero(weight)
    drawn = rng.choice(rows, max(1, int(part * len(rows))), replace=False, shuffle=False)
    return weight * np.bincount(drawn, minlength=len(weight))


def boost(
    data: Training, goal: Array, start: Array, rate: float, part: float
) -> Iterator[list[Tree]]:
    """Yield stage after stage: fit trees to the residuals, and add a little of them."""
    rng, n_classes = np.random.default_rng(data.seed), data.target.n_classes
    grow = Grower(data.table, Target(goal[0], 0, SQUARED_ERROR), data.limits, data.n_jobs)
    scores = np.repeat(start, goal.shape[1], axis=1)
    while True:
        weight, stage = subsampled(data.weight, part, rng), []
        for k, prediction in enumerate(expected(scores, n_classes)):
            tree = grow(weight, seed=int(rng.integers(2**32)), y=goal[k] - prediction)
            leaf = tree.apply(data.table.x)
            if n_classes:
                tree = newton_step(tree, leaf, prediction, weight, n_classes)
            scores[k] += rate * tree.value[leaf, 0]
            stage.append(tree)
        yield stage


class Boosted(NamedTuple):
    model: Model  # for its columns and classes
    members: Array
    start: Array
    rate: float


class Boosting(Estimator):
    """The methods of both boosted models."""

    n_estimators: int
    learning_rate: float
    subsample: float

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 3,
        subsample: float = 1.0,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        max_features: float | str | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the stages. The table is encoded and sorted once for all of them."""
        n_stages, part = (
            whole("n_estimators", self.n_estimators, 1),
            share("subsample", self.subsample),
        )
        rate = number("learning_rate", self.learning_rate)
        data = self._prepare(X, y, sample_weight)
        if data.target.n_classes == 1:
            raise ValueError("y has only one class; boosting needs at least two.")
        goal, start = starting_point(data)
        stages, members = (
            boost(data, goal, start, rate, part),
            np.empty((n_stages, len(goal)), object),
        )
        with Progress(n_stages, "stage") as progress:
            for i in range(n_stages):
                for k, tree in enumerate(next(stages)):
                    members[i, k] = member(self, Model(tree, data.schema, None, "correction"))
                progress.show(i + 1)
        self._state = Boosted(data.model(tree), members, start, rate)
        return self

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        x, scores = self._convert(X), self._fitted.start
        for stage in self.estimators_:
            steps = [votes(x, tree._model.tree)[:, 0] for tree in stage]
            yield (scores := scores + self._fitted.rate * np.array(steps))

    def _scores(self, X: Any) -> Array:
        return deque(self._staged_scores(X), maxlen=1)[0]

    @property
    def estimators_(self) -> Array:
        """The regression trees: a row per stage, and a column per class if there are over two."""
        return self._fitted.members

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the gain of all the trees."""
        gains = [
            tree._model.tree.gain_by_column(self.n_features_in_) for tree in self.estimators_.flat
        ]
        return as_shares(np.sum(gains, axis=0))


class GradientBoostingRegressor(RegressorMixin, Boosting):
    """Boosted regression trees, on squared error.

    Parameters
    ----------
    n_estimators : int
        The number of stages.
    learning_rate : float
        How much of each tree is added.
    subsample : float
        The share of the rows that each stage draws, without replacement.

    Notes
    -----
    The other parameters are those of `RegressionTree`, and apply to each tree.
    """

    def predict(self, X: Any) -> Array:
        """The prediction after the last stage."""
        return self._scores(X)[0]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The prediction after each stage."""
        return (scores[0] for scores in self._staged_scores(X))


class GradientBoostingClassifier(Classifier, Boosting):
    """Boosted regression trees on log loss, for any number of classes.

    The parameters are those of `GradientBoostingRegressor`.
    """

    def _shares(self, scores: Array) -> Array:
        chances = expected(scores, len(self.classes_)).T
        return np.hstack([1 - chances, chances]) if len(scores) == 1 else chances

    def decision_function(self, X: Any) -> Array:
        """The log odds of the second class or, with more classes, a score for each."""
        scores = self._scores(X)
        return scores[0] if len(scores) == 1 else scores.T

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class."""
        return self._shares(self._scores(X))

    def predict(self, X: Any) -> Array:
        """The most probable class."""
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """The probabilities after each stage."""
        return map(self._shares, self._staged_scores(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The most probable class after each stage."""
        return (self.classes_[shares.argmax(axis=1)] for shares in self.staged_predict_proba(X))
