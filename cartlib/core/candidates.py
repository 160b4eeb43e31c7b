"""Every split that the search weighs at a planted root, where growth keeps only the best."""

import numpy as np

from ..engine import (
    SQUARED_ERROR,
    Array,
    Attributes,
    GrowingTree,
    compiled,
    item_at,
    line_up,
    rank_at,
    record,
    start_scan,
)
from .chance import one_column
from .id3 import attributes_that_divide
from .impurity import class_impurity
from .luck import charge
from .scan import Side, may_cut, move_left, split_gain
from .split import arrange, n_turns
from .ties import tolerance

MOVE = record(
    rank="i8",  # of the item that moves
    n_left="i8",  # the running sums after it has moved
    left_weight="f8",
    total="f8",
    gain="f8",  # NaN if no cut is allowed here
    charge="f8",
    impurity_left="f8",  # of classes only
    impurity_right="f8",
)


def scans_of(tree: GrowingTree, j: int) -> list[Array]:
    """For each scan of column `j`, its moves."""
    scans: list[Array] = []
    while True:
        moves = np.zeros(len(tree.room.spare), MOVE)
        n_moves = note_moves(tree, j, len(scans), moves)
        if n_moves == 0:
            return scans
        scans.append(moves[:n_moves].copy())


@compiled
def note_moves(tree: GrowingTree, j: int, turn: int, moves: Array) -> int:
    """Make the moves of one scan, and note the cut after each; return how many they are."""
    root = tree.nodes[0]
    one_column(tree, root, j)
    order = line_up(tree, root, j)
    if turn >= n_turns(tree, order):
        return 0
    price = charge(tree, root, order)
    arranged = arrange(tree, root, order, turn)
    node = start_scan(tree, root, tolerance(tree, root))
    left = Side(n_rows=0, weight=0.0, total=0.0)
    for cut in range(arranged.n_cuts + 1):
        left = move_left(node, left, item_at(arranged, cut))
        move = moves[cut]
        move.rank = rank_at(arranged, cut)
        move.n_left = left.n_rows
        move.left_weight = left.weight
        move.total = left.total
        move.charge = price
        move.gain = np.nan
        if cut < arranged.n_cuts and may_cut(node, left, arranged, cut):
            move.gain = split_gain(node, left)
            if node.criterion.kind != SQUARED_ERROR:
                right_weight = node.weight - left.weight
                move.impurity_left = class_impurity(node.criterion, node.left_totals, left.weight)
                move.impurity_right = class_impurity(
                    node.criterion, node.right_totals, right_weight
                )
    return arranged.n_cuts + 1


@compiled
def count_options(tree: GrowingTree, attributes: Attributes) -> int:
    """Have ID3 weigh the root's attributes. That many of `attributes.options` are then filled."""
    return len(attributes_that_divide(tree, tree.nodes[0], attributes))
