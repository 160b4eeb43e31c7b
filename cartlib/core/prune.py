"""Cost-complexity pruning: cut the weakest link, again and again, until only the root is left."""

from typing import NamedTuple

import numpy as np

from ..engine.compiling.compiler import compiled
from ..engine.growing.search import TIE
from ..engine.links import LINK, Link, at_least, collapse, new_link, note_weakest, weakest_link
from ..engine.nodes import children_in
from ..engine.primitives import NONE, Array
from .tree import Tree


def weigh_link(links: Array, link: Link) -> None:
    """Work out g(t), the risk that a node's branch saves for each extra leaf."""
    link.saving, link.n_leaves = link.own_saving, 0
    for child in children_in(links, link):
        link.saving += child.saving
        link.n_leaves += child.n_leaves
    link.g = link.saving / (link.n_leaves - 1)
    note_weakest(links, link)


def cut_weakest_links(links: Array) -> None:
    """Prune down to the root, noting the alpha at which each link is cut."""
    root, alpha = links[0], 0.0
    while root.n_leaves > 1:
        link = weakest_link(links)
        alpha = at_least(alpha, link.g)
        collapse(link, alpha)
        while link.parent != NONE:  # only its ancestors have changed
            link = links[link.parent]
            weigh_link(links, link)


@compiled
def find_alphas(links: Array, nodes: Array, by_errors: bool) -> None:
    """For each node, find the alpha from which it is no longer split."""
    for t in range(len(nodes) - 1, -1, -1):
        link = new_link(links, nodes, t, by_errors)
        if link.n_children:
            weigh_link(links, link)
    cut_weakest_links(links)
    for link in links[1:]:  # a node goes with its parent at the latest
        link.alpha = min(link.alpha, links[link.parent].alpha)


def links_of(tree: Tree) -> Array:
    links = np.empty(len(tree.nodes), LINK)
    find_alphas(links, tree.nodes, tree.by_errors)
    # At a breakpoint the smaller tree wins, so a split ends just before its alpha.
    links["split_below"] = links["alpha"] * (1 - TIE / 2)
    return links


class Path(NamedTuple):
    """The nested optimal subtrees, from the largest to the root."""

    alpha: Array
    n_leaves: Array
    risk: Array
    split_below: Array  # for each node of the grown tree, the alpha below which it is split


def pruning_path(tree: Tree) -> Path:
    """Each alpha cuts some splits. The tree loses their extra leaves, and what they saved."""
    links = links_of(tree)
    alpha, step = np.unique(links["alpha"], return_inverse=True)  # the leaves bring alpha 0
    extra_leaves = np.maximum(links["n_children"] - 1, 0)
    leaves_lost = np.bincount(step, extra_leaves).cumsum().astype(int)
    least_risk = tree.nodes["risk"][links["n_children"] == 0].sum()
    risk = least_risk + np.bincount(step, links["own_saving"]).cumsum()
    return Path(alpha, 1 + leaves_lost[-1] - leaves_lost, risk, links["split_below"].copy())


def prune(tree: Tree, path: Path, alpha: float) -> Tree:
    """The smallest subtree that minimises risk + alpha x leaves."""
    return tree.subtree(keep_split=alpha < path.split_below)
