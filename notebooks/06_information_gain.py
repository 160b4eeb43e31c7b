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
# # 06 Information gain
#
# **How much does a question tell us?** In a game of twenty questions, some are worth more than
# others. Claude Shannon found a way to measure that worth, in bits. It explains the odd-looking
# formula for entropy, gives a tree a natural reason to prefer one split to another, and has one
# weakness that you should know about.

# %%
import numpy as np
import pandas as pd
from backstage import check, practise, solution
from backstage import lecture_06 as figures
from backstage.common import bars

import cartlib
from cartlib import conditional_entropy, entropy, gain_ratio, information_gain, lecture

lecture.setup()

# %% [markdown] slide="The rarer an outcome, the greater its surprisal, in bits | Entropy is the average surprisal"
# ## Surprisal and entropy
#
# News of something certain tells us nothing, and news of something rare tells us a lot. Also, two
# independent pieces of news should tell us the sum of what each does, although their probabilities
# multiply. A logarithm turns products into sums, so we define the **surprisal** of an outcome of
# probability $p$ as
#
# $$\log_2 \frac 1p = -\log_2 p .$$
#
# Its unit is the **bit**, the surprise of one toss of a fair coin. An outcome with probability
# $1/8$ is as surprising as three heads in a row: three bits. (With natural logarithms the unit is
# the *nat*. Mixing up the two is the commonest slip in this subject.)
#
# The **entropy** of a variable $Y$ is its *average* surprisal:
#
# $$H(Y) = -\sum_k p_k \log_2 p_k .$$

# %% alt="Surprisal rises without limit as an outcome gets rarer, and the entropy of two classes peaks at one bit for a fair coin." slide="Rare outcomes surprise most, but a fair coin is hardest to predict"
figures.surprise()

# %% [markdown]
# On the left, surprisal grows without limit as an outcome gets rarer. On the right is the entropy
# of two classes. A lopsided coin now and then springs a large surprise, but mostly does the
# expected thing, so its average is low: 0.469 bits when one side comes up nine times in ten. The
# fair coin is the hardest to predict, at one bit.
#
# ## Entropy is the length of a message
#
# Bits are more than a figure of speech. Suppose that we must report a long run of outcomes A, B, C,
# D in zeros and ones, and that their probabilities are $1/8$, $1/8$, $1/4$ and $1/2$. Two digits
# for each outcome would do. But we can do better by giving short codes to common outcomes.
#
# **Huffman's method** finds the best such code. Join the two rarest outcomes into a group, to be
# told apart by one last digit. Treat the group as a single outcome, and repeat.

# %% slide="Huffman's method joins the two rarest outcomes, again and again"
lecture.source(cartlib.core.information.huffman)

# %% [markdown]
# A group is its total chance and its outcomes. The list is kept as a *heap*, from which `heappop`
# always takes the smallest. Codes grow at the front, because the last groups to be joined are the
# first to be told apart.

# %% slide="Here each length is the surprisal, so their average is the entropy"
chances = pd.Series({"A": 1 / 8, "B": 1 / 8, "C": 1 / 4, "D": 1 / 2}, name="p")
code = pd.Series(cartlib.huffman_code(chances))
chances.to_frame().assign(code=code, length=code.str.len(), surprisal=-np.log2(chances))

# %% alt="Huffman's code as a tree: the commonest outcome is one step from the root, and the two rarest are three." slide="A code is a tree of questions, shortest for the commonest outcome"
figures.code_tree(code, chances)

# %% [markdown]
# The code is a tree of yes-or-no questions. No outcome's code is the start of another's, so a
# message can be read without spaces. The lengths are 3, 3, 2 and 1, and each equals its outcome's
# surprisal.

# %%
chances @ code.str.len(), entropy(chances)

# %% [markdown]
# So the average length is the entropy, 1.75 bits. The match is exact because these probabilities
# are powers of one half. In general no code beats the entropy, and Huffman's comes within one bit
# of it. Coding whole runs of outcomes together shrinks even that gap, which is how the lopsided
# coin can cost under one digit a toss. **Entropy is the fewest yes-or-no questions per outcome that
# it takes, in the long run, to learn the outcomes.**

# %%
lecture.source(cartlib.core.impurity.entropy_of)

# %% [markdown] slide="Conditional entropy is what remains after a question, on average | Information gain is the number of bits that the question saves"
# The package works from counts. Put $p_k = n_k / n$ into the definition and it becomes
# $\big(n \log_2 n - \sum_k n_k \log_2 n_k\big) / n$. Logarithms are slow, but those of whole
# numbers can be looked up in a `table`.
#
# ## Conditional entropy and information gain
#
# Let $Y$ be the class and $X$ a feature; in this tradition a feature is also called an
# **attribute**. Once we hear that $X$ has the value $v$, only the rows with that value matter. The
# entropy of the class among them is written $H(Y \mid X = v)$. Before we ask, we do not know which
# answer will come, so we average over the answers. That is the **conditional entropy**,
#
# $$H(Y \mid X) = \sum_v P(X = v) \, H(Y \mid X = v).$$
#
# The **information gain** is the number of bits that the question saves:
#
# $$\operatorname{Gain}(Y; X) = H(Y) - H(Y \mid X).$$
#
# This is the $\Delta i$ of lecture 05, with entropy as the impurity. Take 30 rows, with classes
# (16, 14), and a question that divides them into (4, 13) and (12, 1).

# %% alt="Two bars, as wide as the children and as high as their entropies, under a line at the parent's entropy." slide="The blue area is the entropy that remains, and the pale is the gain"
x = np.repeat(["left", "left", "right", "right"], [4, 13, 12, 1])
y = np.repeat(["first", "second", "first", "second"], [4, 13, 12, 1])
figures.before_and_after(x, y)

# %% slide="The gain is the parent's entropy less the children's weighted average"
bits = {"parent": entropy([16, 14]), "left": entropy([4, 13]), "right": entropy([12, 1])}
bits |= {"H(Y | X)": conditional_entropy(x, y), "gain": information_gain(x, y)}
pd.Series(bits, name="bits").map("{:.4f}".format)

# %% [markdown]
# The parent has 0.997 bits. To get three decimals right, carry a fourth along the way. The
# children's weighted average is
#
# $$\frac{17}{30} \times 0.7871 + \frac{13}{30} \times 0.3912 = 0.616,$$
#
# so the gain is $0.997 - 0.616 = 0.381$ bits. In the picture each child is as wide as its share of
# the rows, so the blue area is the entropy that remains, and the pale area, up to the parent's
# entropy, is the gain.
#
# Here is that weighted average in the package. Each row of `counts` holds one answer's classes,
# `sizes` holds each answer's number of rows, and `entropy_of_counts` is `entropy_of` with the
# counts added up for it.

# %% slide="The package weights each answer's entropy by its size"
lecture.source(cartlib.core.information.remaining_entropy)

# %% [markdown] slide="The gain runs both ways: it is the mutual information"
# Information theorists call the gain **mutual information**, because it runs both ways. Learning
# both variables takes the same number of bits, $H(X, Y)$, in either order:
# $H(X) + H(Y \mid X) = H(Y) + H(X \mid Y)$. Rearranged, that says
#
# $$H(Y) - H(Y \mid X) = H(X) - H(X \mid Y).$$
#
# And if $X$ and $Y$ are independent, every answer leaves the class shares as they were, so the gain
# is zero.

# %%
information_gain(y, x), information_gain(["left", "left", "right", "right"], [0, 1, 0, 1])

# %% [markdown]
# With the roles swapped we get 0.381 again, and the independent pair gives nothing.
#
# ## Trap: "perfect information is one bit"
#
# If $Y$ determines $X$ completely, how large is their mutual information? It is tempting to say 1,
# as for a perfect correlation. Let each of three variables be asked about an exact copy of itself.

# %% slide="Trap: perfect information is the whole entropy, not always one bit"
variables = {"fair coin": [0, 1], "lopsided coin": [0] * 9 + [1], "eight-sided die": range(8)}
pd.Series({name: information_gain(v, v) for name, v in variables.items()}, name="bits")

# %% [markdown]
# When $Y$ determines $X$, nothing remains: $H(X \mid Y) = 0$. So the information is $H(X)$, all
# that there was to learn. The fair coin happens to give one bit. For the lopsided coin it is 0.469,
# and for the die it is 3. Judge a gain against the entropy that you started with.
#
# ## Which question first?
#
# Ross Quinlan's best-known example records the weather on 14 days, and whether it suited a game of
# tennis.

# %% slide="Tennis: Outlook settles the overcast days, and leaves the rest mixed"
days = cartlib.load_play_tennis()
play = days.pop("PlayTennis")
counts = pd.crosstab(days["Outlook"], play, margins=True).drop(columns="All")
counts.assign(entropy=counts.apply(entropy, axis=1).map("{:.4f}".format))

# %% [markdown] slide="Weight each branch by its days to get the gain of Outlook"
# Nine days were a yes and five a no. The four overcast days all agree, while the rainy and the
# sunny days are each split three to two. So the gain of `Outlook` is
#
# $$\begin{aligned}
# 0.9403 - \Big(\frac{4}{14} \times 0 &+ \frac{5}{14} \times 0.9710 \\
# &+ \frac{5}{14} \times 0.9710\Big) = 0.247 .
# \end{aligned}$$

# %% alt="The entropy left by each of four weather attributes, as bars under the starting entropy; Outlook leaves the least." slide="Of the weather's attributes, Outlook gains most"
figures.every_attribute(days, play)

# %% [markdown]
# The panels are drawn like the one before. Some bars now rise above the dashed line, so the gain is
# the pale area *minus* the blue above the line. `Outlook` gains most. `Humidity` gains 0.152,
# `Wind` 0.048 and `Temperature` only 0.029. Notice that the cool days are a little purer than the
# whole, and the hot days *less* pure. One answer can raise our uncertainty; the average over all
# answers never does.
#
# A second classic, from Russell and Norvig, asks whether to wait for a table at a restaurant. In
# twelve visits they waited six times.

# %% alt="The entropy left in the restaurant data: two of Patrons' three branches are pure, and every branch of Type is evenly mixed." slide="At the restaurant, Patrons tells us much and Type nothing"
visits = cartlib.load_restaurant()
wait = visits.pop("WillWait")
figures.every_attribute(visits[["Patrons", "Type"]], wait)

# %% [markdown]
# `Patrons`, how busy the place is, settles half of the visits outright and gains 0.541 of the one
# bit. `Type` has more branches, but each is split evenly, so it gains nothing at all.
#
# ## Gain favours many values
#
# Give each day of tennis a serial number, and offer that as an attribute.

# %% alt="A bar chart of information gain, in which the serial number Day is far ahead of Outlook." slide="Gain favours many values: a serial number wins"
with_id = days.assign(Day=[f"D{number}" for number in range(1, 15)])
bars(
    with_id.apply(information_gain, y=play).sort_values(ascending=False), "information gain (bits)"
)


# %% [markdown] slide="The gain ratio charges for the bits that a question spends"
# `Day` wins by a mile. Every branch holds one row, so every branch is pure, and the gain is the
# whole 0.940 bits. Yet tomorrow's number will match no branch. The trouble is general: **gain
# favours attributes with many values**, because small groups look pure by chance.
#
# ## The gain ratio
#
# Quinlan's remedy is to charge for the question. Its **split information** is the entropy of the
# answer itself, $H(X)$, which is large when the rows are scattered over many branches. The **gain
# ratio** is the gain for each bit spent:
#
# $$\operatorname{GainRatio}(Y; X) = \frac{\operatorname{Gain}(Y; X)}{H(X)} .$$

# %% slide="At the restaurant, the ratio puts the serial number behind Patrons"
def weigh(table, target):
    spent = table.apply(lambda column: entropy(column.value_counts()))
    gain, ratio = table.apply(information_gain, y=target), table.apply(gain_ratio, y=target)
    return pd.DataFrame({"gain": gain, "split information": spent, "gain ratio": ratio})


weigh(visits.assign(Visit=range(12))[["Patrons", "Hungry", "Visit"]], wait)

# %% [markdown]
# At the restaurant it works. The serial number gains a full bit but spends $\log_2 12 = 3.585$, so
# its ratio of 0.279 falls behind the 0.371 of `Patrons`. Now back to tennis, with one more silly
# attribute: whether it is the first day.

# %% slide="At tennis it fails: two useless attributes still beat Outlook"
weigh(with_id.assign(FirstDay=with_id["Day"] == "D1"), play)

# %% [markdown]
# Here the ratio fails twice. `Day` is cut down to 0.247, but that still beats the 0.156 of
# `Outlook`. And `FirstDay` beats them both, with 0.305. It gains little, but it hardly divides the
# rows, so it spends almost nothing. Quinlan's later program, C4.5, guards against this second
# failure by considering only attributes whose gain is at least average; once `Day` is gone, that
# rules out `FirstDay`. Against the first, the sure defence is to leave identifiers out of the
# table.
#
# ## What to remember
#
# Entropy is the average surprise, and the shortest that a code can be, per outcome, in the long
# run. Information gain is the part of it that a feature removes. It is symmetric, zero under
# independence, and at most the entropy that you began with. It flatters features with many values,
# and the gain ratio corrects that only in part.
#
# ## Exercises
#
# **6a.** What is the entropy, in bits, of a node with class counts (2, 1, 1)?

# %%
check("6a")

# %% [markdown]
# **6b.** Among the five sunny days, the two hot ones are a no, the cool one is a yes, and the two
# mild ones are one of each. What does `Temperature` gain there?

# %%
check("6b")

# %% [markdown]
# **6c.** `Price` divides the twelve visits into three groups, with class counts (4, 3), (0, 2) and
# (2, 1). Work out its gain ratio by hand.

# %%
check("6c")

# %% [markdown]
# **6d.** Practise until it is easy. Every seed brings fresh problems.

# %%
practise("6d", "information_gain", seed=0)

# %% [markdown]
# ## Solutions

# %%
solution("6a")

# %%
solution("6b")

# %%
solution("6c")

# %% [markdown]
# Ask the most informative question, then do the same in every branch, and you have a famous
# algorithm. Next: [07 ID3](07_id3.ipynb).
