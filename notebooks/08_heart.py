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
# # 08 The Heart study
#
# **Can a handful of questions tell which patients have heart disease?** This lecture is one study
# from start to finish. The table is real, so some of its columns are words and some of its cells
# are empty. We shall see how a tree takes both as they are, and then grow, prune, test and explain
# one.

# %%
import pandas as pd
from backstage import check, solution
from backstage import lecture_08 as figures
from backstage.common import counts_by_size
from sklearn.model_selection import train_test_split

import cartlib
from cartlib import ClassificationTree, lecture

lecture.setup()

# %% [markdown]
# ## The patients
#
# The data were collected at the Cleveland Clinic by Robert Detrano and his colleagues. The target,
# `AHD`, says whether an X-ray of the arteries, an angiogram, showed heart disease.

# %% slide="A real table has columns of words as well as numbers"
X = cartlib.load_heart()
y = X.pop("AHD")
X.join(y).head(4)

# %%
(
    X.shape,
    y.value_counts().to_dict(),
    X.isna().sum()[["Ca", "Thal"]].to_dict(),
    X.isna().any(axis=1).sum(),
)

# %% [markdown]
# There are 303 patients, 139 of them with the disease, and 13 features. Three will matter most.
# `ChestPain` is the kind of pain, where *asymptomatic* means none of the usual kinds. `Thal` is the
# result of a thallium scan of the blood flow: normal, a fixed defect, or a reversible one (the file
# spells it "reversable"). `Ca` counts the major vessels that showed up under fluoroscopy. Among the
# rest, `MaxHR` is the highest heart rate reached in an exercise test, and `Oldpeak` is how far that
# test depressed part of the ECG trace. `data/README.md` describes them all. Six patients lack a
# value of `Ca` or `Thal`.
#
# ## Splitting a category
#
# `ChestPain` is a **category**: its values, called **levels**, have no order, so a threshold makes
# no sense. Many libraries ask you to replace it with *dummy* columns, a zero-or-one column for each
# level. A split can then only peel off one level at a time. CART instead sends any *subset* of the
# levels left. With $q$ levels there are $2^{q-1} - 1$ ways to do that. For four levels we can try
# all seven.

# %% slide="A category is split by sending a subset of its levels left"
figures.all_subsets(X["ChestPain"], y)

# %% [markdown]
# These gains are the fall in Gini, times the 303 rows. The best subset sets the asymptomatic
# patients against the rest. But with thirty levels there would be over half a billion subsets.
# Happily there is a short cut: sort the levels by their share of disease, and try only the cuts
# along that order.

# %% alt="The four kinds of chest pain in order of their share of disease, with asymptomatic far above the rest." slide="Sort the levels by share of disease, and the best split is a cut"
figures.levels_in_order(X["ChestPain"], y)

# %% [markdown]
# Three cuts take the place of seven subsets, and the winner is among them. It always is, for two
# classes, and for regression with the levels sorted by their mean.
#
# Here is why, for regression; Gini with two classes is the same thing on zeros and ones. Take a
# best split, with means $\bar y_L < \bar y_R$. Hold those two predictions fixed, and let each level
# choose its side. By lecture 02, a level with $n_v$ rows and mean $\bar y_v$ pays an extra
# $n_v (\bar y_v - c)^2$ for being predicted by $c$, so it prefers whichever mean is nearer. If any
# level were on its farther side, moving it would lower the RSS, and the split would not be best. So
# the levels below the midpoint of the two means are all on the left, and those above are all on the
# right: a cut in sorted order.

# %% slide="Once its levels are sorted, a category is scanned like a number"
lecture.source(cartlib.core.split.levels_by_mean)

# %% [markdown]
# The `order` that comes in has the node's rows grouped by level, and the one that goes out has
# those groups sorted. A level's `total` counts its rows of class `k` or, in regression, adds up
# their residuals, which sort as their targets do. The scan of lecture 03 then takes the levels as
# it would the values of a number. With three or more classes no single order is sure to work, so
# the package tries every subset of up to ten levels, and beyond that one order for each class.
#
# ## Where missing values go
#
# We could drop the six incomplete patients, but then the tree could not advise the next such
# patient either. Instead each cut is tried twice, with the missing rows on the left and on the
# right, and they stay where the gain is larger. "Is it missing?" is tried as a split too, since a
# test that was never ordered can be telling.

# %% slide="Each cut is tried with the missing rows on the left and on the right"
stump = ClassificationTree(max_depth=1).fit(X, y)
stump.candidate_splits(X, y).query("feature == 'Ca'")[
    ["threshold", "missing", "n_left", "n_right", "gain"]
]

# %% [markdown]
# For `Ca`, the best cut is at 0.5 with the four missing patients on the left. The line with an
# infinite threshold is "is it missing?", which gains almost nothing here. In a category, missing is
# simply one more level. And if a node met no missing value in training, a later one follows the
# heavier branch, the one that took more rows. So does a level that is new to it.
#
# ## Another way: surrogates
#
# rpart does otherwise. It chooses a split on the rows that have the value, and then looks for a
# **surrogate**: a split on another feature that sends as many of those rows as possible the same
# way. That is a classification problem of its own, whose target is "went left", and a stump that
# counts errors solves it. Our stump's root sends the patients with an abnormal `Thal` left. Here
# are the best surrogates for that split.

# %% slide="A surrogate is a stump that imitates the real split"
known = X.dropna(subset="Thal")
went_left = known.pop("Thal") != "normal"
imitator = ClassificationTree(max_depth=1, criterion="misclassification")
agreement = {
    name: imitator.fit(known[[name]], went_left).score(known[[name]], went_left) for name in known
}
best = pd.Series(agreement, name=f"agreement on {len(known)} rows").nlargest(3)
best["(the heavier branch)"] = went_left.value_counts(normalize=True).max()
best

# %% [markdown]
# `MaxHR` agrees with `Thal` on 0.684 of the 301 rows, `ChestPain` on 0.674 and `ExAng` on 0.671,
# and rpart reports the same. A patient without a scan is sent by the first of these that they have.
# That beats following the heavier branch, which agrees on 0.551. Surrogates can place a row by what
# else is known of it, even if training had no gaps. Our way can learn that a gap itself means
# something, and needs no second search.
#
# ## Grow, then prune
#
# First we lock away a third of the patients as a test set, keeping the same share of disease in
# both parts. That is called *stratifying*.

# %% alt="The shape of the unpruned Heart tree, with many thin threads that end in tiny leaves." slide="The unpruned tree ends in many thin threads"
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=1 / 3, stratify=y, random_state=0
)
full = ClassificationTree().fit(X_train, y_train)
full.plot(text=False)

# %% slide="It is perfect on its training patients, and far from it on others"
pd.DataFrame(
    {
        "patients": [len(y_train), len(y_test)],
        "accuracy": [full.score(X_train, y_train), full.score(X_test, y_test)],
    },
    ["training", "test"],
).assign(leaves=full.get_n_leaves())

# %% [markdown]
# That is the shape of the unpruned tree, with each node coloured by its majority. It has 37 leaves,
# many at the end of a thread of one or two patients. It is right about all 202 training patients,
# but about only 73% of the test patients. We cross-validate on the training rows to find how much
# of it to keep.

# %% alt="Error against size on Heart: the training error falls to zero, and the cross-validated and test errors stop improving after a few leaves." slide="Cross-validation chooses the size; the test curve plays no part"
tree = ClassificationTree(alpha="cv").fit(X_train, y_train)
cartlib.plot_cv(tree, test=(X_test, y_test))

# %% [markdown]
# The training error falls all the way to zero. The cross-validated error stops improving after
# about five leaves, and is least at nine. The orange test curve is drawn only for us to look at. It
# played no part in the choice, and if we used it to choose, it would stop being a fair test.

# %% alt="The pruned Heart tree of nine leaves, with Thal at the root." slide="The pruned tree asks first about the scan, and its lowest twigs rest on few patients"
tree

# %% [markdown]
# An abnormal scan in an asymptomatic patient is the most worrying combination: 89% of those 61 had
# the disease. It may seem odd that the *absence* of the usual pains is a bad sign. Remember that
# everyone here was sent for an angiogram, so those without such pain presumably gave some other
# cause for alarm. A normal scan with `Ca` of zero is the most reassuring. The words "or missing"
# show where an incomplete record goes. Lower down, the edges are thin and the story is doubtful.
# The last split has patients over 65.5 healthier than those below, on the strength of five each.
# Pruning by the least error can leave such twigs; `rule="1se"` would remove them.
#
# ## The confusion matrix
#
# One error rate hides two very different mistakes. A **confusion matrix** sets the truth against
# the prediction, for the patients whom the tree has never seen.

# %% alt="A confusion matrix for the test patients, with 12 diseases missed and 6 false alarms." slide="One error rate hides two mistakes: missed disease and false alarm"
figures.confusion(y_test, tree.predict(X_test))


# %% [markdown]
# The diagonal holds the correct answers, 82% of them all. Of the patients who have the disease, the
# tree finds 74%, which is its **sensitivity**. Of the healthy ones it clears 89%, its
# **specificity**. It misses 12 ill patients and raises 6 false alarms, and a doctor would mind the
# first number more.
#
# With so few test patients, we should ask how much of this is the luck of the draw. Let us repeat
# the whole study, pruning and all, with a hundred different test sets.

# %% slide="Accuracy over many test sets: pruning helps, but luck matters more"
def test_accuracy(seed):
    A, B, a, b = train_test_split(X, y, test_size=1 / 3, stratify=y, random_state=seed)
    trees = {"unpruned": ClassificationTree(), "pruned": ClassificationTree(alpha="cv")}
    return {name: model.fit(A, a).score(B, b) for name, model in trees.items()}


pd.DataFrame(map(test_accuracy, range(100))).agg(["mean", "std", "min", "max"])

# %% [markdown]
# Our test set was a kind one. On average the pruned tree is right 77% of the time and the unpruned
# one 74%, and a single test set can say anything from 66% to 85%. Pruning buys a modest gain in
# accuracy and a great gain in readability.
#
# ## Explaining one patient
#
# Whatever its accuracy, a tree can give its reasons. Here is a patient whose `Ca` was never
# recorded.

# %% slide="A tree gives its reasons, even for a patient with a missing value"
patient = X[X["Ca"].isna()].iloc[0]
tree.explain(patient)

# %% [markdown]
# Each line gives a fact, the branch that it leads to, and the training patients who went the same
# way. These are the tree's reasons, not nature's: they describe whom this patient resembles among
# people sent to one clinic, and say nothing of causes.
#
# ## Two leaves, one answer
#
# To compare with R and with the textbook, we now use all the complete rows, and limit the tree to
# depth three with at least ten patients in a leaf.

# %% alt="A Heart tree of depth three, in which two pairs of sibling leaves predict the same class." slide="Sibling leaves can give the same answer, one surer than the other"
complete = X.dropna()
shallow = ClassificationTree(max_depth=3, min_samples_leaf=10).fit(complete, y[complete.index])
shallow

# %% [markdown]
# At the bottom left, `Oldpeak` divides a node into two leaves that *both* say yes. The split looks
# pointless, but it makes the leaves purer, which is what Gini rewards. One leaf is 97% sure and the
# other only 62%, and a doctor would want to know which a patient is in. The split corrects no
# errors, though, so pruning by errors removes it even at $\alpha = 0$.

# %%
len(complete), shallow.get_n_leaves()

# %% slide="Pruning by errors removes those splits even when leaves are free"
shallow.pruning_path()[["alpha", "n_leaves", "risk"]]


# %% [markdown]
# The split on `Age`, whose leaves both say no, goes too. Of the eight leaves, six remain, and they
# make 45 errors among the 297 patients. R's rpart gives the same tree and the same path. Would
# cross-validation choose those six leaves, starting from a deeper tree? We try a full tree, and one
# grown under rpart's usual limits.

# %% alt="Bar charts of the size chosen over a hundred seeds; six leaves is the favourite from either starting tree." slide="Cross-validation favours the same size from either starting tree"
def sizes(**limits):
    trees = (ClassificationTree(alpha="cv", random_state=seed, **limits) for seed in range(100))
    return [tree.fit(complete, y[complete.index]).get_n_leaves() for tree in trees]


usual = sizes(min_samples_split=20, min_samples_leaf=7)
counts_by_size(pd.DataFrame({"from a full tree": sizes(), "from at least 7 rows a leaf": usual}))

# %% [markdown]
# Six is the favourite either way, for 89 seeds in the first case and 54 in the second, and rpart's
# own cross-validation favours it too. How strongly depends on the tree that we start from. ISLR's
# Figure 8.6 also ends at six leaves, with `Thal` at the root. But the book used a subset of the
# patients that it does not list, and some of its lower splits differ from ours. The studies agree
# in outline, and we cannot claim more.
#
# ## What to remember
#
# A tree splits a category into two subsets of its levels, and sorting the levels by their mean
# finds the best pair. Missing values go to the side where they help most, and no row is dropped.
# Judge a classifier on held-out rows, look at both kinds of mistake, and remember how much a small
# test set can vary.
#
# ## Exercises
#
# **8a.** In how many ways can a category of eight levels be split in two?

# %%
check("8a")

# %% [markdown]
# **8b.** What is the sensitivity of the six-leaf tree, `shallow.prune(alpha=0)`, on the complete
# rows?

# %%
check("8b")

# %% [markdown]
# **8c.** Suppose that a missed disease costs four times as much as a false alarm. Above what share
# of disease should a leaf say yes?

# %%
check("8c")

# %% [markdown]
# **8d.** Put that cost into a tree of the same size, by giving the diseased training patients a
# `sample_weight` of four. How does the confusion matrix change?
#
# ## Solutions

# %%
solution("8a")

# %%
solution("8b")

# %%
solution("8c")

# %%
solution("8d")

# %% [markdown]
# When is a tree the right model, and when is it not? Next:
# [09 Strengths and limits](09_strengths_and_limits.ipynb).
