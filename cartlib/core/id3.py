"""ID3's growth: a branch for every value of the chosen attribute."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..engine.compiler import Array, Record, compiled, copy_into, inlined, record, signed
from ..engine.lineup import tally
from ..engine.nodes import NODE, NONE, ROUTE, Tree, branch_taken, value_at
from ..engine.sorting import KEPT, SortedTable
from ..engine.workspace import Limits, Scratch, Target, Work
from ..estimators.parallel import Progress
from .grow import may_split
from .impurity import TIE
from .information import weigh_counts
from .leaf import class_shares, make_leaf, plant_once
from .split import best_on_column, new_search, no_split, set_test

MAX_NODES = 5_000_000
OPTION = record(column="i8", n_branches="i8", gain="f8", split_information="f8", gain_ratio="f8")
CHOICES: dict[str, Callable[[Array, np.random.Generator], Array]] = {
    "gain": lambda options, rng: options["gain"],
    "gain_ratio": lambda options, rng: options["gain_ratio"],
    "least_values": lambda options, rng: -options["n_branches"],
    "most_values": lambda options, rng: options["n_branches"],
    "random": lambda options, rng: rng.random(len(options)),
}


class Attributes(NamedTuple):
    """The test that each column offers at the current node, and room to weigh them."""

    tests: Array
    routes: Array
    options: Array
    counts: Array  # branches by classes
    sizes: Array
    cursor: Array
    branch_at: Array  # for each place, after a split


def new_attributes(work: Work) -> Attributes:
    """A category's branches are the levels that it has anywhere in the training rows."""
    tests, levels = np.zeros(len(work.columns), NODE), [np.empty(0, int)] * len(work.columns)
    for j in np.flatnonzero(work.columns["is_category"]):
        found = np.unique(work.ranks[work.sample.weight > 0, work.columns["counted"][j]])
        levels[j] = found[found < work.columns["n_values"][j]]
    tests["n_routes"] = [len(found) for found in levels]
    tests["first_route"] = tests["n_routes"].cumsum() - tests["n_routes"]
    routes = np.array([(level, b) for found in levels for b, level in enumerate(found)], ROUTE)
    most = max(2, tests["n_routes"].max() + 1)
    room = np.empty((most, work.totals.shape[1])), np.empty(most), np.empty(most + 1, np.int64)
    return Attributes(
        tests, routes, np.empty(len(tests), OPTION), *room, np.empty_like(work.sample.rows)
    )


@inlined
def count_branches(work: Work, attributes: Attributes, node: Record, test: Record) -> bool:
    """Count the node's rows by branch and class; return whether the test really divides them."""
    counts, sizes, n_rows = attributes.counts, attributes.sizes, attributes.cursor
    for branch in range(min(max(2, test.n_routes + 1), len(sizes))):
        counts[branch, :], sizes[branch], n_rows[branch] = 0.0, 0.0, 0
    for place in range(node.start, node.start + node.n_rows):
        item, x = work.sample.items[place], value_at(work.x, work.sample.rows[place], test.column)
        branch = branch_taken(test, x, attributes.routes)
        counts[branch, item.slot] += item.weight
        sizes[branch] += item.weight
        n_rows[branch] += 1
    if test.n_routes and n_rows[test.n_routes]:
        test.n_children += 1  # the missing values get a branch of their own
    elif test.n_routes:
        test.missing = NONE
    for n in n_rows[: test.n_children]:
        if n == node.n_rows or 0 < n < work.limits.min_leaf:
            return False
    return True


@compiled
def weigh_attributes(work: Work, scratch: Scratch, attributes: Attributes, t: int) -> int:
    """List the attributes that can divide node `t`, with their gains; return how many."""
    node, search, n_options = work.nodes[t], new_search(work, scratch, t), 0
    for j in range(len(work.columns)):
        test = attributes.tests[j]
        test.column, test.fallback = j, NONE
        if test.n_routes:
            test.n_children = test.missing = test.n_routes
        else:  # a number: CART's scan finds its best threshold
            scratch.drawn[0] = j
            tally(work, scratch.lineup, node, scratch.drawn[:1])
            split = best_on_column(work, scratch, search, t, j, no_split())
            if split.column == NONE:
                continue
            test.start, test.n_children = node.start, 2
            set_test(work, test, split)
        if count_branches(work, attributes, node, test):
            option, k = attributes.options[n_options], test.n_children
            scores = weigh_counts(attributes.counts[:k], attributes.sizes[:k], search.totals)
            option.gain, option.split_information, option.gain_ratio = scores
            option.column, option.n_branches, test.gain = j, k, option.gain * node.weight
            n_options += 1
    return n_options


@compiled
def branch_out(work: Work, scratch: Scratch, attributes: Attributes, t: int, j: int) -> int:
    """Split node `t` by attribute `j`. Its open children go into `cursor`; return how many."""
    node, test, sample, cursor = work.nodes[t], attributes.tests[j], work.sample, attributes.cursor
    node.column, node.threshold, node.above, node.gain = j, test.threshold, test.above, test.gain
    node.first_route, node.n_routes, node.missing = test.first_route, test.n_routes, test.missing
    node.first_child, node.n_children = work.counters[0], test.n_children
    work.counters[0] += node.n_children
    start, stop, spare = signed(node.start), node.start + node.n_rows, scratch.arranged
    cursor[: node.n_children + 1] = 0
    for i in range(start, stop):  # a counting sort of the rows by branch
        branch = branch_taken(node, value_at(work.x, sample.rows[i], j), attributes.routes)
        spare[i].rank, spare[i].item = branch, sample.rows[i]
        cursor[branch + 1] += 1
    cursor[0] = start
    for branch in range(node.n_children):
        cursor[branch + 1] += cursor[branch]
    for i in range(start, stop):
        place = scratch.place[i] = cursor[spare[i].rank]
        sample.rows[place] = spare[i].item
        cursor[spare[i].rank] += 1
    for branch in range(node.n_children):
        child, first = node.first_child + branch, cursor[branch - 1] if branch else start
        make_leaf(work, scratch.criterion, child, first, cursor[branch], node.depth + 1)
        if first == cursor[branch]:  # an empty branch predicts as its parent does
            copy_into(work.totals[child], work.totals[t])
        for place in range(first, cursor[branch]):
            attributes.branch_at[place] = branch
    children = work.nodes[node.first_child : node.first_child + node.n_children]
    for column in range(len(work.columns)):
        if work.columns[column].counted == KEPT:
            deal_out(sample.order[column][start:stop], children, scratch, attributes)
    n_open = 0
    for branch in range(node.n_children):
        cursor[n_open] = node.first_child + branch
        n_open += may_split(children[branch], work.limits)
        work.counters[1] += (
            0 if may_split(children[branch], work.limits) else children[branch].n_rows
        )
    return n_open


@inlined
def deal_out(order: Array, children: Array, scratch: Scratch, attributes: Attributes) -> None:
    """`stable_partition` for any number of children."""
    cursor, spare = attributes.cursor, scratch.arranged
    for branch in range(len(children)):
        cursor[branch] = children[branch].start - children[0].start
    for entry in order:
        place = scratch.place[entry.item]
        branch = attributes.branch_at[place]
        spare[cursor[branch]].rank, spare[cursor[branch]].item = entry.rank, place
        cursor[branch] += 1
    copy_into(order, spare[: len(order)])


def with_room(work: Work, n_more: int) -> Work:
    """`work`, with longer node arrays if they are full."""
    needed = work.counters[0] + n_more
    if needed <= len(work.nodes):
        return work
    if needed > MAX_NODES:
        raise ValueError(
            f"ID3 needs more than the limit of {MAX_NODES:,} nodes here, as every level gets a "
            "branch. Set max_depth, or use ClassificationTree, which groups levels."
        )
    size = min(2 * needed, MAX_NODES)
    totals = np.resize(work.totals, (size, work.totals.shape[1]))
    return work._replace(nodes=np.resize(work.nodes, size), totals=totals)


def induce(work: Work, scratch: Scratch, choice: str, seed: int, progress: Progress) -> Tree:
    """Top-down induction: choose an attribute, make a child per value, and do the same in each."""
    attributes, rng = new_attributes(work), np.random.default_rng(seed)
    waiting = [0] if may_split(work.nodes.view(np.recarray)[0], work.limits) else []
    while waiting:
        t = waiting.pop()
        options = attributes.options[: weigh_attributes(work, scratch, attributes, t)]
        if len(options) == 0:
            continue  # the attributes have run out: the node stays a leaf, and its majority wins
        scores = CHOICES[choice](options, rng)
        best = options[(scores >= scores.max() - TIE).argmax()]  # the first of the best
        work = with_room(work, best["n_branches"])
        n_open = branch_out(work, scratch, attributes, t, best["column"])
        waiting += attributes.cursor[:n_open].tolist()
        progress.show(work.counters[1])
    size = work.counters[0]
    return Tree(work.nodes[:size], class_shares(work.totals[:size]), attributes.routes)


def grow_id3(
    table: SortedTable,
    target: Target,
    limits: Limits,
    choice: str,
    alone: bool,
    weight: Array,
    seed: int,
) -> Tree:
    work, scratch = plant_once(table, target, weight, limits, in_place=alone)
    with Progress(work.nodes["n_rows"][0], "row", wanted=alone) as progress:
        tree = induce(work, scratch, choice, seed, progress)
    return tree.subtree(np.ones(len(tree.nodes), bool))
