"""Take rows down fitted trees: node by node, each with all the rows that reach it."""

from typing import Any, NamedTuple, Self

import numpy as np

from .matrix import UNSEEN, Matrix, cell_of, value_at
from .nodes import ROUTE, FlatTree, Node
from .primitives import NONE, Array, prefetch, record, signed, unsigned
from .sorting import copy_into

# Rows that wait at a node, whose branches are known to lie from `low` up to `high`.
GROUP = record(node="i4", low="i4", high="i4", start="u4", stop="u4")
LARGEST_BLOCK = 200_000


class Test(NamedTuple):
    """A copy of a node's test, which the processor can keep in its registers."""

    column: int
    threshold: float
    missing: int
    fallback: int
    routes: Array
    n_routes: int
    first_route: int


class Descent(NamedTuple):
    """Room to take a table's rows down a tree."""

    reached: Array  # the result: the node where each row ends
    rows: Array
    spare: Array
    groups: Array
    routes: Array

    @classmethod
    def of(cls, x: Matrix) -> Self:
        n = min(x.n_rows, LARGEST_BLOCK)
        rows, spare = np.empty((2, n), np.uint32)
        routes = np.empty(min(32 * n, 2**16), ROUTE)
        return cls(np.empty(x.n_rows, np.intp), rows, spare, np.empty(n + 2, GROUP), routes)


def block_size(n_nodes: int) -> int:
    """Enough rows to give each node of a tree several, and few enough to stay in the cache."""
    return min(2000 + 32 * n_nodes, LARGEST_BLOCK)


def is_level(node: Node, value: float) -> bool:
    """Whether a value must be looked up. A known level of an ordered category need not be."""
    return node.n_routes > 0 or value == UNSEEN


def branch_of_level(routes: Array, node: Node, value: float) -> int:
    """The branch listed for a level; for one that this node never met, its fallback."""
    low, size, level = signed(node.first_route), signed(node.n_routes), int(min(value, 2.0**31))
    if level < size and routes[unsigned(low + level)].level == level:  # no lower level is absent
        return signed(routes[unsigned(low + level)].branch)
    while size > 1:  # a binary search, with a mask for the `if` that could not be predicted
        half = size >> 1
        low += half & signed(routes[unsigned(low + half)].level) - level - 1 >> 63
        size -= half
    return signed(routes[low].branch) if size and routes[low].level == level else node.fallback


def test_of_number(node: Node, routes: Array) -> Test:
    return Test(node.column, node.threshold, node.missing, node.fallback, routes, 0, 0)


def test_of_levels(node: Node, routes: Array, room: Array) -> Test:
    """Given the room, list the absent levels too, so that none need be searched for."""
    routes = met = routes[node.first_route : node.first_route + node.n_routes]
    if node.fallback != NONE and met[-1].level < len(room):
        routes = room[: met[-1].level + 1]
        for level in range(len(routes)):
            routes[level].level, routes[level].branch = level, node.fallback
        for route in met:
            routes[route.level] = route
    return Test(node.column, 0.0, node.missing, node.fallback, routes, len(routes), 0)


def part(branch_taken: Any, test: Test, x: Matrix, rows: Array, middle: int, spare: Array) -> int:
    """Put first the rows whose branches are below `middle`, and count them."""
    n_low = n_high = unsigned(0)
    for row in rows:
        prefetch(x.cells, cell_of(x, row, test.column))
    for row in rows:
        is_low = branch_taken(test, test, value_at(x, row, test.column)) < middle
        rows[n_low] = spare[n_high] = row
        n_low, n_high = n_low + unsigned(is_low), n_high + unsigned(not is_low)
    copy_into(rows[n_low:], spare[:n_high])
    return signed(n_low)


def add_group(group: Any, nodes: Array, t: int, low: int, high: int, start: int, stop: int) -> bool:
    """Rows with one branch left take it. Where values may have no branch, NONE counts as one."""
    if high - low == 1 and low != NONE:
        t = nodes[t].first_child + low if t != NONE else 0
        low, high = min(nodes[t].fallback, 0), nodes[t].n_children
    group.node, group.low, group.high, group.start, group.stop = t, low, high, start, stop
    prefetch(nodes, nodes[t].first_child)
    return start < stop


def follow_groups(branch_taken: Any, tree: FlatTree, x: Matrix, block: Any, room: Descent) -> None:
    """Halve a group's branches, and its rows with them, until they can go no further."""
    nodes, groups = tree.nodes, room.groups
    for i in range(len(block)):
        room.rows[i] = block.start + i
    n = signed(add_group(groups[0], nodes, NONE, 0, 1, 0, len(block)))
    while n:
        group, n = groups[n - 1], n - 1
        t, low, high, start, stop = group.node, group.low, group.high, group.start, group.stop
        node, rows, middle = nodes[t], room.rows[start:stop], (low + high) >> 1
        if high == 0:
            for row in rows:
                room.reached[row] = t
            continue
        if node.n_routes:
            test = test_of_levels(node, tree.routes, room.routes[: 32 * len(rows)])
            n_low = part(branch_taken, test, x, rows, middle, room.spare)
        else:
            test = test_of_number(node, tree.routes)
            n_low = part(branch_taken, test, x, rows, middle, room.spare)
        n += add_group(groups[n], nodes, t, middle, high, start + n_low, stop)
        n += add_group(groups[n], nodes, t, low, middle, start, start + n_low)


def sweep(branch_taken: Any, tree: FlatTree, x: Matrix, block: Any, reached: Array) -> None:
    """Put every test to every row. In a small tree that is faster, as several go at once."""
    reached[:] = 0
    for t, node in enumerate(tree.nodes):
        if node.n_children:
            test, first_child = test_of_number(node, tree.routes), node.first_child
            values = x.cells[cell_of(x, block.start, node.column) :]
            for i in range(len(reached)):
                branch = branch_taken(test, test, values[i])
                reached[i] = (
                    first_child + branch if (reached[i] == t) & (branch != NONE) else reached[i]
                )


def descend(branch_taken: Any, tree: FlatTree, x: Matrix, room: Descent) -> None:
    size = block_size(len(tree.nodes))
    for first in range(0, x.n_rows, size):
        block = range(first, min(first + size, x.n_rows))
        if len(tree.nodes) < 32 and len(tree.routes) == 0 and x.row_step == 1:
            sweep(branch_taken, tree, x, block, room.reached[first : block.stop])
        else:
            follow_groups(branch_taken, tree, x, block, room)
