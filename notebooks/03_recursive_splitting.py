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
# # 03 Growing a tree
#
# **Where did 4.5 years and 117.5 hits come from?** We know what to predict in a box. Now we must
# find the boxes. The best ones are out of reach, so we shall settle for a method that takes the
# best single step, again and again, and we shall make that step very fast.

# %%
from math import comb

import numpy as np
import pandas as pd
from backstage import check, practise, solution
from backstage import lecture_03 as figures

import cartlib
from cartlib import RegressionTree, lecture

lecture.setup()
players = cartlib.load_hitters().dropna()
X, y = players[["Years", "Hits"]], np.log(players["Salary"]).rename("log Salary")

# %% [markdown] slide="We want the boxes with the least RSS"
# ## Too many partitions
#
# A tree is scored as a leaf was, by its residual sum of squares. With $\bar y_m$ for the mean in
# box $R_m$, we should like the boxes that minimise
#
# $$\operatorname{RSS} = \sum_{m=1}^{M} \; \sum_{i:\, x_i \in R_m} (y_i - \bar y_m)^2 .$$
#
# Why not try them all? Count just the partitions that use `Hits` and nothing else. A cut can go in
# any gap between two neighbouring values, and $M$ boxes take $M - 1$ cuts.

# %% slide="Even on one feature, there are too many partitions to try"
gaps = X["Hits"].nunique() - 1
pd.Series({f"{boxes} boxes": f"{comb(gaps, boxes - 1):,}" for boxes in (2, 3, 5, 10, 20)})


# %% [markdown] slide="| So be greedy: find the one feature and threshold that minimise this"
# At a billion partitions a second, the last line alone would take hundreds of thousands of years.
# With one feature there are clever ways round such counting. With many, finding the best tree is
# among the problems for which no fast method is known.
#
# CART's answer is **recursive binary splitting**. It is **top-down**: it starts with all the rows
# in one box. And it is **greedy**: it makes the split that helps most right now, never looks ahead,
# and never takes a split back.
#
# ## One split
#
# A feature $j$ and a threshold $s$ divide a region into two half-planes,
#
# $$R_1(j, s) = \{x : X_j < s\}, \qquad R_2(j, s) = \{x : X_j \ge s\}.$$
#
# Each side predicts its own mean, and we look for the pair $(j, s)$ that minimises
#
# $$\sum_{i:\, x_i \in R_1(j,s)} (y_i - \bar y_1)^2 + \sum_{i:\, x_i \in R_2(j,s)} (y_i - \bar y_2)^2 .$$
#
# The obvious way to score one cut is to do just what the formula says.

# %%
def rss(values):
    return ((values - values.mean()) ** 2).sum()


left = X["Years"] < 4.5
rss(y), rss(y[left]), rss(y[~left]), rss(y[left]) + rss(y[~left])

# %% [markdown]
# With no split the RSS is 207.15. Cutting at 4.5 years leaves 42.35 on one side and 72.71 on the
# other, 115.06 in all. The decrease is the split's **gain**.
#
# Any threshold between four years and five would divide the players in the same way. So there are
# only as many cuts to try as gaps between values, and by custom we put each threshold in the middle
# of its gap. Drag the slider, or click it and use the arrow keys. (If you see no slider, run the
# notebook.)

# %% slide="Each threshold gives two means, and an RSS"
lecture.step_through(figures.moving_threshold(X, y), still=3)

# %% [markdown]
# The black lines are the two means, and the orange stalks are the residuals. When the cut is far to
# the right, one mean has to serve nearly everybody and the RSS is almost what it was. It is lowest
# where the two means are far apart *and* both sides hold many players. Now do the same for the
# other feature, and compare.

# %% alt="The RSS after each threshold on Years and on Hits; the curve for Years dips much lower." slide="The best cut on Years beats every cut on Hits"
stump = RegressionTree(max_depth=1).fit(X, y)
figures.cuts_of_both(stump, X, y)

# %% [markdown]
# The best cut on `Hits` leaves a far larger RSS than the best on `Years`, so `Years` takes the
# root. A tree with just one split, like this one, is called a **stump**. We can also list every cut
# that it weighed, best first.

# %%
stump.candidate_splits(X, y).head(3)

# %% [markdown]
# The winner gains 92.10. The columns called *impurity* hold each side's RSS divided by its rows,
# which is its variance. The runner-up is not far behind: keep that in mind when we ask, in lecture
# 09, how stable trees are.
#
# ## The second split, and the third
#
# Each of the two regions is now a smaller problem of the same kind. We find the best split of each,
# using its own rows alone.

# %% slide="Each region offers its best split, and the veterans gain more"
pd.concat(
    {
        side: stump.candidate_splits(X, y, node).head(1)
        for side, node in [("beginners", 1), ("veterans", 2)]
    }
)

# %% [markdown]
# Splitting the veterans gains 23.73, and splitting the beginners only 9.34. So the second split
# goes to the veterans, and the RSS falls from 115.06 to 91.33. The beginners' split stays on offer,
# competes with the best splits of the two new regions, and wins the third round. Every step adds
# exactly one region.

# %% slide="Every step adds one region, and takes nothing back"
lecture.step_through(figures.growth(X, y), still=3)


# %% [markdown] slide="The recipe uses itself: recursive binary splitting"
# The node just split is marked in red. See how a new line never leaves the region that it divides.
# The gains mostly dwindle, though not always: one split can uncover a better one beneath it.
#
# ## Recursive binary splitting
#
# We now know enough to write a tree learner. Give it a depth at which to stop, and the recipe is
# short:
#
# ```text
# to grow a tree from some rows:
#     if we may not split them, make a leaf of their mean
#     otherwise find the cut that leaves the least RSS,
#     and grow a tree from the rows on each side
# ```
#
# The last line uses the recipe itself, which is what *recursive* means. Here it is in Python. It
# returns each leaf's mean, filed under the tests that lead there.

# %% slide="Written the obvious way, CART is one short function"
def grow(X, y, depth, tests=()):
    cuts = {}
    for j in X:
        values = np.unique(X[j])
        for s in (values[:-1] + values[1:]) / 2:
            cuts[j, s] = rss(y[X[j] < s]) + rss(y[X[j] >= s])
    if depth == 0 or y.nunique() == 1 or not cuts:
        return {" and ".join(tests): y.mean()}
    j, s = min(cuts, key=cuts.get)
    left = X[j] < s
    below = grow(X[left], y[left], depth - 1, (*tests, f"{j} < {s}"))
    above = grow(X[~left], y[~left], depth - 1, (*tests, f"{j} >= {s}"))
    return below | above


# %%
ours = pd.Series(grow(X, y, depth=3), name="our grow")
theirs = RegressionTree(max_depth=3).fit(X, y).rules()["prediction"]
ours.to_frame().assign(cartlib=theirs.to_numpy())

# %% [markdown]
# The two columns agree, leaf for leaf: that dozen lines is CART. The package differs in one thing
# here. A tree can be thousands of levels deep, and Python allows only so many calls within calls.
# So in place of calling itself, it keeps a list of the leaves that are waiting for their turn.

# %% slide="The package keeps a list of waiting leaves in place of recursion |"
lecture.source(cartlib.core.grow.grow, cartlib.core.grow.split_node)

# %% [markdown]
# `tree` holds the rows and the nodes so far. A leaf that was not split has no children, so the list
# empties in the end. `set_test` writes the feature and threshold into the node, and `make_children`
# sends its rows down the two branches and takes the mean of each side. `@compiled` has this loop,
# and all that it calls, turned into machine code.
#
# `choose_split` gives the search its columns, which until lecture 10 means all of them.

# %% slide="The best split is the best cut of any column"
lecture.source(cartlib.core.split.best_split)

# %% [markdown] slide="| A cut's gain needs only the sizes, and $S$, the left residuals' sum"
# That is our `for j in X`. `line_up` puts the node's rows in order of one feature, and `better_cut`
# looks along that order for a cut that beats the best so far. Nearly all the time goes there, so
# let us see how it can be made quick.
#
# ## Running sums
#
# Our `rss` function reads all $n$ rows for each of up to $n - 1$ cuts. That is about $n^2$ steps
# for a feature: ten times the rows, a hundred times the work. Yet two neighbouring cuts differ by a
# single row. Can we reuse the arithmetic?
#
# Lecture 02 showed that predicting $c$ in place of a group's own mean costs an extra
# $n(\bar y - c)^2$. Before the split, both sides were predicted by the parent's mean $\bar y$. The
# gain is what they stop paying:
#
# $$\text{gain} = n_L (\bar y_L - \bar y)^2 + n_R (\bar y_R - \bar y)^2 .$$
#
# Let $S$ be the sum of the residuals $y_i - \bar y$ on the left, so that
# $\bar y_L - \bar y = S / n_L$. All the residuals add up to zero, so those on the right add up to
# $-S$. Then
#
# $$\text{gain} = \frac{S^2}{n_L} + \frac{S^2}{n_R} = \frac{S^2 \, n}{n_L \, n_R}.$$
#
# Only $S$ and $n_L$ change from cut to cut, and both are running sums over the rows in sorted
# order.

# %% slide="Running sums give the gain of every cut in turn"
moved = (y - y.mean()).groupby(X["Years"]).agg(S="sum", n_left="size").cumsum().head(5)
moved.assign(gain=moved["S"] ** 2 * len(y) / (moved["n_left"] * (len(y) - moved["n_left"])))

# %% [markdown]
# Each line moves one more year's players to the left. After year four we meet the gain of 92.10
# again, without having squared a single residual. One pass, about $n$ steps, scores every cut. This
# pass is the heart of the package.

# %% slide="One pass over the sorted rows finds a feature's best cut |"
lecture.source(cartlib.core.scan.scan, cartlib.core.scan.rss_decrease)

# %% [markdown]
# This is the pass that `better_cut` makes. Each step moves one more *item*, a row with its
# residual, to the left, and weighs the cut just after it. `left` holds the running sums: its
# `total` is $S$ and its `weight` is $n_L$, as the node's is $n$. `may_cut` says no between two
# equal values, which no threshold could part. For regression `split_gain` is `rss_decrease`, our
# formula. To *beat* the best, a gain must be larger by more than a rounding error, so a tie goes to
# the first feature and the lowest threshold. If no cut beats it, the answer is `NONE`.
#
# ## Why sorting once wins
#
# The scan needs sorted rows, and sorting $n$ rows by comparing them takes about $n \log_2 n$ steps.
# If every node sorts afresh, the sorting costs far more than the scan. There is no need. Deal a
# sorted list into two piles, keeping the order, and both piles come out sorted.

# %% alt="Eight players sorted by Hits are dealt into two children, and both children come out sorted." slide="Sort once: dealing a sorted list keeps both children sorted"
figures.dealing()

# %% [markdown]
# Eight players are listed by `Hits` and split by `Years`. No two values of `Hits` are compared, yet
# each child gets its list in order. So we sort every feature once, at the root, and afterwards only
# deal. Let us count the steps that this saves for one feature, in a tree grown on a large simulated
# table.

# %%
rng = np.random.default_rng(0)
big = rng.random((100_000, 2))
sizes = RegressionTree(min_samples_leaf=5).fit(big, big.sum(axis=1)).nodes().query("not leaf")["n"]
sorts = sizes * np.log2(sizes)
pd.Series({"sort at every node": sorts.sum(), "sort once, then deal": sorts[0] + sizes.sum()}) / 1e6

# %% [markdown] slide="Four rules can stop the growth early"
# In millions of steps, that is 14.3 against 3.1, and dealing is the simpler kind of step too. A
# feature with only a few values is cheaper still: the package adds up the rows for each value, as
# our `groupby` did, and scans those totals.
#
# ## When to stop
#
# Left alone, splitting goes on until the rows in each leaf have the same target or the same
# features. Four rules can stop it sooner.
#
# | Parameter | A leaf is not split if |
# |---|---|
# | `max_depth` | it is already that many tests from the root |
# | `min_samples_split` | it has fewer rows than this |
# | `min_samples_leaf` | every cut would leave a child with fewer rows than this |
# | `max_leaf_nodes` | the tree already has this many leaves |
#
# The first three look at one node at a time, so under them the order of splitting makes no
# difference to the final tree. They are the test that `grow` made.

# %%
lecture.source(cartlib.core.grow.may_split)

# %% [markdown] slide="Under a budget of leaves, the leaves compete"
# `risk` is the node's RSS, and two children need twice the rows of one. Only `max_leaf_nodes`, the
# **leaf budget**, makes leaves compete, as they did in the slider above:
#
# ```text
# start with one leaf that holds every row
# until the budget of leaves is spent:
#     let each new leaf offer its best split
#     if there are no offers, stop
#     accept the offer that gains the most
# ```

# %%
lecture.source(cartlib.core.grow.grow_best_first)

# %% [markdown]
# `tree.nodes[0]` is the root. `find_offer` is the first half of `split_node`: it searches a leaf,
# and changes nothing. A leaf that may not split has no offer. Offers compare by gain, and Python's
# `insort` files each in its place, so `pop`, which takes the last, takes the best. `accept` is the
# second half: it makes that split, which brings two new leaves. The other offers stay open, so no
# leaf is searched twice.
#
# Say that we demand 30 rows in every leaf, and pause at five leaves. Which regions can still be
# split?

# %% alt="A tree of five leaves beside its regions, with hatching on those too small to split again." slide="The hatched regions are too small to split again"
figures.still_open(RegressionTree(min_samples_leaf=30, max_leaf_nodes=5).fit(X, y), X, y)

# %% [markdown]
# A region needs at least twice 30 rows to give two such children, so the hatched ones are finished.
# Having enough rows is not quite sufficient, since equal values cannot be parted: there must also
# be a threshold with enough rows on each side.
#
# ## Trap: choosing the leaf with the tidiest children
#
# Within one leaf, the best split is the one whose children have the smallest RSS. It is easy to
# carry that phrase over to the choice *between* leaves. Try it on six rows, with a budget of three
# leaves. The first split parts the two small values from the four large ones.

# %% slide="Trap: the leaf with the tidiest children may gain the least"
x6, y6 = pd.DataFrame({"x": range(1, 7)}), pd.Series([0, 1, 100, 102, 120, 122], name="y")
first = RegressionTree(max_depth=1).fit(x6, y6)
offers = pd.DataFrame({"RSS now": first.nodes()["risk"][1:]})
offers["gain"] = [first.candidate_splits(x6, y6, node)["gain"][0] for node in offers.index]
offers["children's RSS"] = offers["RSS now"] - offers["gain"]
offers.assign(**{"tree's RSS after": offers["RSS now"].sum() - offers["gain"]})

# %% alt="Two fits with three leaves to six points: splitting the small values leaves an RSS of 404, and splitting the large ones 4.5." slide="Choose between leaves by the decrease in RSS"
figures.two_choices(x6, y6)

# %% [markdown]
# Node 1 offers perfect children, with an RSS of zero, so the mistaken rule takes it and ends
# at 404. But node 1 was nearly perfect already. Node 2's children keep an RSS of 4, yet splitting
# it gains 400 and ends at 4.5. Leaves start from different RSS, so compare them by the *decrease*.
#
# ## What to remember
#
# A tree is grown greedily: try every threshold of every feature, take the largest gain, and repeat
# in the children. Running sums score all the cuts of a feature in one pass, and one sort serves the
# whole tree. The result is a good tree, with no promise that it is the best.
#
# ## Exercises
#
# **3a.** For $x = 1, 2, 3, 4, 5$ and $y = 1, 2, 6, 7, 9$, what does the best split gain? Use the
# running sum $S$.

# %%
check("3a")

# %% [markdown]
# **3b.** How many thresholds on `Hits` are weighed when the veterans are split?

# %%
check("3b")

# %% [markdown]
# **3c.** With at least 40 players in every leaf and no other rule, how many leaves does the tree
# get? Guess, then fit it.

# %%
check("3c")

# %% [markdown]
# **3d.** Here is a problem of the kind that exams set. Its solution is folded under it, and the
# button brings another. For more still, change the seed in the notebook.

# %%
practise("3d", "best_split", seed=0)

# %% [markdown]
# **3e.** Watch `scan` at work. In `cartlib/core/scan.py`, put `print(left.n_rows, left.total,
# gain)` under the line that finds the gain. Restart the kernel and run the first cell. In a new
# cell, run `%env NUMBA_DISABLE_JIT=1` and the first two lines of the trap's cell, which fit a stump
# to six rows. What is $S$ at the cut that wins? Afterwards take your line out, and restart again.

# %%
check("3e")

# %% [markdown]
# ## Solutions

# %%
solution("3a")

# %%
solution("3b")

# %%
solution("3c")

# %%
solution("3e")

# %% [markdown]
# No split can raise the RSS, so the RSS cannot tell us when to stop. Next:
# [04 Pruning](04_pruning.ipynb).
