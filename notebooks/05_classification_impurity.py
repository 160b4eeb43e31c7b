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
# # 05 Classes and impurity
#
# **How do we grow a tree when the target is a label?** Hit or flop, ill or well: there is no mean
# to take and no residual to square. Nearly everything we have built carries over all the same. We
# need only a new answer for the leaf, and a new measure of how mixed a node is. The obvious measure
# turns out to be a poor one.

# %%
from fractions import Fraction

import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_05 as figures

import cartlib
from cartlib import ClassificationTree, entropy, gini, lecture, misclassification

lecture.setup()

# %% [markdown]
# ## A first classification tree
#
# Will a film be a hit, a middling success or a flop? These films are *simulated*. We made up a
# world in which cheap films mostly muddle through, while an expensive one needs stars to pay its
# way, and then added a good deal of luck.

# %% alt="A tree of four leaves for films, beside its regions of budget and stars, coloured by the predicted outcome." slide="A leaf predicts its majority class (the films are simulated)"
films, outcome = figures.simulate_films(n=240, seed=0)
tree = ClassificationTree(max_leaf_nodes=4).fit(films, outcome)
cartlib.plot_tree_and_partition(tree, films, outcome)

# %% [markdown]
# Each possible label is a **class**. A leaf holds a vote among its training rows and predicts the
# **majority**. The bar in each node shows its mix of classes, and the text gives the majority's
# share of its rows. The regions have the colours of their leaves, so a dot of another colour is a
# film that the tree gets wrong.
#
# A bare label hides how close the vote was. The **class shares** $p_1, \dots, p_C$ in a leaf say
# more, and lecture 02 showed that they are the maximum likelihood estimates of the classes'
# probabilities there.

# %%
tree.rules()

# %% alt="The same regions shaded by the size of their majority; the strip for expensive films with three stars is the palest." slide="The class shares say how sure a leaf is: paler is less sure"
cartlib.plot_partition(tree, films, outcome, probabilities=True)

# %% [markdown] slide="An impurity says how mixed a node's classes are"
# Now a region is shaded by the size of its majority, so that paler means less sure. `predict`
# returns the label, and `predict_proba` the three shares.
#
# ## Impurity: error rate, Gini and entropy
#
# A regression split was good if it left little spread in the children. For classes we want children
# that are nearly **pure**, holding one class each. So we need an **impurity** $i(t)$: a number,
# computed from a node's class shares, that says how mixed it is. Three demands are plain. It should
# be zero when the node is pure. It should be largest when all classes are equally common. And it
# should be symmetric: renaming the classes must not change it. Three formulas in common use meet
# them all.
#
# $$\begin{aligned}
# \text{error rate} &= 1 - \max_k p_k \\
# \text{Gini} &= 1 - \sum_k p_k^2 \\
# \text{entropy} &= -\sum_k p_k \log_2 p_k
# \end{aligned}$$
#
# The **error rate** is the share of rows that the majority vote gets wrong. The **Gini index** is
# the chance that two rows drawn from the node, with replacement, differ in class. The **entropy**
# is measured in *bits*, for reasons that fill the next lecture; a class with $p_k = 0$ adds nothing
# to it.

# %% slide="| The package works out Gini from the count of each class"
lecture.source(cartlib.core.impurity.misclassification_of, cartlib.core.impurity.gini_of)

# %% [markdown]
# `totals` holds the count of each class, and `weight` is their sum. Here are the three measures on
# a pure node, a node shared by two classes, and a node shared by five.

# %% slide="Each impurity is zero when pure, and grows as classes mix"
measures = {"error rate": misclassification, "Gini": gini, "entropy": entropy}
nodes = {"pure": [1, 0, 0, 0, 0], "two classes": [0.5, 0.5, 0, 0, 0], "five classes": [0.2] * 5}
pd.DataFrame({name: {node: i(p) for node, p in nodes.items()} for name, i in measures.items()})

# %% [markdown]
# Gini gives 0, 0.5 and 0.8. Entropy gives 0, $\log_2 2 = 1$ and $\log_2 5 = 2.322$. With just two
# classes, one share $p$ settles the other, and we can draw each measure as a curve.

# %% alt="Three impurities against the share of one class: Gini and entropy are rounded arches, and the error rate is two straight lines." slide="Gini and entropy bend, while the error rate is two straight lines"
figures.curves(measures)


# %% [markdown] slide="A tree's impurity weights each leaf by its share of the rows | A split is scored by how far it lowers the impurity"
# All three vanish at the ends and peak in the middle. (Entropy is halved here so that the peaks
# meet; scaling an impurity changes no split.) Gini and entropy are rounded and very alike. The
# error rate is two straight lines, and that difference will matter.
#
# Both round curves are old friends. Code the two classes as one and zero. Such a *Bernoulli*
# variable has variance $p(1-p)$, and Gini is $2p(1-p)$. So with two classes, a Gini tree is a
# regression tree on zeros and ones. Entropy comes from likelihood instead. If a leaf announces
# probabilities $q_k$, then its average negative log-likelihood is $-\sum_k p_k \log_2 q_k$, called
# the **cross-entropy** or *log loss*. That is least when $q_k = p_k$, where it equals the entropy.
# So growing by entropy is growing by maximum likelihood.
#
# ## Scoring a split
#
# Write (5, 5) for a node with five rows of each of two classes, and split it into (2, 5) and (3,
# 0). The parent's Gini is $1/2$. The left child's is $1 - (2/7)^2 - (5/7)^2 = 20/49$, and the right
# child is pure.
#
# A large child must count for more than a small one. With $p(t) = n_t / n$ for the share of all
# rows that reach leaf $t$, the impurity of a whole tree is
#
# $$\begin{aligned}
# I(T) &= \sum_{\text{leaves } t} p(t)\, i(t) \\
# &= \frac{7}{7 + 3} \cdot \frac{20}{49} + \frac{3}{7 + 3} \cdot 0 = \frac{2}{7} .
# \end{aligned}$$
#
# A split is scored by how far it lowers the impurity of its own node:
#
# $$\begin{aligned}
# \Delta i &= i(t) - \frac{n_L}{n_t}\, i(t_L) - \frac{n_R}{n_t}\, i(t_R) \\
# &= \frac{1}{2} - \frac{2}{7} = \frac{3}{14}.
# \end{aligned}$$

# %%
def after(i, *children):
    return np.average([i(child) for child in children], weights=np.sum(children, axis=1))


remaining = after(gini, [2, 5], [3, 0])
found = {"i(left)": gini([2, 5]), "I(T)": remaining, "Δi": gini([5, 5]) - remaining}
pd.Series(found).map(lambda value: Fraction(value).limit_denominator(100))

# %% [markdown]
# Those are our three fractions. What the package calls the gain is $n_t \, \Delta i$, so that gains
# in large and small nodes can be compared. For regression, take the variance as the impurity and
# this is the decrease in RSS again.

# %% slide="The scan is the same as for regression: only the gain is new"
lecture.source(cartlib.core.scan.impurity_decrease)

# %% [markdown]
# For classes, the scan of lecture 03 calls this at every cut, in place of `rss_decrease`. The node
# now keeps a running count for each class: as a row moves left, it is added to `left_totals` and
# taken from `right_totals`. `class_impurity` applies the measure that you chose as the `criterion`.
# Nothing else about growing a tree has changed.
#
# ## Why the curve must bend
#
# Could a split make things worse? The parent's share $p$ is the weighted average of its children's
# shares. So the children's weighted impurity lies on the straight line, the *chord*, that joins
# their two points on the curve, directly at the parent's $p$.

# %% alt="A chord under the Gini curve leaves a gap, which is the gain; a chord along the error rate's straight side leaves none." slide="The gain is the gap between the curve and the chord"
figures.chords([(gini, "Gini", [2, 5], [3, 0]), (misclassification, "error rate", [9, 1], [6, 4])])

# %% [markdown]
# On the left is our example, and $\Delta i$ is the red gap between curve and chord. A curve that
# never dips below its chords is called **concave**. That is our fourth demand, and it guarantees
# that no gain is negative. Gini and entropy bend everywhere, so any split that changes the shares
# gains something.
#
# The error rate is only just concave. On the right, (15, 5) is split into (9, 1) and (6, 4). Both
# children lie on the same straight piece, the chord lies along the curve, and the gain is zero. The
# error rate sees no progress until a majority changes hands. (If you grow by it all the same, the
# package lets Gini choose among the cuts that gain nothing.)
#
# Even then it can be blind. Here are two ways to split a node of (400, 400).

# %% alt="Two splits of the same node as coloured bars: A has two mixed children, and B has one mixed child and one pure." slide="The two splits make equally many errors, but only B has a pure child"
splits = {"A": ([300, 100], [100, 300]), "B": ([200, 400], [200, 0])}
figures.two_splits(splits)

# %% slide="Gini and entropy prefer B, and the error rate cannot tell"
pd.DataFrame(
    {
        name: {s: after(i, *children) for s, children in splits.items()}
        for name, i in measures.items()
    }
)


# %% [markdown]
# Both splits misclassify 200 rows, an error rate of $1/4$. But B has finished with a quarter of the
# data for good, and leaves the next split a smaller problem. Gini sees this: $3/8$ for A against
# $1/3$ for B. So does entropy. Hence the rule of thumb: **grow by Gini or entropy, then prune and
# judge by error.**
#
# ## An impurity of your own
#
# Any function that meets our four demands will do as a `criterion`. The one below adds up each
# class's standard deviation where Gini adds up the variances. It is zero when pure, symmetric and
# concave.

# %% alt="The regions grown by Gini and by our own impurity, which are cut in a different order but look alike." slide="Another impurity changes the details, but not the story"
def my_impurity(p):
    return np.sqrt(p * (1 - p)).sum()


own = ClassificationTree(criterion=my_impurity, max_leaf_nodes=4).fit(films, outcome)
figures.compare_partitions({"Gini": tree, "my_impurity": own}, films, outcome)

# %% [markdown] slide="Grow by Gini or entropy, then prune by the leaves' error rates $r(t)$"
# The two trees cut the plane in a different order, but tell the same story, with 35 and 39 errors.
# This impurity is very steep near a pure node, so it goes out of its way to find a region with no
# exceptions. That is typical: the choice of impurity changes the details, and matters much less
# than the size of the tree.
#
# ## Pruning by errors
#
# Once the tree is grown, what we care about is mistakes. A node's cost is its error rate,
# $r(t) = 1 - \max_k p_k$. For a node of (3, 5) that is $3/8$. A tree's risk is its overall error
# rate,
#
# $$R(T) = \sum_{\text{leaves } t} p(t)\, r(t),$$
#
# and we prune by $R(T) + \alpha \lvert T \rvert$, weakest link first, exactly as in lecture 04. One
# change of units: books state this risk as a share, while the package multiplies it by $n$ and
# counts wrong rows. Its $\alpha$ is then the number of errors that a leaf must save to be kept.

# %%
pruned = ClassificationTree(alpha="cv").fit(films, outcome)
pruned.pruning_path()[["alpha", "n_leaves", "risk"]].tail(5)

# %% alt="Error against size for the films: the training error keeps falling, and the cross-validated error is least at three leaves." slide="Cross-validation chooses the size, as it did for regression"
cartlib.plot_cv(pruned)


# %% [markdown]
# The last line of the path says that the three-leaf tree is worth keeping until a leaf costs 50
# errors. Cross-validation chooses that tree. Beyond it the training error keeps falling, as the
# tree learns which films were lucky, and the error on held-out films does not follow.
#
# ## Trap: dividing by the size
#
# Some notes score a split by adding each child's impurity *divided* by its size. It sounds as if it
# allows for size. Try it on seven rows whose classes, in order of $x$, are A A A B B A B.

# %% slide="Trap: dividing impurity by size favours shaving off one row"
def two_scores(X, y):
    cuts = ClassificationTree().fit(X, y).candidate_splits(X, y)
    impurity, size = (
        cuts[["impurity_left", "impurity_right"]].to_numpy(),
        cuts[["n_left", "n_right"]].to_numpy(),
    )
    scores = {
        "divided": (impurity / size).sum(axis=1),
        "weighted": (impurity * size).sum(axis=1) / len(y),
    }
    return cuts[["feature", "threshold", "n_left", "n_right"]].assign(**scores)


two_scores(pd.DataFrame({"x": range(1, 8)}), list("AAABBAB")).sort_values("threshold")

# %% [markdown]
# Lower is better in both columns. Weighting cuts at 3.5, giving AAA and BBAB, with one error.
# Dividing cuts at 6.5, giving AAABBA and B, with two. A child of one row is always pure, and the
# other child's impurity is then divided by the largest number possible. So the mistaken score loves
# to shave off single rows. On real patients it is absurd:

# %% slide="On real patients, dividing by the size is absurd"
heart = cartlib.load_heart().dropna()
scores = two_scores(heart.drop(columns="AHD"), heart["AHD"])
best = {name: scores.loc[scores[name].round(9).idxmin()] for name in ("divided", "weighted")}
pd.DataFrame(best).loc[["n_left", "n_right"]]

# %% [markdown]
# Its best split parts one patient from 296. Multiply by the size, so that every row has an equal
# say.
#
# ## What to remember
#
# A classification leaf predicts its majority and reports its class shares. A split is scored by the
# decrease in size-weighted impurity. Gini and entropy bend, so they reward any step towards purity,
# and they usually agree. The error rate is straight except where the majority changes, so keep it
# for pruning and for judging the finished tree.
#
# ## Exercises
#
# **5a.** What is the Gini index of a node with class counts (6, 3, 1)?

# %%
check("5a")

# %% [markdown]
# **5b.** A node of (8, 4) is split into (7, 1) and (1, 3). What is $\Delta i$, by Gini?

# %%
check("5b")

# %% [markdown]
# **5c.** That split is the whole tree. With the risk as a share, and $\alpha = 1/20$, what is
# $R(T) + \alpha \lvert T \rvert$?

# %%
check("5c")

# %% [markdown]
# **5d.** The square of the error rate is zero when pure, largest when uniform, and symmetric. Find
# a split on which it gives a negative gain.
#
# **5e.** Write $1 - \sum_k p_k^3$ as a function, and grow six leaves on the films with it. How
# many films does that tree get wrong?

# %%
check("5e")

# %% [markdown]
# ## Solutions

# %%
solution("5a")

# %%
solution("5b")

# %%
solution("5c")

# %%
solution("5d")

# %%
solution("5e")

# %% [markdown]
# You now know enough to build a classifier of your own, in [lab A](lab_a_classifier.ipynb). And
# entropy is more than a curve of the right shape. Next:
# [06 Information gain](06_information_gain.ipynb).
