"""A tree in words: a table of nodes, rules, indented text, and one row's path."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from ..core.tree import branch_of_missing
from ..engine.matrix import UNSEEN, Matrix
from ..engine.primitives import NONE
from .conditions import Branches, Condition, Cut, Known, name_text, value_text
from .labels import Labels
from .model import Model

MAX_INDENT = 40  # levels; a deeper line gives its depth in figures
UNMET = "which training never met here, so follow the heavier branch,"


class Text(str):
    """A string that a notebook shows line by line, without quotes."""

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]


class Table(pd.DataFrame):
    """A DataFrame that a notebook shows as typed: long rules uncut, and `$` not as mathematics."""

    _constructor = property(lambda self: Table)  # so that its parts are shown alike

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.html.use_mathjax", False, "display.max_colwidth", None):
            page = super()._repr_html_()  # pandas 2 has only the class for an older MathJax
        return page and page.replace('tex2jax_ignore"', 'tex2jax_ignore mathjax_ignore"', 1)


def branch_texts(model: Model) -> dict[int, str]:
    """For each node from left to right, the condition that leads into it."""
    words, tested = Branches(model), model.tree.nodes["column"][model.tree.parents()]
    return {t: words.text(tested[t], own) if t else "all rows" for t, own, *_ in words.walk()}


def node_table(model: Model, multiway: bool) -> pd.DataFrame:
    nodes, schema = model.tree.nodes, model.schema
    leaf, columns = nodes["n_children"] == 0, nodes["column"].tolist()
    threshold = pd.Series(np.nan, range(len(nodes)), dtype=object)
    for j in set(columns) - {NONE}:
        tests = np.flatnonzero(nodes["column"] == j)
        threshold[tests] = schema.columns[j].thresholds(nodes["threshold"][tests])
    missing = np.array([branch_of_missing(node) for node in nodes])
    missing_to = pd.Series(nodes["first_child"] + missing, dtype="Int64")
    table = {
        "parent": pd.Series(model.tree.parents(), dtype="Int64").replace(NONE, pd.NA),
        "depth": nodes["depth"],
        "condition": pd.Series(branch_texts(model)),
        "n": nodes["n_rows"],
        "weight": nodes["weight"],
        "prediction": model.predictions(),
        "impurity": nodes["impurity"],
        "risk": nodes["risk"],
        "leaf": leaf,
        "feature": [None if j == NONE else schema.name(j) for j in columns],
        "threshold": threshold.infer_objects(),
        "missing_to": missing_to.mask(leaf | (missing == NONE)),
        "gain": nodes["gain"] / np.where(multiway & ~leaf, nodes["weight"], 1),
    }
    return with_shares(Table(table).sort_index().rename_axis("node"), model)


def with_shares(table: pd.DataFrame, model: Model) -> pd.DataFrame:
    if model.classes is None:
        return table
    return table.join(Table(model.tree.value, columns=[f"p({k})" for k in model.classes]))


def rule_table(model: Model) -> pd.DataFrame:
    branches = Branches(model, exact=True)

    @cache
    def part(j: int, condition: Condition, alone: bool) -> str:
        text = branches.text(j, condition)
        return f"({text})" if text.endswith(" or missing") and not alone else text

    found = branches.ends()
    rules = {t: " and ".join(part(*c, len(k) == 1) for c in k.items()) for t, k in found}
    nodes = model.tree.nodes[ends := np.array(list(rules))]
    leaf = nodes["n_children"] == 0  # no training row stops anywhere else
    table = Table({"rule": pd.Series(rules).replace("", "all rows")}).rename_axis("node")
    table["n"], table["prediction"] = nodes["n_rows"] * leaf, model.predictions(ends)
    if model.weighted:  # the shares that follow are of this
        table["weight"] = nodes["weight"] * leaf
    return with_shares(table, model)


def tree_text(model: Model) -> Text:
    labels, lines = Labels(model), []
    for t, text in branch_texts(model).items():
        depth, sign = labels.nodes["depth"][t], ":" if labels.nodes["n_children"][t] else " ->"
        indent = "|   " * (depth - 1) if depth <= MAX_INDENT else f"|   ... depth {depth} "
        lines.append(f"{indent}{'|-- ' * (t > 0)}{text}{sign} {labels.summary(t)}")
    return Text("\n".join(lines))


def explanation(model: Model, row: Matrix) -> Text:
    tree, branches, labels = model.tree, Branches(model), Labels(model)
    path, known = tree.path_to(int(tree.apply(row)[0])), Known()
    lines = [f"Start with all rows: {labels.summary(0)}"]

    def fact(j: int) -> str:
        x, name, column = row.column(j)[0], name_text(model.schema.name(j)), model.schema.columns[j]
        if not x < UNSEEN:
            return f"{name} is {'missing' if np.isnan(x) else 'a new level'}"
        return f"{name} is {value_text(column.decode(float(x)))}"

    for t, child in pairwise(path):
        node, x = tree.nodes[t], float(row.column(j := tree.nodes[t].column)[0])
        _, own, known = next(step for step in branches.step(t, known) if step[0] == child)
        threshold, above = float(node.threshold), float(node.above)
        if abs(x - threshold) < above - threshold < math.inf:  # closer than any in training
            near = Cut(threshold, threshold + abs(x - threshold))
            own = own._replace(low=near) if x >= threshold else own._replace(high=near)
        met = node.missing != NONE if np.isnan(x) else own.all_but or x in own.levels
        reason = "so follow" if met else UNMET
        lines.append(f"{fact(j)}, {reason} {branches.text(j, own)}: {labels.summary(child)}")
    if tree.nodes["n_children"][path[-1]]:
        lines.append(f"{fact(tree.nodes['column'][path[-1]])}, which has no branch here, so stop")
    return Text("\n".join([*lines, f"Predict {labels.prediction(path[-1])}"]))
