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
# # 00 Start here
#
# A decision tree predicts by asking a short series of questions. This course shows how a computer
# finds those questions, when to believe the answers, and what to do when one tree is not enough.
# You need basic probability and some pandas. Here is your first tree, for heart disease.

# %% alt="A tree that asks about Thal and then ChestPain; its leaf for an abnormal scan without chest pain is 89% ill." slide="A tree predicts by asking a short series of questions"
import cartlib

heart = cartlib.load_heart()
cartlib.ClassificationTree(max_leaf_nodes=3).fit(heart.drop(columns="AHD"), heart["AHD"])

# %% [markdown] slide="The course goes from numbers to classes, and then puts trees to work | | One notation serves all the lectures"
# `AHD` is the diagnosis, and `Thal` is the result of a scan. Start at the top and follow the
# branches that fit a patient. Each box gives its patients' commonest diagnosis, and the share who
# had it. Of the 91 patients who end at the bottom left, 89% had the disease.
#
# | Predicting a number | Predicting a class | Trees at work |
# |---|---|---|
# | [01 A regression tree](01_regression_tree.ipynb) | [05 Classes and impurity](05_classification_impurity.ipynb) | [09 Strengths and limits](09_strengths_and_limits.ipynb) |
# | [02 Why a leaf predicts its mean](02_leaf_mean.ipynb) | [06 Information gain](06_information_gain.ipynb) | [10 Forests and boosting](10_ensembles.ipynb) |
# | [03 Growing a tree](03_recursive_splitting.ipynb) | [07 ID3](07_id3.ipynb) | [11 Your own data](11_your_own_data.ipynb) |
# | [04 Pruning](04_pruning.ipynb) | [08 The Heart study](08_heart.ipynb) | [12 Rare classes and costs](12_rare_classes.ipynb) |
# | | | [13 By hand, and beyond](13_by_hand_and_beyond.ipynb) |
#
# **Labs.** To write the algorithms yourself, take [lab B](lab_b_pruning.ipynb) after lecture 04,
# [lab A](lab_a_classifier.ipynb) after lecture 05, and [lab C](lab_c_ensembles.ipynb) after
# lecture 10.
#
# **Running.** `python3 course.py open` starts JupyterLab. In a lecture, choose *Run ▸ Run All
# Cells*; that also wakes the sliders and the exercises. The package is turned into machine code the
# first time that it runs, so your first tree may take a quarter of a minute. Later ones start at
# once.
#
# **Editing.** Change any cell and press Shift+Enter. Saving updates both the notebook and its twin
# `.py` file. The functions that lectures display are the ones that run, in the folder
# `cartlib/core`: edit one, choose *Kernel ▸ Restart Kernel*, and see what changes. Those that grow
# a tree become machine code, which allows only loops and arithmetic. To use NumPy freely there, or
# `print`, or JupyterLab's debugger, run this line in a cell, at any time:
#
# ```text
# %env NUMBA_DISABLE_JIT=1
# ```
#
# The same source then runs as plain Python, and grows the same trees, only slowly. That lasts until
# you set it to 0, or restart the kernel.
#
# **Updating.** `python3 course.py update` fetches the newest course, and first puts your own
# versions in the folder `my_work`.
#
# **Sources.** "ISLR" is chapter 8 of *An Introduction to Statistical Learning*, by James, Witten,
# Hastie and Tibshirani, whose examples we rebuild. "rpart" is the standard tree package of R.
#
# | Notation | Meaning | Notation | Meaning |
# |---|---|---|---|
# | $n$, $d$ | rows, features | $T$, $\lvert T \rvert$ | a tree, its number of leaves |
# | $x_i$, $y_i$ | features and target of row $i$ | $t$, $n_t$ | a node, its number of rows |
# | $X_j$, $s$ | feature $j$, a threshold on it | $R(t)$, $R(T)$ | risk: the training loss of a node, of a tree |
# | $R_m$, $c_m$ | region $m$, its prediction | $\alpha$, $K$ | the price of a leaf, the number of folds |
# | $f$, $h$ | the truth, our hypothesis | $i(t)$, $H$ | impurity of a node, entropy in bits |
# | $C$, $p_k$ | classes, the share of class $k$ | $\ln$, $\log_2$ | natural and base-two logarithms |
#
# The [glossary](../docs/glossary.md) lists every term that the lectures set in bold.
#
# Begin with [01 A regression tree](01_regression_tree.ipynb).
