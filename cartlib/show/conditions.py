"""The condition on each branch of a tree, and its words."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from ..core.tree import branch_of_missing
from ..engine.primitives import NONE
from ..inputs.table import Column
from .model import Model


class Cut(NamedTuple):
    threshold: float
    above: float  # the nearest value on the upper side; the lower one is as far below


class Condition(NamedTuple):
    """The values of one column that may pass."""

    low: Cut = Cut(-math.inf, 0)
    high: Cut = Cut(math.inf, 0)
    levels: frozenset[int] = frozenset()
    all_but: bool = True  # whether those are the levels that do not pass
    missing: bool = True

    def __and__(self, other: "Condition") -> "Condition":
        a, b = sorted((self, other), key=lambda condition: condition.all_but)
        both = a.levels - b.levels if b.all_but else a.levels & b.levels
        bounds = max(a.low, b.low), min(a.high, b.high)
        levels = a.levels | b.levels if a.all_but else both
        return Condition(*bounds, levels, a.all_but, a.missing and b.missing)

    @property
    def no_value(self) -> bool:
        return self.low.threshold == math.inf or not (self.levels or self.all_but)


Known = dict[int, Condition]  # by column


def number_text(value: float, digits: int = 17) -> str:
    return repr(float(f"{value:.{digits}g}") + 0.0).removesuffix(".0")


@lru_cache(maxsize=4096)  # the rules of a branch share its thresholds
def cut_text(cut: Cut, column: Column) -> str:
    """A threshold in few digits, but enough to route every training row as the tree does."""
    if column.kind != "number":
        exact, above = column.decode(cut.threshold), column.decode(cut.above)
        wall = exact.tz_localize(None) if column.zone else exact
        steps = (wall.ceil(unit) - wall for unit in ("D", "min", "s", "ms", "us"))
        return value_text(next(exact + step for step in steps if exact + step <= above))
    slack, size = (cut.above - cut.threshold) / 10, abs(cut.threshold)
    if abs(float(f"{size:.7g}") - size) <= min(slack, 1e-12 * size):
        return number_text(cut.threshold, 7)
    digits = next(d for d in range(4, 18) if abs(float(f"{size:.{d}g}") - size) <= slack)
    return number_text(cut.threshold, digits)


def value_text(value: Any) -> str:
    if isinstance(value, pd.Timestamp | pd.Timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, str):  # quoted only where it could be misread, or would break the line
        unclear = r"^$|^['\"\s]|\s$|, | and | or missing|[\0-\x1f\x85\u2028\u2029]"
        return repr(value) if re.search(unclear, value) else value
    return number_text(value) if isinstance(value, float) else str(value)


def name_text(name: str) -> str:
    return name if "".join(name.splitlines()) == name else repr(name)


class Branches:
    """The conditions along a tree's branches.

    `exact` ones route any row as the tree does. The others are shorter, and route the training
    rows: they round thresholds, and leave out what the tree never met.
    """

    def __init__(self, model: Model, exact: bool = False) -> None:
        self.model, self.exact, nodes = model, exact, model.tree.nodes
        self.has_missing = set(nodes["column"][(nodes["missing"] != NONE) | exact].tolist())

    def below(self, t: int) -> dict[int, Condition]:
        """The condition on each branch of node `t`, and under NONE for stopping there."""
        node = self.model.tree.nodes[t]
        threshold, column = float(node.threshold), self.model.schema.columns[node.column]
        above = threshold if self.exact else float(node.above)
        cut, n_levels = Cut(threshold, above), len(column.levels)
        groups: dict[int, Any] = {branch: [] for branch in range(NONE, node.n_children)}
        for level, branch in self.model.tree.routes[node.first_route :][: node.n_routes].tolist():
            groups[branch].append(level)
        if not node.n_routes:
            first = math.ceil(min(threshold, n_levels)) if n_levels else 0
            groups |= {0: range(first), 1: range(first, n_levels)}
        found = {b: Condition(levels=frozenset(g), all_but=False) for b, g in groups.items()}
        if not n_levels:
            found |= {0: Condition(high=cut), 1: Condition(low=cut)}
        elif self.exact and column.kind != "boolean":
            others = (level for b in groups if b != node.fallback for level in groups[b])
            found[node.fallback] = Condition(levels=frozenset(others))
        mentioned = node.column in self.has_missing
        missing = branch_of_missing(node) if mentioned else None
        return {b: c._replace(missing=b == missing) for b, c in found.items()}

    def step(self, t: int, known: Known) -> Iterator[tuple[int, Condition, Known]]:
        """Each child of `t`, its branch's condition, and all that is known of the rows in it.

        The condition leaves out the levels and missing values that cannot get as far as `t`.
        If rows can stop at `t`, as in ID3, exact branches give `t` itself last.
        """
        node, conditions = self.model.tree.nodes[t], self.below(t)
        for branch in [*range(node.n_children), NONE]:
            own, j = conditions[branch], node.column
            merged = known.get(j, Condition()) & own
            if branch != NONE or self.exact and (merged.missing or not merged.no_value):
                child = t if branch == NONE else node.first_child + branch
                yield child, Condition(own.low, own.high, *merged[2:]), known | {j: merged}

    def walk(self) -> Iterator[tuple[int, Condition, Known, bool]]:
        """Every step from left to right, and whether its rows end there."""
        waiting, nodes = [(NONE, 0, Condition(), Known())], self.model.tree.nodes
        while waiting:
            parent, t, own, known = waiting.pop()
            yield t, own, known, (ends := t == parent or not nodes["n_children"][t])
            waiting += [] if ends else [(t, *step) for step in self.step(t, known)][::-1]

    def ends(self) -> Iterator[tuple[int, Known]]:
        """Each node in which rows can end, from left to right, and all that is known of them."""
        return ((t, known) for t, _, known, ends in self.walk() if ends)

    def text(self, j: int, condition: Condition, pretty: bool = False, most: int = 0) -> str:
        """`pretty` uses the signs of print; `most` shortens a long list of levels."""
        name, column = name_text(self.model.schema.name(j)), self.model.schema.columns[j]
        at_least, at_most = ("≥", "≤") if pretty else (">=", "<=")
        low, high, levels = condition.low, condition.high, sorted(condition.levels)
        if condition.no_value:
            return f"{name} is missing"
        if len(levels) == 1 and not condition.all_but:
            verb = "is" if column.kind == "boolean" else "="
            text = f"{name} {verb} {value_text(column.levels[levels[0]])}"
        elif levels:
            shown = levels[: most - 1] if 0 < most < len(levels) else levels
            words = [value_text(column.levels[level]) for level in shown]
            rest = f"… {len(levels) - len(shown):,} more" if shown else f"{len(levels):,} levels"
            words += [rest] * (len(shown) < len(levels))
            text = f"{name} {'not ' * condition.all_but}in {{{', '.join(words)}}}"
        elif high.threshold < math.inf:
            text = f"{cut_text(low, column)} {at_most} " if low.threshold > -math.inf else ""
            text += f"{name} < {cut_text(high, column)}"
        elif low.threshold > -math.inf:
            text = f"{name} {at_least} {cut_text(low, column)}"
        else:
            return f"{name} is not missing"
        return f"{text} or missing" if condition.missing else text
