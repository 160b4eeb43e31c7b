"""One row's path through a tree, in words."""

import math
from itertools import pairwise

from ..engine import NONE, UNSEEN, Matrix, Node
from ..inputs.schema import Schema
from ..model import Model
from .conditions import Branches, Condition, Cut, Known
from .display import Text
from .labels import Labels
from .wording import condition_text, name_text, value_text


def explanation(model: Model, row: Matrix) -> Text:
    """A line for each test that the row meets, and one for the prediction."""
    tree = model.tree
    branches = Branches(model)
    labels = Labels(model)
    end = int(tree.apply(row)[0])

    lines = [f"Start with all rows: {labels.summary(0)}"]
    known: Known = {}
    for t, child in pairwise(tree.path_to(end)):
        node = tree.nodes[t]
        step = next(step for step in branches.steps_from(t, known) if step.node == child)
        known = step.known
        value = float(row.column(step.column)[0])
        fact = fact_text(model.schema, step.column, value)
        reason = reason_text(node, step.condition, value)
        condition = precise_enough(node, step.condition, value)
        branch = condition_text(model.schema, step.column, condition)
        lines.append(f"{fact}, {reason} {branch}: {labels.summary(child)}")

    if tree.children(end):
        j = tree.nodes[end].column
        fact = fact_text(model.schema, j, float(row.column(j)[0]))
        lines.append(f"{fact}, which has no branch here, so stop")
    lines.append(f"Predict {labels.prediction(end)}")
    return Text("\n".join(lines))


def fact_text(schema: Schema, j: int, value: float) -> str:
    """What the row has in column `j`."""
    name = name_text(schema.name(j))
    if math.isnan(value):
        return f"{name} is missing"
    if value == UNSEEN:
        return f"{name} is a new level"
    return f"{name} is {value_text(schema.columns[j].decode(value))}"


def reason_text(node: Node, condition: Condition, value: float) -> str:
    """Why a value takes the branch that has this condition."""
    if math.isnan(value):
        met_in_training = node.missing != NONE
    else:
        met_in_training = condition.all_but or value in condition.levels
    if met_in_training:
        return "so follow"
    return "which training never met here, so follow the heavier branch,"


def precise_enough(node: Node, condition: Condition, value: float) -> Condition:
    """The condition, such that its threshold will not be rounded past this value."""
    threshold = float(node.threshold)
    distance = abs(value - threshold)
    distance_in_training = float(node.above) - threshold
    is_closer = distance < distance_in_training < math.inf
    if not is_closer:
        return condition
    cut = Cut(threshold=threshold, above=threshold + distance)
    if value >= threshold:
        return condition._replace(low=cut)
    return condition._replace(high=cut)
