"""What every estimator shares: taking the user's data in, and scikit-learn's conventions."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from ..core.impurity import CLASS_CRITERIA, CUSTOM, SQUARED_ERROR
from ..engine.compiler import Array, Callback
from ..engine.nodes import Matrix, Tree
from ..engine.sorting import SortedTable, sort_table
from ..engine.workspace import Limits, Target
from ..inputs.parameters import jobs_of, limits_of, one_of, seed_of
from ..inputs.table import Schema, convert_table, learn_table
from ..inputs.targets import class_target, known_classes, numeric_target, row_weights
from ..show.model import Model


class Training(NamedTuple):
    """A fit's data and settings: checked, encoded and sorted once, for any number of trees."""

    schema: Schema
    table: SortedTable
    target: Target
    classes: Array | None
    target_name: str
    weight: Array
    limits: Limits
    seed: int
    n_jobs: int

    def model(self, tree: Tree) -> Model:
        return Model(tree, self.schema, self.classes, self.target_name)


class Estimator(BaseEstimator):
    # All that a fit learns is stored in one step, so a failed fit changes nothing.
    _state: Any
    _classifies = False
    _subset_kinds: tuple[str, ...] = ("category",)  # the kinds of column with no threshold
    random_state: Any

    def _keep(self, parameters: dict[str, Any]) -> None:
        """Store a constructor's arguments unchanged, as scikit-learn requires."""
        self.__dict__.update({name: value for name, value in parameters.items() if name != "self"})

    @property
    def _fitted(self) -> Any:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return self._state

    @property
    def _model(self) -> Model:
        return self._fitted.model

    def __sklearn_is_fitted__(self) -> bool:
        return "_state" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _criterion(self) -> Any:
        return vars(self).get("criterion", "gini")

    def _prepare(
        self, X: Any, y: Any, sample_weight: Any, schema: Schema | None = None
    ) -> Training:
        seed, n_jobs = seed_of(self.random_state), jobs_of(vars(self).get("n_jobs"))
        schema, x = learn_table(X) if schema is None else (schema, self._convert(X))
        weight = row_weights(sample_weight, x.n_rows)
        limits = limits_of(self, int(np.count_nonzero(weight)), x.n_columns)
        classes, criterion = None, self._criterion()
        if not self._classifies:
            target = Target(numeric_target(y, x.n_rows), 0, SQUARED_ERROR)
        else:
            classes, codes = class_target(y, x.n_rows)
            if callable(criterion):
                target = Target(codes, len(classes), CUSTOM, Callback(criterion))
            else:
                name = one_of("criterion", criterion, CLASS_CRITERIA, ", or a function")
                target = Target(codes, len(classes), CLASS_CRITERIA[name])
        n_levels, share = schema.n_levels(*self._subset_kinds), limits.n_searched / x.n_columns
        table = sort_table(x, n_levels, share, n_jobs)
        name = "y" if getattr(y, "name", None) in (None, "") else str(y.name)
        return Training(schema, table, target, classes, name, weight, limits, seed, n_jobs)

    def _convert(self, X: Any) -> Matrix:
        return convert_table(X, self._model.schema, type(self).__name__)

    @property
    def n_features_in_(self) -> int:
        """The number of columns seen in `fit`."""
        return len(self._model.schema.columns)

    @property
    def feature_names_in_(self) -> Array:
        """Their names, if all were strings."""
        labels = self._model.schema.labels
        if not labels or not all(isinstance(label, str) for label in labels):
            raise AttributeError("The training table had no column names.")
        return np.array(labels, object)


class Classifier(ClassifierMixin):
    _classifies = True
    _model: Model

    @property
    def classes_(self) -> Array:
        """The classes, sorted; the columns of `predict_proba` are in this order."""
        assert self._model.classes is not None
        return self._model.classes

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows classified correctly, for labels of any type."""
        guess, classes = self.predict(X), self.classes_
        right = known_classes(guess, len(guess), classes) == known_classes(y, len(guess), classes)
        return float(np.average(right, weights=row_weights(sample_weight, len(guess))))


def as_shares(gains: Array) -> Array:
    return gains / (gains.sum() or 1.0)
