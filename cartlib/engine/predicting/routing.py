"""Take rows down fitted trees: in groups while many share a node, and then one by one."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..nodes import RIGHT, ROUTE, FlatTree, Node, Trees, tree_at
from ..primitives import NONE, Array, prefetch, record, signed, unsigned
from ..table.matrix import UNSEEN, Matrix, cell_of, value_at
from ..table.sorting import copy_into

GROUP = record(node="i4", start="u4", stop="u4")  # the rows that wait at a node
FEW_ROWS = 12  # a smaller group is faster walked than halved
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
        groups, routes = np.empty(64, GROUP), np.empty(min(32 * n, 2**16), ROUTE)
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
    if not len(met) or met[-1].level >= len(room):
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


def follow_groups(branch_taken: Any, tree: FlatTree, x: Matrix, block: Any, room: Descent) -> Array:
    """Halve each node's rows while they are many. Return those that have further to go."""
    groups, n_groups, n_going = room.groups, 1, unsigned(0)
    for i in range(len(block)):
        room.rows[i] = block.start + i
    groups[0].node, groups[0].start, groups[0].stop = 0, 0, len(block)
    while n_groups:
        group, low = groups[n_groups - 1], groups[n_groups]
        node, rows = tree.nodes[group.node], room.rows[group.start : group.stop]
        has_two_ways = node.n_children == 2 and node.fallback != NONE
        if len(rows) < FEW_ROWS or not has_two_ways or n_groups + 1 == len(groups):
            for row in rows:  # groups end from left to right, so none that waits is overwritten
                room.reached[row], room.rows[n_going] = group.node, row
                n_going += unsigned(node.n_children > 0)
            n_groups -= 1
            continue
        for k in range(3):  # two children lie across that many cache lines
            prefetch(tree.nodes, node.first_child + k)
        routes = routes_of(tree, node, room.routes[: 32 * len(rows)])
        test = test_of(node, routes, len(routes))
        n_low = halve_apart(branch_taken, test, x, rows, RIGHT, room.spare)
        low.node, low.start, low.stop = node.first_child, group.start, group.start + n_low
        group.node, group.start, n_groups = node.first_child + RIGHT, low.stop, n_groups + 1
    return room.rows[:n_going]


def walk_apart(branch_taken: Any, tree: FlatTree, x: Matrix, rows: Array, reached: Array) -> None:
    """Each row takes a step in turn, so that their waits for memory overlap."""
    nodes, n_moving = tree.nodes, len(rows)
    while n_moving:
        batch, n_moving = rows[:n_moving], 0
        for row in batch:
            node = nodes[unsigned(reached[row])]
            branch = branch_taken(tree, node, value_at(x, row, node.column))
            if branch != NONE:
                reached[row], rows[unsigned(n_moving)] = node.first_child + branch, row
                n_moving += 1
                prefetch(nodes, node.first_child + branch)
        batch, n_moving = rows[:n_moving], 0
        for row in batch:  # drop the rows that have reached a leaf
            node, rows[unsigned(n_moving)] = nodes[unsigned(reached[row])], row
            n_moving += node.n_children > 0
            prefetch(x.cells, cell_of(x, row, node.column))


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
                rows = follow_groups(branch_taken, tree, x, block, room)
                for i in range(0, len(rows), 256):
                    walk_apart(branch_taken, tree, x, rows[i : i + 256], room.reached)
            if room.total.size:
                add_values(tree, b, block, room)
