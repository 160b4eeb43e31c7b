"""The three tree estimators: parameters, and calls down to the algorithms."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..core.tree import Tree
from ..core.validate import choose_subtree, score_path
from ..engine.growing.attributes import CHOICES
from ..engine.predicting.held_out import Data
from ..engine.primitives import Array
from ..export import candidates, describe, explain, sql
from ..inputs.parameters import number, one_of, refusal, whole
from .base import Binary, Classifier, Estimator, Regressor, Training, as_shares, gains_of
from .editing import best_stump, graft, stump_at
from .folds import make_folds
from .growers import Grower, ID3Grower

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HUGE = 10_000_000  # cells. Past this, folds sort the table afresh, to spare a copy of its order


@dataclass(eq=False, repr=False, kw_only=True)
class TreeEstimator(Estimator):
    """The methods of `RegressionTree`, `ClassificationTree` and `ID3Tree`."""

    alpha: float | str | None = None
    cv: Any = 10
    rule: str = "min"

    def _grower(self, data: Training, alone: bool) -> Grower:
        return Grower(data, alone)

    def _branch(self, node: int) -> Array:
        if whole("node", node, 0) >= len(self.model_.tree.nodes):
            raise refusal("node", node, f"below {len(self.model_.tree.nodes)}, the number of nodes")
        return self.model_.tree.is_below(node)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if `alpha` says so.

        `X` is a pandas or polars DataFrame, an array or a list of rows. Columns may hold numbers,
        booleans, dates, text or categories, and missing values. A row of weight 0 is absent.
        """
        by_cv, alpha = isinstance(self.alpha, str) and self.alpha == "cv", None
        if not by_cv and self.alpha is not None:
            alpha = number("alpha", self.alpha, "None, 'cv' or a number, 0 or more")
        one_of("rule", self.rule, ("min", "1se"))
        data = self._prepare(X, y, sample_weight)
        folds = make_folds(self.cv, X, data.target, data.weight, data.seed) if by_cv else []
        is_huge = data.table.x.cells.size > HUGE and data.n_jobs == 1
        with self._grower(data, alone=is_huge or not by_cv) as grower:
            model = data.model(grower(data.weight, data.seed, n_jobs=data.n_jobs))
            model = model._replace(fingerprint=data.fingerprint())
            if self.alpha is not None:
                model = model._replace(known_path=(path := model.path()))
            if by_cv:
                rows = Data(data.table.x, data.target.y, data.weight, data.classes is None)
                grow_each = partial(grower.each, seeds=[data.seed] * len(folds), unit="fold")
                scores = score_path(grow_each, rows, folds, path.alpha)
                model = model._replace(scores=scores)
                alpha = float(path.alpha[choose_subtree(scores, self.rule)])
        self.model_ = model if alpha is None else model.pruned(alpha)
        return self

    def apply(self, X: Any) -> Array:
        """The node where each row ends, as numbered in `nodes()`."""
        return self.model_.tree.apply(self._convert(X))

    def predict(self, X: Any) -> Array:
        """The mean, or the majority class, of each row's leaf."""
        reached = self.apply(X)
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
        path, root = self.model_.path(), self.model_.grown.nodes[0]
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
        path, pruned = self.model_.path(), copy.copy(self)
        if alpha is None:
            alpha = path.alpha[np.argmax(path.n_leaves <= whole("n_leaves", n_leaves, 1))]
        pruned.alpha = alpha = number("alpha", alpha)
        pruned.model_ = self.model_._replace(known_path=path).pruned(alpha)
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
        return describe.Text(sql.tree_sql(self.model_, dialect, self.model_.position_of(rate_of)))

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
        data = self._prepare(X, y, sample_weight, self.model_.schema)
        weight = data.weight * self._branch(node)[self.model_.tree.apply(data.table.x)]
        if not weight.any():
            raise ValueError(f"No row of X reaches node {node}.")
        root = self._grower(data, alone=True).planted(weight)
        if isinstance(self, ID3Tree):
            return candidates.multiway_candidates(root, data.schema, self.criterion)
        return candidates.binary_candidates(root, data.schema)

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


class CartTree(TreeEstimator, Binary):
    """The further methods of `RegressionTree` and `ClassificationTree`."""

    def _edited(self, tree: Tree) -> Self:
        edited, stale = copy.copy(self), dict.fromkeys(["alpha", "known_path", "scores"])
        edited.alpha, edited.model_ = None, self.model_._replace(tree=tree, grown=tree, **stale)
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
        model, data = self.model_, self._prepare(X, y, sample_weight, self.model_.schema)
        same = np.isclose(data.fingerprint(), model.fingerprint, rtol=1e-11, atol=0)
        if not same or not np.array_equal(model.classes, np.asarray(data.classes)):
            raise ValueError("split needs the very X, y and weights that this tree was fitted on.")
        names = model.schema.labels or [*range(self.n_features_in_)]
        columns = {key: j for j, name in enumerate(names) for key in (model.schema.name(j), name)}
        if (j := columns.get(feature)) is None:
            raise refusal("feature", feature, f"one of the columns, such as {names[:20]}")
        inside = self._branch(node)[model.tree.apply(data.table.x)]
        data = data._replace(weight=data.weight * inside)
        stump = best_stump(data, j) if cut is None else stump_at(data, j, cut)
        old, new = model.tree.nodes[node], stump.nodes[0]
        if not all(np.isclose(old[f], new[f], atol=0) for f in ("n_rows", "impurity", "risk")):
            raise ValueError("split needs the rows, criterion and prune_by that fit had.")
        if stump.n_leaves == 1:
            fault = f"any cut of {feature!r} leaves one side empty" if old.risk else "it is pure"
            raise ValueError(f"Node {node} cannot be split: {fault}.")
        return self._edited(graft(model.tree, node, stump, j))


@dataclass(eq=False, repr=False, kw_only=True)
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


@dataclass(eq=False, repr=False, kw_only=True)
class TreeClassifier(Classifier, TreeEstimator):
    class_weight: Mapping[Any, float] | str | None = None
    prune_by: str = "error"

    def predict_proba(self, X: Any) -> Array:
        """The share of each class in each row's leaf."""
        return self.model_.tree.predict(self._convert(X))


@dataclass(eq=False, repr=False, kw_only=True)
class ClassificationTree(TreeClassifier, CartTree):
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


@dataclass(eq=False, repr=False, kw_only=True)
class ID3Tree(TreeClassifier):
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

    _subset_kinds = {"category", "ordered"}
    criterion: str = "gain"

    def _criterion(self) -> str:
        one_of("criterion", self.criterion, CHOICES)
        return "entropy"

    def _grower(self, data: Training, alone: bool) -> Grower:
        return ID3Grower(data, alone, self.criterion)
