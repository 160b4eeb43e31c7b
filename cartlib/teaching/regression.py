"""Practice problems on RSS: the best split, a step of boosting, and the weakest link.

Each function draws one problem, or gives None if its numbers came out awkward.
"""

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..engine import Array
from ..estimators.trees import RegressionTree
from .working import Problem, apart, by_hand, grid, written

TRY_EACH = "Cut midway between each pair of neighbours, and find each side's RSS about its mean."


def rss(y: Array) -> float:
    return y.var() * len(y)


def every_cut(x: Array, y: Array) -> dict[str, Array]:
    """The table that a student makes to find the best threshold. `x` must be increasing."""
    thresholds = (x[:-1] + x[1:]) / 2
    left = by_hand(np.array([rss(y[x < threshold]) for threshold in thresholds]))
    right = by_hand(np.array([rss(y[x > threshold]) for threshold in thresholds]))
    return {"threshold": thresholds, "RSS left": left, "RSS right": right, "sum": left + right}


def has_clear_least(costs: Array) -> bool:
    least, runner_up = sorted(costs)[:2]
    return apart(least, runner_up)


def best_split(rng: RandomState) -> Problem | None:
    n_rows = 6
    x = np.sort(rng.choice(10, n_rows, replace=False))
    y = rng.randint(0, 10, n_rows)
    cuts = every_cut(x, y)
    n_left = np.arange(1, n_rows)
    n_right = n_rows - n_left
    variances = by_hand(cuts["RSS left"] / n_left + cuts["RSS right"] / n_right)  # a usual slip
    if not has_clear_least(cuts["sum"]) or not has_clear_least(variances):
        return None

    data = pd.DataFrame({"x": x, "y": y})
    best = cuts["sum"].argmin()
    answer = float(cuts["threshold"][best])
    by_variance = cuts["threshold"][variances.argmin()]
    return Problem(
        data=data,
        question=f"Which threshold on x gives the lowest RSS?{grid(data, across=True)}",
        working=f"{TRY_EACH}{grid(cuts)}The sum is least at the threshold **{answer:g}**.",
        answer=answer,
        slips={
            "Weight the children by their sizes: add their RSS, not their variances.": by_variance,
            "Right gap, but the threshold is its midpoint.": float(x[best + 1]),
            "That is the least RSS. Which threshold gives it?": cuts["sum"][best],
        },
    )


def boosting_step(rng: RandomState) -> Problem | None:
    n_rows = 5
    x = np.arange(1, n_rows + 1)
    y = rng.randint(0, 10, n_rows)
    rate = rng.choice([0.1, 0.2, 0.3, 0.4])
    row = rng.randint(n_rows)  # the one to predict
    mean = y.mean()
    cuts = every_cut(x, y)  # the residuals differ from y by a constant, so have the same RSS
    if not mean.is_integer() or not has_clear_least(cuts["sum"]):
        return None

    residuals = y - mean
    threshold = cuts["threshold"][cuts["sum"].argmin()]
    goes_left = x < threshold
    leaf_mean = residuals[goes_left == goes_left[row]].mean()
    worked = mean + rate * by_hand(leaf_mean)

    data = pd.DataFrame({"x": x, "y": y})
    residual_table = grid({"x": x, "residual": residuals}, across=True)
    return Problem(
        data=data,
        question=(
            f"Boosting starts from the mean of y, and adds one stump at learning rate {rate}. "
            f"What does it then predict at x = {x[row]}?{grid(data, across=True)}"
        ),
        working=(
            f"The mean is {mean:g}. Fit the stump to what is left:{residual_table}"
            f"{TRY_EACH}{grid(cuts)}"
            f"The stump cuts at {threshold}, "
            f"and the leaf of x = {x[row]} has the mean {written(leaf_mean)}. "
            f"The prediction is {mean:g} + {rate} × ({written(leaf_mean)}) = **{written(worked)}**."
        ),
        answer=float(mean + rate * leaf_mean),
        slips={
            "Multiply the stump by the learning rate.": mean + leaf_mean,
            "Fit the stump to the residuals, not to y.": mean + rate * (mean + leaf_mean),
            "Start from the mean, not from zero.": rate * (mean + leaf_mean),
            "A residual is y minus the prediction.": mean - rate * leaf_mean,
            "Add the leaf's mean residual, not the row's own.": mean + rate * residuals[row],
        },
    )


def link_table(estimator: RegressionTree) -> pd.DataFrame:
    """For each node that is split: its RSS, its leaves' RSS, their number, and g.

    This is g as a student works it out, from the columns beside it. Pruning keeps no such table:
    it adds up the splits' gains, and overwrites each g as it cuts.
    """
    tree = estimator.model_.tree
    own_rss = tree.nodes["risk"]
    is_leaf = tree.nodes["n_children"] == 0
    table = pd.DataFrame(
        {
            "RSS": own_rss,
            "leaves' RSS": tree.sum_up(np.where(is_leaf, own_rss, 0.0)),
            "leaves": tree.sum_up(is_leaf.astype(int)),
        }
    )
    links = table.rename_axis("node")[~is_leaf]
    saving = links["RSS"] - links["leaves' RSS"]
    return links.assign(g=saving / (links["leaves"] - 1))


def weakest_link(rng: RandomState) -> Problem | None:
    n_rows = 8
    n_leaves = 4
    x = np.arange(1, n_rows + 1)
    y = rng.randint(0, 13, n_rows)
    estimator = RegressionTree(max_leaf_nodes=n_leaves).fit(x.reshape(-1, 1), y)
    tree = estimator.model_.tree
    node_rss = tree.nodes["risk"]
    in_whole_quarters = (by_hand(node_rss) % 0.25 == 0).all()
    if tree.n_leaves < n_leaves or not in_whole_quarters:
        return None

    parents = ["none"] + tree.parents()[1:].tolist()
    nodes = {"node": range(len(tree.nodes)), "parent": parents, "RSS": node_rss}
    links = link_table(estimator).reset_index()
    g = links["g"]
    among_siblings = g[links["leaves"] == 2].min()
    over_all_leaves = (g - g / links["leaves"]).min()
    return Problem(
        data=pd.DataFrame({"x": x, "y": y}),
        question=(
            "A tree has these nodes, each with the RSS that it would have as a leaf. "
            f"At what α is the first link cut?{grid(nodes, across=True)}"
        ),
        working=(
            "For every node that is split, g = (its RSS − its leaves' RSS) / (its leaves − 1)."
            f"{grid(links)}The weakest link has the least g: α = **{written(g.min())}**."
        ),
        answer=float(g.min()),
        slips={
            "Look beyond sibling leaves: a whole branch can be the weakest.": among_siblings,
            "Divide by the leaves lost, one fewer than the branch has.": over_all_leaves,
        },
    )
