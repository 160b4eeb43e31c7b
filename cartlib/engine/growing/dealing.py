"""Give the root its rows, and deal a node's rows out, so that every kept column stays sorted."""

from typing import Any

import numpy as np

from ..nodes import Node
from ..predicting.halving import halve, test_of
from ..primitives import NONE, Array, claim, signed, unsigned
from ..table.ranking import KEPT
from ..table.sorting import copy_into
from .counting import deal_counts
from .workspace import GrowingTree, children, stretch


def new_node(tree: GrowingTree, number: int, depth: int) -> Node:
    """A leaf with no rows yet."""
    node = tree.nodes[number]
    node.number = number
    node.depth = depth
    node.n_rows = node.n_children = node.first_child = node.n_routes = node.first_route = 0
    node.column = node.missing = node.fallback = node.saved = NONE
    node.threshold = node.above = node.gain = 0.0
    return node


def new_root(tree: GrowingTree, table_order: Array) -> Node:
    """Empty the tree, and give its root the rows of positive weight, still sorted."""
    place = tree.room.place
    absent = len(tree.rows)  # the place of a row that has none
    n_rows = 0
    lightest = np.inf
    heaviest = 0.0
    # Each loop writes every row, and moves on only past those that are present. That is cheaper
    # than an `if`, which a bootstrap sample makes impossible to predict.
    for row, weight in enumerate(tree.weight):
        tree.rows[unsigned(n_rows)] = row
        place[row] = n_rows if weight else absent
        n_rows += weight > 0
        lightest = min(lightest, weight or np.inf)
        heaviest = max(heaviest, weight)
    for j in range(len(tree.columns)):
        if tree.columns[j].counted == KEPT:
            order = tree.order[j]
            n_entries = unsigned(0)
            for entry in table_order[j]:
                new_place = place[entry.item]
                order[n_entries].rank = entry.rank
                order[n_entries].item = new_place
                n_entries += unsigned(new_place != absent)
    # Taking very heavy rows out of a count would lose the light ones, so then none is saved.
    tree.saved.n_used[0] = 0 if heaviest < 1e6 * lightest else len(tree.saved.cells)
    tree.n_nodes[0] = 1
    root = new_node(tree, 0, 0)
    root.start = 0
    root.n_rows = n_rows
    return root


def deal_rows(branch_taken: Any, tree: GrowingTree, node: Node) -> Array:
    """Make a node's children. The first takes every row, and hands half on, and so on."""
    node.first_child = claim(tree.n_nodes, node.n_children)
    for branch in range(node.n_children):
        new_node(tree, node.first_child + branch, node.depth + 1)
    born = children(tree, node)
    born[0].start = node.start
    born[0].n_rows = node.n_rows
    test = test_of(node, tree.routes[node.first_route :], node.n_routes)
    spare = tree.room.spare.view(np.uint32)
    half = 1  # how many branches are in each half
    while 2 * half < len(born):
        half *= 2
    while half > 0:
        for middle in range(half, len(born), 2 * half):
            low = born[middle - half]
            high = born[middle]
            rows = stretch(tree.rows, low)
            sides = stretch(tree.room.place, low)
            low.n_rows = halve(branch_taken, test, tree.x, rows, middle, spare, sides)
            high.start = low.start + low.n_rows
            high.n_rows = len(rows) - low.n_rows
            if len(born) > 2:  # the next halving will overwrite the sides
                deal_kept(tree, low, high)
        half //= 2
    return born


def deal_columns(tree: GrowingTree, node: Node) -> None:
    """Follow `deal_rows` in the columns. With over two children, it has done that itself."""
    if node.n_children == 2:
        left = tree.nodes[node.first_child]
        right = tree.nodes[node.first_child + 1]
        deal_kept(tree, left, right)
        deal_counts(tree, node, left, right)


def deal_kept(tree: GrowingTree, low: Node, high: Node) -> None:
    """Part each kept column between two nodes, by the sides that `halve` left in `room.place`."""
    start = low.start
    stop = high.start + high.n_rows
    all_are_counted = tree.ranks.shape[1] == len(tree.columns)
    if start == stop or all_are_counted:
        return
    place = tree.room.place
    next_low = signed(low.start)
    next_high = signed(high.start)
    for at in range(unsigned(start), unsigned(stop)):
        side = signed(place[at])  # 0 or 1: arithmetic on it is cheaper than an unpredictable `if`
        place[at] = next_low + side * (next_high - next_low)
        next_low += 1 - side
        next_high += side
    for j in range(len(tree.columns)):
        if tree.columns[j].counted == KEPT:
            partition(tree.order[j][start:stop], place, high.start, tree.room.spare)


def partition(entries: Array, place: Array, middle: int, spare: Array) -> None:
    """Give entries their new places, and put those before `middle` first, keeping the order."""
    n_left = n_right = unsigned(0)
    for i in range(len(entries)):
        rank = entries[i].rank
        new_place = place[entries[i].item]
        # Write to both sides and keep one: cheaper than an `if` that cannot be predicted.
        entries[n_left].rank = rank
        entries[n_left].item = new_place
        spare[n_right].rank = rank
        spare[n_right].item = new_place
        n_left += unsigned(new_place < middle)
        n_right += unsigned(new_place >= middle)
    copy_into(entries[n_left:], spare[:n_right])
