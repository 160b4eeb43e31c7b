"""What a fit learned: the trees, their pruning, and the user's names for what is in them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .core.leaf import majority
from .core.prune import Path, prune, pruning_path
from .core.tree import Tree
from .core.validate import Data, Scores, losses_when_pruned
from .engine import Array, Matrix, Trees
from .engine.nodes import tree_at
from .inputs.parameters import class_weights, refusal
from .inputs.schema import Schema
from .inputs.table import convert_table
from .inputs.targets import check_index, known_classes, numeric_target


class Model(NamedTuple):
    """A tree estimator's `model_`. Words and pictures are made from this alone."""

    tree: Tree
    schema: Schema
    classes: Array | None  # None in regression
    target_name: str
    grown: Tree  # before pruning
    weighted: bool  # whether some row counts other than once
    alpha: float | None = None
    known_path: Path | None = None
    scores: Scores | None = None
    fingerprint: float = 0.0  # of the training data; 0 in an ensemble's trees

    def path(self) -> Path:
        return self.known_path or pruning_path(self.grown)

    def pruned(self, alpha: float) -> "Model":
        return self._replace(tree=prune(self.grown, self.path(), alpha), alpha=alpha)

    def with_tree(self, tree: Tree) -> "Model":
        """Another tree on the same data. It counts as grown, and not as pruned."""
        return self._replace(tree=tree, grown=tree, alpha=None, known_path=None, scores=None)

    def convert(self, X: Any) -> Matrix:
        return convert_table(X, self.schema, "the tree")

    def predictions(self, nodes: Array | slice = slice(None)) -> Array:
        """What these nodes predict: their means, or their majority classes."""
        if self.classes is None:
            return self.tree.value[nodes, 0]
        return self.classes[majority(self.tree.value[nodes])]

    def position_of(self, rate_of: Any) -> int | None:
        """Where the class that the option `rate_of` names stands among the classes."""
        if rate_of is None:
            return None
        if self.classes is None:
            raise ValueError("rate_of must name a class, and a regression tree has no classes.")
        classes = self.classes.tolist()
        try:
            return classes.index(rate_of)
        except (ValueError, TypeError):  # the second, from comparing with pandas' NA
            wanted = f"one of the tree's classes, {classes[:10]}"
            raise refusal("rate_of", rate_of, wanted) from None

    def errors_along_path(self, X: Any, y: Any, class_weight: Any = None) -> Array:
        """The mean loss of each subtree on the pruning path, on these rows."""
        check_index(X, y=y)
        x = self.convert(X)
        weight = np.ones(x.n_rows)
        if self.classes is None:
            target = numeric_target(y, x.n_rows)
        else:
            target = known_classes(y, x.n_rows, self.classes)
            if class_weight is not None:
                weight = class_weights(class_weight, self.classes, target, weight)
        data = Data(x=x, y=target, weight=weight / weight.sum(), regression=self.classes is None)
        return losses_when_pruned(self.grown, self.path().alpha, data, np.arange(x.n_rows)).total


class OutOfBag(NamedTuple):
    error: float
    score: float
    prediction: Array


class Steps(NamedTuple):
    """How boosting adds its trees up."""

    start: Array  # a row with one first score, for each tree of a stage
    rate: float


@dataclass(eq=False)
class Ensemble:
    """A forest's or a boosted estimator's `model_`."""

    first: Model  # the others differ from it only in their nodes
    joined: Trees
    classes: Array | None  # boosting has classes where its trees have none
    out_of_bag: OutOfBag | None = None
    steps: Steps | None = None
    members: list[Any] = field(default_factory=list)  # its trees as estimators, once asked for

    @property
    def schema(self) -> Schema:
        return self.first.schema

    @property
    def trees(self) -> list[Tree]:
        by_errors = self.first.tree.by_errors
        parts = [tree_at(self.joined, b) for b in range(self.joined.n_trees)]
        return [Tree(part.nodes, part.value, part.routes, by_errors) for part in parts]


def gains_of(tree: Tree, schema: Schema) -> Array:
    """The gain of a tree's splits on each of the user's columns."""
    return schema.by_given_column(tree.gain_by_column(len(schema.columns)))


def as_shares(gains: Array) -> Array:
    return gains / (gains.sum() or 1.0)
