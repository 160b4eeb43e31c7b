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
# # 07 ID3
#
# **What if a question may have more than two answers?** While statisticians were developing CART,
# Ross Quinlan came to trees from artificial intelligence. His algorithm, ID3, gives an attribute
# one branch for each of its values. It is the easiest tree learner to run by hand, which makes it a
# good place to ask what trees can and cannot express.

# %%
from itertools import product

import numpy as np
import pandas as pd
from backstage import check, solution
from backstage import lecture_07 as figures
from backstage.common import trees_side_by_side
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

import cartlib
from cartlib import ClassificationTree, ID3Tree, lecture

lecture.setup()

# %% [markdown]
# ## Top-down induction
#
# *Induction* is reasoning from examples to a rule. Our examples are the 14 days of tennis.

# %% slide="Sort the days by Outlook, and the overcast ones all agree"
days = cartlib.load_play_tennis()
play = days.pop("PlayTennis")
days.join(play).sort_values("Outlook", kind="stable")

# %% [markdown] slide="Treat each branch's rows just as we treated the whole table"
# We have sorted them by `Outlook`, which lecture 06 found to have the largest gain. The overcast
# days all agree, so that branch is finished. The rainy days and the sunny days are two smaller
# tables, and we treat each just as we treated the whole:
#
# ```text
# to grow a node from some rows:
#     if they all have one class, make a leaf of that class
#     if no attribute divides them, make a leaf of their majority
#     otherwise choose an attribute, and for each of its values:
#         if no row has that value, make a leaf of this node's majority
#         otherwise grow a child from the rows that have it
# ```
#
# Step through it. The node being decided is marked in red, and the bars show the gains among *its*
# rows.

# %% slide="At each node, the attribute with the largest gain there wins"
tennis = ID3Tree().fit(days, play)
lecture.step_through(figures.choosing(tennis, days, play), still=2)

# %% [markdown]
# On rainy days `Wind` gains all of the remaining 0.971 bits, although it looked nearly useless at
# the root. On sunny days `Humidity` does the same. `Outlook` is not on offer a second time, since
# the rows in a branch all share its value.

# %% alt="The tennis tree: Outlook at the root, Wind under Rain, and Humidity under Sunny." slide="The finished tree fits every day, and never asks about Temperature"
tennis

# %% [markdown]
# Five leaves classify all the days correctly, and `Temperature` is never used. To predict, we walk
# down as before.

# %%
tennis.explain({"Outlook": "Sunny", "Temperature": "Hot", "Humidity": "High", "Wind": "Weak"})

# %% [markdown]
# Two questions give a no, and the other two facts go unread. Here is the real loop. Like CART's in
# lecture 03, it keeps a list of waiting leaves in place of calling itself.

# %% slide="The package's loop is the recipe, line for line"
lecture.source(cartlib.core.id3.id3)

# %% [markdown]
# It is the recipe, line for line. Every node is born a leaf of its majority, so to "make a leaf" it
# need only move on. `attributes` lists each attribute's values, and says how to choose among them,
# so far by gain. Each of the `options` is an attribute with its gain, and `branch_out` makes a
# child for each value of the one chosen. (`may_split` also applies a depth limit, if you set one.)
#
# ## Empty branches, ties, and running out of attributes
#
# The recipe has two cases that tennis never met. The restaurant shows one of them.

# %% alt="The restaurant tree, which tests Patrons, Hungry, Type and FriSat, and has an empty leaf for French." slide="An empty branch, as for French, takes its parent's majority"
visits = cartlib.load_restaurant()
wait = visits.pop("WillWait")
restaurant = ID3Tree().fit(visits, wait)
restaurant

# %% [markdown]
# Find the leaf with no rows. No visit was to a full French restaurant while hungry, so that is an
# **empty branch**. It takes the majority of its parent, the closest evidence that we have. Here the
# parent is tied, and a tie goes to the class that sorts first. A value that appears nowhere in
# training has no branch at all, and likewise gets the majority of the node where it is stuck.
#
# If you grow this tree by hand, yours may differ and still be right. Here is the choice among the
# full restaurants.

# %% slide="Gains can tie, so your tree may differ and still be right"
restaurant.candidate_splits(visits, wait, node=1)[["feature", "gain"]].head(6)

# %% [markdown]
# Five attributes tie, at 0.252 bits. We take the first column, `Hungry`, but any of the five is
# ID3.
#
# The other ending comes when the *attributes run out*. Add two days that look exactly like the
# first one, but on which we did play.

# %% slide="When the attributes run out, the majority decides"
again = pd.concat([days, days.iloc[[0, 0]]])
noisy = ID3Tree().fit(again, [*play, "Yes", "Yes"])
noisy.explain(days.iloc[0])


# %% [markdown]
# No question can separate identical days, so the last node stays mixed and its majority wins. This
# happens whenever the labels are noisy, or an attribute that matters was not recorded.
#
# ## Noise, and pruning
#
# Noise does more harm than a few mixed leaves. ID3 goes on asking until it has explained every
# mistake in the labels. To see it, we invent more days, label them by the tennis tree, and then
# flip about one label in seven.

# %%
def noisy_days(n, rng):
    weather = days.apply(lambda values: rng.choice(values.unique(), n))
    flipped = rng.random(n) < 1 / 7
    return weather, np.where((tennis.predict(weather) == "Yes") ^ flipped, "Yes", "No")


rng = np.random.default_rng(0)
training, held_out = noisy_days(100, rng), noisy_days(100, rng)
bushy = ID3Tree().fit(*training)


# %% [markdown]
# The cure is lecture 04's. A weakest link can have any number of children, so an ID3 tree has a
# pruning path too. We score each of its subtrees on the held-out days, and keep the best, or the
# smallest of those that tie.

# %% alt="The ID3 tree grown on noisy days, with many leaves, beside its pruned version of five." slide="Pruning on held-out days removes what only the noise put in"
def pruned_on(held_out, tree):
    subtrees = [tree.prune(alpha=alpha) for alpha in tree.pruning_path()["alpha"][::-1]]
    return max(subtrees, key=lambda subtree: subtree.score(*held_out))


figures.before_and_after(bushy, pruned_on(held_out, bushy))


# %% [markdown]
# On the left is the shape of the grown tree. Most of it is twigs that describe the flipped labels.
# Those flips do not recur on the held-out days, so the twigs go, and we have the tennis tree back.
# Having helped to choose, those days can no longer test. So we count the mistakes on fresh ones,
# and repeat it all 50 times.

# %% slide="On average the pruned tree is smaller, and wrong less often"
def trial(seed):
    rng = np.random.default_rng(seed)
    training, held_out, fresh = (noisy_days(n, rng) for n in (100, 100, 1000))
    grown = ID3Tree().fit(*training)
    trees = {"grown": grown, "pruned": pruned_on(held_out, grown)}
    return pd.DataFrame(
        {name: [t.get_n_leaves(), 1 - t.score(*fresh)] for name, t in trees.items()},
        ["leaves", "error rate"],
    )


(sum(map(trial, range(50))) / 50).T


# %% [markdown]
# On average 25.9 leaves become 6.4, and the error falls from 0.225 to 0.156. No tree could do much
# better, since one fresh label in seven is flipped as well.
#
# ## Does the choice of attribute matter?
#
# Whatever attributes we choose, the recipe ends by fitting the training rows as well as they can be
# fitted. What changes is the size of the tree. Let us compare four ways to choose: the attribute
# with the fewest values, the one with the most, the one with the largest gain, and any one at
# random. An empty branch has learned nothing, so we count only the leaves that hold rows.

# %% slide="The way that we choose attributes decides the tree's size"
def size(criterion, seed=0):
    nodes = ID3Tree(criterion=criterion, random_state=seed).fit(visits, wait).nodes()
    return {"leaves": len(nodes.query("leaf and n > 0")), "tests": len(nodes.query("not leaf"))}


sizes = pd.DataFrame({name: size(name) for name in ("least_values", "most_values", "gain")})
sizes

# %% alt="A histogram of the sizes of random trees, with the gain's tree near its small end and the other two rules at its large end." slide="Gain gives a small tree, but a few random trees are smaller"
at_random = [size("random", seed)["leaves"] for seed in range(500)]
figures.tree_sizes(sizes.loc["leaves"], at_random)

# %% [markdown]
# Choosing by gain gives 7 leaves, from 4 tests. The fewest values and the most values both give 12
# leaves, from 11 tests and from 7, and a random choice typically gives 10. Gain is the only one of
# the four that looks at the classes, and it shows. But notice the far left of the histogram: a few
# random trees have just 6 leaves.
#
# Why prefer the small one? **Ockham's razor** says to choose the simplest explanation that fits the
# facts. There is a counting argument behind it. Large trees are so numerous that some will fit
# twelve visits by pure coincidence. Small trees are few, so when one of them fits, it is less
# likely to be luck.
#
# As those lucky random trees show, greedy search does not promise the smallest tree. It can even
# miss by a wide margin. In the next table the class is one when exactly one of `a` and `b` is, a
# rule called **XOR**, for *exclusive or*. The attribute `hint` is a copy of the class that is
# sometimes wrong.

# %% slide="In XOR, the attributes that matter gain nothing alone"
puzzle = pd.DataFrame([*product([0, 1], repeat=2)] * 3, columns=["a", "b"]).astype(bool)
xor = (puzzle["a"] ^ puzzle["b"]).rename("a XOR b")
puzzle["hint"] = xor ^ (puzzle.index < 4)
ID3Tree().fit(puzzle, xor).candidate_splits(puzzle, xor)[["feature", "gain"]]

# %% alt="Two trees for XOR: the greedy one takes the hint first and has eight leaves, and the smallest has four." slide="So greedy search takes the hint, and misses the smallest tree"
trees_side_by_side(
    {"greedy": ID3Tree().fit(puzzle, xor), "smallest": ID3Tree().fit(puzzle[["a", "b"]], xor)},
    ratios=[2, 1],
)

# %% [markdown]
# ID3 reports its gains in bits per row, as lecture 06 did. Alone, `a` and `b` each have zero gain
# at the root, so ID3 takes the hint. Then it must solve XOR on both sides anyway, and ends with
# eight leaves where four would do. The right-hand tree also shows why our learners go on splitting
# at zero gain: otherwise they could not learn XOR at all.
#
# ## Numbers, and ID3 beside CART
#
# A branch for each value of a measurement would be the serial number of lecture 06 all over again.
# So for a numeric attribute ID3 borrows CART's move: sort the rows, try a threshold in each gap,
# and let the best one compete with the other attributes.

# %% slide="A number is cut at a threshold, and can be cut again"
warmth = pd.DataFrame({"Degrees": [5, 9, 16, 22, 27, 32]})
ID3Tree().fit(warmth, ["No", "No", "Yes", "Yes", "Yes", "No"]).to_text()

# %% [markdown]
# A threshold does not use its attribute up. This tree cuts `Degrees` twice, once for too cold and
# once for too hot.
#
# CART, in turn, handles a category by dividing its values into two groups. Here are both methods on
# the tennis data, each growing by entropy.

# %% alt="ID3's tennis tree of five leaves beside CART's deeper tree of seven." slide="On the same days, CART's two-way splits make a deeper tree"
trees_side_by_side(
    {"ID3": tennis, "CART": ClassificationTree(criterion="entropy").fit(days, play)}, height=5.4
)

# %% [markdown]
# Both fit all the days. CART keeps the rainy and sunny days together at first, and has to come back
# to `Outlook` later, so here its tree is deeper and has seven leaves to ID3's five. Multiway splits
# are the neater when each value really behaves differently. Their danger is that they scatter the
# rows: after one split on twenty values, each branch has little left to learn from. A binary split
# divides the rows only as far as it needs to, and that is why most modern libraries use it.
#
# ## What can a tree express?
#
# A stump with a branch for each value can give any answer for each value, so it can be *any*
# function of one attribute. With a second attribute under every branch, a tree of depth two can be
# any function of those two. There are 16 ways to label the four combinations of two yes-or-no
# attributes. Let us try them all.

# %%
two_bits = list(product([0, 1], repeat=2))
scores = [
    ID3Tree(max_depth=2).fit(two_bits, labels).score(two_bits, labels)
    for labels in product([0, 1], repeat=4)
]
len(scores), min(scores)


# %% [markdown]
# `score` is the **accuracy**, the share of rows classified correctly, and it is perfect every time.
# The same argument goes on: any **Boolean function**, that is, any yes-or-no rule on yes-or-no
# attributes, fits in a tree with one leaf for each combination.
#
# The catch is the size. "Are all $d$ attributes true?" is settled by the first false one.
# **Parity**, "is an odd number of them true?", is never settled until the last, since flipping any
# one attribute flips the answer. So every path must test everything.

# %% alt="Leaves against attributes on a logarithmic axis: parity doubles with each, majority nearly so, and all-true grows by one." slide="A tree can express any rule, but only some rules briefly"
def leaves_needed(d):
    bits = np.array(list(product([0, 1], repeat=d)))
    rules = {
        "all true": bits.all(axis=1),
        "majority": 2 * bits.sum(axis=1) > d,
        "parity": bits.sum(axis=1) % 2,
    }
    return {name: ID3Tree().fit(bits, labels).get_n_leaves() for name, labels in rules.items()}


figures.growth_of_size(pd.DataFrame([leaves_needed(d) for d in range(1, 11)], range(1, 11)))

# %% [markdown]
# The vertical axis is logarithmic. With ten attributes, "all true" takes 11 leaves and parity takes
# $2^{10} = 1024$, one for every possible row. Such a tree has only memorised a table: leave one row
# out of its training, and nothing tells it the answer there. A simple majority vote of the
# attributes is nearly as bad. Trees are compact when a few attributes settle each case, and clumsy
# when the answer is spread thinly over many.
#
# Images are the great example of the second kind. Here are handwritten digits of eight by eight
# pixels. We compare a tree with a small **neural network**, a model built from layers of weighted
# sums of all its inputs.

# %% slide="On handwritten digits, a network beats a tree"
pixels, digit = load_digits(return_X_y=True)
train, test, train_digit, test_digit = train_test_split(pixels / 16, digit, random_state=0)
models = {"tree": ID3Tree(), "network": MLPClassifier(50, learning_rate_init=0.01, random_state=0)}
pd.Series(
    {
        name: f"{m.fit(train, train_digit).score(test, test_digit):.0%}"
        for name, m in models.items()
    },
    name="test accuracy",
)

# %% alt="Six handwritten digits, with the few pixels that the tree reads outlined in red." slide="The tree reads only a few pixels, and no one pixel means much"
figures.pixels_read(models["tree"], test[:6], test_digit[:6])

# %% [markdown]
# On digits that neither has seen, the tree is right 84% of the time and the network 97%. The red
# squares show why. They are all the pixels that the tree reads on its way to a leaf. No single
# pixel means much, and if a stroke shifts by one square, the answers change and the image goes down
# another path. The network weighs the faint evidence of all the pixels together. Trees do best when
# each column has a meaning of its own, as in the next lecture.
#
# ## What to remember
#
# ID3 picks the attribute with the largest gain, branches on all its values, and repeats. A node
# that cannot go on answers with a majority, and with noisy labels the tree needs pruning. Choosing
# by gain tends to give small trees, but not the smallest. A tree can express any rule, yet only
# some rules briefly.
#
# ## Exercises
#
# **7a.** Suppose that the root had asked about `Humidity`. From the table of days, work out the
# gain of `Outlook` among those of high humidity.

# %%
check("7a")

# %% [markdown]
# **7b.** The forecast is lost. How many leaves does ID3 grow without `Outlook`, counting the
# empty ones? Are they all pure?

# %%
check("7b")

# %% [markdown]
# **7c.** How many leaves does the smallest tree for "all five attributes are true" have?

# %%
check("7c")

# %% [markdown]
# **7d.** A fifth way to choose is `criterion="gain_ratio"`. Does it give a smaller restaurant tree
# than the gain does?
#
# ## Solutions

# %%
solution("7a")

# %%
solution("7b")

# %%
solution("7c")

# %%
solution("7d")

# %% [markdown]
# Enough of toy tables. Next we take real patients, gaps and all:
# [08 The Heart study](08_heart.ipynb).
