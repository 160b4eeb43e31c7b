"""Start the core's scan, in the form in which it runs fastest."""

from typing import Any, NamedTuple

from ..compiling.compiler import not_inlined
from ..nodes import Node
from ..primitives import Array
from .criterion import ENTROPY, GINI, SQUARED_ERROR, Criterion
from .lineup import Order
from .workspace import GrowingTree


class ScannedNode(NamedTuple):
    """A copy of the node being split, which the processor can keep in its registers."""

    criterion: Criterion
    n_rows: int
    weight: float
    impurity: float
    left_totals: Array  # of the classes, on each side of the cut
    right_totals: Array
    min_samples_leaf: int
    tolerance: float


def start_scan(tree: GrowingTree, node: Node, tolerance: float) -> ScannedNode:
    """The node with all its rows on the right of the cut."""
    room = tree.room
    if tree.criterion.kind != SQUARED_ERROR:
        for k, total in enumerate(tree.totals[node.number]):
            room.left_totals[k] = 0.0
            room.right_totals[k] = total
    return ScannedNode(
        criterion=tree.criterion,
        n_rows=node.n_rows,
        weight=node.weight,
        impurity=node.impurity,
        left_totals=room.left_totals,
        right_totals=room.right_totals,
        min_samples_leaf=tree.limits.min_samples_leaf,
        tolerance=tolerance,
    )


def with_kind(node: ScannedNode, kind: Any) -> ScannedNode:
    """The same node under another criterion. Compiled code has no `_replace`."""
    criterion = Criterion(kind, *node.criterion[1:])
    return ScannedNode(criterion, *node[1:])


@not_inlined
def run_scan(scan: Any, node: ScannedNode, order: Order, best_gain: float) -> tuple[float, int]:
    """Call the scan. Naming a criterion makes the compiler fit a copy of the scan to it."""
    if node.criterion.kind == SQUARED_ERROR:
        return scan(with_kind(node, SQUARED_ERROR), order, best_gain)
    if node.criterion.kind == GINI:
        return scan(with_kind(node, GINI), order, best_gain)
    if node.criterion.kind == ENTROPY:
        return scan(with_kind(node, ENTROPY), order, best_gain)
    return scan(node, order, best_gain)
