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
# # 09 Strengths and limits
#
# **When should you use a tree, and when something else?** No model is best everywhere. Each does
# well when the world has the shape that it assumes. We shall put the usual claims about trees to
# the test, first the ones in their favour and then the ones against.

# %%
import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_09 as figures
from backstage.common import bars, trees_side_by_side
from sklearn.linear_model import LinearRegression, LogisticRegression

import cartlib
from cartlib import ClassificationTree, RegressionTree, lecture

lecture.setup()

# %% [markdown] slide="A linear model and a tree assume different shapes"
# ## Trees against lines
#
# A linear model and a tree assume different things about $f$:
#
# $$\begin{aligned}
# \text{linear: } h(x) &= \beta_0 + \sum_{j=1}^d \beta_j x_j \\
# \text{tree: } h(x) &= \sum_{m=1}^M c_m \, \mathbf 1[x \in R_m]
# \end{aligned}$$
#
# The linear model for two classes is *logistic regression*, which predicts one class where such a
# sum is positive and the other where it is negative. Its **boundary** between the classes is a
# straight line. Following ISLR's Figure 8.7, we make up two worlds, one with a slanted boundary and
# one with a corner. Each model gets 200 training rows and is tested on many more.

# %% alt="Four panels: a line fits a slanted boundary where a tree builds a staircase, and a tree fits a corner where a line cannot." slide="Each wins in the world that has its shape"
worlds = {
    "slanted": lambda X: X["x2"] > 0.8 * X["x1"],
    "corner": lambda X: (X["x1"] > -1) & (X["x2"] < 1),
}
models = {"linear": LogisticRegression(C=100), "tree": ClassificationTree(alpha="cv")}
figures.four_fits(worlds, models, n=200, seed=0)

# %% [markdown]
# The dashed line is the true boundary, and the shading is the model's prediction. In the slanted
# world the linear model is nearly exact, while the tree builds a staircase and pays for every step
# with data. In the world with a corner, a tiny tree is nearly exact and no straight line can cope.
# One sample might be a fluke, so here are the test errors averaged over 30.

# %% slide="Test errors, averaged over many samples, say the same"
figures.mean_test_errors(worlds, models, n=200, seeds=range(30))

# %% [markdown]
# The pattern holds. On the slant the tree errs on 5.9% of the rows and the line on 0.7%. On the
# corner the tree errs on 0.7% and the line on 19.1%. Real data do not tell you which world they
# come from, so fit both and let cross-validation decide.
#
# ## Flexible, or easy to read?
#
# These two are part of a wider family. Here are five of its members on one problem, whose true
# boundary winds.

# %% alt="Five models' boundaries on one winding problem, from the lasso's straight line to a deep network's curve." slide="The more shapes a model can take, the harder it is to explain"
figures.five_models()

# %% [markdown]
# From left to right, the boundaries can take ever more shapes, and the explanation that you could
# give a colleague gets longer. The **lasso**, a linear model that drops its weak features, is just
# a few coefficients, and can draw only a line. An **additive model** adds up one smooth curve for
# each feature. Its boundary bends, and you can still plot each curve, but its features cannot
# interact. A small tree lets them, and is still a few sentences.
#
# A **support vector machine** (SVM) of this kind lets nearby training points vote, so its boundary
# follows every bend in the data. A **deep network** does as well by stacking layers of weighted
# sums. Neither has a short account of any prediction. This trade of **interpretability** against
# **flexibility** is a rule of thumb: a tree of a thousand leaves is no easier to read than a
# network.
#
# ## Three strengths
#
# **A small tree is readable.** This is a complete diagnostic model, which could be used from a
# printed card with no arithmetic.

# %% slide="Strength: a small tree can be read from a card"
X = cartlib.load_heart()
y = X.pop("AHD")
card = ClassificationTree(alpha=0).fit(X, y).prune(n_leaves=4)
card.rules()[["rule", "n", "prediction"]]

# %% [markdown]
# **A tree is indifferent to scale.** The search uses only the *order* of a feature's values. Change
# the units, take logarithms, or apply any other increasing function, and the training rows are
# divided exactly as before. Let us distort both features of the salary data badly, and measure how
# far each model's predictions move.

# %% slide="Strength: distort the features' scales, and a tree does not move"
players = cartlib.load_hitters().dropna()
plain, salary = players[["Years", "Hits"]], np.log(players["Salary"]).rename("log Salary")
warped = pd.DataFrame({"Years": np.exp(plain["Years"]), "Hits": np.log(plain["Hits"]) / 1000})
pair = {"linear": LinearRegression(), "tree": RegressionTree(max_leaf_nodes=8)}
moved = {
    name: m.fit(plain, salary).predict(plain) - m.fit(warped, salary).predict(warped)
    for name, m in pair.items()
}
pd.DataFrame(moved).abs().max().round(1).rename("largest change")

# %% [markdown]
# The tree's do not move at all. So there is no need to standardise features, and a wild value of a
# *feature* is merely the last in line. The values themselves enter only at the end, when the
# threshold is placed in its gap.

# %% slide="The values matter only when the threshold is placed in its gap"
lecture.source(cartlib.core.split.midpoint)

# %% [markdown]
# Halving first keeps the sum of two huge values from overflowing. The last line is for two
# floating-point numbers so close that no other lies between them.
#
# **A tree takes categories as they are.** Suppose that half of twelve shops do well. With subsets,
# one split says so. With a dummy column for each shop, the tree has to name them one by one.

# %% alt="With subsets, one split separates the good shops; with dummy columns it takes a chain of seven leaves." slide="Strength: a tree takes categories as they are"
shops = pd.DataFrame({"Shop": list("ABCDEFGHIJKL") * 5})
sales = (shops["Shop"].isin(list("ADEGJL")) * 10).rename("Sales")
fits = {
    "subsets": RegressionTree().fit(shops, sales),
    "dummies": RegressionTree().fit(pd.get_dummies(shops), sales),
}
trees_side_by_side(fits, width=8.5, height=6)


# %% [markdown]
# Both trees make the same predictions, but one has two leaves and the other seven. With noisy data
# the chain would also have to justify each shop on that shop's few rows.
#
# ## First limit: trees are unstable
#
# Would another sample of patients have given the same tree? We cannot collect one, but we can
# imitate it. A **bootstrap sample** draws $n$ rows from our own $n$, *with replacement*, so that
# some appear twice and others not at all. Let us see which feature takes the root in each of 500
# such samples.

# %% alt="A bar chart of the feature at the root over bootstrap samples, led by Thal, ChestPain and Ca." slide="Limit: resample the patients, and the root often changes"
def resampled(seed, **settings):
    patients = X.sample(frac=1, replace=True, random_state=seed)
    return ClassificationTree(**settings).fit(patients, y[patients.index])


roots = pd.Series(
    X.columns[resampled(seed, max_depth=1).feature_importances_.argmax()] for seed in range(500)
)
bars(roots.value_counts(), "bootstrap samples with this feature at the root", digits=0)

# %% [markdown]
# `Thal` wins 242 times, less than half. `ChestPain` wins 176 times and `Ca` 65. Their gains are so
# close that a few patients decide the matter. And because growth is greedy, a new root gives every
# node beneath it different rows to work on.

# %% alt="Two small trees from two bootstrap samples of the same patients, with different features at their roots." slide="A new root tells a different story about the same clinic"
different = roots.drop_duplicates().index[:2]
trees_side_by_side(
    {f"sample {seed}": resampled(seed, max_depth=2) for seed in different}, width=11, height=3.9
)

# %% [markdown]
# These are the first two samples that disagree about the root. They tell different stories about
# the same clinic. So do not read too much into which feature is at the top: a readable model can
# make a coin toss look like a finding.
#
# ## Second limit: trees do not extrapolate
#
# Every prediction is a mean of training targets, so it can never leave their range. Beyond the last
# threshold, the last leaf goes on for ever.

# %% alt="Beyond the last month of data, the linear model keeps climbing and the tree goes flat." slide="Limit: beyond the data, a tree goes flat"
rng = np.random.default_rng(0)
past = pd.DataFrame({"Month": np.arange(36)})
demand = 20 + 2 * past["Month"] + rng.normal(0, 4, 36)
figures.forecast(
    {"linear": LinearRegression(), "tree": RegressionTree(max_leaf_nodes=6)}, past, demand
)

# %% [markdown] slide="The error on a new row is bias, variance and noise"
# Within the three years of simulated data, both models follow the trend. Asked about the future,
# the line keeps climbing and the tree goes flat. Neither can know what will happen, but if you
# believe in a trend, a tree cannot express it.
#
# ## Third limit: bias or variance
#
# Lecture 04 described these two errors in words. In a simulation we know $f$, so we can measure
# them. Imagine drawing many training sets and fitting a tree to each. At a point $x$, let
# $\bar h(x)$ be the average of their predictions, and let $\mathbb E$ stand for averaging over
# training sets and noise. The squared error on a new row then falls into three parts:
#
# $$\begin{aligned}
# \mathbb E\big[(y - h(x))^2\big] &= \underbrace{\big(f(x) - \bar h(x)\big)^2}_{\text{bias}^2} \\
# &+ \underbrace{\mathbb E\big[(h(x) - \bar h(x))^2\big]}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}} .
# \end{aligned}$$
#
# To see it, write $y - h$ as $(y - f) + (f - \bar h) + (\bar h - h)$ and square. The first and last
# terms average zero and are independent, so all the cross terms vanish. We take a sine wave for
# $f$, and draw 200 training sets of 80 noisy points.

# %% alt="Many trees fitted to a sine wave: those of two leaves all miss it alike, and those of 40 scatter widely around it." slide="Small trees all miss alike, and large trees scatter"
grid = np.linspace(0, 1, 200)[:, None]
samples = [
    (x, np.sin(2 * np.pi * x[:, 0]) + rng.normal(0, 0.4, 80)) for x in rng.random((200, 80, 1))
]
sizes = [2, 3, 4, 6, 8, 12, 16, 24, 40]
curves = {
    m: np.array([RegressionTree(max_leaf_nodes=m).fit(*s).predict(grid) for s in samples])
    for m in sizes
}
figures.many_fits(grid[:, 0], {m: curves[m] for m in (2, 6, 40)})

# %% [markdown]
# Each thin line is one tree. The two-leaf trees agree with one another, and all miss the wave in
# the same way: bias. The trees of 40 leaves scatter wildly: variance.

# %% alt="As leaves are added the bias falls and the variance rises, and the total error is least at six leaves." slide="Limit: more leaves trade bias for variance"
figures.bias_and_variance(grid[:, 0], curves, noise=0.4**2)

# %% [markdown]
# Up to six leaves, the bias melts away while the variance changes little. After that there is no
# bias left to remove, and the variance climbs. The noise is a floor that no model can get under.
# Their sum is least at six leaves, where it is 0.22 against a floor of 0.16. This is the curve that
# cross-validation estimates from a single sample. Even at its best, the tree carries a good deal of
# variance, and pruning can lower that only by bringing the bias back.
#
# Now look back at the right-hand panel of thin lines. Each large tree is poor, yet their *average*
# lies almost exactly on the truth. Remember that.
#
# ## What to remember
#
# Trees suit problems with thresholds, interactions and mixed kinds of column, and they need little
# preparation of the data. They are clumsy at slopes, flat outside the data, and apt to change with
# the sample. For a single tree, less bias usually means more variance.
#
# ## Exercises
#
# **9a.** A full tree is fitted to $y = 3x$ at $x = 0, 1, \dots, 10$. What does it predict at
# $x = 100$?

# %%
check("9a")

# %% [markdown]
# **9b.** The salary tree's root is `Years < 4.5`. If we replace `Years` by its natural logarithm,
# what is the new threshold?

# %%
check("9b")

# %% [markdown]
# **9c.** What training accuracy does a stump reach on the Heart data if `Thal` is taken away?
# Compare it with the stump that has `Thal`.

# %%
check("9c")

# %% [markdown]
# **9d.** Give the tree in the slanted world one extra feature that lets it match the linear model.
#
# ## Solutions

# %%
solution("9a")

# %%
solution("9b")

# %%
solution("9c")

# %%
solution("9d")

# %% [markdown]
# If an average of large trees is so good, can we build one from a single table? Next:
# [10 Forests and boosting](10_ensembles.ipynb).
