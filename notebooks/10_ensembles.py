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
# # 10 Forests and boosting
#
# **Can many poor trees make one good model?** A single tree is unstable and seldom very accurate.
# An **ensemble** combines many of them. There are two ways to do it: average large trees to cancel
# their variance, or add up small trees to wear down their bias. Both use the grower that we already
# have, and each takes only a few lines more.

# %%
import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_10 as figures
from scipy.stats import pearsonr
from sklearn.datasets import make_friedman1
from sklearn.inspection import permutation_importance
from sklearn.model_selection import KFold, cross_val_predict, train_test_split

import cartlib
from cartlib import (
    ClassificationTree,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    RegressionTree,
    lecture,
)

lecture.setup()

# %% [markdown] slide="Bagging averages large trees, each grown on a bootstrap sample"
# ## Bagging
#
# In lecture 09, the average of many large trees lay almost on the truth. But each had its own
# training set, and we have only one. So we imitate the others with bootstrap samples: draw $n$ rows
# with replacement, grow a large tree $u_b$ on them, do this $B$ times, and average:
#
# $$h(x) = \frac 1B \sum_{b=1}^B u_b(x).$$
#
# This is *bootstrap aggregating*, or **bagging**. For classes we average the trees' class shares
# and take the largest.

# %% slide="A bootstrap sample is just a set of weights |"
lecture.source(cartlib.core.forest.bootstrap, cartlib.core.forest.average)

# %% [markdown]
# `total_of` adds up, for each row, the values of its leaves in all the trees.
#
# No table is copied. Like a fold in lecture 04, a bootstrap sample is just a set of weights: two
# for a row drawn twice, zero for one never drawn. So every tree uses the one sort made at the
# start. The rows are equally likely unless you weight them. The package does bagging with its
# forest classes, whose name we explain shortly. Let us try it on a noisy sine wave.

# %% alt="One tree, five trees and two hundred, averaged over a noisy sine wave; the staircase grows smoother and nears the truth." slide="The average of many trees is smoother, and nearer the truth"
rng = np.random.default_rng(0)
x = rng.random((80, 1))
wave = np.sin(2 * np.pi * x[:, 0]) + rng.normal(0, 0.4, 80)
figures.bagging(RandomForestRegressor(200, min_samples_leaf=3).fit(x, wave), x, wave)

# %% [markdown] slide="A bootstrap sample misses a share of the rows: they are out of bag"
# One tree is a jagged staircase. The steps of different trees fall in different places, so their
# average is smoother, and its squared distance from the truth drops from 0.068 to 0.031. It does
# not reach the truth as the average in lecture 09 did. All these trees saw the same 80 points, and
# where those happen to stray together, as at the right edge, every tree follows them.
#
# ## Out-of-bag error
#
# A given row escapes one draw with probability $1 - 1/n$, and so escapes a whole bootstrap sample
# with probability
#
# $$\Big(1 - \frac 1n\Big)^n \approx e^{-1}.$$

# %% slide="The rows that each tree missed give an honest error for free"
X = cartlib.load_heart()
y = X.pop("AHD")
bagged = RandomForestClassifier(300, max_features=None, oob_score=True).fit(X, y)
drawn = np.mean([tree.nodes()["n"][0] for tree in bagged.estimators_[:30]])
pd.Series(
    {"1/e": np.exp(-1), "share missed": 1 - drawn / len(X), "out-of-bag error": bagged.oob_error_}
)

# %% [markdown] slide="More trees cannot remove the variance due to their correlation $\\rho$"
# So each tree misses about 37% of the patients, who are **out of bag** for it. Predict each patient
# using only the trees that missed them, and we have an honest error with no folds and no refitting.
# For bagging on Heart, this **out-of-bag error** is 0.191.
#
# ## Random forests
#
# Averaging works best on trees that err in different ways. Fix one point $x$, and imagine drawing
# the training set afresh many times. Suppose that each tree's prediction there has variance $v$,
# and any two trees of a forest have correlation $\rho$. The variance of their sum has $B$ terms
# equal to $v$ and $B(B-1)$ equal to $\rho v$. Divide by $B^2$, and the variance of the average is
#
# $$\rho\, v + \frac{1 - \rho}{B}\, v .$$
#
# More trees wipe out the second term, but leave the first untouched. And bagged trees *are*
# correlated, since they all seize on the same few strong features.
#
# A **random forest** forces them apart. At every node it draws a few features at random, and the
# split may use only those. For classes the custom is $\sqrt d$ of the $d$ features, and for
# regression a third of them. Bagging is the special case that draws them all.

# %% slide="A random forest lets each node use only a few random features"
lecture.source(cartlib.core.split.choose_split)


# %% [markdown]
# This is the function that handed `best_split` all the columns in lecture 03. `draw_columns` takes
# `n_more` of those not yet tried. The loop nearly always runs once, and goes round again only so
# that an unlucky draw does not end a branch. `max_features` may be given as a count, a share or
# `"sqrt"`.
#
# Does $\rho$ fall? Measuring it takes many training sets, so we simulate them, with ten features,
# and grow a forest of two trees on each. A simulation knows the truth, so we can measure lecture
# 09's bias as well.

# %% slide="Fewer features make the trees less alike, at the price of bias"
def two_trees(max_features, seed):
    forest = RandomForestRegressor(2, max_features=max_features, random_state=seed)
    forest.fit(*make_friedman1(200, noise=1, random_state=seed))
    return [tree.predict(points) for tree in forest.estimators_]


def likeness(max_features):
    one, other = np.stack([two_trees(max_features, seed) for seed in range(600)], axis=1)
    rho, agreement = (pearsonr(one, other, axis=axis).statistic.mean() for axis in (0, 1))
    v = one.var(axis=0).mean()
    bias = (one + other).mean(axis=0) / 2 - truth
    return {"ρ": rho, "v": v, "ρv": rho * v, "bias²": np.mean(bias**2), "across points": agreement}


points, truth = make_friedman1(200, noise=0, random_state=600)
pd.DataFrame({m: likeness(m) for m in (10, 3, 1)}).T.rename_axis("features drawn")


# %% [markdown]
# From bagging, at the top, to one feature a node, $\rho$ falls from 0.110 to 0.024. Each tree gets
# noisier, but $\rho v$, the part that averaging cannot remove, shrinks all the way down. The price
# is bias. A node that is not offered the feature that it needs must split on another, and the
# squared bias climbs from 3.6 to 9.7. That is far more than the variance fell, so for this function
# a large forest does best with all the features.
#
# Do not mistake the last column for $\rho$. It is the correlation of one pair of trees across the
# points, and is far higher, because both trees track the same truth. The trade can also go the
# other way, as it does on Heart.

# %% alt="Test error against the features drawn at each node: one tree gets worse as they get fewer, while the forest stays low." slide="With fewer features each tree is worse, yet the forest is not"
def thirds(features, target):
    return [train_test_split(features, target, test_size=1 / 3, random_state=s) for s in range(5)]


def test_errors(max_features, train, test, y_train, y_test):
    forest = RandomForestClassifier(200, max_features=max_features).fit(train, y_train)
    one_tree = np.mean([tree.score(test, y_test) for tree in forest.estimators_[:20]])
    return {"one tree": 1 - one_tree, "the forest": 1 - forest.score(test, y_test)}


splits = thirds(X, y)
figures.decorrelation(
    {m: [test_errors(m, *split) for split in splits] for m in (1, 2, 3, 5, 8, 13)}
)


# %% [markdown]
# Each thin line is one choice of test patients. Read from right to left, starting at bagging. Once
# there are only a few features to choose from, each tree is worse on its own. Yet the forest is
# better there: what each tree loses, their variety more than wins back. The gap between the curves
# is what averaging buys. How many trees does it take?

# %% alt="Test error falls quickly and then levels off with the number of trees, and ends lower for the forest than for bagging." slide="Adding trees does not make a forest overfit"
def error_rate(truth, guess):
    return np.mean(truth.to_numpy() != guess)


def by_stage(model, loss, train, test, y_train, y_test):
    return [loss(y_test, guess) for guess in model.fit(train, y_train).staged_predict(test)]


forests = {
    "bagging": RandomForestClassifier(400, max_features=None),
    "random forest": RandomForestClassifier(400),
}
figures.error_by_trees(
    {name: [by_stage(m, error_rate, *split) for split in splits] for name, m in forests.items()}
)

# %% [markdown] slide="Boosting adds a fraction of a small tree fitted to the residuals"
# `staged_predict` gives the prediction of the first tree, the first two, and so on. Both errors
# fall quickly at first and then level off, at 0.190 for bagging and 0.156 for the forest. (Other
# test sets usually leave a smaller gap.) Adding trees does not make a forest overfit, because it
# only makes the average steadier. So use as many as you care to wait for.
#
# ## Boosting
#
# A forest's trees are grown independently. In **boosting**, each tree is grown to repair the ones
# before it. Start with the mean, $h_0(x) = \bar y$. At stage $b$, fit a *small* tree $u_b$ to the
# residuals $y_i - h_{b-1}(x_i)$, and add a fraction of it:
#
# $$h_b(x) = h_{b-1}(x) + \eta \, u_b(x).$$
#
# The fraction $\eta$ is the **learning rate**. Here are stumps at work on the same wave.

# %% alt="Three stages of boosting: above, the residuals and the stump fitted to them; below, the sum so far, which becomes a wave." slide="No stump can bend, but their sum becomes a wave"
boosted = GradientBoostingRegressor(n_estimators=30, learning_rate=0.5, max_depth=1).fit(x, wave)
figures.boosting(boosted, x, wave, stages=[1, 2, 10])

# %% [markdown]
# The upper row shows the residuals that a stage was given, and the stump that it fitted to them.
# The lower row shows the sum so far. The first stump finds the big step. Only half of it is added,
# so the second finds much the same step, a little further to the right. By the tenth, the residuals
# are mostly noise and the sum has become a wave, though no stump can bend.

# %% slide="Each stage grows a tree on what is still unexplained"
lecture.source(cartlib.core.boost.boost)


# %% [markdown]
# To predict a number we need one score for each training row, so `y` and `score` each hold a single
# line of $n$ values, and `k` is always zero. `score` is $h$, and `start` is the mean. `samples` has
# a set of weights for each stage, which so far are all one. `grow_tree` fits a small regression
# tree to the residuals, and tells us each row's leaf. `take` looks up the values of those leaves,
# which are $u_b(x_i)$, and `rate` is $\eta$. The `loss` says what a score predicts, and how far
# each leaf should step. For squared error the score *is* the prediction, and the mean residual that
# a leaf holds is already its best step, so `prediction` and `with_best_steps` change nothing.
#
# The residual is also the downhill slope, or negative *gradient*, of the loss
# $\frac{1}{2} (y - h)^2$ with respect to $h$. Hence the full name, **gradient boosting**, and hence
# a recipe for any other loss.
#
# For two classes the score is the *log odds*, $h = \ln \frac{p}{1-p}$. It starts at those of the
# whole table, and predicts $p = 1 / (1 + e^{-h})$. The loss is the log loss of lecture 05, with
# natural logarithms. Its downhill slope is $y - p$, with $y$ zero or one: a residual again.
# `with_best_steps` then turns each leaf's mean residual, a change of probability, into a change of
# log odds; exercise 10e shows how. With more classes, each class `k` has its own line of zeros and
# ones, its own score, and a tree at every stage.
#
# Unlike a forest, boosting *can* overfit, as it goes on chasing whatever residuals are left. We
# return to the salaries, now with all the features, and hold out a third of the players.

# %% alt="Test error against stages for three learning rates: the largest overfits at once, and the smaller ones reach a lower error." slide="Boosting can overfit, so take small steps and stop in time"
def mse(truth, guess):
    return np.mean((truth.to_numpy() - guess) ** 2)


players = cartlib.load_hitters().dropna()
salary = np.log(players.pop("Salary"))
models = {
    rate: GradientBoostingRegressor(n_estimators=400, learning_rate=rate) for rate in (1, 0.1, 0.02)
}
splits = thirds(players, salary)
figures.learning_rates(
    {rate: [by_stage(m, mse, *split) for split in splits] for rate, m in models.items()}
)


# %% [markdown]
# With $\eta = 1$ the first tree is the best, and the rest fit noise: the test error climbs from
# 0.24 to 0.37. Small steps reach 0.19, and then drift upwards only slowly. A smaller rate needs
# more stages to get there. So choose a small rate, and pick the number of stages on held-out rows.
# Setting `subsample` below one shows each tree only a random part of the rows, which often helps
# too.
#
# ## Why today's boosters bin
#
# Hundreds of stages scan the same rows. So LightGBM and XGBoost first group each feature's values
# into **bins** of about equally many rows, and cut only between bins. A node just adds up its
# residuals in each bin, and the scan moves whole bins to the left, with no sorted lists to deal
# out. Better still, one child's sums are its parent's minus its sibling's, so only the smaller
# child's rows are counted. `max_bins` does the same here. What does the coarseness cost? We
# simulate five tables, each with thousands of values in every feature.

# %% slide="A few dozen bins predict about as well as every cut"
def binned_error(max_bins, seed):
    train, test = (make_friedman1(2000, noise=1, random_state=2 * seed + i) for i in (0, 1))
    guess = GradientBoostingRegressor(max_bins=max_bins).fit(*train).predict(test[0])
    return np.mean((test[1] - guess) ** 2)


runs = {n or "every cut": [binned_error(n, s) for s in range(5)] for n in (4, 16, 64, 255, None)}
pd.DataFrame(runs).agg(["mean", "min", "max"]).rename_axis(index="test MSE", columns="bins")

# %% [markdown]
# Four bins are too few: the test error is 4.131, against 1.966 with every cut. But sixteen already
# give 2.022, and beyond that the columns differ by less than one table does from the next. A
# threshold that is slightly off does little harm, since later stages repair it. So the usual 255
# bins cost almost nothing here, and on a large table of such features they make the fit several
# times faster.
#
# ## Variable importance
#
# We cannot read hundreds of trees, so we summarise them. The usual **variable importance** adds up
# the gains of all the splits on a feature, as a share of the total. To test it, we slip two columns
# of pure noise into the Heart data: a random number, and a random category of 20 levels.
#
# We also compute a second measure. **Permutation importance** shuffles one column of a *test* set,
# and records how far the accuracy falls.

# %% alt="Two bar charts of importance: by gain a random category comes first, and by permutation both noise columns sit at zero." slide="Importance by gain is fooled by noise; by permutation it is not"
noisy = X.assign(
    RandomNumber=rng.random(len(X)), RandomCategory=pd.Categorical(rng.integers(0, 20, len(X)))
)
train, test, y_train, y_test = train_test_split(
    noisy, y, test_size=1 / 3, stratify=y, random_state=0
)
forest = RandomForestClassifier(200).fit(train, y_train)
shuffled = permutation_importance(forest, test, y_test, n_repeats=10, random_state=0)
figures.importances(noisy.columns, forest.feature_importances_, shuffled)


# %% [markdown]
# By gain, the random category is the most important feature of all, and the random number outranks
# real ones such as `Sex`. This is the bias of lecture 06 again. A column that offers many possible
# splits can always find one that fits the training rows, and deep trees take the offer. Was our
# noise just lucky? Here is the random category's rank, from the top, with ten fresh draws.

# %%
def rank_of_noise(seed, **settings):
    noise = pd.Categorical(np.random.default_rng(seed).integers(0, 20, len(train)))
    forest = RandomForestClassifier(50, **settings).fit(train.assign(RandomCategory=noise), y_train)
    return 1 + (forest.feature_importances_ > forest.feature_importances_[-1]).sum()


[rank_of_noise(seed) for seed in range(10)]

# %% [markdown]
# It comes first every time; with other training patients it is sometimes second. Permutation
# importance is not fooled, because a split that fitted noise is of no use on new rows. Both noise
# columns sit at zero, and `Ca` and `ChestPain` lead. It has a blind spot of its own: when two
# features carry the same information, shuffling either one does little harm, and both look
# unimportant.
#
# With hundreds of levels, such a column can ruin the predictions too. So in this package a category
# pays for its freedom, if it has more levels than the parameter `many_levels`. By luck alone, each
# level adds about two thirds of the node's impurity to the gain. To be safe, a little more than the
# whole impurity is taken off for each, before the split competes with others. Here are the ranks
# under the default limit, which our noise slips beneath, and under a lower one.

# %% slide="Charge for many levels, and the noise drops down the ranks"
pd.DataFrame(
    {
        f"many_levels={limit}": [rank_of_noise(seed, many_levels=limit) for seed in range(10)]
        for limit in (forest.many_levels, 10)
    }
).T


# %% [markdown]
# Once it must pay, the noise usually drops to near the bottom. But a real effect, spread thinly
# over many small levels, might be unable to pay as well. So an ensemble also looks at each level's
# mean target, here its share of ill patients. If those differ by more than luck usually gives, they
# become one more column. The rows are dealt into folds for this, and each gets its level's mean in
# the *other* folds, lest the column betray the row's own answer. One time in five or six, noise
# differs by that much too. It then ranks about as high as a random number would, which accounts for
# the exceptions in the table.
#
# ## Ensembles against one tree
#
# Finally, a fair race against one pruned tree. We run five-fold cross-validation ten times, with
# different shuffles, and give every model the same folds. The tree chooses its $\alpha$ inside each
# training set, and the ensembles are not tuned at all.

# %%
def errors(model, features, target, loss):
    shuffles = [KFold(5, shuffle=True, random_state=seed) for seed in range(10)]
    return [
        loss(target, cross_val_predict(model, features, target, cv=folds)) for folds in shuffles
    ]


heart_models = {
    "pruned tree": ClassificationTree(alpha="cv"),
    "bagging": RandomForestClassifier(max_features=None),
    "random forest": RandomForestClassifier(),
    "boosting": GradientBoostingClassifier(),
}
hitters_models = {
    "pruned tree": RegressionTree(alpha="cv"),
    "bagging": RandomForestRegressor(max_features=None),
    "random forest": RandomForestRegressor(max_features=1 / 3),
    "boosting": GradientBoostingRegressor(),
}

# %% alt="The errors of four models over ten shuffles, on Heart and on Hitters; on average each ensemble beats the pruned tree." slide="On the same folds, each ensemble beats one pruned tree on average"
heart = pd.DataFrame({name: errors(m, X, y, error_rate) for name, m in heart_models.items()})
hitters = pd.DataFrame(
    {name: errors(m, players, salary, mse) for name, m in hitters_models.items()}
)
figures.race({"Heart: error rate": heart, "Hitters: mean squared error of log Salary": hitters})


# %% slide="The ensembles win most shuffles, and vary less"
def summary(runs):
    wins = runs.lt(runs["pruned tree"], axis=0).sum()
    return runs.agg(["mean", "std"]).T.assign(**{"shuffles won against the tree": wins})


pd.concat({"Heart": summary(heart), "Hitters": summary(hitters)})

# %% [markdown]
# Each dot is one shuffle, and the bar is their mean. On Heart, the error falls from 0.231 for the
# tree to 0.182 for the forest. On Hitters it falls from 0.261 to 0.183. Because the folds are
# shared, we can also compare shuffle by shuffle, and the last column shows that each ensemble beats
# the tree in most or all of them. The ensembles vary less, too. The gaps among them are smaller,
# and tuning could reorder them. Remember that the dots reuse the same rows: they show the luck of
# the folds, and understate how much a new sample could differ.
#
# ## What to remember
#
# Bagging averages large trees grown on bootstrap samples, and its out-of-bag rows test it for free.
# A random forest also draws the features at each split, which makes its trees less alike and their
# average better. Boosting adds small trees fitted to residuals, and must be stopped in time. All
# three trade the single tree's readability for accuracy, and importances give back only a little of
# it.
#
# ## Exercises
#
# **10a.** A table has five rows. What is the chance that a given row is missing from a bootstrap
# sample?

# %%
check("10a")

# %% [markdown]
# **10b.** Ten trees each have variance one, and any two have correlation $3/10$. What is the
# variance of their average?

# %%
check("10b")

# %% [markdown]
# **10c.** Boost on two rows with $y = 0$ and $y = 8$, with a learning rate of one half and trees
# that can tell the rows apart. What is the prediction for the second row after two stages?

# %%
check("10c")

# %% [markdown]
# **10d.** A forest's members are ordinary trees. Draw the top of the first tree in `bagged`. Why
# do its nodes give a weight, where lecture 08's gave a number of patients?
#
# **10e.** For two classes, a leaf steps by its mean residual divided by its mean of $p(1-p)$. This
# is *Newton's step*: the slope of the loss over its curvature. Every row stands at $p = 1/2$, and a
# leaf holds three ill patients and one well. With a learning rate of one, what is its new $p$?

# %%
check("10e")

# %% [markdown]
# ## Solutions

# %%
solution("10a")

# %%
solution("10b")

# %%
solution("10c")

# %%
solution("10d")

# %%
solution("10e")

# %% [markdown]
# In [lab C](lab_c_ensembles.ipynb) you can write bagging and boosting yourself. Then it is your
# table's turn: [11 Your own data](11_your_own_data.ipynb).
