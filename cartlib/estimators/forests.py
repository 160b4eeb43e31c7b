"""The two forest estimators."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import Any, Self

import numpy as np
from sklearn.metrics import r2_score

from ..core.forest import average, out_of_bag, samples
from ..core.leaf import class_shares, majority
from ..engine.primitives import Array
from ..inputs.parameters import refusal, whole
from .base import Binary, Training, as_shares, gains_of
from .ensemble import Ensemble, EnsembleClassifier, EnsembleRegressor
from .growers import Grower
from .trees import TreeEstimator


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Binary):
    """The methods of both forests."""

    n_estimators: int = field(default=100, kw_only=False)
    max_features: float | str | None = 1.0
    bootstrap: bool = True
    oob_score: bool | Callable[[Array, Array], float] = False
    _adds_level_means = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. The table is encoded and sorted once for all of them."""
        n_trees = whole("n_estimators", self.n_estimators, 1)
        if not callable(self.oob_score) and self.oob_score not in (True, False, None):
            raise refusal("oob_score", self.oob_score, "True, False or a function")
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: otherwise no row is out of bag.")
        data = self._prepare(X, y, sample_weight)

        def weights() -> Iterator[Array]:
            drawn = samples(data.weight, n_trees, data.seed)
            return drawn if self.bootstrap else repeat(data.weight, n_trees)

        seeds = range(data.seed << 24, (data.seed << 24) + n_trees)  # for each node's columns
        with Grower(data) as grower:
            trees = list(grower.each(weights(), seeds, "tree"))
        first = data.model(trees[0])
        first = first._replace(weighted=first.weighted or bool(self.bootstrap))
        model = Ensemble(self, first, data.classes, trees, {})
        if self.oob_score:
            model.learned = self._score_out_of_bag(data, out_of_bag(trees, weights(), data.table.x))
        self.model_ = model
        return self

    def _score_out_of_bag(self, data: Training, mean: Array) -> dict[str, Any]:
        """Rows that every tree saw have no prediction, and are left out of the error."""
        scored = ~np.isnan(mean[:, 0]) & (data.weight > 0)
        if scored.sum() < 2:
            raise ValueError("Too few rows were out of bag for oob_score: use more trees or rows.")
        y, weight, guess = data.target.y[scored], data.weight[scored], mean[scored, 0]
        if data.classes is not None:
            y, guess = y.astype(int), majority(class_shares(mean[scored]))
        error = np.average((y - guess) ** 2 if data.classes is None else y != guess, weights=weight)
        if callable(self.oob_score):
            named = (y, guess) if data.classes is None else (data.classes[y], data.classes[guess])
            score = self.oob_score(*named)
        else:
            score = r2_score(y, guess, sample_weight=weight) if data.classes is None else 1 - error
        prediction = mean[:, 0] if data.classes is None else mean
        return {"error": float(error), "score": float(score), "prediction": prediction}

    def _scores(self, X: Any) -> Array:
        return self.model_.in_blocks(average, self._convert(X), self.n_jobs)

    def _staged_scores(self, X: Any) -> Iterator[Array]:
        x = self._convert(X)
        totals = accumulate(tree.predict(x) for tree in self.model_.trees)
        return (total / n_trees for n_trees, total in enumerate(totals, 1))

    def _out_of_bag(self, name: str) -> Any:
        if not self.model_.learned:
            raise AttributeError("Out-of-bag results need a forest fitted with oob_score=True.")
        return self.model_.learned[name]

    @property
    def estimators_(self) -> list[TreeEstimator]:
        """The trees, each an estimator of its own."""
        return self.model_.members

    @property
    def oob_error_(self) -> float:
        """Mean squared error, or error rate, with each row predicted by the trees that lack it."""
        return self._out_of_bag("error")

    @property
    def oob_score_(self) -> float:
        """The same as R² or accuracy, or by the metric given as `oob_score`."""
        return self._out_of_bag("score")

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of a tree's gain, averaged over the trees."""
        gains = (gains_of(tree, self.model_.schema) for tree in self.model_.trees)
        return as_shares(np.sum([*map(as_shares, gains)], axis=0))


class RandomForestRegressor(EnsembleRegressor, Forest):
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

    @property
    def oob_prediction_(self) -> Array:
        """Each training row's out-of-bag prediction; NaN if every tree saw the row."""
        return self._out_of_bag("prediction")


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(EnsembleClassifier, Forest):
    """The mean class shares of many classification trees.

    It takes `RandomForestRegressor`'s parameters, and a tree's `criterion` and `class_weight`.
    """

    criterion: str | Callable[[Array], float] = "gini"
    class_weight: Mapping[Any, float] | str | None = None
    max_features: float | str | None = "sqrt"
    _shares = staticmethod(class_shares)

    @property
    def oob_decision_function_(self) -> Array:
        """Each training row's out-of-bag class shares; NaN if every tree saw the row."""
        return self._out_of_bag("prediction")
