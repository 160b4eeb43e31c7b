"""Every rule by which a tree is grown, pruned or asked, in the order in which to read them.

tree         how a row finds its leaf
leaf         what a leaf predicts, and its risk
impurity     how mixed a node is
ties         when two numbers count as equal
scan         the best cut along one order of a node's rows
split        the best split of a node, on any kind of column
levels       the subsets of a category
luck         what a category of many levels pays
chance       each node's random draws
grow         CART: split the root, and then its children
prune        the weakest link, and the nested subtrees
validate     cross-validation, to choose among them
information  information gain, and Huffman's code
id3          a branch for every value
forest       bootstrap samples, and the average of their trees
boost        small trees on residuals
bins         the coarser columns that boosting may use
candidates   the splits that lost, for those who want to see them

Whatever is imported from `engine` is bookkeeping; `engine/__init__.py` explains each such name in a
line. A function marked `@compiled` is turned into machine code, with all that it calls. Such code
may use loops, arithmetic and slices, but cannot make arrays, so it is handed those that it fills.
With NUMBA_DISABLE_JIT=1 it runs as the Python that it is.
"""
