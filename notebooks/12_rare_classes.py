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
# # 12 Rare classes, costs and probabilities
#
# **What should a tree say when the class that matters is rare?** Nearly half of our heart patients
# were ill. Fraud, breakdowns and most diseases are not so obliging, and for them nearly every leaf
# has the same dull majority. We shall stop asking a leaf for its vote and ask for its probability,
# and then let the price of each mistake turn that into a decision.

# %%
import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_12 as figures
from backstage.common import trees_side_by_side
from sklearn.metrics import confusion_matrix, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, train_test_split

import cartlib
from cartlib import ClassificationTree, lecture

lecture.setup()

# %% [markdown]
# ## Accuracy misleads
#
# ISLR's authors simulated the holders of a credit card. For each we know the `balance` that they
# owe, their `income`, and whether they are a `student`. The target says whether they *defaulted*,
# that is, failed to pay.

# %% alt="Income against balance for all the card holders; the few who defaulted lie at high balances, mixed with many who paid." slide="The defaulters are few, and mixed in with those who paid"
X = cartlib.load_default()
y = X.pop("default")
figures.holders(X, y)

# %% [markdown]
# Only 333 of the 10,000 defaulted, or 3.3%. They owe a lot, but so do many who paid. Let us hold
# out a quarter of the rows, and grow and prune a tree just as we did for Heart.

# %% alt="The confusion matrix of the held-out card holders: nearly all paid and were cleared, and most defaulters were missed." slide="A very accurate tree can miss most of what matters"
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
by_errors = ClassificationTree(min_samples_leaf=20, alpha="cv").fit(X_train, y_train)
figures.confusion(y_test, by_errors.predict(X_test))


# %% [markdown]
# Nearly everyone is in the top left corner, and they make any model look good. So we set them
# aside, and ask two questions about the rest. Of those whom the tree flags, how many default? That
# is its **precision**. Of those who default, how many does it flag? That is its **recall**, which
# lecture 08 called sensitivity.

# %% slide="Precision and recall show what accuracy hides"
def scores(guess):
    return {
        "accuracy": np.mean(guess == y_test),
        "precision": precision_score(y_test, guess, pos_label="Yes", zero_division=np.nan),
        "recall": recall_score(y_test, guess, pos_label="Yes"),
    }


always_no = by_errors.prune(n_leaves=1)
pd.DataFrame(
    {"always No": scores(always_no.predict(X_test)), "tree": scores(by_errors.predict(X_test))}
).T

# %% [markdown]
# The tree is right 97.3% of the time. But saying no to everyone scores 96.7%, without finding a
# single defaulter. The tree's alarms are mostly true, and yet it finds only 31% of those whom we
# are looking for.
#
# ## A leaf is a probability
#
# The tree knew more than this before we pruned it. Here are its first two levels as they were
# grown. With `rate_of`, each node shows its share of one class in place of its majority.

# %% alt="A tree of depth two on balance, whose four leaves have default rates from under one in a hundred to three in four." slide="A split can change no vote, and still tell us a great deal"
top = ClassificationTree(max_depth=2).fit(X_train, y_train)
top.plot(rate_of="Yes", numbers=True)

# %% [markdown]
# Look at node 1. Its split sets apart 525 people, of whom 14% defaulted, from the rest, of whom
# 0.8% did. Any bank would want to know that. But both children vote no, so the split corrects no
# error, and pruning by errors threw it away: `by_errors` is this tree with node 1 as a leaf. We met
# this in lecture 08, where it cost us little. When a class is rare, *most* useful splits are of
# this kind.
#
# A leaf's share is its estimate of a probability, as lecture 02 showed, and `predict_proba` returns
# it. To keep such splits we need a loss that judges the probability itself. The simplest is our old
# friend, the squared error. Score the true class as one and every other as zero, and we have the
# **Brier loss** of a row:

# %% [markdown] slide="The Brier loss is the squared error of the probabilities"
# $$L = \sum_{k=1}^C \big(p_k - \mathbf 1[y = k]\big)^2 .$$

# %% slide="In code, it is one loop over the classes"
lecture.source(cartlib.core.validate.brier_loss)

# %%
brier_loss, shares = cartlib.core.validate.brier_loss, np.array([0.9, 0.1])
pd.Series({"paid": brier_loss(shares, y=0), "defaulted": brier_loss(shares, y=1)}, name="loss")

# %% [markdown] slide="On a leaf's own rows, the mean Brier loss is its Gini"
# This leaf says one in ten. It loses 0.02 on a holder who pays, and 1.62 on one who
# defaults. Since a mean minimises squared error, the only way to lose least is to announce
# the true probability. Such a loss is called strictly **proper**. The error rate falls short, since
# it cannot tell one in ten from one in a thousand.
#
# Now average the Brier loss over a leaf's own rows. For class $k$ we are averaging the squared
# distance of zeros and ones from their mean $p_k$, which is their variance:
#
# $$\frac 1{n_t} \sum_{i \in t} L_i = \sum_{k=1}^C p_k (1 - p_k) = \text{Gini}(t).$$
#
# So the tree was *grown* to lower this very loss, and only the pruning looked elsewhere. With
# `prune_by="impurity"`, a node's risk is its size times its impurity, and cross-validation scores
# the Brier loss. The weakest links are cut just as in lecture 04.

# %% alt="Brier loss against the number of leaves: the cross-validated loss falls until four leaves, and then rises." slide="Pruning by Brier loss keeps the split that changes no vote"
by_brier = ClassificationTree(min_samples_leaf=20, alpha="cv", prune_by="impurity")
cartlib.plot_cv(by_brier.fit(X_train, y_train))

# %% [markdown]
# The least loss is at four leaves, and they are the four in the picture above. (With two classes
# the two squares are equal, so scikit-learn keeps just one, and reports half our figure.)
#
# ## Ranking: ROC and AUC
#
# With probabilities in hand, we need not wait for one half before we raise the alarm. Flag the
# riskiest leaf, then the next, and so on. Each step finds more defaulters and bothers more good
# customers. The **ROC curve** plots the one against the other: recall, against the share of those
# who paid that we flag.

# %% alt="ROC curves of the two trees: the one pruned by Brier loss has an extra corner, and rises much closer to the top left." slide="The split that corrected no error ranks the holders far better"
trees = {"pruned by errors": by_errors, "pruned by Brier loss": by_brier}
figures.roc(trees, X_test, y_test)


# %% [markdown]
# Each straight piece is a leaf. Guessing gives the diagonal, and a perfect ranking would reach the
# top left. The two curves start together, and then the split that corrected no error lifts one of
# them far above the other.
#
# The area under the curve, the **AUC**, has a plain meaning. Pick one holder who defaulted and one
# who paid. The AUC is the chance that the tree gives the first a higher probability, with a tie
# counting half. A constant scores one half, however rare the class. Our test set has few
# defaulters, so let us repeat the study on five different ones.

# %% slide="Pruning by Brier loss wins on every test set"
def study(seed, judge, **settings):
    A, B, a, b = train_test_split(X, y, stratify=y, random_state=seed)
    tree = ClassificationTree(min_samples_leaf=20, alpha="cv", **settings).fit(A, a)
    return judge(b == "Yes", tree.predict_proba(B)[:, 1])


aucs = pd.DataFrame(
    {
        f"AUC, pruned by {risk}": [study(seed, roc_auc_score, prune_by=risk) for seed in range(5)]
        for risk in ("error", "impurity")
    }
).T
aucs.assign(mean=aucs.mean(axis=1)).rename_axis(columns="test set")

# %% [markdown]
# Ours, the first, was kind to the new tree, but it wins on all five. The mean AUC rises from 0.748
# to 0.877.
#
# ## Can the probabilities be believed?
#
# The AUC looks only at the order, and would be the same if we halved every probability. A model is
# **calibrated** if its numbers are right as well: of all the people to whom it gives one in five,
# one in five default. To check, we group the held-out rows by what the tree said, and count.

# %% alt="Observed against predicted rates of default: the pruned tree lies near the diagonal, and the full tree says only zero or one, and is wrong when it says one." slide="Large leaves are calibrated; pure leaves only sound sure"
full = ClassificationTree().fit(X_train, y_train)
figures.calibration({"pruned by Brier loss": by_brier, "grown in full": full}, X_test, y_test)


# %% [markdown]
# The pruned tree stays near the diagonal, as closely as so few defaulters can show. The full tree
# has only pure leaves, so it says nothing but "never" and "certainly", and most of its certain
# defaulters paid. A share is a good probability only when many rows stand behind it.
#
# ## Deciding by cost
#
# In the end the bank must act. Let a false alarm, or *false positive*, cost $c_{FP}$, and a missed
# default, or *false negative*, cost $c_{FN}$. For a holder with probability $p$, raising the alarm
# costs $(1 - p)\, c_{FP}$ on average, and keeping quiet costs $p\, c_{FN}$. The alarm is the
# cheaper when

# %% [markdown] slide="Raise the alarm above a cut-off that the two costs set"
# $$p > \frac{c_{FP}}{c_{FP} + c_{FN}} .$$
#
# Equal costs give one half, so the majority vote was a statement about costs all along. Say instead
# that a miss costs ten false alarms. The cut-off then falls at one in eleven. Let us try every
# cut-off on the held-out rows.

# %% alt="Cost against the probability above which the alarm is raised: a staircase that is lowest around one in eleven, and much higher at one half." slide="The majority vote is far from the cheapest decision"
def cost(defaulted, alarm):
    (_, false_alarms), (missed, _) = confusion_matrix(defaulted, alarm)
    return false_alarms + 10 * missed


p, cutoffs = by_brier.predict_proba(X_test)[:, 1], np.arange(100) / 100
costs = pd.Series([cost(y_test == "Yes", p > cutoff) for cutoff in cutoffs], cutoffs)
figures.cost_by_threshold(costs, marks={"one in eleven": 1 / 11, "the majority": 1 / 2})

# %% [markdown]
# At the far left we flag everyone. From there the cost moves in steps, one for each leaf that the
# cut-off passes. It is 581 at one half, and 291 at the cut-off that we worked out beforehand, which
# lies on the lowest step. The tree is the same, and only the decision has changed. scikit-learn
# will wrap the two together.

# %% slide="The cheaper decision is less accurate, and finds far more"
careful = FixedThresholdClassifier(by_brier, threshold=1 / 11, pos_label="Yes")
pd.Series(scores(careful.fit(X_train, y_train).predict(X_test)), name="alarm above one in eleven")

# %% [markdown]
# Recall has risen to 86%. Precision and accuracy have both fallen, and that is the bargain that we
# asked for.
#
# ## Class weights
#
# There is another way to tell a tree about costs. A **class weight** counts every row of a class
# several times over. If a defaulter counts ten times, a leaf's weighted majority is yes just when
# ten times $p$ exceeds $1 - p$, which is the same cut-off. But the weights also enter every gain
# and every risk, so they change the tree itself. Here is Heart again, with a missed disease costing
# four false alarms.

# %% alt="Two Heart trees with Thal at the root: after a normal scan the plain one asks about Ca, and the weighted one about ChestPain." slide="Class weights change the tree, and not just its votes"
heart = cartlib.load_heart().dropna()
ill = heart.pop("AHD")
plain = ClassificationTree(max_depth=2).fit(heart, ill)
weighted = ClassificationTree(max_depth=2, class_weight={"Yes": 4}).fit(heart, ill)
trees_side_by_side({"equal costs": plain, "a miss costs four": weighted}, 11, 4.2, ratios=[4, 5])

# %% [markdown]
# On the right the root already says yes, and the task is to find patients who can safely be sent
# home. After a normal scan, the plain tree asks about `Ca`, and the weighted one about `ChestPain`.
# Its shares are now of weight, and say so. Let us grow it on, and see its pruning path.

# %% slide="With weights, the risk is the total cost of the mistakes"
weighted.set_params(max_depth=None, min_samples_leaf=7, min_samples_split=20)
weighted.fit(heart, ill).pruning_path()[["alpha", "n_leaves", "risk"]]


# %% [markdown]
# The risk is now a cost. One leaf says yes to all 160 healthy patients, three leaves bring that
# down to 107, and 11 leaves to 73. R's rpart takes the costs as a *loss matrix*, and gives this
# same tree and path. Which way serves the bank better?

# %% slide="Either way of using the costs beats ignoring them"
def cost_of(cutoff, **settings):
    return [study(seed, lambda truth, p: cost(truth, p > cutoff), **settings) for seed in range(5)]


ways = {
    "costs ignored": cost_of(1 / 2),
    "cut-off moved": cost_of(1 / 11, prune_by="impurity"),
    "classes weighted": cost_of(1 / 2, class_weight={"Yes": 10}),
}
pd.DataFrame(ways).T.assign(mean=lambda runs: runs.mean(axis=1)).rename_axis(columns="test set")

# %% [markdown]
# Ignoring the costs loses 547 on average, moving the cut-off 340, and weighting 338. There is
# little to choose between the last two here. Weights spend the tree's splits where the decision is
# close. Moving the cut-off needs no new tree when the costs change, and leaves the probabilities
# alone.
#
# ## Trap: a weighted share is not a probability
#
# The usual advice for a rare class is `class_weight="balanced"`, which gives every class the same
# total weight. People then call `predict_proba`, and report what comes out as a risk.

# %% slide="Trap: a weighted tree overstates the risk many times over"
balanced = ClassificationTree(min_samples_leaf=20, alpha="cv", class_weight="balanced")
q = balanced.fit(X_train, y_train).predict_proba(X_test)[:, 1]
pd.Series({"mean of predict_proba": q.mean(), "share who defaulted": np.mean(y_test == "Yes")})

# %% [markdown] slide="A weight multiplies the odds, so divide it out again"
# The tree expects 23% of the holders to default, where 3.3% do. It is describing the world that we
# showed it, in which half of them did. A weight $w$ multiplies a leaf's *odds*, $p / (1 - p)$, by
# $w$. So from a weighted share $q$ we can get the probability back:
#
# $$p = \frac{q}{q + w\,(1 - q)} .$$

# %% slide="Corrected, the shares are probabilities again"
w = np.sum(y_train == "No") / np.sum(y_train == "Yes")
holders = pd.DataFrame({"q": q, "corrected": q / (q + w * (1 - q)), "defaulted": y_test == "Yes"})
holders.groupby(balanced.apply(X_test)).mean().rename_axis("leaf")

# %% [markdown]
# The leaf that claimed 85% comes down to 17%, and 18% of its held-out rows defaulted. The same trap
# awaits anyone who balances a table by copying its rare rows, or by throwing common ones away. And
# do not weight the classes *and* move the cut-off, which pays for the same cost twice.
#
# ## What to remember
#
# When a class is rare, accuracy says little: look at precision and recall, and judge the ranking by
# its AUC. A leaf's share is a probability, and pruning by Brier loss keeps the splits that sharpen
# it. To decide, put the cut-off where the costs say, or else weight the classes. A weighted share
# is not a probability.
#
# ## Exercises
#
# **12a.** Of 1,000 payments, 20 are fraud. A tree flags 50 payments, and 15 of those are fraud.
# What is its precision?

# %%
check("12a")

# %% [markdown]
# **12b.** A stump has a leaf with 3 defaulters and 2 who paid, and another with 1 and 14. What is
# its AUC on these rows?

# %%
check("12b")

# %% [markdown]
# **12c.** Inspecting a sound machine wastes 30 dollars, and missing a faulty one costs 450. Above
# what probability of a fault should we inspect?

# %%
check("12c")

# %% [markdown]
# **12d.** A tree was grown with a weight of nine on the rare class, and a leaf's share of that
# class is three quarters. What is the probability?

# %%
check("12d")

# %% [markdown]
# **12e.** Does a forest rank the card holders better than `by_brier`? Try one with leaves of a
# single row, and one with at least 50.
#
# ## Solutions

# %%
solution("12a")

# %%
solution("12b")

# %%
solution("12c")

# %%
solution("12d")

# %%
solution("12e")

# %% [markdown]
# So far the algorithm has chosen every split. In the last lecture we take the wheel:
# [13 By hand, and beyond](13_by_hand_and_beyond.ipynb).
