"""What every estimator shares: taking the user's data in, and scikit-learn's conventions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError

from ..engine import Array, Matrix
from ..export.saving import write_file
from ..export.stored_models import Saved
from ..inputs.parameters import Settings
from ..inputs.table import convert_table, learn_table
from ..inputs.targets import check_index, known_classes, row_weights
from .training import Training, prepare


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(BaseEstimator):
    """The fields of an estimator, here and in its subclasses, are its parameters."""

    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    n_jobs: int | None = None
    random_state: Any = 0

    @cached_property
    def model_(self) -> Any:
        """All that `fit` learned. It is stored in one step, so a failed fit changes nothing."""
        raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _settings(self) -> Settings:
        """The parameters that govern the growth of a tree. Each estimator has its own."""
        raise NotImplementedError

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> Training:
        schema, x = learn_table(X)
        check_index(X, y=y, sample_weight=sample_weight)
        return prepare(schema, x, y, sample_weight, self._settings())

    def _convert(self, X: Any) -> Matrix:
        return convert_table(X, self.model_.schema, type(self).__name__)

    def save(self, path: Any) -> None:
        """Write the fitted model as JSON, for `cartlib.load`. A failure changes no file."""
        parameters = self.get_params(deep=False)
        try:
            saved = Saved(estimator=type(self).__name__, parameters=parameters, model=self.model_)
            write_file(saved, path)
        except (ValueError, LookupError) as error:
            raise ValueError(f"This model cannot be saved: {error}") from error

    @property
    def n_features_in_(self) -> int:
        """The number of columns seen in `fit`."""
        return self.model_.schema.n_given

    @property
    def feature_names_in_(self) -> Array:
        """Their names, if all were strings."""
        labels = self.model_.schema.labels
        if not labels or not all(isinstance(label, str) for label in labels):
            raise AttributeError("The training table had no column names.")
        return np.array(labels, object)


def cart_settings(estimator: Any) -> Settings:
    """The settings that CART's trees, forests and boosting have in common."""
    return Settings(
        max_depth=estimator.max_depth,
        min_samples_split=estimator.min_samples_split,
        min_samples_leaf=estimator.min_samples_leaf,
        n_jobs=estimator.n_jobs,
        random_state=estimator.random_state,
        max_leaf_nodes=estimator.max_leaf_nodes,
        min_impurity_decrease=estimator.min_impurity_decrease,
        max_features=estimator.max_features,
        many_levels=estimator.many_levels,
    )


class Regressor(RegressorMixin):
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²: the share of the variance of y that the predictions explain."""
        check_index(X, y=y, sample_weight=sample_weight)
        return super().score(X, y, sample_weight)


class Classifier(ClassifierMixin):
    model_: Any

    @property
    def classes_(self) -> Array:
        """The classes, sorted; the columns of `predict_proba` are in this order."""
        return self.model_.classes

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows classified correctly, for labels of any type."""
        check_index(X, y=y, sample_weight=sample_weight)
        labels = self.predict(X)
        n_rows = len(labels)
        guess = known_classes(labels, n_rows, self.classes_)
        truth = known_classes(y, n_rows, self.classes_)
        return float(np.average(guess == truth, weights=row_weights(sample_weight, n_rows)))
