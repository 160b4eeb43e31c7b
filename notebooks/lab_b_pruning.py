# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,alt,slide,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version,-kernelspec
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
# ---

# %% [markdown]
# # Lab B: Prune a tree
#
# **How large should the tree be?** [Lecture 04](04_pruning.ipynb) gave the answer in three moves:
# grow a large tree, list its subtrees by cutting the weakest link, and choose among them by
# cross-validation. In this lab cartlib does the growing, and you write the rest, in six short
# functions. You do not need to have done lab A.

# %%
from collections.abc import Callable

import numpy as np
import pandas as pd
from backstage.labs import Lab, figures
from backstage.labs.trees import as_dict, outline, predict, side_by_side
from IPython.display import display
from sklearn.model_selection import PredefinedSplit

import cartlib
from cartlib import RegressionTree, lecture

lecture.setup()
lab = Lab("B", globals())

# %% [markdown]
# ## How a lab works
#
# Each function comes as a skeleton. Put your code in place of the three dots, run that cell, and
# then run the check below it. If your function disagrees with cartlib, the check shows the smallest
# case that went wrong. If you are stuck, change `lab.check` to `lab.show` in that cell to read the
# one solution, or to `lab.adopt` to use it and go on.
#
# ## A tree as a dict
#
# We shall hold each node as a dict, with its children inside it. `as_dict` puts a cartlib tree into
# that form. Here is a stump on four rows.

# %%
as_dict(RegressionTree(max_depth=1).fit(pd.DataFrame({"x": [1, 2, 3, 4]}), [0, 2, 7, 9]))

# %% [markdown]
# Every node has a `"prediction"`, the mean of its rows, and a `"risk"`, their RSS about that mean.
# So an internal node's risk is what it *would* cost if we made it a leaf. An internal node also has
# a test and two children, and `"left" in node` tells it from a leaf.
#
# Our running example is the tree on eight rows from the lecture. `outline` writes a line for each
# node, with a leaf's prediction after an arrow.

# %%
X8, y8 = pd.DataFrame({"x": range(1, 9)}), np.array([0, 10, 10, 1, 100, 100, 107, 107])
fitted = RegressionTree().fit(X8, y8)
small = as_dict(fitted)
print(outline(small))

# %% [markdown]
# ## 1. Measure a branch
#
# The branch $T_t$ is a node $t$ with all that hangs from it. We need its number of leaves,
# $\lvert T_t \rvert$, and its risk $R(T_t)$, which is the sum of the risks of those *leaves*. For
# the node where $x < 4.5$, we could fetch them by hand.

# %%
low = small["left"]
[leaf["risk"] for leaf in (low["left"], low["right"]["left"], low["right"]["right"])]


# %% [markdown]
# There are three, and all are exact, so the answer is `(0, 3)`. To do this for any node, use
# recursion. A leaf can answer at once. Any other node asks its two children, and adds up what they
# say.

# %%
def branch(node: dict) -> tuple[float, int]:
    """The pair (total risk of the leaves under this node, number of those leaves).

    A leaf is a branch of one leaf.
    """
    ...


# %%
lab.check("branch")

# %% [markdown]
# ## 2. Weigh a link
#
# Is a branch worth its leaves? Cutting it raises the risk from $R(T_t)$ to $R(t)$, and leaves one
# leaf where there were $\lvert T_t \rvert$. So for each extra leaf, the branch saves
#
# $$g(t) = \frac{R(t) - R(T_t)}{\lvert T_t \rvert - 1}.$$
#
# For the node that we just measured, that is:

# %%
(low["risk"] - 0) / (3 - 1)


# %% [markdown]
# While a leaf costs less than 45.375, this branch pays its way. Let your `branch` do the work.

# %%
def weigh_link(node: dict) -> float:
    """g(t), the risk that an internal node's branch saves for each extra leaf."""
    ...


# %%
lab.check("weigh_link")

# %% [markdown]
# ## 3. Find the weakest link
#
# As the price of a leaf rises, the first branch to go is the one with the least $g$. Our tree has
# four internal nodes. All its leaves are exact, so each $g$ is the node's own risk over its extra
# leaves.

# %%
by_hand = {
    "all rows": small["risk"] / 4,
    "x < 4.5": low["risk"] / 2,
    "1.5 <= x < 4.5": low["right"]["risk"] / 1,
    "x >= 4.5": small["right"]["risk"] / 1,
}
pd.Series(by_hand, name="g")


# %% [markdown]
# The least is 45.375. Notice where it is: neither at the root, nor just above a pair of leaves. You
# must look everywhere. We shall need only the number, and not the node that has it. A leaf has no
# link to cut, and if it answers with infinity, `min` will pass it over.

# %%
def weakest_link(tree: dict) -> float:
    """The least g of any internal node in the tree, or np.inf if the tree is one leaf."""
    ...


# %%
lab.check("weakest_link")

# %% [markdown]
# ## 4. Prune at a price
#
# Given a price $\alpha$, we want the subtree with the least $R(T) + \alpha \lvert T \rvert$. We
# could cut the weakest link again and again, but one sweep from the bottom up comes to the same:
#
# ```text
# to prune a node:
#     if it is a leaf, there is nothing to do
#     otherwise prune both its children, and then weigh its link
#     if g is no more than alpha, make it a leaf
# ```
#
# The order matters, because a cut below a node changes that node's $g$. And "no more than" means
# that at a tie we take the smaller tree. Here is our example at a price of 50.

# %%
print(outline(as_dict(fitted.prune(alpha=50))))


# %% [markdown]
# The lowest link, with a $g$ of 54, survived its own test, but fell with the node above it. The
# link on the right saved only 49, so it went too.
#
# One warning. We shall prune the same tree at many prices, so your function must leave it as it
# was. Build new dicts. `dict(node)` makes a copy of one node, which you may then give other
# children.

# %%
def prune(tree: dict, alpha: float) -> dict:
    """The smallest subtree with the least risk + alpha × leaves. `tree` is not changed.

    A node that becomes a leaf keeps only its "prediction" and its "risk".
    """
    ...


# %%
lab.check("prune")

# %% [markdown]
# ## 5. List the subtrees
#
# Now raise the price from zero. Nothing happens until it reaches the weakest link. Prune there,
# note what is left, and repeat until only the root remains. That gives the pruning path.

# %%
fitted.pruning_path()[["alpha", "n_leaves", "risk"]]


# %% [markdown]
# Each line holds a price and the tree that is left *after* pruning at it. A `while` loop and your
# last few functions will do it. Prune a hair above the weakest link, at `alpha + 1e-9`, so that a
# rounding error cannot spare it and leave your loop running for ever.

# %%
def pruning_path(tree: dict) -> list[tuple[float, int, float]]:
    """A list of (alpha, leaves, risk), from the whole tree at alpha 0 to the root alone.

    You may assume that every split of the tree saves some risk.
    """
    ...


# %%
lab.check("pruning_path")

# %% [markdown]
# ## 6. Cross-validate
#
# The risk on the path only rises as the tree shrinks, so it cannot choose for us. We need rows that
# the tree has not seen. An array `fold` gives each row the number of its fold. Here is the turn of
# one fold, on our eight rows, with no pruning. `predict` is the function of lab A, which we have
# imported for you.

# %%
fold8 = np.array([0, 1, 2, 0, 1, 2, 0, 1])
out = fold8 == 0
without = as_dict(RegressionTree().fit(X8[~out], y8[~out]))
pd.DataFrame({"y": y8[out], "predicted": predict(without, X8[out])})


# %% [markdown]
# On its own rows this tree is exact. On the three that were held out it is not, and for one of them
# it is wildly wrong. Those are the errors that count. The whole recipe is:
#
# ```text
# for each fold:
#     grow a tree on the other folds
#     for each alpha:
#         prune that tree at alpha × its share of the rows
#         add up its squared errors on the fold left out
# divide each alpha's total by the number of rows
# ```
#
# Why the share? The tree above has five of the eight rows, and so about five eighths of the risk.
# Its leaves should cost five eighths as much.

# %%
def cross_validate(
    grow: Callable, X: pd.DataFrame, y: np.ndarray, fold: np.ndarray, alphas: np.ndarray
) -> np.ndarray:
    """For each alpha, the mean squared error of the rows while they are held out.

    `grow(X, y)` returns a tree as a dict. Folds are numbered from 0, and may differ in size.
    """
    ...


# %%
lab.check("cross_validate")

# %% [markdown]
# ## Your tree beside cartlib's
#
# Now for the salaries. We deal the players into ten folds, and give cartlib the same ones, so that
# your numbers should be exactly its numbers.

# %% alt="Error against size for the salaries; the cross-validated error is least at four leaves."
players = cartlib.load_hitters().dropna()
features, salary = players[["Years", "Hits"]], np.log(players["Salary"].to_numpy())
folds = np.random.default_rng(0).permutation(len(players)) % 10
goal = RegressionTree(min_samples_leaf=5, alpha="cv", cv=PredefinedSplit(folds))
cartlib.plot_cv(goal.fit(features, salary))


# %% [markdown]
# The blue curve is the one to match. Each subtree on your path is best over a range of prices, and
# we try it at the geometric mean of that range's ends. The root's range has no upper end, so its
# price is infinite.

# %%
def grow_large(X: pd.DataFrame, y: np.ndarray) -> dict:
    return as_dict(RegressionTree(min_samples_leaf=5).fit(X, y))


if lab.ready():
    large = grow_large(features, salary)
    starts, sizes, _ = np.array(pruning_path(large)).T
    prices = np.append(np.sqrt(starts[:-1] * starts[1:]), np.inf)
    cv_error = cross_validate(grow_large, features, salary, folds, prices)
    display(figures.validation_curves(sizes, cv_error, goal))
    side_by_side(prune(large, prices[np.argmin(cv_error)]), goal)

# %% [markdown]
# Each of your dots should sit on cartlib's line, and the lowest should pick out the same tree. See
# how flat the bottom of the curve is. You have computed the choice exactly, but it is still only an
# estimate.
#
# ## If you want more
#
# - Change the seed that deals the folds, and run the last two cells again. How far does the chosen
#   size move?
# - Keep each row's squared error, work out the standard error, and apply the one-standard-error
#   rule. Compare your tree with cartlib's under `rule="1se"`.
# - Score the rows that each tree was grown on, in place of the fold left out. Which tree wins now?
#
# Pruning tames one tree's variance by making it smaller. After lecture 10, try the other cure:
# [Lab C: Bag and boost](lab_c_ensembles.ipynb).
