"""The three tree estimators: parameters, and calls down to the algorithms."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..core.id3 import CHOICES
from ..core.prune import Path
from ..core.tree import Tree
from ..core.validate import (
    Data,
    Fold,
    Losses,
    Scores,
    alphas_to_try,
    choose_subtree,
    cross_validate,
    scores_of,
)
from ..engine import Array
from ..export import candidates, describe, explain, sql
from ..export.display import Text
from ..inputs.parameters import Settings, number, one_of, refusal, whole
from ..inputs.targets import check_index
from ..model import as_shares, gains_of
from .base import Classifier, Estimator, Regressor, cart_settings
from .editing import check_is_training_data, column_named, split_by_hand
from .folds import make_folds
from .growers import Grower, ready_for_id3
from .parallel import Progress, spread
from .training import Training, prepare

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HUGE = 10_000_000  # cells. Past this, folds sort the table afresh, to spare a copy of its order


def score_path(grower: Grower, folds: list[Fold], path: Path) -> Scores:
    """Cross-validate the subtrees on a path. If there are several workers, each takes a fold."""
    data = grower.data
    rows = Data(
        x=data.table.x, y=data.target.y, weight=data.weight, regression=data.classes is None
    )
    alphas = alphas_to_try(path.alpha)
    # With the same draws of columns, a fold's tree is more like the one that it helps to prune.
    grow_tree = partial(grower.grow, seed=data.seed)
    with Progress(len(folds), "fold") as progress:
        if data.n_jobs == 1:
            losses = cross_validate(grow_tree, rows, progress.over(folds), alphas)
        else:
            arguments = [(grow_tree, rows, [fold], alphas) for fold in folds]
            parts = list(progress.over(spread(cross_validate, arguments, data.n_jobs)))
            total, squares = np.sum(parts, axis=0)
            losses = Losses(total=total, squares=squares)
    return scores_of(losses, rows, folds)


@dataclass(eq=False, repr=False, kw_only=True)
class TreeEstimator(Estimator):
    """The methods of `RegressionTree`, `ClassificationTree` and `ID3Tree`."""

    alpha: float | str | None = None
    cv: Any = 10
    rule: str = "min"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if `alpha` says so.

        `X` is a pandas or polars DataFrame, an array or a list of rows. Columns may hold numbers,
        booleans, dates, text or categories, and missing values. A row of weight 0 is absent.
        """
        by_cv = isinstance(self.alpha, str) and self.alpha == "cv"
        alpha = None
        if not by_cv and self.alpha is not None:
            alpha = number("alpha", self.alpha, "None, 'cv' or a number, 0 or more")
        one_of("rule", self.rule, ("min", "1se"))
        data = self._prepare(X, y, sample_weight)
        folds = make_folds(self.cv, X, data.target, data.weight, data.seed) if by_cv else []

        is_huge = data.table.x.cells.size > HUGE and data.n_jobs == 1
        with Grower(data, alone=is_huge or not by_cv) as grower:
            tree = grower.grow(data.weight, data.seed, n_jobs=data.n_jobs)
            model = data.model(tree)._replace(fingerprint=data.fingerprint())
            if self.alpha is not None:
                model = model._replace(known_path=model.path())
            if by_cv:
                scores = score_path(grower, folds, model.path())
                model = model._replace(scores=scores)
                alpha = float(model.path().alpha[choose_subtree(scores, self.rule)])
        self.model_ = model if alpha is None else model.pruned(alpha)
        return self

    def _prepare_again(self, X: Any, y: Any, sample_weight: Any) -> Training:
        """The training data once more, read as at `fit`. Nothing is drawn from `random_state`."""
        x = self._convert(X)
        check_index(X, y=y, sample_weight=sample_weight)
        settings = self._settings()._replace(random_state=0)
        return prepare(self.model_.schema, x, y, sample_weight, settings)

    def _branch(self, node: int) -> Array:
        """For each node, whether it is this one or descends from it."""
        tree = self.model_.tree
        if whole("node", node, 0) >= len(tree.nodes):
            raise refusal("node", node, f"below {len(tree.nodes)}, the number of nodes")
        return tree.is_below(node)

    def _weight_in(self, node: int, data: Training) -> Array:
        """The weights of the rows that reach a node, and 0 for the others."""
        reached = self.model_.tree.apply(data.table.x)
        return np.where(self._branch(node)[reached], data.weight, 0.0)

    def apply(self, X: Any) -> Array:
        """The node where each row ends, as numbered in `nodes()`."""
        return self.model_.tree.apply(self._convert(X))

    def predict(self, X: Any) -> Array:
        """The mean, or the majority class, of each row's leaf."""
        reached = self.apply(X)
        # Take a majority for each row or for each node, whichever are fewer.
        if len(reached) < len(self.model_.tree.nodes):
            return self.model_.predictions(reached)
        return self.model_.predictions()[reached]

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return self.model_.tree.n_leaves

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return int(self.model_.tree.nodes["depth"][-1])

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the tree's total gain."""
        return as_shares(gains_of(self.model_.tree, self.model_.schema))

    @property
    def alpha_(self) -> float | None:
        """The alpha at which the tree was pruned; None if it was not."""
        return self.model_.alpha

    @property
    def cv_results_(self) -> pd.DataFrame:
        """The pruning path, with each subtree's `cv_error` (mean loss per row) and `cv_se`."""
        scores = self.model_.scores
        if scores is None:
            raise AttributeError("cv_results_ needs a tree fitted with alpha='cv'.")
        return self.pruning_path().assign(cv_error=scores.error, cv_se=scores.se)

    def pruning_path(self) -> pd.DataFrame:
        """The optimal subtrees of the tree as grown: `alpha` (from which each is optimal),
        `n_leaves`, `risk`, and alpha on rpart's scale (`cp`) and scikit-learn's (`ccp_alpha`).
        """
        path = self.model_.path()
        root = self.model_.grown.nodes[0]
        table = {"alpha": path.alpha, "n_leaves": path.n_leaves, "risk": path.risk}
        table["cp"] = path.alpha / (root["risk"] or 1.0)
        if not self.model_.grown.by_errors:
            table["ccp_alpha"] = path.alpha / root["weight"]
        return pd.DataFrame(table)

    def prune(self, alpha: float | None = None, n_leaves: int | None = None) -> Self:
        """A new fitted estimator, cut from the tree as grown: the subtree for `alpha`, or the
        largest on the pruning path with at most `n_leaves` leaves.
        """
        if (alpha is None) == (n_leaves is None):
            raise ValueError("Give prune either alpha or n_leaves.")
        path = self.model_.path()
        if alpha is None:
            is_small_enough = path.n_leaves <= whole("n_leaves", n_leaves, 1)
            alpha = path.alpha[is_small_enough.argmax()]
        pruned = copy.copy(self)
        pruned.alpha = number("alpha", alpha)
        pruned.model_ = self.model_._replace(known_path=path).pruned(pruned.alpha)
        return pruned

    def nodes(self) -> pd.DataFrame:
        """A row per node. Node 0 is the root, and the rest follow level by level.

        `condition` leads into the node; `feature`, `threshold` and `gain` are of its own test, and
        `missing_to` is the child that a missing value takes. `gain` is the decrease in weight x
        impurity; in `ID3Tree` it is the information gain in bits.
        """
        return describe.node_table(self.model_, multiway=isinstance(self, ID3Tree))

    def rules(self) -> pd.DataFrame:
        """A row per leaf, from left to right, with the conditions on its path merged.

        Every possible row meets exactly one rule, the one that `predict` follows. So ID3 also has
        a rule for each node at which a value with no branch stops.
        """
        return describe.rule_table(self.model_)

    def to_text(self) -> str:
        """The tree as indented text."""
        return describe.tree_text(self.model_)

    def to_sql(self, dialect: str | None = None, rate_of: Any = None) -> str:
        """The rules as one SQL `CASE` expression, which gives `predict`'s answer for every row.

        `dialect` is "sqlite", "duckdb", "postgresql" or "mysql", which serves MariaDB too. With
        None, the SQL is for SQLite or DuckDB, on columns of the right types, and fails elsewhere.
        `rate_of` names a class, whose share in `predict_proba` then takes the place of the label.
        The query stops with an error at an absent column, or at a cell that it cannot read.
        """
        return Text(sql.tree_sql(self.model_, dialect, self.model_.position_of(rate_of)))

    def explain(self, row: Any) -> str:
        """One row's path, in words. `row` is a dict, a Series, a list or a one-row table."""
        if isinstance(row, Mapping | pd.Series):
            row = pd.DataFrame([dict(row)])
        x = self._convert([row] if np.ndim(row) == 1 else row)
        if x.n_rows != 1:
            raise ValueError(f"explain takes one row, not {x.n_rows}.")
        return explain.explanation(self.model_, x)

    def candidate_splits(
        self, X: Any, y: Any, node: int = 0, sample_weight: Any = None
    ) -> pd.DataFrame:
        """Every split weighed at a node, best first. Pass the training data, weights too.

        A category of many levels competes by its `gain` less its `charge`, if any is left.
        """
        data = self._prepare_again(X, y, sample_weight)
        weight = self._weight_in(node, data)
        if not weight.any():
            raise ValueError(f"No row of X reaches node {node}.")
        root = Grower(data, alone=True).planted(weight)
        if data.id3_choice is None:
            return candidates.binary_candidates(root, data.schema)
        root, attributes = ready_for_id3(root, data.id3_choice)
        return candidates.multiway_candidates(root, attributes, data.schema)

    def plot(self, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Draw the tree, and return the Axes. `cartlib.plot_tree` lists the options."""
        from ..plots import plot_tree

        return plot_tree(self, ax, **options)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            return {"text/plain": repr(self)}
        from ..plots.tree import picture

        return picture(self.model_)

    _repr_html_ = None  # a notebook shows the picture, not scikit-learn's box of parameters


@dataclass(eq=False, repr=False, kw_only=True)
class CartTree(TreeEstimator):
    """The further methods of `RegressionTree` and `ClassificationTree`."""

    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    max_features: float | str | None = None
    many_levels: int | None = 32

    def _edited(self, tree: Tree) -> Self:
        edited = copy.copy(self)
        edited.alpha = None
        edited.model_ = self.model_.with_tree(tree)
        return edited

    def snip(self, node: int) -> Self:
        """A new fitted estimator in which this node, as numbered in `nodes()`, is a leaf."""
        return self._edited(self.model_.tree.subtree(keep_split=~self._branch(node)))

    def split(
        self, X: Any, y: Any, node: int, feature: Any, cut: Any = None, sample_weight: Any = None
    ) -> Self:
        """A new fitted estimator in which this node has two leaves, whatever the stopping rules.

        `cut` is a threshold on `feature`, a set of levels that go left, or None for the best cut.
        Pass the training data, weights too.
        """
        data = self._prepare_again(X, y, sample_weight)
        check_is_training_data(self.model_, data)
        j = column_named(feature, data.schema)
        inside = data._replace(weight=self._weight_in(node, data))
        return self._edited(split_by_hand(self.model_.tree, node, inside, j, cut))


class RegressionTree(Regressor, CartTree):
    """A CART tree that predicts a number: the mean of its leaf.

    Parameters
    ----------
    max_depth : int or None
        The most tests on any path.
    min_samples_split : int or float
        The rows a node needs to be split; a float is a share of all rows.
    min_samples_leaf : int or float
        The rows that each child must get; a float is a share of all rows.
    max_leaf_nodes : int or None
        A budget of leaves, spent on the largest gains first.
    min_impurity_decrease : float
        The least gain worth a split, divided by the total weight.
    max_features : int, float, "sqrt", "log2" or None
        How many columns, drawn at random, each node searches.
    many_levels : int or None
        A category with more levels than this pays, out of each gain, about what its levels would
        gain by luck. An ensemble also gives it a column of its levels' means. None is plain CART.
    alpha : None, float or "cv"
        The price of a leaf in ``risk + alpha * leaves``, where risk is the RSS. None does not
        prune; "cv" chooses by cross-validation. scikit-learn's ``ccp_alpha`` is ``alpha / n``.
    cv : int, splitter or list of (train, test) rows
        The folds. An integer shuffles, and stratifies classes.
    rule : "min" or "1se"
        Take the least cross-validated error, or the smallest tree within one standard error of it.
    n_jobs : int or None
        Threads, as in joblib. The tree is the same for any number.
    random_state : int, random generator or None
        Draws the folds and `max_features`.
    """

    def _settings(self) -> Settings:
        return cart_settings(self)


@dataclass(eq=False, repr=False, kw_only=True)
class ClassificationTree(Classifier, CartTree):
    """A CART tree that predicts a class.

    Parameters
    ----------
    criterion : "gini", "entropy", "misclassification" or a function
        The impurity to grow by. A function takes an array of class proportions and returns a
        number; it is compiled if numba can compile it, and otherwise runs as (slow) Python.
    class_weight : dict, "balanced" or None
        Multiplies the weight of each class's rows; "balanced" makes all classes weigh the same.
        `predict_proba` then gives shares of weight, which are not probabilities.
    prune_by : "error" or "impurity"
        The risk: misclassified rows, as in rpart, or weight x impurity, as in scikit-learn. The
        second keeps splits that only sharpen a probability, and cross-validates the Brier loss.

    Notes
    -----
    The other parameters are those of `RegressionTree`.
    """

    criterion: str | Callable[[Array], float] = "gini"
    class_weight: Mapping[Any, float] | str | None = None
    prune_by: str = "error"

    def _settings(self) -> Settings:
        return cart_settings(self)._replace(
            classifies=True,
            criterion=self.criterion,
            class_weight=self.class_weight,
            prune_by=self.prune_by,
        )

    def predict_proba(self, X: Any) -> Array:
        """The share of each class in each row's leaf."""
        return self.model_.tree.predict(self._convert(X))


@dataclass(eq=False, repr=False, kw_only=True)
class ID3Tree(Classifier, TreeEstimator):
    """Quinlan's ID3: a branch for each value of a category, and a threshold on a number.

    An empty branch, and a value that has no branch, get the majority of the node above.

    Parameters
    ----------
    criterion : "gain", "gain_ratio", "least_values", "most_values" or "random"
        How a node chooses among the attributes that would divide its rows.

    Notes
    -----
    The other parameters are as in `RegressionTree` and `ClassificationTree`. `n_jobs` is for folds.
    """

    criterion: str = "gain"
    class_weight: Mapping[Any, float] | str | None = None
    prune_by: str = "error"

    def _settings(self) -> Settings:
        return Settings(
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            n_jobs=self.n_jobs,
            random_state=self.random_state,
            classifies=True,
            criterion="entropy",
            class_weight=self.class_weight,
            prune_by=self.prune_by,
            id3_choice=one_of("criterion", self.criterion, CHOICES),
        )

    def predict_proba(self, X: Any) -> Array:
        """The share of each class in each row's leaf."""
        return self.model_.tree.predict(self._convert(X))
