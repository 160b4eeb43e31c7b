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
# # 02 Why a leaf predicts its mean
#
# **A leaf must give one answer for all its rows. Which answer is best?** The mean feels right, but
# so does the median, and they can differ a great deal. We shall see that the mean is best by one
# particular measure of error, that this measure hides a belief about the noise, and that other
# beliefs lead to other leaves.

# %%
import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_02 as figures
from scipy import stats

import cartlib
from cartlib import lecture

lecture.setup()

# %% [markdown]
# ## The residual sum of squares
#
# We need only one leaf today. Take the beginners of lecture 01, the players with under five years.

# %%
players = cartlib.load_hitters().dropna()
y = np.log(players["Salary"][players["Years"] < 4.5])
len(y), y.mean(), y.median()


# %% [markdown] slide="Judge a constant by its residual sum of squares"
# If the leaf predicts a constant $c$, it misses player $i$ by the **residual** $y_i - c$. To judge
# $c$ we must roll the 90 residuals into one number. Adding them will not do, since misses in
# opposite directions would cancel. So we square them first. The result is the **residual sum of
# squares**,
#
# $$\operatorname{RSS}(c) = \sum_{i=1}^n (y_i - c)^2 .$$

# %% alt="The beginners' residuals drawn as stalks from two guesses; most are shorter for 5 than for 6." slide="A better guess makes most of the residuals shorter"
def rss(c):
    return ((y - c) ** 2).sum()


figures.residuals(y, guesses=[6, 5], rss=rss)

# %% [markdown] slide="Expand the square: the RSS is a parabola in $c$ | Its slope is zero at the mean"
# The players are lined up by salary, and each stalk is a residual. Guessing 6 leaves most of them
# hanging far below the line, for an RSS of 114.2. Guessing 5 shortens most stalks and brings it
# down to 43.4. Can we do better still?
#
# ## Least squares gives the mean
#
# Expand the square, and collect the powers of $c$:
#
# $$\operatorname{RSS}(c) = \sum_i y_i^2 \;-\; 2c \sum_i y_i \;+\; n c^2 .$$
#
# The sums are fixed numbers, so this is a parabola in $c$. At its lowest point the slope is zero:
#
# $$\operatorname{RSS}'(c) = -2 \sum_i y_i + 2nc = 0
# \quad\Longrightarrow\quad c = \frac 1n \sum_i y_i = \bar y .$$
#
# A zero slope could also mark a summit, so we check the second derivative. It is
# $\operatorname{RSS}''(c) = 2n > 0$: the curve bends upwards everywhere, and $\bar y$ is its only
# minimum.

# %% alt="The RSS against the prediction is a parabola whose lowest point is the mean." slide="No constant has a lower RSS than the mean"
figures.parabola(y, rss)

# %% [markdown] slide="The RSS is the leaf's own spread, plus a fine for missing the mean"
# The bottom is at the mean, 5.107, where the RSS is 42.35. The two guesses from before lie on the
# walls. Choosing a prediction by making the RSS small is called **least squares**.
#
# The parabola has a handy second form. Write $y_i - c$ as $(y_i - \bar y) + (\bar y - c)$ and
# square it. The cross term drops out, because residuals from the mean add up to zero, and what
# remains is
#
# $$\operatorname{RSS}(c) = \operatorname{RSS}(\bar y) + n\,(\bar y - c)^2 .$$

# %%
rss(6), rss(y.mean()) + len(y) * (y.mean() - 6) ** 2

# %% [markdown]
# The first term is the spread within the leaf, which no constant can remove. The second is the fine
# for standing away from the mean. In the next lecture this identity will let us score a split very
# cheaply.
#
# After all that, the package's function is a modest one.

# %% slide="In the package, a leaf predicts its weighted mean"
lecture.source(cartlib.core.leaf.leaf_mean)

# %% [markdown] slide="Why squares? Suppose that the noise is Gaussian"
# `rows` lists the rows in the leaf. Each has a **weight** $w_i$, which is one unless you say
# otherwise; a row of weight two counts as two copies of itself. Repeat the derivation for
# $\sum_i w_i (y_i - c)^2$ and you get the weighted mean that you see here. Weights will earn their
# keep when we leave rows out (weight zero) or draw them more than once.
#
# ## Why squares? Maximum likelihood
#
# We squared the residuals to get rid of their signs, but absolute values or fourth powers would
# have done that too. There is a better reason. Suppose that each player's log salary is the leaf's
# true value $c$ plus independent **Gaussian** noise, the familiar bell curve, with the same
# variance $\sigma^2$ for everyone. Then the density of one observation is
#
# $$p(y_i \mid c) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\!\Big(-\frac{(y_i - c)^2}{2\sigma^2}\Big).$$
#
# By independence, the density of the whole leaf is the product of these. Read as a function of $c$,
# with the data held fixed, it is called the **likelihood** $L(c)$. It says how unsurprising the
# data would be if $c$ were the truth. The $c$ that makes it largest is the **maximum likelihood
# estimate**, or MLE.

# %% alt="Two bell curves over the players' log salaries, and the likelihood, which has a narrow peak at the mean." slide="The likelihood peaks at the mean too"
figures.likelihood(y)

# %% [markdown] slide="Under Gaussian noise, the largest likelihood is the least RSS | The same likelihood estimates the variance"
# On the left, the bell centred on 6 puts most players in its thin tail, while the one centred on
# the mean covers them far better. On the right we slide the bell along and record the likelihood,
# relative to its peak. The peak is at 5.107 again, and it is narrow: ninety players pin the value
# down much more tightly than any one of them could.
#
# This is no accident. Taking the logarithm turns the product into a sum and does not move the peak:
#
# $$\ln L(c, \sigma^2) = -\frac n2 \ln(2\pi\sigma^2) - \frac{\operatorname{RSS}(c)}{2\sigma^2}.$$
#
# The constant $c$ appears only in the RSS, behind a minus sign. **Under Gaussian noise, the largest
# likelihood is the least RSS**, whatever $\sigma^2$ may be. The same formula estimates the
# variance. Set its derivative with respect to $\sigma^2$ to zero:
#
# $$-\frac{n}{2\sigma^2} + \frac{\operatorname{RSS}}{2\sigma^4} = 0
# \quad\Longrightarrow\quad \hat\sigma^2 = \frac{\operatorname{RSS}}{n}.$$
#
# A hat marks an estimate. SciPy can fit a bell by maximum likelihood, so let it check us.

# %%
centre, spread = stats.norm.fit(y)
pd.DataFrame(
    {"ours": [y.mean(), rss(y.mean()) / len(y)], "SciPy": [centre, spread**2]}, ["c", "variance"]
)

# %% [markdown] slide="Under Laplace noise, absolute residuals take the place of squares"
# Both give a variance of 0.471. This is the **mean squared error** (MSE) of the leaf. It runs a
# little low, because $c$ was tuned to the same rows; that is why statisticians often divide by
# $n - 1$.
#
# For a whole tree the argument is the same, with each row measured from its own leaf's constant. If
# all leaves share *one* variance, the log-likelihood depends on the tree only through its total
# RSS. If some leaves were noisier than others, their rows should count for less, and plain RSS
# would no longer be the likelihood's choice.
#
# ## Laplace noise gives the median
#
# Real data often have more wild values than a bell allows. The **Laplace** distribution has a
# sharper peak and heavier tails. With a scale $b$, its density is
# $\frac{1}{2b} \exp(-\lvert y_i - c \rvert / b)$, so
#
# $$\ln L(c) = -n \ln(2b) - \frac 1b \sum_i \lvert y_i - c \rvert .$$
#
# Now the largest likelihood is the least sum of *absolute* residuals. Where is that? Nudge $c$
# upwards a little. Every row above it comes closer by that much, and every row below it falls
# behind by as much. The nudge pays as long as more rows lie above than below, so we stop with half
# on each side: at the **median**.

# %% alt="The Laplace density has heavier tails than the Gaussian, and the sum of absolute residuals is least at the median." slide="Laplace noise has heavier tails, and leads to the median"
figures.laplace(y)

# %% [markdown]
# The left panel has a logarithmic axis to show the tails. Four standard deviations out, the Laplace
# density is more than ten times the Gaussian one, so a wild value surprises it less and pulls on it
# less. On the right, the sum of absolute residuals is lowest at the median, 5.027, a little below
# the mean.
#
# ## Trap: "least squares is maximum likelihood"
#
# You will often read this with no conditions attached. Here are five values, one of them wild. We
# compute the log-likelihood of their mean and of their median under each model of the noise, with
# the scale of each model fitted as well.

# %% slide="Trap: under Laplace noise, the median has the higher log-likelihood"
wild = np.array([1, 2, 3, 4, 40])


def log_likelihoods(c):
    return {
        "c": c,
        "Gaussian": stats.norm.logpdf(wild, c, np.sqrt(np.mean((wild - c) ** 2))).sum(),
        "Laplace": stats.laplace.logpdf(wild, c, np.mean(abs(wild - c))).sum(),
    }


pd.DataFrame([log_likelihoods(wild.mean()), log_likelihoods(np.median(wild))], ["mean", "median"])

# %% [markdown]
# Read down each column; higher, meaning less negative, is better. Under Gaussian noise the mean,
# 10, wins. Under Laplace noise it loses to the median, 3. The right statement is that least squares
# is maximum likelihood *for independent Gaussian noise of one variance*.
#
# Does the difference matter in practice? Let us simulate many leaves of 25 rows whose true value is
# zero, and see how far each estimate lands from it.

# %% alt="The spread of simulated means and medians: the mean is tighter under Gaussian noise, and the median under Laplace noise." slide="Each estimate wins under the noise for which it is the MLE"
rng = np.random.default_rng(0)
size = (20_000, 25)
leaves = {"Gaussian": rng.normal(size=size), "Laplace": rng.laplace(scale=0.5**0.5, size=size)}
figures.estimates(leaves)

# %% [markdown] slide="For labels, the MLE of a class's probability is its share"
# Both kinds of noise have variance one, and the mean does equally well on both: its squared
# distance from the true value averages 0.040. The median is worse than that under Gaussian noise
# and better under Laplace noise. Each estimate wins where it is the MLE.
#
# CART uses the mean all the same. It is what you want when predictions will be added up, as for a
# payroll, and it is quick to update as rows move between leaves. But one wild value drags a leaf
# with it, which is a reason why we took logarithms of the salaries.
#
# ## A leaf of labels: shares and majority
#
# The same reasoning serves when the target is a label. Say that a leaf holds $n = 10$ patients, of
# whom $n_1 = 7$ are ill. If each is ill with probability $p$, independently, then
# $L(p) = p^{n_1} (1-p)^{n-n_1}$, and
#
# $$\frac{d}{dp} \ln L = \frac{n_1}{p} - \frac{n-n_1}{1-p} = 0 \quad\Longrightarrow\quad \hat p = \frac{n_1}{n} .$$

# %% alt="The likelihood of a class probability peaks at the class's share, and the expected errors are fewest when the majority is always predicted." slide="Report the share, but predict the majority"
figures.class_share(ill=7, n=10)

# %% [markdown]
# The MLE of a class's probability is its **share** of the leaf, here 0.7. Code the ill as one and
# the well as zero, and that share is a mean once more.
#
# If the leaf must name one class, it gets every row of the other classes wrong. So the **majority**
# makes the fewest errors, here three. You might think of saying "ill" at random, seven times in
# ten, to match the share. The right panel shows why not: the expected errors fall in a straight
# line, so the best policy is at its end. Matching the share makes 4.2 errors on average.
#
# ## What to remember
#
# The best constant depends on how errors are counted. Squared error gives the mean, absolute error
# gives the median, and counting mistakes gives the majority. Each of the first two is maximum
# likelihood under its own model of the noise. For a regression tree we use the mean, and the RSS
# that it leaves is the number that growing the tree will try to lower.
#
# ## Exercises
#
# **2a.** A leaf holds the values 2, 3, 7 and 8. What is the least RSS that a constant can reach?

# %%
check("2a")

# %% [markdown]
# **2b.** In our leaf of 90 players, someone predicts the mean plus one half. By how much does the
# RSS rise? You do not need the data.

# %%
check("2b")

# %% [markdown]
# **2c.** A leaf holds 1, 2 and 6, with weights 1, 1 and 2. What does it predict?

# %%
check("2c")

# %% [markdown]
# **2d.** Suppose that the best-paid beginner's salary had been typed in dollars instead of
# thousands. How far do the mean and the median of the log salaries move?
#
# ## Solutions

# %%
solution("2a")

# %%
solution("2b")

# %%
solution("2c")

# %%
solution("2d")

# %% [markdown]
# Given the boxes, we now know the constants. Next we find the boxes:
# [03 Growing a tree](03_recursive_splitting.ipynb).
