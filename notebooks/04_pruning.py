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
# # 04 Pruning
#
# **How large should a tree be?** Every extra leaf fits the training rows a little better, so by
# that measure the answer is "enormous". But we want predictions for players we have not seen. The
# way out is to grow too much on purpose, cut back in a principled order, and let held-out rows
# choose where to stop.

# %%
import numpy as np
import pandas as pd
from backstage import check, practise, solution
from backstage import lecture_04 as figures
from backstage.common import counts_by_size, islr_training_rows

import cartlib
from cartlib import RegressionTree, lecture

lecture.setup()
players = cartlib.load_hitters().dropna()
X, y = players[["Years", "Hits"]], np.log(players["Salary"]).rename("log Salary")

# %% [markdown]
# ## Overfitting
#
# With no stopping rule, this is what we get.

# %% alt="The plane cut into 248 regions, mostly slivers around one player, with one odd beginner circled." slide="Left to grow, a tree learns the noise along with the pattern"
full = RegressionTree().fit(X, y)
figures.overgrown(full, X, y)

# %% [markdown]
# There are 248 regions for 263 players, and most rest on one point. The circled point is a beginner
# with a single hit and a star's salary. The tree now believes that anyone like him earns as much.
# It has learned the noise along with the pattern, which is called **overfitting**.
#
# Had we sampled other players, those slivers would lie elsewhere and predict other things: a large
# tree has high **variance**. A very small tree hardly changes with the sample, but it is too coarse
# to follow $f$, and is wrong in the same way each time: it has high **bias**. Making a tree smaller
# accepts some bias to be rid of some variance.
#
# ## Why not stop early?
#
# We could refuse any split that gains less than some minimum. The trouble is that a worthless split
# can open the way to a very good one. In this chessboard the target is high when exactly one of two
# features is.

# %% slide="Do not stop early: a worthless split can lead to good ones"
board = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
RegressionTree().fit(board, [0, 10, 10, 0]).nodes()[["depth", "condition", "risk", "gain"]].head(3)

# %% [markdown] slide="Grow too much, then charge a price $\\alpha$ for each leaf | The weakest link is the branch that saves least for each extra leaf"
# The first split gains nothing at all, and each of the next two gains 50, leaving no error. Any
# minimum gain would have stopped at the root. We can judge a split only after seeing what grows
# beneath it. So we grow a large tree $T_0$ first and then **prune** it, turning some internal nodes
# back into leaves. What remains is a **subtree**.
#
# ## Cost-complexity pruning
#
# Call a tree's training loss its **risk**, $R(T)$; for regression this is the RSS. Charge a price
# $\alpha \ge 0$ for each of its $\lvert T \rvert$ leaves, and look for the subtree with the least
#
# $$R(T) + \alpha \lvert T \rvert .$$
#
# This is **cost-complexity pruning**. If you have met the *lasso*, you will recognise the plan.
# That method fits a linear model by minimising
# $\operatorname{RSS} + \lambda \sum_j \lvert \beta_j \rvert$, and as the price $\lambda$ rises, its
# coefficients $\beta_j$ drop to zero. Here branches drop off as $\alpha$ rises. In both, one dial
# runs from the best fit to the simplest model.
#
# ## The weakest link
#
# There are far too many subtrees to try, and we do not have to. Take an internal node $t$, and call
# the branch that hangs from it $T_t$. As a leaf, the node would cost $R(t) + \alpha$. As a branch
# it costs $R(T_t) + \alpha \lvert T_t \rvert$. The two are equal when $\alpha$ reaches
#
# $$g(t) = \frac{R(t) - R(T_t)}{\lvert T_t \rvert - 1},$$
#
# the risk that the branch saves for each extra leaf. The node with the smallest $g$ is the
# **weakest link**, the first whose branch stops paying its way. Let us work through a tree on eight
# rows.

# %% alt="A tree on eight rows with five exact leaves, whose root splits at 4.5." slide="An example to prune by hand: every leaf is exact"
x8, y8 = pd.DataFrame({"x": range(1, 9)}), pd.Series([0, 10, 10, 1, 100, 100, 107, 107], name="y")
small = RegressionTree().fit(x8, y8)
small.plot(numbers=True)

# %% slide="Work out $g$ for every internal node, and cut the smallest"
figures.links(small)

# %% [markdown]
# All five leaves are exact, so every branch has risk zero. Node 1, where $x < 4.5$, holds the
# values 0, 10, 10, 1, with an RSS of 90.75, and its branch has three leaves. So its $g$ is
# $90.75 / 2 = 45.375$, the smallest in the table, and we cut there. Then we work out $g$ again for
# the nodes that remain, and cut again, until only the root is left.

# %% slide="Cutting again and again gives a path of nested subtrees"
small.pruning_path()[["alpha", "n_leaves", "risk"]]

# %% [markdown]
# This list is the **pruning path**. Each subtree is the best one from its own $\alpha$ up to the
# next line's; at a tie we take the smaller. The subtrees are **nested**, each cut from the one
# before. Breiman and his colleagues proved that this short list holds a best subtree for *every*
# $\alpha$. The reason, in brief, is that a branch not worth its leaves at one price cannot become
# worth them at a higher one.

# %% slide="| The package raises the price, cuts, and weighs again"
lecture.source(cartlib.core.prune.weigh_link, cartlib.core.prune.cut_weakest_links)

# %% [markdown]
# Each node has a `link`, and a leaf's is simple: one leaf, nothing saved. The first function is the
# formula for $g$, and every internal node is weighed by it, from the bottom up. The numerator,
# `saving`, is the risk that the node's own split removes, plus what the branches below it save.
# `note_weakest` has each node remember the least $g$ in its branch, so the root always knows where
# to cut next.
#
# The second function raises the price to that $g$, unless a tied link has raised it that far
# already. It collapses the branch into a leaf, and weighs the nodes above it again.
#
# ## Trap: merging only sibling leaves
#
# Growing added one leaf at a time, so it seems natural to undo it one at a time, always merging the
# cheapest pair of sibling leaves. In the table of links, those are the nodes with two leaves. The
# cheaper pair costs 49 and the other 54.

# %% slide="Trap: merging only sibling leaves can leave a larger RSS"
siblings = figures.links(small).query("leaves == 2")
pd.Series(
    {
        "merge siblings twice": siblings["R(t)"].sum(),
        "cut the weakest link": small.pruning_path()["risk"][1],
    }
)

# %% [markdown]
# Both routes end at three leaves, but merging siblings gets there with an RSS of 103, against
# 90.75. It could not see that the split at node 1 is poor, and useful only for the split below it.
# The weakest link may be a whole branch. The path then skips a size, as ours went from five leaves
# straight to three.
#
# ## Pruning the salaries
#
# Now a real tree, with at least five players in a leaf. Here is the end of its path.

# %%
tree = RegressionTree(min_samples_leaf=5, alpha="cv").fit(X, y)
tree.pruning_path()[["alpha", "n_leaves", "risk"]].tail(5)

# %% alt="The cost of each subtree is a straight line in the price of a leaf, and the three-leaf line is lowest over a wide range." slide="At each price, the best subtree is the lowest line"
figures.cost_lines(tree.pruning_path().tail(5))

# %% [markdown]
# Each subtree's cost is a straight line in $\alpha$, whose slope is its number of leaves. The best
# subtree is whichever line is lowest. The three-leaf tree of lecture 01 holds that place for
# $\alpha$ from 9.21 to 23.73. Step through the last few cuts below.

# %% slide="Each cut merges regions, and raises the training error"
lecture.step_through(figures.cutting(tree, X, y), still=4)

# %% [markdown]
# The weakest link is marked in red and then cut, its regions merge, and the ring moves left along
# the curves. The grey curve, the error on the training rows, can only rise. The blue one is what we
# care about, and it comes next.
#
# ## Cross-validation
#
# To learn how a subtree does on new rows, we must keep some rows from it. The simplest way is a
# **validation set**: fit on one part of the data and measure the mean squared error on the rest.
# But with few rows, the answer depends a good deal on which ones were held out.
#
# **$K$-fold cross-validation** gives every row a turn. Deal the rows at random into $K$ groups, the
# **folds**, and then:
#
# 1. Grow a large tree on all the rows, and list its pruning path.
# 2. For each fold, grow a new tree on the *other* folds. Prune it at each $\alpha$, and record its
#    errors on the fold left out.
# 3. For each $\alpha$, average those errors over all the rows, and choose the best $\alpha$.
# 4. Cut the tree of step 1 at that $\alpha$.
#
# The folds' trees may differ from ours in every split. They are there to choose a price, and are
# then thrown away. This is what `alpha="cv"` asked for, with ten folds.

# %% slide="Cross-validation tries every price on rows that were left out |"
lecture.source(cartlib.core.validate.cross_validate, cartlib.core.validate.only)

# %% [markdown]
# This is step 2. `data` is our table, with its target and weights, and a `fold` lists the rows
# outside it and inside it. `only` leaves a row out by giving it weight zero (`bincount` counts how
# often each row is listed), and `grow_tree`, which knows the table, grows lecture 03's tree on what
# remains. A tree with nine tenths of the rows has about nine tenths of the risk, so the price is
# scaled to match. A held-out row's *loss* is its squared error, and `losses_when_pruned` adds those
# up for every price. It adds up their squares too, which give the losses' variance: the mean square
# less the squared mean. We shall soon want that.
#
# Which prices do we try? Each subtree on our path is best over a range of $\alpha$, and `alphas`
# holds one from the middle of each range: the geometric mean of its ends. That is zero for the
# largest tree, and infinite for the root alone. Is all this better than a validation set? Let us
# try each with ten different shuffles.

# %% alt="Held-out error against size for ten shuffles: the curves scatter under a validation set, and run close together under cross-validation." slide="Cross-validation is steadier than one validation set"
figures.validation_or_folds(X, y)

# %% [markdown]
# The curves from a held-out half scatter widely, in height and in shape. The cross-validated ones
# run close together. You will also see such plots drawn with the **RMSE**, the square root of the
# MSE. It has the units of the target and is easier to interpret. A square root keeps the order of
# the errors, so both choose the same tree, provided that you average first and take the root last.
#
# ## The one-standard-error rule
#
# The bottom of the curve is nearly flat, and each point is only an estimate. Its **standard error**
# (SE) is the standard deviation of the rows' squared errors divided by $\sqrt n$. The
# **one-standard-error rule** takes the smallest tree whose error is within one SE of the least:
# when we cannot tell trees apart, we prefer the simpler.

# %% slide="The one-SE rule: take the smallest tree within one SE of the least error"
tree.cv_results_[["n_leaves", "cv_error", "cv_se"]].tail(8).assign(
    rmse=lambda t: t["cv_error"] ** 0.5
)

# %% [markdown]
# The least error is 0.331, at four leaves, with a standard error of 0.046. Three leaves, at 0.364,
# are within that margin, and two are not. So with these folds the least-error rule (the default,
# `rule="min"`) takes four leaves, and `rule="1se"` takes three.
#
# ## The textbook's experiment
#
# ISLR trains on half of the players with nine features, and keeps the other half as a **test set**,
# which plays no part in any choice. We take a half that reproduces its tree. R's `tree` package,
# used in the book, stops when a split gains under a hundredth of the root's RSS. Our
# `min_impurity_decrease` is that minimum gain divided by the number of rows, which makes it a
# hundredth of the variance.

# %% alt="The textbook's tree of twelve leaves, with Years at the root." slide="On half of the players, we grow the textbook's tree"
nine = players[["AtBat", "Hits", "HmRun", "Runs", "RBI", "Walks", "Years", "PutOuts", "Errors"]]
train = players.index.isin(islr_training_rows())
limits = {"min_samples_split": 10, "min_samples_leaf": 5}
RegressionTree(**limits, min_impurity_decrease=0.01 * y[train].var(ddof=0)).fit(
    nine[train], y[train]
)

# %% [markdown]
# These are the twelve leaves of ISLR's Figure 8.4. Several rest on a handful of players. We now
# grow the tree without that minimum gain, and cross-validate with six folds, as the book does.

# %% alt="Error against size: the training error keeps falling, while the cross-validated and test errors level off after a few leaves." slide="Training error keeps falling, while held-out error levels off"
book = RegressionTree(**limits, alpha="cv", cv=6).fit(nine[train], y[train])
cartlib.plot_cv(book, test=(nine[~train], y[~train]))

# %%
test_mse = {
    size: ((book.prune(n_leaves=size).predict(nine[~train]) - y[~train]) ** 2).mean()
    for size in range(1, 22)
}
pd.Series(test_mse, name="test MSE")[[3, 6, min(test_mse, key=test_mse.get), 21]]


# %% [markdown]
# Compare ISLR's Figure 8.5. The training error keeps falling, while the two honest curves drop
# steeply for the first few leaves and then level off. In the book, cross-validation picks three
# leaves. With our folds it picks six. The test error is lowest at neither: it is 0.362 at three
# leaves, 0.39 at six and 0.334 at eleven. These differences are small beside the width of the blue
# band, so neither curve can really tell the sizes apart. Compare their shapes rather than their
# heights, since the two halves hold different players and the folds train on fewer rows.
#
# ## Is it really three leaves?
#
# The folds are random, so the size chosen is random too. One seed proves little. Let us try a
# hundred.

# %% alt="Bar charts of the size chosen over a hundred seeds on the book's half; three leaves win most often, with six folds or ten." slide="The size chosen depends on the luck of the folds"
def sizes(features, target, **settings):
    trees = (
        RegressionTree(**limits, alpha="cv", random_state=seed, **settings) for seed in range(100)
    )
    return [tree.fit(features, target).get_n_leaves() for tree in trees]


half = {
    f"the book's half, K = {k}, least error": sizes(nine[train], y[train], cv=k) for k in (6, 10)
}
counts_by_size(pd.DataFrame(half))

# %% alt="Bar charts of the size chosen on all the rows: never three by the least error, and usually three by the one-standard-error rule." slide="It depends on the rule too: the one-SE rule picks smaller trees"
rules = {"least error": "min", "one-SE rule": "1se"}
counts_by_size(
    pd.DataFrame(
        {
            f"Years and Hits, all rows, {name}": sizes(X, y, rule=rule)
            for name, rule in rules.items()
        }
    )
)

# %% [markdown]
# On the book's half, three leaves win for 72 of the seeds with six folds and for 89 with ten, and
# our first seed was the only one to choose six. On `Years` and `Hits` with all the players, the
# least-error rule *never* picks three, while the one-standard-error rule does so 87 times. R's
# rpart, with its own random folds, behaves in much the same way. Three leaves are a fair summary of
# these data. They are not a fact about baseball.
#
# ## What to remember
#
# Grow a large tree, list its nested subtrees by cutting the weakest link, and choose among them by
# cross-validation. Training error cannot make that choice. The size that comes out depends on the
# rule and on the luck of the folds, so report it as an estimate.
#
# ## Exercises
#
# **4a.** A node has an RSS of 60. Its branch has four leaves, whose RSS add up to 24. What is $g$?

# %%
check("4a")

# %% [markdown]
# **4b.** Grow a full tree on $x = 1, 2, 3, 4$ and $y = 0, 8, 8, 1$. At what $\alpha$ is the first
# link cut?

# %%
check("4b")

# %% [markdown]
# **4c.** Read from the salary tree's path: how many leaves has the best subtree at `alpha=3.6`?

# %%
check("4c")

# %% [markdown]
# **4d.** Practise until it is easy. Every seed brings fresh problems.

# %%
practise("4d", "weakest_link", seed=0)

# %% [markdown]
# ## Solutions

# %%
solution("4a")

# %%
solution("4b")

# %%
solution("4c")

# %% [markdown]
# That completes the regression tree. To write the pruning yourself, take
# [lab B](lab_b_pruning.ipynb). Next we predict labels:
# [05 Classes and impurity](05_classification_impurity.ipynb).
