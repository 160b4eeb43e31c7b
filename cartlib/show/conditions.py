"""The condition on each branch of a tree, and its words."""

import math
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
    levels: frozenset[int] | None = None  # for a column that has levels
    missing: bool = True

    def __and__(self, other: "Condition") -> "Condition":
        both = other.levels if self.levels is None else self.levels & (other.levels or set())
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(low, high, both, self.missing and other.missing)


def number_text(value: float, digits: int = 17) -> str:
    rounded = float(f"{value:.{digits}g}") + 0.0
    return repr(rounded).removesuffix(".0")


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
    if isinstance(value, str):  # quoted only where it could be misread
        return repr(value) if ", " in value or value != value.strip() or not value else value
    return number_text(value) if isinstance(value, float) else str(value)


def condition_text(
    condition: Condition, name: str, column: Column, pretty: bool = False, most: int = 0
) -> str:
    """`pretty` uses the signs of print; `most` shortens a long list of levels."""
    at_least, at_most = ("≥", "≤") if pretty else (">=", "<=")
    low, high, levels = condition.low, condition.high, sorted(condition.levels or ())
    if low.threshold == math.inf or (condition.levels is not None and not levels):
        return f"{name} is missing"
    if len(levels) == 1:
        verb = "is" if column.kind == "boolean" else "="
        text = f"{name} {verb} {value_text(column.levels[levels[0]])}"
    elif levels:
        shown = levels[: most - 1] if 0 < most < len(levels) else levels
        words = [value_text(column.levels[level]) for level in shown]
        words += [f"… {len(levels) - len(shown)} more"] * (len(shown) < len(levels))
        text = f"{name} in {{{', '.join(words)}}}"
    elif high.threshold < math.inf:
        text = f"{name} < {cut_text(high, column)}"
        text = f"{cut_text(low, column)} {at_most} {text}" if low.threshold > -math.inf else text
    elif low.threshold > -math.inf:
        text = f"{name} {at_least} {cut_text(low, column)}"
    else:
        return f"{name} is not missing"
    return f"{text} or missing" if condition.missing else text


class Branches:
    """The conditions along a tree's branches."""

    def __init__(self, model: Model) -> None:
        self.model, nodes = model, model.tree.nodes
        # Missing values are mentioned for the columns in which this tree met some.
        self.has_missing = set(nodes["column"][nodes["missing"] != NONE].tolist())

    def below(self, t: int) -> list[Condition]:
        """The condition on each branch of node `t`."""
        node = self.model.tree.nodes[t]
        j, cut = int(node["column"]), Cut(float(node["threshold"]), float(node["above"]))
        n_levels, n_branches = len(self.model.schema.columns[j].levels), node["n_children"]
        if node["n_routes"]:
            groups: list[list[int]] = [[] for _ in range(n_branches)]
            routes = self.model.tree.routes[node["first_route"] :][: node["n_routes"]]
            for level, branch in routes.tolist():
                groups[branch].append(level)
            found = [Condition(levels=frozenset(group)) for group in groups]
        elif n_levels:
            first = math.ceil(min(cut.threshold, n_levels))
            found = [Condition(levels=frozenset(r)) for r in (range(first), range(first, n_levels))]
        else:
            found = [Condition(high=cut), Condition(low=cut)]
        missing = branch_of_missing(node) if j in self.has_missing else NONE
        return [Condition(*c[:3], branch == missing) for branch, c in enumerate(found)]

    def step(
        self, t: int, known: dict[int, Condition]
    ) -> Iterator[tuple[int, Condition, dict[int, Condition]]]:
        """Each child of `t`, its branch's condition, and all that is known of the rows in it.

        The condition leaves out the levels and missing values that cannot get as far as `t`.
        """
        j = int(self.model.tree.nodes["column"][t])
        for child, own in zip(self.model.tree.children(t), self.below(t), strict=True):
            merged = known.get(j, Condition()) & own
            yield child, Condition(own.low, own.high, *merged[2:]), known | {j: merged}

    def walk(self) -> Iterator[tuple[int, str, dict[int, Condition]]]:
        """Every node from left to right: its branch in words, and what is known there."""
        nodes = self.model.tree.nodes
        waiting: list[tuple[int, str, dict[int, Condition]]] = [(0, "all rows", {})]
        while waiting:
            yield (top := waiting.pop())
            t, _, known = top
            if nodes["n_children"][t]:
                j = nodes["column"][t]
                waiting += [(c, self.text(j, own), k) for c, own, k in self.step(t, known)][::-1]

    def text(self, j: int, condition: Condition, pretty: bool = False, most: int = 0) -> str:
        schema = self.model.schema
        return condition_text(condition, schema.name(j), schema.columns[j], pretty, most)
