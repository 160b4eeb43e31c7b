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
# # Lab A: Build a classifier
#
# **Could you have written it yourself?** You have watched trees grow in lectures
# [03](03_recursive_splitting.ipynb) and [05](05_classification_impurity.ipynb). Now you will write
# the whole learner, in six short functions of plain NumPy and pandas, and set it to diagnose heart
# disease. If all goes well, it will grow the very tree that cartlib grows.

# %%
from collections.abc import Callable

import numpy as np
import pandas as pd
from backstage.labs import Lab
from backstage.labs.trees import side_by_side
from IPython.display import display

import cartlib
from cartlib import ClassificationTree, lecture

lecture.setup()
lab = Lab("A", globals())

# %% [markdown]
# ## How a lab works
#
# Each function comes as a skeleton. Put your code in place of the three dots, run that cell, and
# then run the check below it. The check tries your function on small cases and compares it with
# cartlib. If they disagree, it shows the smallest case that went wrong, which is small enough to
# work out on paper. Whatever your function prints on that case is shown too.
#
# If you are stuck, change `lab.check` to `lab.show` in that cell to read the one solution, or to
# `lab.adopt` to use it and go on.
#
# ## The patients
#
# The target, `AHD`, says whether a patient has heart disease. To keep your code short we leave out
# the few patients with a missing value, and turn each category into columns of zeros and ones, one
# for each level. Then every test is a threshold. (Lecture 08 shows how to do without either
# shortcut.) A third of the patients are put aside as a test set. Here is the tree to aim for.

# %% alt="cartlib's tree of depth three for the training patients, which the lab sets out to grow."
heart = cartlib.load_heart().dropna()
disease = heart.pop("AHD").to_numpy(str)
patients = pd.get_dummies(heart, dtype=int)
test = np.arange(len(patients)) % 3 == 0
goal = ClassificationTree(max_depth=3).fit(patients[~test], disease[~test])
goal.plot()

# %% [markdown]
# A test such as `Thal_normal < 0.5` asks whether that column is zero, so it means "Thal is not
# normal". We shall build this tree from the inside out: first score a node, then a split, then find
# the best split, and only then grow. Throughout, `X` is a DataFrame of numbers, and `y` is a NumPy
# array with the class of each row, as text.
#
# ## 1. Score a node by Gini
#
# With $p_k$ for the share of the rows in class $k$, the Gini index is
#
# $$1 - \sum_k p_k^2 .$$
#
# Our running example is the seven rows of lecture 05. NumPy will count their classes for you.

# %%
X7, y7 = pd.DataFrame({"x": range(1, 8)}), np.array(list("AAABBAB"))
np.unique(y7, return_counts=True)

# %% [markdown]
# Four are A and three are B, so by hand the index is:

# %%
1 - (4 / 7) ** 2 - (3 / 7) ** 2


# %% [markdown]
# Now for any `y`. There may be one class, or two, or many.

# %%
def gini(y: np.ndarray) -> float:
    """The Gini index of a node whose rows have the classes y. There is at least one row."""
    ...


# %%
lab.check("gini")

# %% [markdown]
# ## 2. Score a node by entropy
#
# The other impurity that bends is the entropy, which we measure in bits:
#
# $$-\sum_k p_k \log_2 p_k .$$
#
# Two equally common classes have exactly one bit. Our seven rows are nearly that mixed.

# %%
-(4 / 7) * np.log2(4 / 7) - (3 / 7) * np.log2(3 / 7)


# %% [markdown]
# Your function will be `gini` with one line changed. A class that is absent from the node adds
# nothing.

# %%
def entropy(y: np.ndarray) -> float:
    """The entropy, in bits, of a node whose rows have the classes y."""
    ...


# %%
lab.check("entropy")

# %% [markdown]
# ## 3. Score a split
#
# A test sends each row left or right, so we can hold a split as an array of booleans, true for the
# rows that go left. `~` turns it round.

# %%
below = X7["x"].to_numpy() < 3.5
y7[below], y7[~below]

# %% [markdown]
# The gain of a split weighs each impurity $i$ by its number of rows, so that every row has an equal
# say:
#
# $$\text{gain} = n_t \, i(t) - n_L \, i(t_L) - n_R \, i(t_R).$$
#
# This is $n_t \, \Delta i$, as in the package. Here the left child is pure, and the right holds one
# A and three B. So by Gini the gain is:

# %%
7 * (1 - (4 / 7) ** 2 - (3 / 7) ** 2) - 3 * 0 - 4 * (1 - (1 / 4) ** 2 - (3 / 4) ** 2)


# %% [markdown]
# In Python a function can be passed like any other value. `impurity` will be `gini` or `entropy`,
# and you call it as `impurity(y)` without needing to know which.

# %%
def gain(y: np.ndarray, left: np.ndarray, impurity: Callable) -> float:
    """How far a split lowers rows × impurity.

    `left` is True for the rows that go left. Neither child is empty.
    """
    ...


# %%
lab.check("gain")

# %% [markdown]
# ## 4. Find the best split
#
# Try every threshold of every feature, and keep the one that gains most. A threshold goes in the
# middle of each gap between neighbouring values, and the rows *below* it go left. These are all the
# cuts of our seven rows.

# %%
cuts = ClassificationTree().fit(X7, y7).candidate_splits(X7, y7)
cuts[["feature", "threshold", "n_left", "n_right", "gain"]]


# %% [markdown]
# The winner is the cut that we just scored, so the answer is `("x", 3.5)`. Real columns are less
# tidy. They come in no order and they repeat values, and no threshold can part two equal values.
# `np.unique` deals with both. If every column is constant, there is no cut at all.
#
# Do it the obvious way, with two loops and your `gain`. Running sums can wait for another day.

# %%
def best_split(X: pd.DataFrame, y: np.ndarray, impurity: Callable) -> tuple | None:
    """The (feature, threshold) with the largest gain, even if that gain is zero.

    `feature` is the name of a column. If several cuts tie, any of them will do.
    Return None if no threshold can part the rows.
    """
    ...


# %%
lab.check("best_split")

# %% [markdown]
# ## 5. Grow the tree
#
# We shall hold each node as a dict. A leaf has only a prediction. An internal node has a test and
# two children, which are dicts of the same kind. This is the stump for our seven rows.

# %%
stump = {
    "feature": "x",
    "threshold": 3.5,
    "left": {"prediction": "A"},
    "right": {"prediction": "B"},
}
"left" in stump, "left" in stump["right"]


# %% [markdown]
# So `"left" in node` tells an internal node from a leaf. The recipe is that of lecture 03, with a
# vote in place of the mean:
#
# ```text
# to grow a tree from some rows:
#     if the depth is used up, or the rows are pure,
#     or nothing can part them, make a leaf of their majority
#     otherwise find the best split,
#     and grow a tree, one less deep, from the rows on each side
# ```
#
# Write the leaf first. Then trust the recursion: suppose that `grow` already works on fewer rows,
# and ask only what this one node has to do. With a boolean array, `X[left]` picks rows just as
# `y[left]` does.

# %%
def grow(X: pd.DataFrame, y: np.ndarray, depth: int, impurity: Callable) -> dict:
    """A tree with at most `depth` tests on any path, so that depth 0 is a leaf.

    A leaf is {"prediction": its commonest class}; at a tied vote, either will do.
    Any other node has the keys "feature", "threshold", "left" and "right".
    """
    ...


# %%
lab.check("grow")

# %% [markdown]
# ## 6. Predict
#
# To predict for a row, start at the root and follow the tests until you reach a leaf. Here is one
# step, for a new row that happens to sit exactly on the threshold.

# %%
newcomer = {"x": 3.5}
stump["left" if newcomer[stump["feature"]] < stump["threshold"] else "right"]


# %% [markdown]
# It is not below the threshold, so it goes right, and that child is a leaf. In a deeper tree you
# would take another step. `X.to_dict("records")` gives you each row as a dict like this one.

# %%
def predict(tree: dict, X: pd.DataFrame) -> np.ndarray:
    """The class that the tree predicts for each row of X, in order."""
    ...


# %%
lab.check("predict")

# %% [markdown]
# ## Your tree beside cartlib's
#
# That is all of it. So far your code has seen only a handful of rows at a time. Give it the
# patients.

# %%
if lab.ready():
    yours = grow(patients[~test], disease[~test], 3, gini)
    side_by_side(yours, goal)


# %% [markdown]
# The two should agree line for line. If they part at some node, look for a tie there: cartlib takes
# the first column and the lowest threshold, and another choice is just as right. You will also see
# sibling leaves that predict the same class. Their split made the children purer without changing
# the vote, and Gini rewards that.
#
# Now for the patients whom neither tree has seen. How often is each wrong, and does it pay to grow
# deeper, or by entropy?

# %%
def error_rates(depth: int, impurity: Callable) -> dict:
    own = grow(patients[~test], disease[~test], depth, impurity)
    theirs = ClassificationTree(criterion=impurity.__name__, max_depth=depth)
    theirs.fit(patients[~test], disease[~test])
    wrong = np.asarray(predict(own, patients)) != disease
    return {
        "yours, training": wrong[~test].mean(),
        "yours, test": wrong[test].mean(),
        "cartlib's, test": 1 - theirs.score(patients[test], disease[test]),
    }


if lab.ready():
    rates = {(i.__name__, d): error_rates(d, i) for i in (gini, entropy) for d in (1, 3, 10)}
    display(pd.DataFrame(rates).T.rename_axis(["impurity", "depth"]))

# %% [markdown]
# Read down the columns. The training error falls to nothing as the tree deepens, and the test error
# does not follow it. Depth is a blunt way to stop that, and there is a better one:
# [Lab B: Prune a tree](lab_b_pruning.ipynb).
#
# ## If you want more
#
# - Write the error rate as a third impurity, and grow with it. Where does its tree stall?
# - Let `best_split` refuse any cut that leaves a child fewer than five rows. Compare your tree with
#   cartlib's under `min_samples_leaf=5`.
# - Time your `grow` against cartlib's. Then score all the cuts of a feature in one pass, with
#   `np.cumsum`, and let the check tell you whether it is still right.
