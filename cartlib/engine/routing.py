"""Take rows down fitted trees: node by node, each with all the rows that reach it."""

from typing import Any, NamedTuple, Self

import numpy as np

from .matrix import UNSEEN, Matrix, cell_of
from .nodes import ROUTE, FlatTree, Node, Trees, tree_at
from .primitives import NONE, Array, prefetch, record, signed, unsigned
from .sorting import copy_into

# Rows that wait at a node, whose branches are known to lie from `low` up to `high`.
GROUP = record(node="i4", low="i4", high="i4", start="u4", stop="u4")
LARGEST_BLOCK, NO_TOTAL = 200_000, np.empty(0)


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
    """Room to take a table's rows down trees, and the results."""

    reached: Array  # the node where each row ends, in the last tree
    total: Array  # if it has columns, each row is given `rate` times the value of each such node
    rate: float
    rows: Array
    spare: tuple[Array, Array]
    groups: Array
    routes: Array

    @classmethod
    def of(cls, x: Matrix, start: Array = NO_TOTAL, rate: float = 1.0) -> Self:
        n, total = min(x.n_rows, LARGEST_BLOCK), np.empty((x.n_rows, len(start)))
        total[:] = start
        rows, spare, sides = np.empty((3, n), np.uint32)
        groups, routes = np.empty(n + 2, GROUP), np.empty(min(32 * n, 2**16), ROUTE)
        return cls(np.empty(x.n_rows, np.intp), total, rate, rows, (spare, sides), groups, routes)


def block_size(trees: Trees) -> int:
    """Enough rows to give each node of a tree several, and few enough to stay in the cache."""
    return min(2000 + 8 * len(trees.nodes) // trees.n_trees, LARGEST_BLOCK)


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


def test_of(node: Node, routes: Array, n_routes: int) -> Test:
    return Test(node.column, node.threshold, node.missing, node.fallback, routes, n_routes, 0)


def routes_of(tree: FlatTree, node: Node, room: Array) -> Array:
    """A node's routes. Given the room, absent levels are listed too, which saves the search."""
    met = tree.routes[node.first_route : node.first_route + node.n_routes]
    if not len(met) or node.fallback == NONE or met[-1].level >= len(room):
        return met
    for level in range(met[-1].level + 1):
        room[level].level, room[level].branch = level, node.fallback
    for route in met:
        room[route.level] = route
    return room[: met[-1].level + 1]


def halve_apart(
    branch_taken: Any, test: Test, x: Matrix, rows: Array, middle: int, room: Any
) -> int:
    """Put first the rows whose branches are below `middle`, and count them. Note each side."""
    (spare, sides), n_low, n_high = room, unsigned(0), unsigned(0)
    values, step = x.cells[cell_of(x, 0, test.column) :], unsigned(x.row_step)
    if len(rows) and (rows[-1] - rows[0]) * step > 16 * len(rows):  # too far apart to be foreseen
        for row in rows:
            prefetch(values, row * step)
    for i in range(len(rows)):
        row = rows[i]
        high = unsigned(branch_taken(test, test, values[row * step]) >= middle)
        rows[n_low], spare[n_high], sides[i] = row, row, high  # cheaper than an unpredictable `if`
        n_low, n_high = n_low + (unsigned(1) - high), n_high + high
    copy_into(rows[n_low:], spare[:n_high])
    return signed(n_low)


def add_group(group: Any, nodes: Array, t: int, low: int, high: int, start: int, stop: int) -> bool:
    """Rows with one branch left take it. Where values may have no branch, NONE counts as one."""
    if high - low == 1 and low != NONE:
        t = nodes[t].first_child + low if t != NONE else 0
        low, high = min(nodes[t].fallback, 0), nodes[t].n_children
    group.node, group.low, group.high, group.start, group.stop = t, low, high, start, stop
    for k in range(3):  # two children lie across that many cache lines
        prefetch(nodes, nodes[t].first_child + k)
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
        routes = routes_of(tree, node, room.routes[: 32 * len(rows)])
        test = test_of(node, routes, len(routes))
        n_low = halve_apart(branch_taken, test, x, rows, middle, room.spare)
        n += add_group(groups[n], nodes, t, middle, high, start + n_low, stop)
        n += add_group(groups[n], nodes, t, low, middle, start, start + n_low)


def sweep(branch_taken: Any, tree: FlatTree, x: Matrix, block: Any, reached: Array) -> None:
    """Put every test to every row. In a small tree that is faster, as several go at once."""
    reached[:] = 0
    for t, node in enumerate(tree.nodes):
        if node.n_children:
            test, first_child = test_of(node, tree.routes, 0), node.first_child
            values = x.cells[cell_of(x, block.start, node.column) :]
            for i in range(len(reached)):
                branch = branch_taken(test, test, values[i])
                moves = (reached[i] == t) & (branch != NONE)
                reached[i] = first_child + branch if moves else reached[i]


def add_values(tree: FlatTree, b: int, block: Any, room: Descent) -> None:
    """Trees with fewer values than the total has columns take those columns in turn."""
    width, reached = tree.value.shape[1], room.reached[block.start : block.stop]
    total = room.total[block.start : block.stop, b * width % room.total.shape[1] :]
    for k in range(width):
        for i in range(len(reached)):
            total[i, k] += room.rate * tree.value[unsigned(reached[i]), k]


def descend(branch_taken: Any, trees: Trees, x: Matrix, room: Descent) -> None:
    """A block of rows goes through all the trees while it is in the cache."""
    for first in range(0, x.n_rows, block_size(trees)):
        block = range(first, min(first + block_size(trees), x.n_rows))
        for b in range(trees.n_trees):
            tree = tree_at(trees, b)
            if len(tree.nodes) < 32 and len(tree.routes) == 0 and x.row_step == 1:
                sweep(branch_taken, tree, x, block, room.reached[first : block.stop])
            else:
                follow_groups(branch_taken, tree, x, block, room)
            if room.total.size:
                add_values(tree, b, block, room)
