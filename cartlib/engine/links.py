"""The records that pruning works in."""

from typing import TypeAlias

import numpy as np

from .growing.search import TIE
from .nodes import children_in
from .primitives import NONE, Array, Record, record

LINK = record(
    own_saving="f8",  # the risk that this node's split alone removes
    saving="f8",  # R(t) - R(T_t): the risk that the whole branch below it removes
    g="f8",
    least_g="f8",  # the smallest g in the branch ...
    weakest="i4",  # ... and the node that has it
    n_leaves="i4",
    alpha="f8",  # the alpha from which the node is no longer split
    split_below="f8",  # the same, allowing for rounding
    number="i4",
    parent="i4",
    first_child="i4",
    n_children="i4",
)
Link: TypeAlias = Record


def new_link(links: Array, nodes: Array, t: int, by_errors: bool) -> Link:
    """Node `t`'s link, with the risk that its own split saves. Children come before parents."""
    node, link, saving = nodes[t], links[t], nodes[t].risk
    link.number, link.parent = t, NONE
    link.first_child, link.n_children = node.first_child, node.n_children
    collapse(link, np.inf if node.n_children else 0.0)
    for child in range(node.first_child, node.first_child + node.n_children):
        links[child].parent = t
        saving -= nodes[child].risk
    # For any other risk, the gain is this same difference, without the cancellation.
    saving = saving * (saving > TIE * node.risk) if by_errors else node.gain
    link.own_saving = saving if node.n_children else 0.0
    return link


def collapse(link: Link, alpha: float) -> None:
    """Make a branch one leaf, from this alpha on."""
    link.alpha, link.saving, link.n_leaves, link.least_g = alpha, 0.0, 1, np.inf


def note_weakest(links: Array, link: Link) -> None:
    """Each link remembers the weakest one in its branch, so the root knows the weakest of all."""
    link.least_g, link.weakest = link.g, link.number
    for child in children_in(links, link):
        if child.least_g < link.least_g:
            link.least_g, link.weakest = child.least_g, child.weakest


def weakest_link(links: Array) -> Link:
    return links[links[0].weakest]


def at_least(alpha: float, g: float) -> float:
    """A rise that is only rounding does not count, so that tied links fall together."""
    return g if g > alpha * (1 + TIE) else alpha
