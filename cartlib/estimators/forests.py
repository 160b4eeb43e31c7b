"""The two forest estimators."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import Any, Self

import numpy as np
from sklearn.metrics import r2_score

from ..core.forest import average, out_of_bag, samples, seeds_of_trees
from ..core.leaf import class_shares, majority
from ..engine import Array, Trees
from ..inputs.parameters import Settings, refusal, whole
from ..model import Ensemble, OutOfBag, as_shares, gains_of
from .base import Classifier, Regressor, cart_settings
from .ensemble import EnsembleEstimator
from .growers import Grower
from .parallel import Progress, spread
from .training import Training
from .trees import TreeEstimator


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(EnsembleEstimator):
    """The methods of both forests."""

    n_estimators: int = field(default=100, kw_only=False)
    max_features: float | str | None = 1.0
    bootstrap: bool = True
    oob_score: bool | Callable[[Array, Array], float] = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. The table is encoded and sorted once for all of them."""
        n_trees = whole("n_estimators", self.n_estimators, 1)
        if not callable(self.oob_score) and self.oob_score not in (True, False, None):
            raise refusal("oob_score", self.oob_score, "True, False or a function")
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: otherwise no row is out of bag.")
        data = self._prepare(X, y, sample_weight)

        arguments = zip(
            self._weights(data, n_trees), seeds_of_trees(n_trees, data.seed), strict=True
        )
        with Grower(data) as grower, Progress(n_trees, "tree") as progress:
            trees = list(progress.over(spread(grower.grow, arguments, data.n_jobs)))

        first = data.model(trees[0])
        if self.bootstrap:
            first = first._replace(weighted=True)
        model = Ensemble(first=first, joined=Trees.of(*trees), classes=data.classes)
        if self.oob_score:
            means = out_of_bag(trees, self._weights(data, n_trees), data.table.x)
            model.out_of_bag = self._score_out_of_bag(data, means)
        self.model_ = model
        return self

    def _weights(self, data: Training, n_trees: int) -> Iterator[Array]:
        """Each tree's. They are drawn again when needed, which spares keeping them all."""
        if self.bootstrap:
            return samples(data.weight, n_trees, data.seed)
        return repeat(data.weight, n_trees)

    def _score_out_of_bag(self, data: Training, means: Array) -> OutOfBag:
        """Rows that every tree saw have no prediction, and are left out of the error."""
        scored = ~np.isnan(means[:, 0]) & (data.weight > 0)
        if scored.sum() < 2:
            raise ValueError("Too few rows were out of bag for oob_score: use more trees or rows.")
        weight = data.weight[scored]
        if data.classes is None:
            prediction = means[:, 0]
            truth = data.target.y[scored]
            guess = prediction[scored]
            error = np.average((truth - guess) ** 2, weights=weight)
            score = r2_score(truth, guess, sample_weight=weight)
        else:
            prediction = means
            truth = data.classes[data.target.y[scored].astype(int)]
            guess = data.classes[majority(class_shares(means[scored]))]
            error = np.average(truth != guess, weights=weight)
            score = 1 - error
        if callable(self.oob_score):
            score = self.oob_score(truth, guess)
        return OutOfBag(error=float(error), score=float(score), prediction=prediction)

    def _scores(self, X: Any) -> Array:
        return self._in_blocks(average, X)

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        x = self._convert(X)
        totals = accumulate(tree.predict(x) for tree in self.model_.trees)
        return (total / n_trees for n_trees, total in enumerate(totals, 1))

    def _out_of_bag(self) -> OutOfBag:
        if self.model_.out_of_bag is None:
            raise AttributeError("Out-of-bag results need a forest fitted with oob_score=True.")
        return self.model_.out_of_bag

    @property
    def estimators_(self) -> list[TreeEstimator]:
        """The trees, each an estimator of its own."""
        return self._members()

    @property
    def oob_error_(self) -> float:
        """Mean squared error, or error rate, with each row predicted by the trees that lack it."""
        return self._out_of_bag().error

    @property
    def oob_score_(self) -> float:
        """The same as R² or accuracy, or by the metric given as `oob_score`."""
        return self._out_of_bag().score

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of a tree's gain, averaged over the trees."""
        schema = self.model_.schema
        shares = [as_shares(gains_of(tree, schema)) for tree in self.model_.trees]
        return as_shares(np.sum(shares, axis=0))


class RandomForestRegressor(Regressor, Forest):
    """The mean of many regression trees.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None
        How many columns each node searches. All of them (None or 1.0) is bagging.
    bootstrap : bool
        Whether each tree gets a bootstrap sample, drawn in proportion to the weights, or all rows.
    oob_score : bool or function
        Whether to work out the out-of-bag results. A function is a metric of (truth, prediction).
    n_jobs : int or None
        Threads, or workers of the joblib backend selected. The forest is the same for any number.
    random_state : int, random generator or None
        Draws the samples and the columns.

    Notes
    -----
    The stopping rules are those of `RegressionTree`.
    """

    def _settings(self) -> Settings:
        return cart_settings(self)._replace(adds_level_means=True)

    @property
    def oob_prediction_(self) -> Array:
        """Each training row's out-of-bag prediction; NaN if every tree saw the row."""
        return self._out_of_bag().prediction


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(Classifier, Forest):
    """The mean class shares of many classification trees.

    It takes `RandomForestRegressor`'s parameters, and a tree's `criterion` and `class_weight`.
    """

    criterion: str | Callable[[Array], float] = "gini"
    class_weight: Mapping[Any, float] | str | None = None
    max_features: float | str | None = "sqrt"

    def _settings(self) -> Settings:
        return cart_settings(self)._replace(
            adds_level_means=True,
            classifies=True,
            criterion=self.criterion,
            class_weight=self.class_weight,
        )

    def _shares(self, scores: Array) -> Array:
        return class_shares(scores)

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class: the mean of the trees' shares."""
        return self._shares(self._scores(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """The probabilities from the first tree, the first two, and so on."""
        return map(self._shares, self._staged_scores(X))

    @property
    def oob_decision_function_(self) -> Array:
        """Each training row's out-of-bag class shares; NaN if every tree saw the row."""
        return self._out_of_bag().prediction
