"""The algorithms of the course, in the order in which to read them.

tree         how a row finds its leaf
leaf         what a leaf predicts, and its risk
impurity     how mixed a node is
scan         the best cut along one order of a node's rows
split        the best split of a node, on any kind of column
luck         what a category of many levels pays
grow         CART: split the root, and then its children
prune        the weakest link, and the nested subtrees
validate     cross-validation, to choose among them
information  information gain, and Huffman's code
id3          a branch for every value
forest       bootstrap samples, and the average of their trees
boost        small trees on residuals

Whatever is imported from `engine` is bookkeeping, and does what its name says. A function marked
`@compiled` is turned into machine code, with all that it calls. Such code may use loops, arithmetic
and slices, but cannot make arrays. With NUMBA_DISABLE_JIT=1 it runs as the Python that it is.
"""
