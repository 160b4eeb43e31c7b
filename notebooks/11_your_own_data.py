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
# tree, and test whether that tree deserves to be believed. The text says what to look for at each
# step, whatever the table.

# %%
import numpy as np
import pandas as pd
from backstage import check, reveal, solution
from backstage import lecture_11 as figures
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cartlib
from cartlib import ClassificationTree, RegressionTree, lecture

lecture.setup()

# %%
PATH = "example.csv"  # a CSV or Excel file; a relative path starts from this notebook's folder
TARGET = "AHD"  # the column to predict
OPTIONS = {}  # only if a message asks for one, such as {"dayfirst": True}

# %% [markdown]
# ## Read
#
# The example is the Heart data as a colleague might send it, with a title on top, semicolons,
# decimal commas, a patient number, a stray question mark and some missing diagnoses. `read_table`
# finds the header by looking for the target's name, and works out the separator. If the file could
# be read in two ways, it stops and says which option to add.

# %%
X, y = cartlib.read_table(PATH, TARGET, **OPTIONS)
print(f"{len(X):,} rows and {X.shape[1]:,} features")
X.join(y).head(3)

# %% [markdown]
# Check the count against your file. Each row should be one case, such as a patient, a sale or a
# day. A question mark, `NA` or the like has been read as missing.
#
# ## Check
#
# A tree will find a pattern in anything, so most bad trees come from bad columns. Let us look at
# them before it does.

# %%
report = cartlib.screen_columns(X.join(y))
report.drop(columns="advice")

# %% [markdown]
# Read down `kind`, and make sure that each column is what you think it is. The last column flags
# the usual faults, and two of them can be mended. Where a word such as "unknown" has turned a
# column of numbers into text, we read the file again with that word as missing. Where labels differ
# only in capitals or spaces, we merge them.

# %%
table, faulty = X.join(y), report.groupby("problem").groups
words = {
    name: [cell for cell in table[name].dropna().unique() if not any(map(str.isdigit, cell))]
    for name in faulty.get("numbers as text", [])
}
if words:
    table = pd.concat(cartlib.read_table(PATH, TARGET, **{"na_values": words} | OPTIONS), axis=1)
for name in (misspelt := list(faulty.get("spelling", []))):
    table[name] = table[name].str.normalize("NFKC").str.casefold().str.split().str.join(" ")
X, y = table.drop(columns=y.name), table[y.name]
print("Read as missing:", words or "no more", "\nSpellings merged in:", misspelt or "no column")

# %% [markdown]
# What is still flagged, we set aside. Above all that means **identifiers**: a name or a serial
# number lets a tree memorise rows, as in lecture 06. A number can be only guessed at, from its name
# and its spacing. For text the test is plain, and `fit` itself refuses a column that fails it: over
# twenty different values, and over three for every four rows.
#
# If a guess is wrong for one of your columns, drop its line from `flagged` below. Rows without a
# target cannot teach or test anything, so they go aside too. Rows with a missing *feature* all
# stay.

# %%
flagged = cartlib.screen_columns(X).query("problem != ''")
print(f"Columns set aside: {len(flagged)}", *flagged["advice"], sep="\n")
unlabelled = X[y.isna()]
print(f"Rows set aside for lack of {y.name}: {len(unlabelled):,}", unlabelled.index[:20].tolist())
X, y = X[y.notna()].drop(columns=flagged.index), y.dropna()

# %% [markdown]
# The rows are numbered from zero, and the first twenty are listed. One fault no program can find is
# a **leak**: a column that is filled in only once the outcome is known, such as the treatment given
# for the disease. It makes a tree look superb and renders it useless. If you have one, drop it
# here. This is also the place to turn a number that is really a label, such as a postcode, into a
# category, with `X["name"] = X["name"].astype("category")`.
#
# Next, is this regression or classification? We take a numeric target with fractions or many
# different values as a quantity, and anything else as classes. Overrule that if you know better.

# %% alt="The distribution of the target; in the example, two classes of nearly equal size."
numeric = pd.api.types.is_numeric_dtype(y)
regression = numeric and (y.nunique() > min(10, len(y) / 2) or (y % 1 != 0).any())
y = y if regression else y.convert_dtypes()
figures.target(y, regression)

# %% [markdown]
# For a quantity, look for a long tail: a few huge values will dominate the RSS, and a logarithm may
# serve you better, as it did for the salaries. For classes, look at the balance. If one class has
# nearly all the rows, always guessing it is already very accurate, and a pruned tree may do just
# that. Weights, as in the exercises of lecture 08, make the rare class count.
#
# ## Grow and prune
#
# We hold out a quarter of the rows, stratified if every class is large enough, and let
# cross-validation on the rest choose the size. The one-standard-error rule leans towards a tree
# small enough to read.

# %%
checked_text = X.select_dtypes(["string", "object"])
X = X.astype(dict.fromkeys(checked_text, "category"))
strata = None if regression or y.value_counts().min() < 4 else y
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=strata, random_state=0)

# %% alt="Training and cross-validated error against the number of leaves, with the chosen size ringed."
Tree = RegressionTree if regression else ClassificationTree
leaf, folds = min(5, 1 + len(y) // 50), min(10, len(y_train))  # fewer for a tiny table
tree = Tree(min_samples_leaf=leaf, alpha="cv", rule="1se", cv=folds).fit(X_train, y_train)
cartlib.plot_cv(tree)

# %% [markdown]
# You hope to see the blue curve fall and then flatten or rise. If it never falls below its starting
# point, no tree beats a constant by this measure, and the honest result is a single leaf. With a
# rare class, try weights before you conclude that the features are useless. If it is still falling
# at the right edge, more rows or an ensemble would help.
#
# A random split assumes that the rows are independent. If they are in time order, or several belong
# to the same person, it lets the tree peek, and every error below will be too hopeful. Hold out the
# latest rows, or whole people, instead.
#
# ## Draw and read

# %% alt="The pruned tree; in the example it has four leaves, with ChestPain at the root."
tree

# %% [markdown]
# Wide branches carry many rows. Ask whether the first splits make sense to someone who knows the
# subject; a split that is too good to be true is usually a leak. Of a large tree only the top is
# drawn, and dashed boxes count the leaves beneath. Here are the rules that cover the most rows.

# %%
tree.rules().nlargest(10, "n")[["rule", "n", "prediction"]]

# %% [markdown]
# Trust a rule in proportion to its `n`. A leaf was chosen *because* its rows agreed, so its share
# or its mean is a little more extreme than new rows will be.
#
# ## Test against a baseline
#
# An error means little until it is compared with something. The **baseline** is the best constant,
# the training mean or majority, which is our tree pruned to one leaf. We add a random forest, to
# see how much accuracy the readable tree gives up.

# %% alt="Held-out error, with whiskers, for the constant, the tree and the forest; in the example each is lower than the one before."
Forest = cartlib.RandomForestRegressor if regression else cartlib.RandomForestClassifier
drawn = 1 / 3 if regression else "sqrt"  # the features that each node may search
models = {
    "constant": tree.prune(n_leaves=1),
    "tree": tree,
    "forest": Forest(max_features=drawn, min_samples_leaf=leaf, n_jobs=-1).fit(X_train, y_train),
}
guesses, truth = (
    pd.DataFrame({name: m.predict(X_test) for name, m in models.items()}),
    y_test.to_numpy(),
)
losses = guesses.sub(truth, axis=0) ** 2 if regression else guesses.ne(truth, axis=0)
figures.held_out(losses, regression)


# %% [markdown]
# The whiskers are two standard errors each way. The tree has learned something if its bar is
# clearly shorter than the constant's, with whiskers that do not overlap. If the forest's is clearly
# shorter again, there is structure that one small tree misses, and you must choose between
# explaining and predicting. With few test rows the whiskers are long, and the right conclusion may
# be that you cannot tell.
#
# ## Is the tree stable?
#
# Before you tell anyone that the root's feature is the key to your problem, repeat the experiment
# of lecture 09. We grow two levels on each of 50 bootstrap samples, and note which features they
# use.

# %% alt="How often each feature takes the root, or a place just below it, over fifty bootstrap samples."
def top_splits(seed):
    weight = cartlib.core.forest.bootstrap(np.ones(len(y_train)), np.random.default_rng(seed))
    nodes = Tree(max_depth=2, min_samples_leaf=leaf).fit(X_train, y_train, weight).nodes()
    return nodes.groupby("feature")["depth"].min()


figures.stability(pd.DataFrame(map(top_splits, range(50))))

# %% [markdown]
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

# %%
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

# %%
edge = pd.DataFrame({"Years": [4.5], "Hits": [100]})
pd.Series(
    {"cartlib": ours.predict(edge)[0], "scikit-learn": theirs.predict(edge)[0]}, name="log Salary"
)

# %% [markdown]
# A player exactly on the threshold for `Years` is a veteran to us and a beginner to scikit-learn.
#
# **The risk used in pruning.** For classes, we and rpart prune by errors, while scikit-learn prunes
# by the impurity that it grew with. So it keeps sibling leaves that predict the same class, and no
# conversion of $\alpha$ makes the paths agree.

# %%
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
# cut only in the order that you gave them. With dozens of levels we also differ from rpart, since we
# charge for them, as in lecture 10. `many_levels=None` turns that off.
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
check("11a", ...)

# %% [markdown]
# **11b.** Which `cp` would make rpart prune the salary tree as `alpha=15` does?

# %%
check("11b", ...)

# %% [markdown]
# **11c.** The rows without a target were of no use for training, but they are just what a model is
# for. Predict them.
#
# **11d.** Plant a leak: add a copy of the target to the features, and see what the tree looks like.
#
# ## Solutions

# %% tags=["hide-input"]
# Solution 11a
# ccp_alpha is a price for each row.
solution("11a", 0.02 * 500)

# %% tags=["hide-input"]
# Solution 11b
# The cp is a share of the root's risk, which is the last risk on the path.
solution("11b", 15 / ours.pruning_path()["risk"].iloc[-1])

# %% tags=["hide-input"]
# Solution 11c
# Columns are matched by name, so the ones that we set aside do no harm.
reveal(
    "11c",
    pd.Series(
        tree.predict(unlabelled) if len(unlabelled) else [], unlabelled.index, name=y.name
    ).head(10),
)

# %% tags=["hide-input"]
# Solution 11d
# One feature takes every split, and the leaves are suspiciously clean.
reveal("11d", Tree(max_leaf_nodes=4).fit(X_train.assign(Leak=y_train), y_train))

# %% [markdown]
# That is the end of the course. Every function that it showed you is in the folder `cartlib/core`,
# ready to be read and changed. Back to [00 Start here](00_start_here.ipynb).
