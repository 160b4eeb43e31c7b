"""Cost-complexity pruning: cut the weakest link, again and again, until only the root is left."""

from typing import NamedTuple

import numpy as np

from ..engine.compiler import Array, compiled, inlined, record
from ..engine.nodes import NONE, Tree
from .impurity import TIE

LINK = record(
    own_saving="f8",  # the risk that this node's split alone removes
    saving="f8",  # R(t) - R(T_t): the risk that the whole branch below it removes
    least_g="f8",  # the smallest g in the branch ...
    alpha="f8",  # the alpha from which the node is no longer split
    weakest="i4",  # ... and the node that has it
    n_leaves="i4",
    parent="i4",
    first_child="i4",
    n_children="i4",
)


@inlined
def weigh_link(links: Array, t: int) -> None:
    """Work out g(t) = (R(t) - R(T_t)) / (|T_t| - 1) from the children, and the weakest link."""
    link = links[t]
    link.saving, link.n_leaves, link.least_g = link.own_saving, 0, np.inf
    for child in links[link.first_child : link.first_child + link.n_children]:
        link.saving += child.saving
        link.n_leaves += child.n_leaves
        if child.least_g < link.least_g:
            link.least_g, link.weakest = child.least_g, child.weakest
    g = link.saving / (link.n_leaves - 1)
    if g <= link.least_g:
        link.least_g, link.weakest = g, t


@inlined
def cut_weakest_links(links: Array) -> None:
    """Prune down to the root, noting the alpha at which each link is cut."""
    alpha = 0.0
    while links[0].n_leaves > 1:
        link = links[links[0].weakest]
        if link.least_g > alpha * (1 + TIE):  # tied links fall together
            alpha = link.least_g
        link.alpha, link.saving, link.n_leaves, link.least_g = alpha, 0.0, 1, np.inf
        t = link.parent
        while t != NONE:  # only the ancestors have changed
            weigh_link(links, t)
            t = links[t].parent


@compiled
def find_alphas(nodes: Array, regression: bool, links: Array) -> None:
    links[0].parent = NONE
    for t in range(len(nodes) - 1, -1, -1):
        node, link, saving = nodes[t], links[t], nodes[t].risk
        link.first_child, link.n_children = node.first_child, node.n_children
        link.alpha = link.own_saving = link.saving = 0.0
        link.n_leaves, link.least_g = 1, np.inf
        if node.n_children:
            for child in range(node.first_child, node.first_child + node.n_children):
                links[child].parent = t
                saving -= nodes[child].risk
            # In regression the gain is this same difference, without the cancellation.
            link.own_saving = node.gain if regression else saving * (saving > TIE * node.risk)
            link.alpha = np.inf
            weigh_link(links, t)
    cut_weakest_links(links)
    for link in links[1:]:  # a node goes with its parent at the latest
        link.alpha = min(link.alpha, links[link.parent].alpha)


class Path(NamedTuple):
    """The nested optimal subtrees, from the largest to the root."""

    alpha: Array
    n_leaves: Array
    risk: Array
    node_alpha: Array  # for each node of the grown tree


def weakest_links(tree: Tree, regression: bool) -> Array:
    links = np.empty(len(tree.nodes), LINK)
    find_alphas(tree.nodes, regression, links)
    return links


def pruning_path(tree: Tree, regression: bool) -> Path:
    links = weakest_links(tree, regression)
    alpha, step = np.unique(links["alpha"], return_inverse=True)  # the leaves bring alpha 0
    n_children = links["n_children"]
    lost = np.bincount(step, np.maximum(n_children - 1, 0)).cumsum().astype(int)
    risk = (
        tree.nodes["risk"][n_children == 0].sum() + np.bincount(step, links["own_saving"]).cumsum()
    )
    return Path(alpha, 1 + lost[-1] - lost, risk, links["alpha"].copy())


def last_alpha_split(node_alpha: Array) -> Array:
    """A node is split for alphas below this. At a breakpoint the smaller tree wins."""
    return node_alpha * (1 - TIE / 2)


def prune(tree: Tree, path: Path, alpha: float) -> Tree:
    """The smallest subtree that minimises risk + alpha x leaves."""
    return tree.subtree(keep_split=alpha < last_alpha_split(path.node_alpha))
