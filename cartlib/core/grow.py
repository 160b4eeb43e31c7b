"""CART's growth: split a node in two, then its children, until the stopping rules say no."""

import heapq
import threading
from collections import deque
from typing import Any

import numpy as np

from ..engine.compiler import Array, Record, claim, compiled, inlined, signed, unsigned
from ..engine.nodes import NO_ROUTES, NONE, ROUTE, Tree, value_at
from ..engine.sorting import ENTRY, KEPT, MAX_BITS, SortedTable, sort_entries, stable_partition
from ..engine.workspace import Limits, Scratch, Target, Work, new_scratch, new_work
from ..estimators.parallel import Progress, in_threads
from .impurity import TIE
from .leaf import class_shares, make_leaf, plant
from .split import best_split, mix, new_search, set_test

CELLS_PER_CALL = 4_000_000  # compiled code returns this often, to share work and hear interrupts


@inlined
def may_split(node: Record, limits: Limits) -> bool:
    """Whether the stopping rules leave this node open."""
    return (
        node.risk > 0  # a pure node has nothing to gain
        and node.depth < limits.max_depth
        and node.n_rows >= limits.min_split
        and node.n_rows >= 2 * limits.min_leaf
    )


@inlined
def send_rows(work: Work, scratch: Scratch, node: Record) -> int:
    """Move a node's left rows before its right ones; return the place where the right begin."""
    rows, place, column = work.sample.rows, scratch.place, work.columns[node.column]
    start, stop, spare = node.start, node.start + node.n_rows, scratch.arranged
    middle = signed(start)
    for i in range(start, stop):
        x = value_at(work.x, rows[i], node.column)
        if np.isnan(x):
            place[i] = node.missing
        else:
            place[i] = scratch.level_side[int(x)] if column.is_category else x >= node.threshold
        spare[i].item = rows[i]
        middle += place[i] == 0
    left, right = signed(start), middle
    for i in range(start, stop):
        goes_right = signed(place[i])
        place[i] = left + goes_right * (right - left)
        rows[place[i]] = spare[i].item
        left, right = left + 1 - goes_right, right + goes_right
    return middle


@inlined
def split_node(work: Work, scratch: Scratch, t: int) -> None:
    """Give node `t` its best test and two leaves, if the gain is enough."""
    node, search = work.nodes[t], new_search(work, scratch, t)
    split = best_split(work, scratch, search, t)
    enough = work.limits.min_decrease * work.nodes[0].weight - search.tolerance
    if split.column == NONE or split.gain < enough:
        return
    set_test(work, node, split)
    if node.gain <= search.tolerance:
        node.gain = 0.0
    start, middle, stop = node.start, send_rows(work, scratch, node), node.start + node.n_rows
    node.first_child, node.n_children = claim(work.counters, 2), 2
    for branch, first, last in ((0, signed(start), middle), (1, middle, stop)):
        child = node.first_child + branch
        make_leaf(work, scratch.criterion, child, first, last, node.depth + 1)
        work.nodes[child].seed = mix(node.seed - unsigned(branch + 1))
    left, right = work.nodes[node.first_child], work.nodes[node.first_child + 1]
    node.fallback = right.weight > left.weight * (1 + TIE)
    if may_split(left, work.limits) or may_split(right, work.limits):
        for j in range(len(work.columns)):
            if work.columns[j].counted == KEPT:
                order = work.sample.order[j][start:stop]
                stable_partition(order, scratch.place, middle, scratch.arranged)


@compiled
def split_all(work: Work, scratch: Scratch, waiting: Array, budget: int) -> int:
    """Split node `waiting[0]` and what grows from it, until `budget` cells have been searched.

    Returns how many nodes are still waiting.
    """
    n_waiting, n_settled = 1, 0
    while n_waiting and budget > 0 and n_waiting < len(waiting):
        n_waiting -= 1
        t = waiting[n_waiting]
        node = work.nodes[t]
        if may_split(node, work.limits):
            budget -= node.n_rows * len(work.columns) * work.totals.shape[1]
            split_node(work, scratch, t)
        for child in range(node.first_child, node.first_child + node.n_children):
            waiting[n_waiting] = child
            n_waiting += 1
        n_settled += 0 if node.n_children else node.n_rows
    claim(work.counters[1:], n_settled)
    return n_waiting


def split_from(work: Work, scratch: Scratch, t: int, budget: int) -> list[int]:
    waiting = np.empty(64, np.int64)
    waiting[0] = t
    return waiting[: split_all(work, scratch, waiting, budget)].tolist()


def grow_best_first(work: Work, scratch: Scratch) -> list[int]:
    """Under a leaf budget, always split the leaf with the largest gain. Returns the nodes split."""
    leaves: list[tuple[float, int, int]] = []  # a heap, with the largest gain on top
    chosen: list[int] = []
    new = [0]
    while len(chosen) + 1 < work.limits.max_leaves:
        for t in new:
            if split_from(work, scratch, t, budget=1):  # tried now, kept only if chosen
                gain = float(f"{work.nodes['gain'][t]:.9e}")  # near-ties go to the leftmost leaf
                heapq.heappush(leaves, (-gain, work.nodes["start"][t], t))
        if not leaves:
            break
        *_, t = heapq.heappop(leaves)
        chosen.append(t)
        new = [work.nodes["first_child"][t], work.nodes["first_child"][t] + 1]
    return chosen


class Grower:
    """Grows binary trees on one sorted table. Each thread keeps its arrays from tree to tree.

    A tree grown `alone` uses up the table's order, in place of a copy.
    """

    def __init__(
        self,
        table: SortedTable,
        target: Target,
        limits: Limits,
        n_jobs: int = 1,
        alone: bool = False,
    ) -> None:
        self.table, self.target, self.limits, self.alone = table, target, limits, alone
        self.n_jobs = n_jobs if table.x.cells.size > 50_000 else 1  # threads take time to start
        self.has_categories = table.columns["is_category"].any()
        most = min(table.x.n_rows // limits.min_leaf + 1, 2 ** min(limits.max_depth, 40))
        self.capacity = 2 * min(most, 2 * limits.max_leaves or most)
        self.own = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Grower, (self.table, self.target, self.limits)

    def __call__(self, weight: Array, seed: int, y: Array | None = None) -> Tree:
        """Grow a tree with these weights, on the target or on another `y`."""
        if not hasattr(self.own, "arrays"):
            work = new_work(self.table, self.target, self.limits, self.capacity, self.alone)
            self.own.arrays = work, new_scratch(work, self.target)
        y = self.target.y if y is None else y
        work, scratch = self.own.arrays
        work, scratch = plant(self.table, work, scratch, y, weight, seed)
        if self.limits.max_leaves:
            keep_split = np.zeros(self.capacity, bool)
            keep_split[grow_best_first(work, scratch)] = True
        else:
            self.grow_everywhere(work, scratch)
            keep_split = work.nodes["n_children"][: work.counters[0]] > 0
        if self.target.callback and self.target.callback.error:
            raise self.target.callback.error
        tree = Tree(work.nodes[: work.counters[0]], work.totals, NO_ROUTES).subtree(keep_split)
        value = class_shares(tree.value) if self.target.n_classes else tree.value
        return Tree(
            tree.nodes, value, find_routes(tree.nodes, work) if self.has_categories else NO_ROUTES
        )

    def grow_everywhere(self, work: Work, scratch: Scratch) -> None:
        """With no leaf budget the order of splitting is free, so threads take whole branches."""
        budget, idle = CELLS_PER_CALL // (1 if self.n_jobs == 1 else 8), deque([scratch])

        def grow_branch(t: int) -> list[int]:
            try:
                own = idle.pop()
            except IndexError:  # every scratch is in use by another thread
                own = new_scratch(work, self.target, scratch.criterion.table)
            waiting = split_from(work, own, t, budget)
            idle.append(own)
            return waiting

        if waiting := grow_branch(0):
            with Progress(
                work.nodes["n_rows"][0], "row", self.alone or self.n_jobs > 1
            ) as progress:
                in_threads(
                    grow_branch, waiting, self.n_jobs, lambda: progress.show(work.counters[1])
                )


def find_routes(nodes: Array, work: Work) -> Array:
    """For each test of a category, list the levels it met and the branch that each took."""
    columns = work.columns.take(nodes["column"])
    tests = np.flatnonzero(columns["is_category"] & (nodes["n_children"] > 0))
    n_levels = columns["n_values"][tests]
    routes = np.empty(np.minimum(n_levels, nodes["n_rows"][tests]).sum(), ENTRY)
    met = np.full(n_levels.max(initial=0) + 1, NONE)
    room = np.empty(len(met), ENTRY), np.empty(2**MAX_BITS, np.uint32)
    size = list_routes(nodes, tests, work.columns, work.ranks, work.sample.rows, met, routes, *room)
    return routes[:size].view(ROUTE)


@compiled
def list_routes(
    nodes: Array,
    tests: Array,
    columns: Array,
    ranks: Array,
    rows: Array,
    met: Array,
    routes: Array,
    spare: Array,
    buckets: Array,
) -> int:
    size = 0
    for t in tests:
        node, column = nodes[t], columns[nodes[t].column]
        node.first_route, middle = size, nodes[node.first_child + 1].start
        for place in range(node.start, node.start + node.n_rows):
            level = ranks[rows[place], column.counted]
            if met[level] != t and level != column.n_values:
                met[level], routes[size].rank, routes[size].item = t, level, place >= middle
                size += 1
        node.n_routes = size - node.first_route
        sort_entries(routes[node.first_route : size], spare, buckets)
    return size
