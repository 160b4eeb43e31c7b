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
# # 13 By hand, and beyond
#
# **Must we take the tree that the algorithm gives us?** It knows nothing of what a test costs, or
# of what an expert would believe, and it never looks more than one split ahead. In this last
# lecture we make splits of our own, cut some of the algorithm's, and find out what its greed costs.
# Then we hand the finished tree to someone who has no Python.

# %%
import sqlite3
import tempfile
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_13 as figures
from backstage.common import trees_side_by_side
from sklearn.model_selection import train_test_split

import cartlib
from cartlib import ClassificationTree, RegressionTree, lecture

lecture.setup()

# %% [markdown]
# ## Growing by hand
#
# Back to the baseball players. A fan would say that clubs pay for hits, and that a hundred make a
# good season. Let us grow the fan's tree. We start from a single leaf, and `split` takes the
# training rows, the number of a node, a feature and a threshold.

# %% alt="A stump that splits the players at one hundred hits, with its nodes numbered." slide="`split` makes any cut that you name"
players = cartlib.load_hitters().dropna()
two, salary = players[["Years", "Hits"]], np.log(players["Salary"]).rename("log Salary")
one_leaf = RegressionTree().fit(two, salary).prune(n_leaves=1)
by_hits = one_leaf.split(two, salary, node=0, feature="Hits", cut=100)
by_hits.plot(numbers=True)

# %% [markdown]
# The fan is right that hits pay. What came back is a new tree, an ordinary one that can predict and
# be pruned, and `one_leaf` is as it was. Now we split each leaf by experience. If we leave out the
# threshold, the scan of lecture 03 finds the best one. Step through, and compare the fan's regions
# with the greedy tree's.

# %% slide="A poor first question can be made good, but it costs leaves"
three = by_hits.split(two, salary, node=2, feature="Years")
four = three.split(two, salary, node=1, feature="Years")
greedy = [RegressionTree(max_leaf_nodes=size).fit(two, salary) for size in (2, 3, 4)]
lecture.step_through(figures.cut_by_cut([by_hits, three, four], greedy, two, salary))

# %% [markdown]
# The fan's first cut leaves an RSS of 172.7, where the greedy one leaves 115.1. Then the gap
# closes, because on both sides the scan finds the same line between beginners and veterans. With
# four leaves the fan reaches 91.2, just what greed had with three. Greed is still ahead, at 82.0,
# but it has spent its fourth leaf on the two odd players in the corner. So a poor first question
# was not fatal. It had to be made good in every branch, and that cost a leaf.
#
# ## The doctor's first question
#
# The greedy tree for Heart opens with `Thal`, a scan that takes hours and a radioactive tracer. A
# doctor opens with "where does it hurt?". So let us force `ChestPain` to the root, and leave the
# second level to the algorithm. For a category, the cut is the set of levels that go left.

# %%
X = cartlib.load_heart().dropna()
y = X.pop("AHD")


def starting_with(feature, cut, X, y, criterion="gini"):
    """A tree of depth two with this root, and the best split on each side."""
    tree = ClassificationTree(max_depth=1, criterion=criterion).fit(X, y)
    tree = tree.split(X, y, 0, feature, cut)
    for node in (1, 2):
        tree = tree.split(X, y, node, tree.candidate_splits(X, y, node)["feature"][0])
    return tree


def mistakes(tree, X, y):
    return np.sum(tree.predict(X) != y)


# %% alt="Two Heart trees of depth two: the greedy one starts with Thal, and the doctor's with ChestPain." slide="The doctor's first question costs next to nothing"
trees = {
    "greedy": ClassificationTree(max_depth=2).fit(X, y),
    "the doctor's": starting_with("ChestPain", {"asymptomatic"}, X, y),
}
trees_side_by_side(
    {f"{name}: {mistakes(tree, X, y)} errors": tree for name, tree in trees.items()}, 11.5, 4.4
)

# %% [markdown]
# The doctor's tree makes 70 errors to the greedy tree's 68. That is no surprise, since lecture 09
# found these features taking turns at the root. When the fits are this close the data cannot
# choose, and we may as well choose for other reasons. Look at the doctor's right branch, where both
# leaves say no. (Leaves get extra decimals when they would otherwise read alike.) The scan there
# sharpens a probability, but changes no verdict. So for a plain yes or no, the doctor asks one free
# question and tests fewer than half of the patients, where the greedy tree scans them all.
#
# ## A split that nobody believes
#
# The pruned tree of lecture 08 ended with a twig that made patients over a certain age *healthier*.
# Here is that tree again. We look up the last node that tests `Age`, and mark it.

# %% alt="The pruned Heart tree of nine leaves, with the node that tests Age, at the very bottom, marked in red."
everyone = cartlib.load_heart()
ill = everyone.pop("AHD")
train, test, y_train, y_test = train_test_split(
    everyone, ill, test_size=1 / 3, stratify=ill, random_state=0
)
pruned = ClassificationTree(alpha="cv").fit(train, y_train)
twig = pruned.nodes().query("feature == 'Age'").index[-1]
pruned.plot(numbers=True, highlight=[twig])

# %% [markdown]
# No doctor will believe it, and one absurd rule is enough to lose a reader's trust in all the
# others. `snip` makes a node a leaf.

# %% slide="Snipping raises the training errors, and the test rows can hardly tell"
snipped = pruned.snip(twig)
pd.DataFrame(
    [
        (tree.get_n_leaves(), mistakes(tree, train, y_train), mistakes(tree, test, y_test))
        for tree in (pruned, snipped)
    ],
    ["as pruned", "snipped"],
    ["leaves", "training errors", "test errors"],
)


# %% [markdown]
# The training errors rise from 27 to 32, as they had to: that split was there because it put five
# patients right. The test errors fall from 18 to 16, but do not make much of that. The new leaf is
# tied, five to five, and only a handful of test patients reach it. They cannot tell us whether the
# twig was real. We cut it on the strength of what doctors know.
#
# One caution. Edit for reasons that you had *before* you saw the test errors. If you try one edit
# after another and keep those that help, you have become a greedy algorithm yourself, and the test
# rows have become your training rows.
#
# ## What does greed cost?
#
# Lecture 03 gave up on finding the best tree, since there are far too many. But at depth two we can
# try them all. The root must ask one of these questions. A category's first level always goes
# right, so that no split is counted twice.

# %%
def questions(X):
    """Every feature and cut, with the rows that go left."""
    for name, values in X.items():
        levels = sorted(set(values))
        if pd.api.types.is_numeric_dtype(values):
            cuts = [(low + high) / 2 for low, high in pairwise(levels)]
            yield from ((name, cut, values < cut) for cut in cuts)
        else:
            cuts = [cut for size in range(1, len(levels)) for cut in combinations(levels[1:], size)]
            yield from ((name, cut, values.isin(cut)) for cut in cuts)


len([*questions(X)])


# %% [markdown]
# There are 389. Once the root is fixed, its two sides no longer affect each other, and on the last
# level there is nothing to look ahead to. So the best that each side can do is the stump with the
# fewest errors, and we know how to find that.

# %% slide="To find the best tree of depth two, try every root with its best stumps"
def best_of_depth_two(X, y):
    stump = ClassificationTree(max_depth=1, criterion="misclassification")

    def errors(side):
        stump.fit(X, y, sample_weight=side)
        return np.sum((stump.predict(X) != y) & side)

    feature, cut, _ = min(questions(X), key=lambda q: errors(q[-1]) + errors(~q[-1]))
    return starting_with(feature, cut, X, y, "misclassification")


# %% alt="The best tree of depth two, which asks about Age first, and then Thal of the younger patients and Ca of the older." slide="| The best tree starts with a question that greed passes over"
best = best_of_depth_two(X, y)
print(mistakes(best, X, y), "errors")
best


# %% [markdown]
# A weight of `False` leaves a row out, so each stump sees only its own side. The best tree makes 60
# errors, where the greedy one made 68, and it starts with `Age`. On its own that is a weak
# question, which greed would never ask first. Its merit is that it sends each patient to the test
# that suits their age.
#
# So greed costs eight errors, on the training rows. But those were never the rows that we cared
# about. Let us grow all three trees on two thirds of the patients, and test them on the rest.

# %% alt="Training and test errors of three trees over ten splits: the best tree is lowest in training, and no lower than the others on the test rows." slide="Better on the training rows is no better on new ones"
def error_rates(seed):
    A, B, a, b = train_test_split(X, y, test_size=1 / 3, stratify=y, random_state=seed)
    trees = {
        "greedy": ClassificationTree(max_depth=2).fit(A, a),
        "the doctor's": starting_with("ChestPain", {"asymptomatic"}, A, a),
        "the best": best_of_depth_two(A, a),
    }
    parts = {"training": (A, a), "test": (B, b)}
    return {(p, name): 1 - t.score(*parts[p]) for p in parts for name, t in trees.items()}


figures.training_and_test(pd.DataFrame(map(error_rates, range(10))))

# %% [markdown]
# Each dot is one choice of test patients, and the bar is their mean. On the left the search wins,
# as it must. On the right it errs on 0.308 of the new patients, the greedy tree on 0.305, and the
# doctor's on 0.291. Those gaps are small beside the scatter, so call it a draw. The more trees we
# try, the more of the winner's lead is luck, as with the many levels of lecture 10. Greed is a
# crude way of not trying too hard.
#
# ## Handing a tree over
#
# A tree is a few `if`s, so it can go where no other model can. But its picture will not do as the
# specification. The picture rounds its thresholds, and says nothing of cases that training never
# met. `rules` is exact, and every possible row meets one rule and only one.

# %% slide="Exact rules say where every possible row goes"
best.rules()[["rule", "n", "prediction"]]

# %% [markdown]
# Notice the words "not in" and "or missing". They carry a new level or an empty cell down the
# heavier branch, and they are just what gets lost when someone copies a tree out by hand. For a
# colleague who has only a database, `to_sql` writes the same rules as one expression.

# %% slide="The same rules can go to a database as one SQL expression"
best.to_sql()

# %% [markdown]
# `CASE` is SQL's `if` and `elif`: the first `WHEN` that is true gives the answer. Read only the
# last four, which are our rules. The lines above them are a guard, which provokes an error if a
# column is absent or would be misread. In SQL a missing value is `NULL`, and any comparison with it
# is neither true nor false, so it must be asked about by name. (The `e0` makes a number a float,
# and `CAST` with `COLLATE` compares text letter for letter.) Each database speaks its own *dialect*
# of SQL. This suits SQLite and DuckDB; for another, write `to_sql("postgresql")`, say.
#
# We should not take a translation on trust. pandas has a `to_sql` too, which stores a table. Let us
# run our tree in SQLite, on all the patients, gaps and all, and on a young one whose scan
# has a result that the tree never met.

# %% slide="The database agrees with `predict` on every row"
patients = pd.concat([everyone, everyone[:1].assign(Age=40, Thal="unclear")])
database = sqlite3.connect(":memory:")
patients.to_sql("patients", database)
answers = [answer for (answer,) in database.execute(f"SELECT {best.to_sql()} FROM patients")]
database.close()
pd.Series({"patients": len(patients), "the same answer": np.sum(answers == best.predict(patients))})

# %% [markdown]
# All 304 agree. Finally, there is the stranger that you will be next month. A tree that was edited
# by hand cannot be had again by calling `fit`, so save it.

# %% slide="A saved tree comes back with its names and its reasons"
with tempfile.TemporaryDirectory() as folder:
    best.save(path := Path(folder) / "heart.json")
    again = cartlib.load(path)
again.explain(patients.iloc[-1])

# %% [markdown]
# It comes back with its names and its reasons. The file is plain JSON, with no code in it, so it is
# safe to open one that you were sent, and later versions of the package will go on reading it.
# Python's usual `pickle` promises neither. It holds no patient's row, though a very small leaf can
# come close to describing one.
#
# ## Beyond this course
#
# Each thing that CART takes for granted has been questioned by someone. *Optimal trees* carry our
# search to greater depths, by ruling out whole families of trees unseen. *Oblique trees* cut along
# weighted sums of features, and so can draw the slanted boundary of lecture 09. *Conditional
# inference trees* choose the feature by a statistical test, which removes the bias towards many
# values. XGBoost and LightGBM are lecture 10's boosting, with a penalty on the leaves and each
# feature rounded into bins. In all of them you will recognise a leaf, a gain and a scan.
#
# ## What to remember
#
# Many different trees fit about equally well, so you can often have the one that makes sense for
# very little. Measure what an edit costs on held-out rows, and do not let those rows choose the
# edits. Searching harder lowers the training error, and need not lower any other. Hand over exact
# rules, and test the copy against the original.
#
# ## Exercises
#
# **13a.** Another fan would first split the players by `Years < 10`. What RSS does that leave?

# %%
check("13a")

# %% [markdown]
# **13b.** A node's two leaves hold (9, 3) and (2, 4) rows of two classes. How many training errors
# does snipping the node add?

# %%
check("13b")

# %% [markdown]
# **13c.** A table offers 12 questions. Suppose that we extend our search to depth three, and try
# every question at every node above the last level. How many stumps must we fit?

# %%
check("13c")

# %% [markdown]
# **13d.** A colleague writes a split as `CASE WHEN Ca < 0.5 THEN 'No' ELSE 'Yes' END`. What does it
# say of a patient whose `Ca` is missing? Is that what a stump fitted to `everyone[["Ca"]]` says?
#
# ## Solutions

# %%
solution("13a")

# %%
solution("13b")

# %%
solution("13c")

# %%
solution("13d")

# %% [markdown]
# That is the end of the course. Every function that it showed you is in the folder `cartlib/core`,
# ready to be read and changed. If you have not yet written a tree yourself, try the labs, which are
# listed in [00 Start here](00_start_here.ipynb).
