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
# # 01 A regression tree
#
# **What should a baseball player be paid?** A club's manager might answer with a rule of thumb:
# beginners are cheap, and among the veterans you pay for the ones who hit well. A regression tree
# is such a rule, found in data. In this lecture we read one, use it, and see what it is as a piece
# of mathematics. How it is found comes later.

# %%
import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_01 as figures

import cartlib
from cartlib import lecture

lecture.setup()

# %% [markdown]
# ## The players: target and features
#
# The Hitters table describes major-league players in the 1986 season, with their salaries for the
# next one in thousands of dollars. Some salaries are unknown, and we cannot learn from those rows.

# %%
everyone = cartlib.load_hitters()
players = everyone.dropna(subset="Salary")
len(everyone), len(players)

# %% [markdown]
# That leaves 263 of the 322. The quantity to predict is called the **target**, and the columns we
# predict it from are the **features**. We take two, so that everything can be drawn: `Years` in the
# major leagues, and `Hits` in the season. A few stars earn many times what most players do, so we
# take the natural logarithm of the salary as the target. On that scale a doubling is the same step
# for a beginner as for a star.

# %% alt="Players plotted by Years and Hits and shaded by salary, which is lowest along the left edge and highest towards the top." slide="Beginners earn least, and veterans who hit well earn most"
X = players[["Years", "Hits"]]
y = np.log(players["Salary"]).rename("log Salary")
figures.salaries(X, y)

# %% [markdown] slide="We never see $f$, only noisy examples of it"
# Each dot is a player, and darker means better paid. The pale dots line the left edge, and the
# darkest gather towards the top. Before reading on, decide where you would draw two straight lines,
# each parallel to an axis, to separate the pay grades.
#
# ## What it means to learn
#
# Suppose that pay follows some unknown function $f$ of the features $x$, blurred by everything that
# we did not record:
#
# $$y = f(x) + \text{noise}.$$
#
# We never see $f$, only $n$ examples $(x_1, y_1), \dots, (x_n, y_n)$. So we choose a set
# $\mathcal H$ of candidate functions, and search it for a **hypothesis** $h$ that agrees well with
# the examples. The search is **training**, or *fitting*. Working out $h(x)$ for a new player is
# **predicting**. If $\mathcal H$ is the straight lines, this is linear regression. In this course
# $\mathcal H$ is the trees. Let us ask for one with three possible answers.

# %% alt="A tree of three leaves beside its regions: one line at 4.5 years, and one at 117.5 hits among the veterans." slide="A tree and its regions are the same hypothesis"
tree = cartlib.RegressionTree(max_leaf_nodes=3).fit(X, y)
cartlib.plot_tree_and_partition(tree, X, y)

# %% [markdown]
# The two pictures show the same hypothesis. On the left is the tree, drawn upside down as trees
# always are. Each box is a **node**, and the top one is the **root**. An **internal node** tests
# one feature against a **threshold** and passes each player to one of its two **children**. This is
# a **split**. A node without children is a **leaf**, drawn with a dark border, and it makes the
# prediction. The **depth** of a tree is the number of tests on its longest path, here two.
#
# On the right, each split is a line and each leaf a **region** of the same colour. The first line
# runs from top to bottom, at 4.5 years. The second, at 117.5 hits, crosses only the veterans' side.
# How close were your two lines?
#
# The method is called **CART**, for *classification and regression trees*, after the 1984 book by
# Breiman, Friedman, Olshen and Stone. Regression means that the target is a number, and
# classification that it is a label.
#
# ## Reading the tree
#
# A tree is a set of if-else rules, one for each leaf.

# %% slide="A tree is a set of if-else rules, one for each leaf"
tree.rules()

# %% [markdown]
# The 90 players with fewer than 4.5 years get 5.11. The veterans get 6.00 with fewer than 117.5
# hits (another 90 players), and 6.74 with more (83). These are Figures 8.1 and 8.2 of ISLR. Exactly
# one rule fits any player, even one with a gap in his record: "or missing" sends him the way that
# most players went.
#
# The shape of the tree tells a story as well. Experience is asked about first, because no single
# question separates salaries better. Hits are asked about only for veterans: in this small tree, a
# good season is worth nothing to a beginner. When the effect of one feature depends on another, we
# call it an **interaction**. A linear model has to be told about one, while a tree expresses it
# naturally. But a missing split does not prove an interaction. We allowed only three leaves, and
# with more, hits will turn out to matter for beginners too.
#
# ## Walking one player down
#
# Take a player with six years and 150 hits.

# %% slide="To predict, follow the tests: each one sharpens the estimate"
player = {"Years": 6, "Hits": 150}
tree.explain(player)

# %% alt="One player's path, right and right again, marked on the tree, with a star at his place in the top right region." slide="The path from root to leaf leads to the player's region"
figures.walk(tree, X, y, player)

# %% [markdown]
# He goes right twice and lands in region $R_3$, at the star. Every node on the way holds the mean
# of its own players, so you can watch the estimate sharpen from 5.93 to 6.35 to 6.74. Here is the
# function that makes each of those decisions. It is read from the package, so it is the code that
# just ran.

# %% slide="Below the threshold a row goes left, and otherwise right"
lecture.source(cartlib.core.tree.branch_taken)

# %% [markdown] slide="A tree predicts one constant in each box"
# A cell of a table can hold three things. It can be empty, and the node keeps a branch for that. It
# can be a word, called a *level*, such as a player's league, and the node looks that up in a list.
# Or it can be a number, like all of today's: below the threshold it goes left, and otherwise right.
# Lecture 08 shows how a node chooses its branches for the first two.
#
# ## Boxes and constants
#
# Seen from above, building a regression tree takes two steps.
#
# 1. Cut the space of features into boxes $R_1, \dots, R_M$ that do not overlap and leave no gaps.
#    Such a division is a **partition**.
# 2. In each box $R_m$, predict one constant $c_m$: the mean target of the training rows inside it.
#
# With $\mathbf 1[\cdot]$ standing for one when its condition holds and zero otherwise, the
# hypothesis is
#
# $$h(x) = \sum_{m=1}^{M} c_m \, \mathbf 1[x \in R_m].$$
#
# We can check the second step without the tree's help. Nodes are numbered level by level, from 0 at
# the root, so regions $R_1$, $R_2$ and $R_3$ are nodes 1, 3 and 4. `apply` gives each player's
# node, and pandas does the rest.

# %% slide="Each constant is the mean of the rows in its box"
y.groupby(tree.apply(X)).agg(["size", "mean"])

# %% [markdown]
# The means are the three predictions. So $h$ is a landscape of flat terraces, and a walk across it
# is a staircase.

# %% alt="The predicted log salary against Hits: flat for a beginner, and with one step for a veteran." slide="The prediction is flat, and jumps only at a threshold"
figures.terraces(tree)

# %% [markdown]
# For a beginner the prediction is flat in `Hits`. For a veteran it jumps between 117 hits and 118,
# and nowhere else. Nobody believes that one hit doubles a salary: the step is the tree's rough
# picture of a slope. More leaves would make the steps smaller.
#
# Not every division into boxes can be drawn by a tree. Each split must cut clean across the region
# that it divides.

# %% alt="Three squares: boxes that a tree can draw, a pinwheel of boxes that it cannot, and slanted and curved cuts that it cannot." slide="Every split must cut clean across its region"
figures.possible_partitions()

# %% [markdown]
# On the left, the numbers give an order in which the cuts can be made. The pinwheel in the middle
# is also five boxes, but no line crosses the whole square, so there is no first cut. A tree could
# match it only by cutting some of its boxes in two. On the right, a slanted line needs two features
# in one test, and a curve is further out of reach. A tree can approach either with a staircase, at
# a cost in accuracy that we shall measure in lecture 09.
#
# ## A second tree
#
# Other features and another target give another story. Here is the salary itself, predicted from
# career hits (`CHits`) and the season's `Walks`.

# %% alt="A tree for Salary that splits on CHits and then on Walks, beside its three regions." slide="Other features and another target tell another story"
career, salary = players[["CHits", "Walks"]], players["Salary"]
second = cartlib.RegressionTree(max_leaf_nodes=3).fit(career, salary)
cartlib.plot_tree_and_partition(second, career, salary)

# %% slide="A parent's mean lies between its children's"
second.nodes()[["parent", "condition", "n", "prediction"]]

# %% [markdown] slide="It must: the parent's mean is their weighted average"
# Knowing nothing, we would guess the overall mean, 535.93 thousand dollars. Under 450 career hits
# the guess falls to 227.85. The others get 649.62 with fewer than 61 walks, and otherwise 1112.59.
#
# Look at node 2, the parent of those last two leaves. Its mean of 782.80 lies between theirs, and
# it must. If the left and right children have $n_L$ and $n_R$ rows and means $\bar y_L$ and
# $\bar y_R$, the parent's mean is their weighted average,
#
# $$\bar y = \frac{n_L \, \bar y_L + n_R \, \bar y_R}{n_L + n_R}.$$

# %%
children = second.nodes().query("parent == 2")
np.average(children["prediction"], weights=children["n"])

# %% [markdown]
# It sits nearer to the larger child. This makes a quick check on any tree that you work out by
# hand: if both children are above their parent, there is a slip somewhere.
#
# ## Trap: forgetting the units
#
# The first tree's leaves hold *natural logarithms of thousands of dollars*. It is tempting to read
# 5.0 as $10^5$, a salary of 100,000 dollars. Try it.

# %% slide="Trap: put a hundred thousand dollars on the first tree's own scale"
pd.Series({"wrong: log10 of dollars": np.log10(100_000), "right: ln of thousands": np.log(100)})

# %% [markdown]
# On the tree's scale that salary is 4.605. To go back from a leaf to dollars, take the exponential
# and multiply by a thousand. And here waits a second mistake, which is to call the result the
# average salary in the leaf.

# %%
beginners = 1000 * salary[X["Years"] < 4.5]
pd.Series(
    {"exp of the leaf": np.exp(np.log(beginners).mean()), "mean": beginners.mean()}
).round().astype(int)

# %% alt="A histogram of beginners' salaries with a long right tail, and the geometric mean marked well below the mean." slide="Undoing the logarithm gives the geometric mean, not the mean"
figures.two_means(beginners)

# %% [markdown]
# The leaf's value of 5.107 turns into 165,139 dollars, but these players earn 225,831 on average.
# The exponential of a mean of logarithms is the **geometric mean**, $(\prod_i z_i)^{1/n}$ for
# salaries $z_i$. It is never above the ordinary mean, and a long right tail like this one pulls the
# two far apart. The geometric mean describes a typical beginner well. A club that budgeted with it
# would run short.
#
# ## What to remember
#
# A regression tree is a set of if-else rules, and equally a partition into boxes with one constant
# in each. The constant is the mean of the training rows in the box. Each test uses one feature and
# cuts across the whole of its region. A prediction is on the scale of the target that you gave, so
# convert it back with care.
#
# ## Exercises
#
# Type your answer in the box under each question, and press Enter. A decimal, a fraction or a
# percentage will do. In the notebook you can also let Python do the arithmetic, as in
# `check("1a", 2 / 3)`. There a percentage needs quotes: `"25%"`.
#
# **1a.** What salary, in thousands of dollars, does the first tree predict for a player with seven
# years and 150 hits?

# %%
check("1a")

# %% [markdown]
# **1b.** One child has 30 rows with mean 10. The other has 10 rows with mean 20. What is the
# parent's mean?

# %%
check("1b")

# %% [markdown]
# **1c.** At most how many different predictions can a tree of depth four make?

# %%
check("1c")

# %% [markdown]
# **1d.** Fit the first tree again with four leaves. Which players does the new split divide, and
# is it good evidence that hits matter for beginners?
#
# ## Solutions
#
# Click a line to unfold its working and its answer.

# %%
solution("1a")

# %%
solution("1b")

# %%
solution("1c")

# %%
solution("1d")

# %% [markdown]
# We took it on trust that a leaf should predict its mean. Next:
# [02 Why a leaf predicts its mean](02_leaf_mean.ipynb).
