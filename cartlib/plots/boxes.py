"""Which nodes of a tree are drawn, and what their boxes say."""

from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ..export.conditions import Branches, Known, Step
from ..export.labels import Labels
from ..export.wording import condition_text
from ..inputs.schema import Schema
from ..model import Model
from .fitting import wrapped

MOST_LISTED = 6  # levels, on one edge


class Captions(NamedTuple):
    """What is written on a drawn tree."""

    words: bool = True  # False leaves the shape alone
    numbers: bool = False  # whether each box gives its node's number
    rate_of: int | None = None  # the position of a class, whose share every box gives


@dataclass(eq=False)  # so that a box can be a key
class Box:
    """A drawn node. A box with no children is a *tip*."""

    node: int | None  # None stands for the branches that are not drawn
    depth: int
    known: Known = field(default_factory=dict)  # of the rows in the node
    label: str = ""  # the condition on the edge above
    title: str = ""
    detail: str = ""
    cut_off: bool = False  # whether it hides a part of the tree
    children: list["Box"] = field(default_factory=list)


def choose_boxes(model: Model, most_tips: int, captions: Captions) -> list[Box]:
    """The top of the tree, level by level, with at most so many tips."""
    tree = model.tree
    branches = Branches(model)
    labels = Labels(model, captions.rate_of)
    boxes = [Box(node=0, depth=0, label=heading(model))]
    n_tips = 1
    for box in boxes:  # the list grows as it is read
        t = box.node
        if t is None:
            continue
        box.title = wrapped(labels.prediction(t, pretty=True))
        box.detail = labels.size(t)
        if captions.numbers:
            box.detail += f"\nnode {t}"

        n_children = len(tree.children(t))
        room = most_tips - n_tips + 1  # its children would take its own place among the tips
        # Only the root may show some of its branches, and leave out the rest.
        can_open = n_children <= room or (t == 0 and room >= 2)
        if not can_open:
            leaves_below = tree.is_below(t) & (tree.nodes["n_children"] == 0)
            box.detail += f"\n… {leaves_below.sum():,} leaves"
            box.cut_off = True
        elif n_children:
            box.children = child_boxes(branches, box, room)
            boxes.extend(box.children)
            n_tips += len(box.children) - 1

    if not captions.words:
        for box in boxes:
            box.label = ""
            box.title = ""
            box.detail = ""
    return boxes


def heading(model: Model) -> str:
    """What stands above the root: the name of the target, if it has one."""
    if model.target_name == "y":
        return ""
    if model.classes is None:
        return wrapped(f"mean {model.target_name}")
    return wrapped(model.target_name)


def child_boxes(branches: Branches, parent: Box, room: int) -> list[Box]:
    """At most `room` boxes for a node's children. If they are more, the last counts the rest."""
    assert parent.node is not None
    depth = parent.depth + 1
    n_children = len(branches.tree.children(parent.node))
    n_shown = n_children if n_children <= room else room - 1
    boxes = []
    for step in islice(branches.steps_from(parent.node, parent.known), n_shown):
        label = edge_label(branches.schema, step)
        boxes.append(Box(node=step.node, depth=depth, known=step.known, label=label))
    if n_shown < n_children:
        rest = f"… {n_children - n_shown:,} more\nbranches"
        boxes.append(Box(node=None, depth=depth, detail=rest, cut_off=True))
    return boxes


def edge_label(schema: Schema, step: Step) -> str:
    """A branch's condition. It lists fewer and fewer levels, until it is not cut short."""
    for most in range(MOST_LISTED, 0, -1):
        text = condition_text(schema, step.column, step.condition, pretty=True, most_listed=most)
        label = wrapped(text)
        if not label.endswith(" …"):
            break
    return label
