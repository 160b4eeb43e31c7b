"""A whole tree in words: a table of its nodes, a table of its rules, and indented text."""

from functools import cache

import numpy as np
import pandas as pd

from ..core.tree import branch_of_missing
from ..engine import NONE
from ..model import Model
from .conditions import Branches, Condition
from .display import Table, Text
from .labels import Labels
from .wording import condition_text

MAX_INDENT = 40  # levels; a deeper line gives its depth in figures


def branch_texts(model: Model) -> dict[int, str]:
    """For each node from left to right, the condition that leads into it."""
    texts = {}
    for step in Branches(model).walk():
        if step.node == 0:
            texts[step.node] = "all rows"
        else:
            texts[step.node] = condition_text(model.schema, step.column, step.condition)
    return texts


def node_table(model: Model, multiway: bool) -> pd.DataFrame:
    """A row for each node. A `multiway` tree, which is ID3's, gives its gains in bits."""
    nodes = model.tree.nodes
    is_leaf = nodes["n_children"] == 0
    parents = pd.Series(model.tree.parents(), dtype="Int64")
    features = [None if j == NONE else model.schema.name(j) for j in nodes["column"].tolist()]
    gains = nodes["gain"].copy()
    if multiway:
        gains[~is_leaf] /= nodes["weight"][~is_leaf]
    table = Table(
        {
            "parent": parents.replace(NONE, pd.NA),
            "depth": nodes["depth"],
            "condition": pd.Series(branch_texts(model)),
            "n": nodes["n_rows"],
            "weight": nodes["weight"],
            "prediction": model.predictions(),
            "impurity": nodes["impurity"],
            "risk": nodes["risk"],
            "leaf": is_leaf,
            "feature": features,
            "threshold": thresholds(model),
            "missing_to": children_of_missing(model),
            "gain": gains,
        }
    )
    return with_shares(table.sort_index().rename_axis("node"), model)


def thresholds(model: Model) -> pd.Series:
    """Each node's threshold, as a number, a date or a duration. NaN if it has none."""
    nodes = model.tree.nodes
    decoded = pd.Series(np.nan, index=range(len(nodes)), dtype=object)
    tested_columns = set(nodes["column"].tolist()) - {NONE}
    for j in tested_columns:
        tests = np.flatnonzero(nodes["column"] == j)
        decoded[tests] = model.schema.columns[j].thresholds(nodes["threshold"][tests])
    return decoded.infer_objects()


def children_of_missing(model: Model) -> pd.Series:
    """The child to which each node sends a missing value. NA if such a row ends there."""
    nodes = model.tree.nodes
    branches = np.array([branch_of_missing(node) for node in nodes])
    children = pd.Series(nodes["first_child"] + branches, dtype="Int64")
    ends_here = (nodes["n_children"] == 0) | (branches == NONE)
    return children.mask(ends_here)


def with_shares(table: pd.DataFrame, model: Model) -> pd.DataFrame:
    """A table of nodes, with a further column for the share of each class."""
    if model.classes is None:
        return table
    headings = [f"p({label})" for label in model.classes]
    return table.join(Table(model.tree.value, columns=headings))


def rule_texts(model: Model) -> dict[int, str]:
    """For each node in which rows can end, from left to right, the exact rule that leads there."""

    @cache  # the rules of a branch share its conditions
    def clause(j: int, condition: Condition, is_alone: bool) -> str:
        text = condition_text(model.schema, j, condition)
        if text.endswith(" or missing") and not is_alone:
            return f"({text})"
        return text

    rules = {}
    for t, known in Branches(model, exact=True).ends():
        is_alone = len(known) == 1
        clauses = [clause(j, condition, is_alone) for j, condition in known.items()]
        rules[t] = " and ".join(clauses) or "all rows"
    return rules


def rule_table(model: Model) -> pd.DataFrame:
    """A row for each rule."""
    rules = rule_texts(model)
    ends = np.array(list(rules))
    nodes = model.tree.nodes[ends]
    is_leaf = nodes["n_children"] == 0  # no training row stops anywhere else
    table = Table({"rule": pd.Series(rules)}).rename_axis("node")
    table["n"] = np.where(is_leaf, nodes["n_rows"], 0)
    table["prediction"] = model.predictions(ends)
    if model.weighted:  # the shares that follow are of this
        table["weight"] = np.where(is_leaf, nodes["weight"], 0.0)
    return with_shares(table, model)


def tree_text(model: Model) -> Text:
    """A line for each node, indented by its depth."""
    nodes = model.tree.nodes
    labels = Labels(model)
    lines = []
    for t, condition in branch_texts(model).items():
        margin = indent(nodes["depth"][t])
        sign = ":" if nodes["n_children"][t] else " ->"
        lines.append(f"{margin}{condition}{sign} {labels.summary(t)}")
    return Text("\n".join(lines))


def indent(depth: int) -> str:
    if depth == 0:
        return ""
    if depth > MAX_INDENT:
        return f"|   ... depth {depth} |-- "
    return "|   " * (depth - 1) + "|-- "
