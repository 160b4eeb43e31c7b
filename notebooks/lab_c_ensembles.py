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
# # Lab C: Bag and boost
#
# **How much code does it take to turn one tree into an ensemble?** Very little. In this lab cartlib
# grows the single trees, and you write the two methods of [lecture 10](10_ensembles.ipynb) around
# them: bagging with its out-of-bag error, and then boosting. It takes six functions, and four of
# them can be one line long. You do not need to have done the other labs.

# %%
from collections.abc import Callable

import numpy as np
import pandas as pd
from backstage.labs import Lab, figures
from IPython.display import display

import cartlib
from cartlib import GradientBoostingRegressor, RandomForestRegressor, RegressionTree, lecture

lecture.setup()
lab = Lab("C", globals())


# %% [markdown]
# ## How a lab works
#
# Each function comes as a skeleton. Put your code in place of the three dots, run that cell, and
# then run the check below it. If your function disagrees with cartlib, the check shows the smallest
# case that went wrong. If you are stuck, change `lab.check` to `lab.show` in that cell to read the
# one solution, or to `lab.adopt` to use it and go on.
#
# ## The building block
#
# An ensemble does not care how its trees are grown. So your functions will be handed a function
# `grow(X, y)`, which returns a fitted tree, and all that you ask of a tree is `tree.predict(X)`.
# Throughout, `X` is a DataFrame and `y` is a NumPy array of numbers. Our running example is a stump
# on four rows.

# %%
def grow_stump(X: pd.DataFrame, y: np.ndarray) -> RegressionTree:
    return RegressionTree(max_depth=1).fit(X, y)


X4, y4 = pd.DataFrame({"x": [1, 2, 3, 4]}), np.array([0.0, 2, 6, 12])
grow_stump(X4, y4).predict(X4)

# %% [markdown]
# The stump cuts off the last row, and predicts the mean of the other three for them.
#
# ## 1. Draw a bootstrap sample
#
# A bootstrap sample is $n$ draws from the $n$ rows, *with replacement*: each row goes back into the
# hat, and may come out again. We hold a sample as an array of row numbers, counted from zero. Here
# are three that might have been drawn from our four rows.

# %%
samples4 = [np.array([0, 0, 2, 2]), np.array([3, 1, 1, 2]), np.array([2, 0, 1, 0])]
[y4[drawn] for drawn in samples4]


# %% [markdown]
# Each is as long as the table, so for every repeat some other row is missed. To draw your own, use
# the random generator that you are given, so that a seed settles the whole ensemble. Either
# `rng.integers` or `rng.choice` will serve.

# %%
def bootstrap(n: int, rng: np.random.Generator) -> np.ndarray:
    """n row numbers from 0 to n - 1, drawn with replacement by `rng`."""
    ...


# %%
lab.check("bootstrap")

# %% [markdown]
# ## 2. Grow a tree on each sample
#
# Row numbers are positions. For an array that is `y[rows]`, but for a DataFrame it is
# `X.iloc[rows]`, since a table that has lost some rows has gaps in its index. Here is the tree of
# our first sample.

# %%
first = grow_stump(X4.iloc[samples4[0]], y4[samples4[0]])
print(first.to_text())


# %% [markdown]
# It saw only $x = 1$ and $x = 3$, twice each, so it cuts halfway between them. That is not the
# stump that all four rows gave. Such variety is what we are after.

# %%
def bag(grow: Callable, X: pd.DataFrame, y: np.ndarray, samples: list) -> list:
    """A list of trees: one grown on the rows of each sample, in the same order."""
    ...


# %%
lab.check("bag")

# %% [markdown]
# ## 3. Average the trees
#
# The ensemble predicts the mean of its $B$ trees,
#
# $$h(x) = \frac 1B \sum_{b=1}^B u_b(x).$$
#
# Let us grow the other two stumps, and see what each predicts for our four rows.

# %%
second = grow_stump(X4.iloc[samples4[1]], y4[samples4[1]])
third = grow_stump(X4.iloc[samples4[2]], y4[samples4[2]])
votes = X4.assign(y=y4, first=first.predict(X4), second=second.predict(X4), third=third.predict(X4))
votes.assign(average=(votes["first"] + votes["second"] + votes["third"]) / 3)


# %% [markdown]
# A stump can give only two different answers, but the average of these three already gives four.

# %%
def average(trees: list, X: pd.DataFrame) -> np.ndarray:
    """For each row of X, the mean of the trees' predictions."""
    ...


# %%
lab.check("average")

# %% [markdown]
# ## 4. Score the rows that are out of bag
#
# That last column flatters the ensemble, because most of the trees had seen the answers. For an
# honest prediction of a row, ask only the trees whose samples missed it. We blank out the others.

# %%
missed = np.transpose([~np.isin(range(4), drawn) for drawn in samples4])
honest = votes[["first", "second", "third"]].where(missed)
honest.assign(prediction=honest.mean(axis=1), y=y4)

# %% [markdown]
# Two trees missed the last row, so we average those two. Row 2 was drawn into every sample, so no
# tree may speak for it, and it is left out. The out-of-bag error is the mean squared error of the
# three rows that remain.

# %%
((0 - 10 / 3) ** 2 + (2 - 6) ** 2 + (12 - 6) ** 2) / 3


# %% [markdown]
# Mind the order: average a row's predictions first, and square afterwards. The other way round, you
# would be scoring single trees.

# %%
def oob_error(trees: list, samples: list, X: pd.DataFrame, y: np.ndarray) -> float:
    """The mean squared error, when each row is predicted by the trees that never saw it.

    `trees[b]` was grown on `samples[b]`. A row that is in every sample is left out.
    """
    ...


# %%
lab.check("oob_error")

# %% [markdown]
# ## 5. Boost
#
# Boosting draws no samples. It starts by predicting the mean for every row, and then grows each
# tree on what is still wrong, the residuals $y_i - h_{b-1}(x_i)$. It adds only a fraction $\eta$ of
# that tree, the learning rate:
#
# $$h_0(x) = \bar y, \qquad h_b(x) = h_{b-1}(x) + \eta \, u_b(x).$$
#
# Here is the first stage on our four rows, at a rate of one half.

# %%
stage = X4.assign(y=y4, before=y4.mean(), residual=y4 - y4.mean())
stage["stump"] = grow_stump(X4, stage["residual"]).predict(X4)
stage["after"] = stage["before"] + stage["stump"] / 2
stage.assign(**{"next residual": y4 - stage["after"]})


# %% [markdown]
# The last row's residual has been halved. The second stump will be grown on the last column, and so
# on. Keep the current prediction for every row in an array, and bring it up to date after each
# stage.

# %%
def boost(
    grow: Callable, X: pd.DataFrame, y: np.ndarray, n_stages: int, rate: float
) -> tuple[float, list]:
    """The pair (start, trees): the first, constant prediction, and a tree for each stage."""
    ...


# %%
lab.check("boost")

# %% [markdown]
# ## 6. Add the trees up
#
# A new row has no residual, but it needs none. It starts where the training rows started, and takes
# the same fraction of every tree:
#
# $$h(x) = \bar y + \eta \sum_{b=1}^B u_b(x).$$
#
# Suppose that the start is five, the rate is one half, and two trees say seven and two for some
# row. Its prediction is:

# %%
5 + (7 + 2) / 2


# %%
def add_up(start: float, trees: list, rate: float, X: pd.DataFrame) -> np.ndarray:
    """The boosted prediction for each row of X. There is at least one tree."""
    ...


# %%
lab.check("add_up")

# %% [markdown]
# ## Your ensembles beside cartlib's
#
# We return to the salaries, with all the numeric features, and put a third of the players aside as
# a test set. Bagging gets large trees, to average away their variance. Boosting gets small ones, to
# wear down their bias. Here are the test errors to match, and one pruned tree for comparison.

# %%
players = cartlib.load_hitters().dropna().select_dtypes("number")
salary = np.log(players.pop("Salary").to_numpy())
test = np.arange(len(players)) % 3 == 0
training = players[~test], salary[~test]


def mse(predictions: np.ndarray) -> float:
    return np.mean((salary[test] - np.asarray(predictions)) ** 2)


models = {
    "one pruned tree": RegressionTree(alpha="cv"),
    "bagging": RandomForestRegressor(100, oob_score=True),
    "boosting": GradientBoostingRegressor(n_estimators=100, learning_rate=0.1, max_depth=2),
}
goal = {name: mse(model.fit(*training).predict(players[test])) for name, model in models.items()}
pd.Series(goal, name="test MSE")


# %% [markdown]
# On these players the pruned tree does about as well as the ensembles. One test set is a small
# sample: over the many shuffles of lecture 10, the ensembles won clearly. Now it is your turn. We
# grow a hundred trees each way, and watch the test error as they are added.

# %%
def grow_large(X: pd.DataFrame, y: np.ndarray) -> RegressionTree:
    return RegressionTree().fit(X, y)


def grow_small(X: pd.DataFrame, y: np.ndarray) -> RegressionTree:
    return RegressionTree(max_depth=2).fit(X, y)


if lab.ready():
    generator = np.random.default_rng(1)
    drawn = [bootstrap((~test).sum(), generator) for _ in range(100)]
    bagged = bag(grow_large, *training, drawn)
    mean, boosted = boost(grow_small, *training, 100, 0.1)
    sizes = [1, 2, 3, 5, 10, 20, 30, 50, 100]
    yours = {
        "bagging": {b: mse(average(bagged[:b], players[test])) for b in sizes},
        "boosting": {b: mse(add_up(mean, boosted[:b], 0.1, players[test])) for b in sizes},
    }
    display(figures.ensemble_curves(yours, models, players[test], salary[test]))
    own = [yours["bagging"][100], oob_error(bagged, drawn, *training), yours["boosting"][100]]
    theirs = [goal["bagging"], models["bagging"].oob_error_, goal["boosting"]]
    names = ["bagging, test", "bagging, out of bag", "boosting, test"]
    display(pd.DataFrame({"your MSE": own, "cartlib's": theirs}, names))

# %% [markdown]
# Boosting has no luck in it, so your dots should sit on cartlib's line. Your bagging drew other
# samples than cartlib's did. The two may be far apart with a few trees, and should draw together as
# the luck averages out.
#
# The out-of-bag error and the test error estimate the same thing, but from different players, and
# there are few of either. Do not expect them to agree closely. What matters is that you got the
# first without putting anyone aside.
#
# ## If you want more
#
# - Score your bagged trees on their training rows with `average`. How much does that flatter them?
# - Turn bagging into a random forest: grow each tree with `max_features=1 / 3`. Give each its own
#   `random_state`, or they will all draw the same features.
# - Boost at a rate of one, and watch the test error. When should you have stopped?
#
# You have now written the methods that you will use. Take them to
# [11 Your own data](11_your_own_data.ipynb).
