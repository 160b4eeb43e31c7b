"""The condition on each branch of a tree, and all that is known of the rows that take it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from ..core.tree import branch_of_missing
from ..engine import LEFT, NONE, RIGHT, Node
from ..model import Model


class Cut(NamedTuple):
    """A threshold, and how much room there is to round it."""

    threshold: float
    above: float  # the nearest value on the upper side; the lower one is as far below


class Condition(NamedTuple):
    """The values of one column that may pass. By default, all do."""

    low: Cut = Cut(threshold=-math.inf, above=0)
    high: Cut = Cut(threshold=math.inf, above=0)
    levels: frozenset[int] = frozenset()
    all_but: bool = True  # whether those are the levels that do not pass
    missing: bool = True

    def __and__(self, other: "Condition") -> "Condition":
        """The values that pass both conditions."""
        if self.all_but and other.all_but:
            levels = self.levels | other.levels
        elif self.all_but:
            levels = other.levels - self.levels
        elif other.all_but:
            levels = self.levels - other.levels
        else:
            levels = self.levels & other.levels
        return Condition(
            low=max(self.low, other.low),
            high=min(self.high, other.high),
            levels=levels,
            all_but=self.all_but and other.all_but,
            missing=self.missing and other.missing,
        )

    @property
    def no_value(self) -> bool:
        """Whether nothing passes, unless it is a missing value."""
        no_number = self.low.threshold == math.inf
        no_level = not self.levels and not self.all_but
        return no_number or no_level


ANYTHING = Condition()
Known = dict[int, Condition]  # for each column tested on the way to a node, what has passed


class Step(NamedTuple):
    """A step down a branch. Rows that stop at a test, as in ID3, step from its node to itself."""

    node: int  # where it leads
    column: int  # that was tested; NONE for the step into the root
    condition: Condition  # of this branch, less the levels and missing values ruled out above it
    known: Known  # from this step and all those above it
    is_end: bool  # whether its rows go no further


class Branches:
    """The conditions along a tree's branches.

    `exact` ones route any row as the tree does. The others are shorter, and route the training
    rows: they leave room to round thresholds, and omit what the tree never met.
    """

    def __init__(self, model: Model, exact: bool = False) -> None:
        self.tree = model.tree
        self.schema = model.schema
        self.exact = exact
        nodes = model.tree.nodes
        met_missing = nodes["missing"] != NONE
        self.columns_with_missing = set(nodes["column"][met_missing].tolist())

    def ends(self) -> Iterator[tuple[int, Known]]:
        """Each node in which rows can end, from left to right, and all that is known of them."""
        for step in self.walk():
            if step.is_end:
                yield step.node, step.known

    def walk(self) -> Iterator[Step]:
        """Every step, depth first and from left to right, starting with the one into the root."""
        into_root = Step(
            node=0,
            column=NONE,
            condition=ANYTHING,
            known={},
            is_end=not self.tree.children(0),
        )
        waiting = [into_root]
        while waiting:
            step = waiting.pop()
            yield step
            if not step.is_end:
                next_steps = list(self.steps_from(step.node, step.known))
                waiting.extend(reversed(next_steps))

    def steps_from(self, t: int, known: Known) -> Iterator[Step]:
        """The step to each child of node `t`, given what is known of the rows in `t`.

        If rows can stop at `t`, exact branches give the step to `t` itself last.
        """
        node = self.tree.nodes[t]
        j = node.column
        so_far = known.get(j, ANYTHING)
        conditions = self._conditions(node)
        for branch, child in enumerate(self.tree.children(t)):
            own = conditions[branch]
            merged = so_far & own
            yield Step(
                node=child,
                column=j,
                condition=merged._replace(low=own.low, high=own.high),
                known=known | {j: merged},
                is_end=self.tree.nodes["n_children"][child] == 0,
            )
        if self.exact:
            stopping = so_far & conditions[NONE]
            if stopping.missing or not stopping.no_value:
                yield Step(
                    node=t,
                    column=j,
                    condition=stopping,
                    known=known | {j: stopping},
                    is_end=True,
                )

    def _conditions(self, node: Node) -> dict[int, Condition]:
        """The condition on each branch of a node, and under NONE that for stopping there."""
        column = self.schema.columns[node.column]
        if column.levels:
            levels = self._levels_by_branch(node, len(column.levels))
            conditions = {branch: one_of_levels(levels[branch]) for branch in levels}
            if self.exact and column.kind != "boolean":
                # The fallback takes new levels too, so only what it does not take can be listed.
                fallback = node.fallback
                others = [levels[branch] for branch in levels if branch != fallback]
                elsewhere = frozenset(chain.from_iterable(others))
                conditions[fallback] = Condition(levels=elsewhere, missing=False)
        else:
            cut = self._cut(node)
            conditions = {
                NONE: one_of_levels([]),
                LEFT: Condition(high=cut, missing=False),
                RIGHT: Condition(low=cut, missing=False),
            }
        if self.exact or node.column in self.columns_with_missing:
            branch = branch_of_missing(node)
            conditions[branch] = conditions[branch]._replace(missing=True)
        return conditions

    def _cut(self, node: Node) -> Cut:
        threshold = float(node.threshold)
        if self.exact:
            return Cut(threshold=threshold, above=threshold)  # which leaves no room to round
        return Cut(threshold=threshold, above=float(node.above))

    def _levels_by_branch(self, node: Node, n_levels: int) -> Mapping[int, Iterable[int]]:
        """The levels that a node sends down each branch. It names none for stopping there."""
        if not node.n_routes:  # the levels are in order, and a threshold parts them
            n_left = math.ceil(min(node.threshold, n_levels))
            return {NONE: [], LEFT: range(n_left), RIGHT: range(n_left, n_levels)}
        levels: dict[int, list[int]] = {branch: [] for branch in range(node.n_children)}
        levels[NONE] = []
        routes = self.tree.routes[node.first_route : node.first_route + node.n_routes]
        for level, branch in routes.tolist():
            levels[branch].append(level)
        return levels


def one_of_levels(levels: Iterable[int]) -> Condition:
    """The condition that only these levels pass."""
    return Condition(levels=frozenset(levels), all_but=False, missing=False)
