"""Deal a node's rows out to its children, so that every kept column stays sorted."""

from typing import Any

import numpy as np

from ..compiling.compiler import compiled
from ..nodes import NO_ROUTES, ROUTE, Node
from ..predicting.routing import halve_apart, test_of
from ..primitives import NONE, Array, claim, signed, unsigned
from ..table.sorting import ENTRY, KEPT, copy_into, sort_entries
from .counting import deal_counts
from .lineup import random_bits
from .workspace import GrowingTree, bits_for, children, new_node, stretch


def deal_rows(branch_taken: Any, tree: GrowingTree, node: Node) -> Array:
    """Make a node's children. The first takes every row, and hands half on, and so on."""
    node.first_child = claim(tree.n_nodes, node.n_children)
    for branch in range(node.n_children):
        seed = random_bits(node, len(tree.columns) + branch)  # those before it draw the columns
        new_node(tree, node.first_child + branch, node.depth + 1, seed)
    born, half = children(tree, node), 1 << bits_for(node.n_children) - 1
    born[0].start, born[0].n_rows = node.start, node.n_rows
    test = test_of(node, tree.routes[node.first_route :], node.n_routes)
    while half:
        for middle in range(half, len(born), 2 * half):
            low, high = born[middle - half], born[middle]
            room = tree.room.spare.view(np.uint32), stretch(tree.room.place, low)
            n_low = halve_apart(branch_taken, test, tree.x, stretch(tree.rows, low), middle, room)
            high.start, high.n_rows, low.n_rows = low.start + n_low, low.n_rows - n_low, n_low
            if len(born) > 2:
                deal_kept(tree, low, high)
        half //= 2
    return born


def deal_columns(tree: GrowingTree, node: Node) -> None:
    """Follow `deal_rows` in the columns. With over two children, that could not wait."""
    if node.n_children == 2:
        left, right = tree.nodes[node.first_child], tree.nodes[node.first_child + 1]
        deal_kept(tree, left, right)
        deal_counts(tree, node, left, right)


def deal_kept(tree: GrowingTree, low: Node, high: Node) -> None:
    start, stop, place = low.start, high.start + high.n_rows, tree.room.place
    if start == stop or tree.ranks.shape[1] == len(tree.columns):
        return
    next_low, next_high = signed(start), signed(high.start)
    for at in range(unsigned(start), unsigned(stop)):  # from each row's side to its new place
        side = signed(place[at])
        place[at] = next_low + side * (next_high - next_low)
        next_low, next_high = next_low + 1 - side, next_high + side
    for j in range(len(tree.columns)):
        if tree.columns[j].counted == KEPT:
            partition(tree.order[j][start:stop], place, high.start, tree.room.spare)


def partition(entries: Array, place: Array, middle: int, spare: Array) -> None:
    """Give entries their new places, and put those before `middle` first, keeping the order."""
    n_left = n_right = unsigned(0)
    for i in range(len(entries)):
        rank, item = entries[i].rank, place[entries[i].item]
        # Write to both sides and keep one: cheaper than an `if` that cannot be predicted.
        entries[n_left].rank, entries[n_left].item = rank, item
        spare[n_right].rank, spare[n_right].item = rank, item
        n_left += unsigned(item < middle)
        n_right += unsigned(item >= middle)
    copy_into(entries[n_left:], spare[:n_right])


@compiled
def note_leaves(nodes: Array, rows: Array, starts: Array, leaves: Array) -> None:
    """The leaf of each row of a binary tree, from the order in which dealing has left them."""
    for t, node in enumerate(nodes):
        if node.n_children:
            left = node.first_child
            starts[left], starts[left + 1] = starts[t], starts[t] + nodes[left].n_rows
        else:
            for row in rows[starts[t] : starts[t] + node.n_rows]:
                leaves[row] = t


def find_routes(tree: GrowingTree) -> Array:
    """For each test of a category in a grown binary tree, list the levels met and their sides."""
    if not tree.columns["is_category"].any():
        return NO_ROUTES
    nodes = tree.nodes[: tree.n_nodes[0]]
    tests = nodes["n_routes"].nonzero()[0]
    routes = np.empty(np.minimum(nodes["n_routes"], nodes["n_rows"]).sum(), ENTRY)
    size = list_routes(tree, tests, np.full(len(tree.routes), NONE), routes)
    return routes[:size].view(ROUTE)


@compiled
def list_routes(tree: GrowingTree, tests: Array, met_at: Array, routes: Array) -> int:
    size = 0
    for t in tests:
        node, column = tree.nodes[t], tree.columns[tree.nodes[t].column]
        node.first_route, middle = size, tree.nodes[node.first_child + 1].start
        for place in range(node.start, node.start + node.n_rows):
            level = tree.ranks[tree.rows[place], column.counted]
            if met_at[level] != t and level != column.n_values:
                met_at[level], routes[size].rank, routes[size].item = t, level, place >= middle
                size += 1
        node.n_routes = size - node.first_route
        sort_entries(routes[node.first_route : size], tree.room.spare, tree.room.buckets)
    return size
