"""A tree in words: a table of nodes, rules, indented text, and one row's path."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from ..core.tree import branch_of_missing
from ..engine.matrix import UNSEEN, Matrix
from ..engine.primitives import NONE
from .conditions import Branches, Condition, Cut, number_text, value_text
from .model import Model


class Text(str):
    """A string that a notebook shows line by line, without quotes."""

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]


class Table(pd.DataFrame):
    """A DataFrame that a notebook shows as typed: long rules uncut, and `$` not as mathematics."""

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.html.use_mathjax", False, "display.max_colwidth", None):
            return super()._repr_html_()


def prediction_text(model: Model, t: int) -> str:
    """A node's class, or its mean to the precision that the target's spread deserves."""
    value = model.predictions(np.array([t])).tolist()[0]
    spread = math.sqrt(abs(model.tree.nodes["impurity"][0]))
    if model.classes is not None:
        return value_text(value)
    if not spread:
        return number_text(value, 12)
    decimals = 2 - math.floor(math.log10(spread))
    if -10 < decimals < 7:
        return f"{value:z.{max(decimals, 0)}f}"
    return number_text(
        value, min(17, max(3, decimals + 1 + math.floor(math.log10(abs(value) or spread))))
    )


def size_text(model: Model, t: int) -> str:
    """How many rows a node has and, for classes, the majority's share of them."""
    n_rows, share = model.tree.nodes["n_rows"][t], model.tree.value[t].max()
    if model.classes is None or not n_rows:
        return f"n = {n_rows:,}"
    return f"{'>99%' if 0.995 <= share < 1 else format(share, '.0%')} of {n_rows:,}"


def summary(model: Model, t: int) -> str:
    return f"{prediction_text(model, t)} ({size_text(model, t)})"


def node_table(model: Model, multiway: bool) -> pd.DataFrame:
    nodes, schema = model.tree.nodes, model.schema
    leaf, columns = nodes["n_children"] == 0, nodes["column"].tolist()
    threshold = pd.Series(np.nan, range(len(nodes)), dtype=object)
    for j in set(columns) - {NONE}:
        tests = np.flatnonzero(nodes["column"] == j)
        threshold[tests] = schema.columns[j].thresholds(nodes["threshold"][tests])
    missing = np.array([branch_of_missing(node) for node in nodes])
    table = pd.DataFrame(
        {
            "parent": pd.Series(model.tree.parents(), dtype="Int64").replace(NONE, pd.NA),
            "depth": nodes["depth"],
            "condition": pd.Series({t: text for t, text, _ in Branches(model).walk()}),
            "n": nodes["n_rows"],
            "weight": nodes["weight"],
            "prediction": model.predictions(),
            "impurity": nodes["impurity"],
            "risk": nodes["risk"],
            "leaf": leaf,
            "feature": [None if j == NONE else schema.name(j) for j in columns],
            "threshold": threshold.infer_objects(),
            "missing_to": pd.Series(nodes["first_child"] + missing, dtype="Int64").mask(
                leaf | (missing == NONE)
            ),
            "gain": nodes["gain"] / np.where(multiway & ~leaf, nodes["weight"], 1),
        }
    )
    return with_shares(table.sort_index().rename_axis("node"), model)


def with_shares(table: pd.DataFrame, model: Model) -> pd.DataFrame:
    if model.classes is not None:
        names = [f"p({label})" for label in model.classes]
        table = table.join(pd.DataFrame(model.tree.value, columns=names))
    return Table(table)


def rule_table(model: Model) -> pd.DataFrame:
    branches, nodes = Branches(model), model.tree.nodes

    @cache
    def part(j: int, condition: Condition, alone: bool) -> str:
        text = branches.text(j, condition)
        return (
            f"({text})" if not alone and condition.missing and text.endswith("or missing") else text
        )

    rules = {
        t: " and ".join(part(j, c, len(known) == 1) for j, c in known.items()) or "all rows"
        for t, _, known in branches.walk()
        if not nodes["n_children"][t]
    }
    leaves = np.array(list(rules))
    found = {
        "rule": list(rules.values()),
        "n": nodes["n_rows"][leaves],
        "prediction": model.predictions(leaves),
    }
    return with_shares(pd.DataFrame(found, pd.Index(leaves, name="node")), model)


def tree_text(model: Model) -> Text:
    nodes = model.tree.nodes
    lines = [
        f"{'|   ' * (nodes['depth'][t] - 1)}{'|-- ' * (t > 0)}{text}"
        f"{':' if nodes['n_children'][t] else ' ->'} {summary(model, t)}"
        for t, text, _ in Branches(model).walk()
    ]
    return Text("\n".join(lines))


def explanation(model: Model, row: Matrix) -> Text:
    tree, branches = model.tree, Branches(model)
    path, known = tree.path_to(int(tree.apply(row)[0])), dict[int, Condition]()
    lines = [f"Start with all rows: {summary(model, 0)}"]

    def fact(j: int) -> str:
        x, name, column = row.column(j)[0], model.schema.name(j), model.schema.columns[j]
        if not x < UNSEEN:
            return f"{name} is {'missing' if np.isnan(x) else 'a new level'}"
        return f"{name} is {value_text(column.decode(float(x)))}"

    for t, child in pairwise(path):
        node = tree.nodes[t]
        j, threshold, above = int(node["column"]), float(node["threshold"]), float(node["above"])
        x = float(row.column(j)[0])
        _, own, known = next(step for step in branches.step(t, known) if step[0] == child)
        met = x in own.levels if own.levels is not None else not np.isnan(x)
        if abs(x - threshold) < above - threshold < math.inf:  # closer than any in training
            near = Cut(threshold, threshold + abs(x - threshold))
            own = own._replace(low=near) if x >= threshold else own._replace(high=near)
        if met or (np.isnan(x) and node["missing"] != NONE):
            reason = ", so follow"
        else:
            reason = ", which training never met here, so follow the heavier branch,"
        lines.append(f"{fact(j)}{reason} {branches.text(j, own)}: {summary(model, child)}")
    if tree.nodes["n_children"][path[-1]]:
        lines.append(f"{fact(tree.nodes['column'][path[-1]])}, which has no branch here, so stop")
    return Text("\n".join([*lines, f"Predict {prediction_text(model, path[-1])}"]))
