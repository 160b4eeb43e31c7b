"""What a fitted estimator knows: its tree, and the user's names for what is in it."""

from typing import NamedTuple

from ..engine.compiler import Array
from ..engine.nodes import Tree
from ..inputs.table import Schema


class Model(NamedTuple):
    tree: Tree
    schema: Schema
    classes: Array | None  # None in regression
    target_name: str

    def predictions(self, nodes: Array | slice = slice(None)) -> Array:
        """What these nodes predict: their means, or their majority classes."""
        if self.classes is None:
            return self.tree.value[nodes, 0]
        return self.classes[self.tree.value[nodes].argmax(axis=1)]
