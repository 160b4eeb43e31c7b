"""What every estimator shares: taking the user's data in, and scikit-learn's conventions."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError

from ..core.tree import Tree
from ..engine.growing.criterion import CLASS_CRITERIA, CUSTOM, SQUARED_ERROR, Callback
from ..engine.growing.workspace import Limits, Target
from ..engine.primitives import Array, read_only
from ..engine.table.fingerprint import fingerprint
from ..engine.table.matrix import Matrix
from ..engine.table.sorting import SortedTable, few_values, sort_table
from ..inputs.parameters import class_weights, jobs_of, limits_of, one_of, seed_of, whole
from ..inputs.schema import Schema
from ..inputs.table import convert_table, learn_table
from ..inputs.targets import check_index, class_target, known_classes, numeric_target, row_weights
from ..model import Model
from .level_means import goals_of, with_level_means
from .parallel import in_threads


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
        weighted = bool(np.count_nonzero(self.weight) > np.count_nonzero(self.weight == 1))
        return Model(tree, self.schema, self.classes, self.target_name, tree, weighted)

    def for_stump(self, values: Array, n_levels: int, min_samples_leaf: int) -> "Training":
        """One column in place of the table, for one split that no other limit can refuse."""
        x, run_all = Matrix.of(values[:, None]), partial(in_threads, n_jobs=1)
        table = sort_table(x, np.array([n_levels]), self.weight, 0, 0, run_all)
        limits = Limits(1, 2, min_samples_leaf, 0, 0.0, 1, many_levels=max(2, int(n_levels)))
        return self._replace(table=table, limits=limits)

    def fingerprint(self) -> float:
        return fingerprint(self.table.x, read_only(self.target.y), read_only(self.weight))


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(BaseEstimator):
    """The fields of an estimator, here and in its subclasses, are its parameters."""

    _subset_kinds = {"category"}  # the kinds of column with no threshold
    _adds_level_means = False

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

    def _criterion(self) -> Any:
        return vars(self).get("criterion", "gini")

    def _prepare(self, X: Any, y: Any, sample_weight: Any, schema: Any = None) -> Training:
        seed, n_jobs = 0 if schema else seed_of(self.random_state), jobs_of(self.n_jobs)
        schema, x = learn_table(X) if schema is None else (schema, self._convert(X))
        check_index(X, y=y, sample_weight=sample_weight)
        weight = row_weights(sample_weight, x.n_rows)
        classes, criterion = None, self._criterion()
        if not isinstance(self, Classifier):
            target = Target(numeric_target(y, x.n_rows), 0, SQUARED_ERROR)
        else:
            classes, codes = class_target(y, x.n_rows)
            if (wanted := vars(self)["class_weight"]) is not None:
                weight = weight * class_weights(wanted, classes, codes, weight)
                weight = row_weights(weight, x.n_rows, "class_weight x sample_weight")
            risk = one_of("prune_by", vars(self).get("prune_by", "error"), ("error", "impurity"))
            by_errors = risk == "error"
            if callable(criterion):
                target = Target(codes, len(classes), CUSTOM, by_errors, Callback(criterion))
            else:
                name = one_of("criterion", criterion, CLASS_CRITERIA, ", or a function")
                target = Target(codes, len(classes), CLASS_CRITERIA[name], by_errors)
        limits = limits_of(self, int(np.count_nonzero(weight)), x.n_columns)
        name = "y" if getattr(y, "name", None) in (None, "") else str(y.name)
        if self._adds_level_means:
            goals = partial(goals_of, target.y, classes, name)
            schema, x = with_level_means(schema, x, target, goals, weight, limits.many_levels, seed)
            share = limits.max_features / schema.n_given
            limits = limits._replace(max_features=round(share * x.n_columns))
        max_bins = whole("max_bins", vars(self).get("max_bins"), 2, 0)
        n_levels, n_leaves = schema.n_levels(*self._subset_kinds), limits.most_leaves(x.n_rows)
        few = few_values(x, limits.max_features, n_leaves, target.n_classes or 1)
        run_all = partial(in_threads, n_jobs=n_jobs if x.cells.size > 250_000 else 1)
        table = sort_table(x, n_levels, weight, few, max_bins, run_all)
        return Training(schema, table, target, classes, name, weight, limits, seed, n_jobs)

    def _convert(self, X: Any) -> Matrix:
        return convert_table(X, self.model_.schema, type(self).__name__)

    def save(self, path: Any) -> None:
        """Write the fitted model as JSON, for `cartlib.load`. A failure changes no file."""
        from ..export.saving import save  # which needs every estimator

        save(self, path)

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


@dataclass(eq=False, repr=False, kw_only=True)
class Binary(Estimator):
    """The further parameters of all that grow CART's trees."""

    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    max_features: float | str | None = None
    many_levels: int | None = 32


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
        guess, classes = self.predict(X), self.classes_
        right = known_classes(guess, len(guess), classes) == known_classes(y, len(guess), classes)
        return float(np.average(right, weights=row_weights(sample_weight, len(guess))))


def gains_of(tree: Tree, schema: Schema) -> Array:
    """The gain of a tree's splits on each of the user's columns."""
    return schema.by_given_column(tree.gain_by_column(len(schema.columns)))


def as_shares(gains: Array) -> Array:
    return gains / (gains.sum() or 1.0)
