"""What a fitted tree knows: its nodes, their pruning, and the user's names for what is in them."""

from typing import Any, NamedTuple

import numpy as np

from .core.leaf import majority
from .core.prune import Path, prune, pruning_path
from .core.tree import Tree
from .core.validate import Scores, losses_when_pruned
from .engine.predicting.held_out import Data
from .engine.primitives import Array
from .engine.table.matrix import Matrix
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

    def convert(self, X: Any) -> Matrix:
        return convert_table(X, self.schema, "the tree")

    def predictions(self, nodes: Array | slice = slice(None)) -> Array:
        """What these nodes predict: their means, or their majority classes."""
        if self.classes is None:
            return self.tree.value[nodes, 0]
        return self.classes[majority(self.tree.value[nodes])]

    def errors_along_path(self, X: Any, y: Any, class_weight: Any = None) -> Array:
        """The mean loss of each subtree on the pruning path, on these rows."""
        check_index(X, y=y)
        n, classes = (x := self.convert(X)).n_rows, self.classes
        y = numeric_target(y, n) if classes is None else known_classes(y, n, classes)
        weight = np.ones(n)
        if class_weight is not None and classes is not None:
            weight = class_weights(class_weight, classes, y, weight)
        data = Data(x, y, weight / weight.sum(), classes is None)
        return losses_when_pruned(self.grown, self.path().alpha, data, np.arange(n))[:, 0]
