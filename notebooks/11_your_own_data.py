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
# # 11 Your own data
#
# **What does a tree make of your table?** Change the path and the target in the second cell below,
# and choose *Run ▸ Run All Cells*. The lecture will read your file, check it, grow and prune a
# tree, and tell you whether that tree deserves to be believed. It prints each guess that it makes,
# and the other settings let you overrule them.

# %%
from functools import partial

import numpy as np
import pandas as pd
from backstage import check, own_table, reveal, solution, verdict
from backstage import lecture_11 as figures
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cartlib
from cartlib import ClassificationTree, RegressionTree, lecture

lecture.setup()

# %%
PATH = "example.csv"  # a CSV or Excel file; a relative path starts from this notebook's folder
TARGET = "AHD"  # the column to predict
OPTIONS = {}  # only if a message asks for one, such as {"dayfirst": True}

KEEP = []  # flagged columns that are real features after all
DROP = []  # columns to leave out, such as leaks
CATEGORIES = []  # columns whose numbers are only labels, such as postcodes
KIND = None  # the target is "classes", a "quantity", or a quantity with a "long tail"
GROUP = None  # the column that says whose row it is; False if the rows are independent
TIME = None  # a column of dates, to learn from earlier rows and be tested on later ones
COST = {}  # what it costs to miss a class, such as {"Yes": 4}; other mistakes cost 1

# %% [markdown]
# ## Read
#
# The example is the Heart data as a colleague might send it, with a title on top, semicolons,
# decimal commas, a patient number, a stray question mark and some missing diagnoses. `read_table`
# finds the header by looking for the target's name, and works out the separator. If the file could
# be read in two ways, it stops and says what to pass. If that is `encoding='cp949'`, say, write
# `OPTIONS = {"encoding": "cp949"}`.

# %% slide="| Read the file, and check that each row is one case"
X, y = cartlib.read_table(PATH, TARGET, **OPTIONS)
as_read = X.join(y)
print(f"{len(X):,} rows and {X.shape[1]:,} features")
as_read.head(3)

# %% [markdown]
# Check the count against your file. Each row should be one case, such as a patient, a sale or a
# day. A question mark, `NA` or the like has been read as missing.
#
# ## Check
#
# A tree will find a pattern in anything, so most bad trees come from bad columns. Let us look at
# them before it does.

# %% slide="Most bad trees come from bad columns, so look at them first"
cartlib.screen_columns(as_read).drop(columns="advice")

# %% [markdown]
# Read down `kind`, and make sure that each column is what you think it is. The last column flags
# the usual faults, and two of them can be mended. Where a word such as "unknown" has turned a
# column of numbers into text, we read that word as missing. Where labels differ only in capitals or
# spaces, we merge them.
#
# What is still flagged, we set aside. Above all that means **identifiers**: a name or a serial
# number lets a tree memorise rows, as in lecture 06. But an identifier that *recurs* tells us
# something. Five visits by one patient are not five patients, and if some visits are used to train
# and others to test, the tree need only recognise the patient. So we note the `unit` to which each
# row belongs, and will always hold out whole units. A unit is a subject, or a stretch of dates if
# you set `TIME`, or else just the row.

# %% slide="Set aside identifiers, and note whose row each one is"
table = own_table.mended(as_read, PATH, OPTIONS, KEEP)
X, y, unit, unlabelled = own_table.sort_out(table, y.name, KEEP, DROP, CATEGORIES, GROUP, TIME)

# %% [markdown]
# Rows without a target cannot teach or test anything, so they have gone aside too. They are
# numbered from zero. Rows with a missing *feature* all stay. One fault no program can be sure of is
# a **leak**: a column that is filled in only once the outcome is known, such as the treatment given
# for the disease. It makes a tree look superb and renders it useless. If you have one, put it in
# `DROP`.
#
# Next, what sort of target is it? We take numbers with fractions or many different values as a
# quantity, and anything else as classes.

# %% alt="The distribution of the target; in the example, two classes of nearly equal size." slide="| Look at the target: is a class rare, or a tail long?"
kind, y = own_table.kind_of(y, KIND)
figures.target(y, kind)

# %% [markdown]
# For classes, look at the balance. If one has nearly all the rows, always guessing it is already
# very accurate, and a tree pruned by errors will do just that. So we shall prune and judge by the
# squared error of the predicted *probabilities*, called the Brier loss. Lecture 12 explains it.
#
# For a quantity, look for a long tail. A few huge values would dominate the RSS, and the tree would
# spend its splits on them. The logarithm cured that for the salaries. Here we use its cousin
# `arcsinh`, which leaves the middle values alone, squeezes the far ones, and does not mind zeros.
# The `goal` is what the tree will learn, and `restore` turns that back into your units.

# %%
goal, restore = own_table.squeezed(y) if kind == "long tail" else (y, None)


# %% [markdown]
# ## Grow and prune
#
# Cross-validation chooses the size, up to a dozen leaves, since this tree is for reading. A leaf
# must hold a fiftieth of the rows, or twenty if that is fewer. The folds are made of whole units.
# If those are dates, each fold is predicted from the dates before it.

# %% slide="Folds are made of whole subjects, or follow time"
def folds(units, k):
    distinct = np.unique(units)
    k = min(k, len(distinct) - 1)
    splitter = TimeSeriesSplit(k) if TIME else KFold(k, shuffle=True, random_state=0)
    return [[np.isin(units, distinct[part]) for part in pair] for pair in splitter.split(distinct)]


# %% alt="Training and cross-validated error against the number of leaves, with the chosen size ringed." slide="Cross-validation chooses the size"
classes, leaf = kind == "classes", int(np.clip(len(y) // 50, 1, 20))
Tree = partial(ClassificationTree, prune_by="impurity") if classes else RegressionTree


def pruned_tree(rows):
    tree = Tree(max_leaf_nodes=12, min_samples_leaf=leaf, alpha="cv", cv=folds(unit[rows], 10))
    return tree.fit(X[rows], goal[rows])


tree = pruned_tree(rows=np.full(len(y), True))
cartlib.plot_cv(tree)

# %% [markdown]
# You hope to see the blue curve fall and then flatten or rise. If it never falls below its starting
# point, the honest result is a single leaf. If it is still falling at the right edge, there is more
# to learn than a small tree can hold.
#
# ## Draw and read

# %% alt="The pruned tree; in the example it has Thal at the root." slide="Ask whether the first splits make sense"
shown = figures.in_own_units(tree, restore) if restore else tree
figures.legible(shown, y)

# %% [markdown]
# Wide branches carry many rows. If a class is rare, each box gives its rate. If the tail was
# squeezed, each gives a typical value in your own units, which is nearer the median than the mean.
# Ask whether the first splits make sense to someone who knows the subject; a split that is too good
# to be true is usually a leak. Here is the same tree as rules. They are longer than the picture's
# labels, because they also say where an empty cell or a new level would go.

# %% slide="Trust a rule in proportion to its rows"
shown.rules().sort_values("n", ascending=False, kind="stable").iloc[:, :5]

# %% [markdown]
# Trust a rule in proportion to its `n`. A leaf was chosen *because* its rows agreed, so its share
# or its mean is a little more extreme than new rows will be.
#
# ## Test against a baseline
#
# An error means little until it is compared with something. The **baseline** is the best constant,
# which is our tree pruned to one leaf. We add a random forest, to see how much the readable tree
# gives up. To be fair, we hold out each quarter of the units in turn, and do everything again on
# the rest, pruning and all, which takes three units at the least.

# %%
Forest = cartlib.RandomForestClassifier if classes else cartlib.RandomForestRegressor
forest = Forest(50, max_features=1 / 3, min_samples_leaf=leaf, n_jobs=-1)


def predictions(train, test):
    tree = pruned_tree(train)
    models = [tree.prune(n_leaves=1), tree, forest.fit(X[train], goal[train])]
    said = [own_table.predictions(model, X[test], y) for model in models]
    return pd.concat(said, axis=1, keys=["constant", "tree", "forest"])


# %% alt="Held-out scores of the constant, the tree and the forest; in the example each does better than the one before." slide="An error means little until it stands beside a constant's"
held_out = [predictions(old, new) for old, new in folds(unit, 4) if len(set(unit[old])) > 2]
test = verdict.Test(held_out, y, goal, unit, kind, restore)
figures.held_out(test)

# %% [markdown]
# On the left is the loss that we pruned by. Each whisker is about two standard errors of a model's
# *difference* from the constant, so a model has learned something if its whisker stays clear of the
# dashed line. On the right, for a quantity, is the average miss in your own units. For classes it
# is the AUC: how often a row of the class is rated above a row of another, where one half is luck.
# Here is what it comes to for your table.

# %% slide="The verdict is computed from the held-out rows"
verdict.in_words(test, tree, COST)


# %% [markdown]
# ## Is the tree stable?
#
# Before you tell anyone that the root's feature is the key to your problem, repeat the experiment
# of lecture 09. We grow two levels on each of 50 bootstrap samples of the units, and note which
# features they use.

# %% alt="How often each feature takes the root, or a place just below it, over fifty bootstrap samples." slide="Resample before you believe the top splits"
def top_splits(seed):
    drawn = cartlib.core.forest.bootstrap(np.ones(unit.max() + 1), np.random.default_rng(seed))
    nodes = Tree(max_depth=2, min_samples_leaf=leaf).fit(X, goal, sample_weight=drawn[unit]).nodes()
    return nodes.groupby("feature")["depth"].min()


figures.stability(pd.DataFrame(map(top_splits, range(50))))

# %% [markdown] slide="Other libraries run the same algorithm, under different names"
# If several features share the root, their gains are too close for these rows to rank them, and
# your tree shows one of several equally good stories. Report the group. If one takes it nearly
# every time, the root is stable, but that is not yet a finding. Every bootstrap sample is drawn
# from the same rows and shares their accidents, so a column of pure noise can win again and again.
# Believe it only if the tree also beat the constant on the held-out rows.
#
# ## The same tree in other libraries
#
# The rest of this lecture does not depend on your table. Sooner or later you will meet
# scikit-learn's trees or R's rpart. They run the same algorithm, under different names.
#
# | | cartlib | scikit-learn | rpart |
# |---|---|---|---|
# | Grow | `RegressionTree(min_samples_leaf=5).fit(X, y)` | `DecisionTreeRegressor(min_samples_leaf=5).fit(X, y)` | `rpart(y ~ ., data, minbucket=5, minsplit=10, cp=0)` |
# | Path | `tree.pruning_path()` | `tree.cost_complexity_pruning_path(X, y)` | `fit$cptable` |
# | Prune | `tree.prune(alpha=a)` | refit with `ccp_alpha=a / n` | `prune(fit, cp=a / root_risk)` |
# | Choose | `alpha="cv"` | `GridSearchCV` over `ccp_alpha` | `xval=10`, then read `xerror` |
#
# The price of a leaf comes on three scales. Ours is in units of risk. scikit-learn divides it by
# the number of rows, and rpart by the risk of the root. The path lists all three.

# %% slide="The price of a leaf comes on a different scale in each library"
players = cartlib.load_hitters().dropna()
two, salary = players[["Years", "Hits"]], np.log(players["Salary"])
ours = RegressionTree(min_samples_leaf=5, alpha=15).fit(two, salary)
ours.pruning_path().tail(4)

# %%
theirs = DecisionTreeRegressor(min_samples_leaf=5, ccp_alpha=15 / len(two), random_state=0).fit(
    two, salary
)
ours.get_n_leaves(), theirs.get_n_leaves(), np.allclose(ours.predict(two), theirs.predict(two))

# %% [markdown]
# With the price converted, both give the three leaves of lecture 01. When the libraries do differ,
# it is usually for one of five reasons.
#
# **Ties.** When two splits gain the same, we and rpart take the first column. scikit-learn visits
# the columns in random order, so its choice depends on its seed. Ties are common in small nodes,
# and everything beneath a tie can change.
#
# **The threshold itself.** Our test is $x < s$, as in rpart, and scikit-learn's is $x \le s$. No
# training row lies on a threshold, but a new row may.

# %% slide="On a threshold, cartlib sends a row right and scikit-learn left"
edge = pd.DataFrame({"Years": [4.5], "Hits": [100]})
pd.Series(
    {"cartlib": ours.predict(edge)[0], "scikit-learn": theirs.predict(edge)[0]}, name="log Salary"
)

# %% [markdown]
# A player exactly on the threshold for `Years` is a veteran to us and a beginner to scikit-learn.
#
# **The risk used in pruning.** For classes, we and rpart prune by errors, while scikit-learn prunes
# by the impurity that it grew with. So it keeps sibling leaves that predict the same class, and the
# paths agree only if we ask for `prune_by="impurity"`, as we did above.

# %% slide="scikit-learn prunes by impurity, so keeps splits that fix no error"
x8, y8 = np.arange(8)[:, None], list("aaaaabaa")
stumps = {
    "cartlib": ClassificationTree(max_depth=1, alpha=0.01),
    "scikit-learn": DecisionTreeClassifier(max_depth=1, ccp_alpha=0.01 / 8),
}
pd.Series({name: stump.fit(x8, y8).get_n_leaves() for name, stump in stumps.items()}, name="leaves")

# %% [markdown]
# This split makes one side pure but corrects no error, so we remove it and scikit-learn keeps it.
#
# **Missing values.** We and scikit-learn send them to the side that gains more. rpart scores a
# split on the rows that have the value, and routes the others by a *surrogate*, a split on another
# feature that best imitates it.
#
# **Categories.** We and rpart send any subset of the levels left. scikit-learn's trees take only
# numbers, so they need dummy columns, which peel off one level at a time, or codes, which can be
# cut only in the order that you gave them. With dozens of levels we also differ from rpart, since
# we charge for them, as in lecture 10. `many_levels=None` turns that off.
#
# ## What to remember
#
# Look at the columns first, and set aside identifiers and leaks. Let cross-validation choose the
# size, compare the held-out error with a constant's, and resample before you believe the top
# splits.
#
# ## Exercises
#
# **11a.** A colleague prunes a regression tree on 500 rows with `ccp_alpha=0.02`. Which `alpha`
# gives the same tree here?

# %%
check("11a")

# %% [markdown]
# **11b.** Which `cp` would make rpart prune the salary tree as `alpha=15` does?

# %%
check("11b")

# %% [markdown]
# **11c.** The rows without a target were of no use for training, but they are just what a model is
# for. Predict them.
#
# **11d.** Plant a leak: add a copy of the target to the features, and see what the tree looks like.
#
# ## Solutions

# %%
solution("11a")

# %%
solution("11b")

# %%
reveal(
    "11c",
    "Call `tree.predict(unlabelled)`. Columns are matched by name, so those set aside do no harm.",
    pd.Series(shown.predict(unlabelled) if len(unlabelled) else [], unlabelled.index).head(10),
)

# %%
reveal(
    "11d",
    "Fit on `X.assign(Leak=y)`. One feature takes every split, and the leaves are suspiciously clean.",
    Tree(max_leaf_nodes=4).fit(X.assign(Leak=y), y),
)

# %% [markdown]
# Most real tables have a class that is rare, and mistakes that differ in price. Next:
# [12 Rare classes, costs and probabilities](12_rare_classes.ipynb).
