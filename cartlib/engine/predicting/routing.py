"""Take rows down fitted trees: in groups while many share a node, and then one by one."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..compiling.compiler import not_inlined
from ..nodes import RIGHT, ROUTE, FlatTree, Node, Trees, tree_at
from ..primitives import NONE, Array, prefetch, record, signed, unsigned
from ..table.matrix import Matrix, cell_of, value_at
from .halving import halve, test_of

GROUP = record(node="i4", start="u4", stop="u4")  # the rows that wait at a node
FEW_ROWS = 12  # a smaller group is faster walked than halved
FEW_NODES = 32  # a smaller tree is faster swept
WALKERS = 256  # how many rows walk at a time
LEVELS_A_ROW = 32  # listing up to so many levels for each row costs less than searching for them
LARGEST_BLOCK = 200_000
NO_TOTAL = np.empty(0)


class Descent(NamedTuple):
    """Room to take a table's rows down trees, and the results."""

    reached: Array  # the node where each row ends, in the last tree
    total: Array  # if it has columns, each row is given `rate` times the value of each such node
    rate: float
    rows: Array  # of one block, group by group
    spare: Array
    sides: Array
    groups: Array  # a stack
    routes: Array

    @classmethod
    def of(cls, x: Matrix, start: Array = NO_TOTAL, rate: float = 1.0) -> Self:
        """Every row's total begins at `start`."""
        total = np.empty((x.n_rows, len(start)))
        total[:] = start
        n_rows = min(x.n_rows, LARGEST_BLOCK)
        return cls(
            reached=np.empty(x.n_rows, np.intp),
            total=total,
            rate=rate,
            rows=np.empty(n_rows, np.uint32),
            spare=np.empty(n_rows, np.uint32),
            sides=np.empty(n_rows, np.uint32),
            groups=np.empty(64, GROUP),
            routes=np.empty(min(LEVELS_A_ROW * n_rows, 2**16), ROUTE),
        )


def block_size(trees: Trees) -> int:
    """Enough rows to give each node of a tree several, and few enough to stay in the cache."""
    return min(2000 + 8 * len(trees.nodes) // trees.n_trees, LARGEST_BLOCK)


def descend(branch_taken: Any, trees: Trees, x: Matrix, room: Descent) -> None:
    """A block of rows goes through all the trees while it is in the cache."""
    size = block_size(trees)
    for first in range(0, x.n_rows, size):
        block = range(first, min(first + size, x.n_rows))
        for b in range(trees.n_trees):
            tree = tree_at(trees, b)
            if len(tree.nodes) < FEW_NODES and len(tree.routes) == 0 and x.row_step == 1:
                sweep(branch_taken, tree, x, block, room.reached[first : block.stop])
            else:
                rows = follow_groups(branch_taken, tree, x, block, room)
                for i in range(0, len(rows), WALKERS):
                    walk(branch_taken, tree, x, rows[i : i + WALKERS], room.reached)
            if room.total.size > 0:
                add_values(tree, b, block, room)


def sweep(branch_taken: Any, tree: FlatTree, x: Matrix, block: range, reached: Array) -> None:
    """Put every test to every row. In a small tree that is faster, as several go at once."""
    reached[:] = 0
    for t, node in enumerate(tree.nodes):
        if node.n_children == 0:
            continue
        test = test_of(node, tree.routes, 0)
        first_child = node.first_child
        values = x.cells[cell_of(x, block.start, node.column) :]
        for i in range(len(reached)):
            branch = branch_taken(test, test, values[i])
            # Arithmetic serves several rows an instruction, where `and` and `if` are twice as slow.
            moves = (reached[i] == t) & (branch != NONE)
            reached[i] += (first_child + branch - t) * moves


def follow_groups(
    branch_taken: Any, tree: FlatTree, x: Matrix, block: range, room: Descent
) -> Array:
    """Halve each node's rows while they are many. Return those that have further to go."""
    for i in range(len(block)):
        room.rows[i] = block.start + i
    groups = room.groups
    groups[0].node = 0
    groups[0].start = 0
    groups[0].stop = len(block)
    n_groups = 1
    n_going = unsigned(0)
    while n_groups > 0:
        group = groups[n_groups - 1]
        node = tree.nodes[group.node]
        rows = room.rows[group.start : group.stop]
        has_two_ways = node.n_children == 2 and node.fallback != NONE
        if len(rows) < FEW_ROWS or not has_two_ways or n_groups + 1 == len(groups):
            step = unsigned(1 if node.n_children > 0 else 0)  # a row in a leaf is not listed
            for row in rows:  # groups end from left to right, so none that waits is overwritten
                room.reached[row] = group.node
                room.rows[n_going] = row
                n_going += step
            n_groups -= 1
            continue
        for k in range(3):  # two children lie across that many cache lines
            prefetch(tree.nodes, node.first_child + k)
        routes = routes_of(tree, node, room.routes[: LEVELS_A_ROW * len(rows)])
        test = test_of(node, routes, len(routes))
        n_left = halve(branch_taken, test, x, rows, RIGHT, room.spare, room.sides)
        left = groups[n_groups]
        left.node = node.first_child
        left.start = group.start
        left.stop = group.start + n_left
        group.node = node.first_child + RIGHT  # the rest stay on the stack, under those
        group.start = left.stop
        n_groups += 1
    return room.rows[:n_going]


@not_inlined
def walk(branch_taken: Any, tree: FlatTree, x: Matrix, rows: Array, reached: Array) -> None:
    """Each row takes a step in turn, so that their waits for memory overlap."""
    n_moving = len(rows)
    while n_moving > 0:
        n_moved = 0
        for row in rows[:n_moving]:
            node = tree.nodes[unsigned(reached[row])]
            branch = branch_taken(tree, node, value_at(x, row, node.column))
            if branch != NONE:
                child = node.first_child + branch
                reached[row] = child
                rows[unsigned(n_moved)] = row
                n_moved += 1
                prefetch(tree.nodes, child)
        n_moving = 0
        for row in rows[:n_moved]:
            node = tree.nodes[unsigned(reached[row])]
            rows[unsigned(n_moving)] = row
            n_moving += node.n_children > 0  # drops a row in a leaf, with no jump to mispredict
            prefetch(x.cells, cell_of(x, row, node.column))


def add_values(tree: FlatTree, b: int, block: range, room: Descent) -> None:
    """Trees with fewer values than the total has columns take those columns in turn."""
    width = tree.value.shape[1]
    first_column = (b * width) % room.total.shape[1]
    total = room.total[block.start : block.stop, first_column:]
    reached = room.reached[block.start : block.stop]
    for k in range(width):
        for i in range(len(reached)):
            total[i, k] += room.rate * tree.value[unsigned(reached[i]), k]


def branch_of_level(routes: Array, node: Node, value: float) -> int:
    """The branch listed for a level; for one that this node never met, its fallback."""
    if node.n_routes == 0:
        return node.fallback
    level = int(min(value, 2.0**31))  # an unseen level is infinite
    low = signed(node.first_route)
    size = signed(node.n_routes)
    if level < size and routes[unsigned(low + level)].level == level:  # no lower level is absent
        return signed(routes[unsigned(low + level)].branch)
    while size > 1:  # a binary search, with a mask for the `if` that could not be predicted
        half = size >> 1
        middle_level = signed(routes[unsigned(low + half)].level)
        mask = (middle_level - level - 1) >> 63  # all ones if middle_level <= level, else zero
        low += half & mask
        size -= half
    if routes[low].level == level:
        return signed(routes[low].branch)
    return node.fallback


def routes_of(tree: FlatTree, node: Node, room: Array) -> Array:
    """A node's routes. Given the room, absent levels are listed too, which saves the search."""
    met = tree.routes[node.first_route : node.first_route + node.n_routes]
    if len(met) == 0 or met[-1].level >= len(room):
        return met
    n_levels = met[-1].level + 1
    for level in range(n_levels):
        room[level].level = level
        room[level].branch = node.fallback
    for route in met:
        room[route.level] = route
    return room[:n_levels]
