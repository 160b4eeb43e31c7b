"""The usual mistakes in lab A, each as an edit to the solution."""

from .steps import Mistake
from .trial import CHANGED, RECURSES

EMPTY_CHILD = (
    "A test sends every row the same way, which leaves an empty child. Cut only between two "
    "different values. If there are none, there is no split."
)
OFF_CENTRE = "Put the threshold in the middle of its gap, halfway between two neighbouring values."
AVERAGED = (
    "A plain average gives a small child as much say as a large one. Weight each by its rows."
)
DIVIDED = "This is the trap of lecture 05. Multiply each impurity by its size; do not divide."
IGNORED = "Use the `impurity` that you are given. It is not always Gini."
COUNTS = "Divide the counts by the number of rows, to get shares."

# Pieces of code that several edits share.
THRESHOLDS = "(values[:-1] + values[1:]) / 2"
WEIGHTED = "len(child) * impurity(child)"
PER_ROW = "impurity(child) / len(child)"

GINI = [
    Mistake("Subtract the sum of squares from 1.", {"1 - np.sum": "np.sum"}),
    Mistake(COUNTS, {"counts / len(y)": "counts"}),
    Mistake("Divide by the number of rows, not of classes.", {"len(y)": "len(counts)"}),
    Mistake(
        "Keep all the digits. Small gains must be told apart.",
        {"1 - np.sum(shares**2)": "round(1 - np.sum(shares**2), 3)"},
    ),
    Mistake("That is the error rate. Gini uses every share.", {"np.sum(shares**2)": "max(shares)"}),
    Mistake(
        "2p(1 - p) holds only for two classes. Add up over all of them.",
        {"1 - np.sum(shares**2)": "2 * shares[0] * (1 - shares[0])"},
    ),
]
ENTROPY = [
    Mistake("That is in nats. For bits, take logarithms to base 2.", {"log2": "log"}),
    Mistake("Take logarithms to base 2, not to base 10.", {"log2": "log10"}),
    Mistake("The logarithm of a share is negative, so change the sign.", {"-np.sum": "np.sum"}),
    Mistake("Weight each logarithm by its class's share.", {"shares * np": "np"}),
    Mistake(COUNTS, {"counts / len(y)": "counts"}),
    Mistake(
        "The logarithm of zero is undefined. Leave out the classes that are absent.",
        {"counts / len(y)": "np.append(counts, 0) / len(y)"},
    ),
]
GAIN = [
    Mistake(
        "That is Δi. The gain is Δi times the number of rows in the node.",
        {"before - after": "(before - after) / len(y)"},
    ),
    Mistake(
        "Multiply each impurity by its number of rows. A large child must count for more.",
        {"len(y) * ": "", WEIGHTED: "impurity(child)"},
    ),
    Mistake(AVERAGED, {WEIGHTED: "len(y) * impurity(child) / 2"}),
    Mistake(AVERAGED, {"len(y) * ": "", WEIGHTED: "impurity(child) / 2"}),
    Mistake(DIVIDED, {"len(y) * impurity(y)": "impurity(y)", WEIGHTED: PER_ROW}),
    Mistake(DIVIDED, {"len(y) * impurity(y)": "impurity(y) / len(y)", WEIGHTED: PER_ROW}),
    Mistake(DIVIDED, {WEIGHTED: PER_ROW}),
    Mistake(
        "`left` has an entry for every row. The left child's size is `left.sum()`.",
        {"len(child)": "len(left)"},
    ),
    Mistake("That is what remains. Subtract it from the parent's.", {"before - after": "after"}),
    Mistake("Subtract the children from the parent.", {"before - after": "after - before"}),
    Mistake(IGNORED, {"impurity(": "gini("}),
    Mistake(
        "Here `impurity` takes the rows' classes, not their counts.",
        {
            "impurity(y)": "impurity(np.unique(y, return_counts=True)[1])",
            "impurity(child)": "impurity(np.unique(child, return_counts=True)[1])",
        },
    ),
]
BEST_SPLIT = [
    Mistake(EMPTY_CHILD, {THRESHOLDS: "np.r_[values[0] - 1, values[:-1] + np.diff(values) / 2]"}),
    Mistake(EMPTY_CHILD, {"np.unique": "np.sort"}),
    Mistake(OFF_CENTRE, {THRESHOLDS: "values[1:]"}),
    Mistake(OFF_CENTRE, {THRESHOLDS: "values[:-1]", "column <": "column <="}),
    Mistake(
        "Sort the values, so that the gaps are between neighbours.", {"np.unique": "pd.unique"}
    ),
    Mistake("Take the largest gain, not the smallest.", {"max(": "min("}),
    Mistake("Search every feature before you choose.", {"in X:": "in X.columns[:1]:"}),
    Mistake(
        "The best so far is forgotten at each new feature. Keep it across all of them.",
        {"in X:": "in X.columns[-1:]:"},
    ),
    Mistake(
        "A split that gains nothing is still a split, and may open the way to a good one, as on "
        "the chessboard of lecture 04. Start the best gain below zero.",
        {"max(gains,": "max([cut for cut in gains if gains[cut] > 1e-9],"},
    ),
    Mistake(IGNORED, {"threshold, impurity)": "threshold, gini)"}),
    Mistake(CHANGED, {"gains = {}": "gains = {}; y.sort()"}),
]
GROW = [
    Mistake("A pure node is finished. Make it a leaf.", {" and len(classes) > 1": ""}),
    Mistake("The tree is one level too deep. Depth 0 means a leaf.", {"depth > 0": "depth >= 0"}),
    Mistake("The tree stops one level early. Depth 1 allows one test.", {"depth > 0": "depth > 1"}),
    Mistake("The children must be grown with one less depth.", {"depth - 1": "depth"}),
    Mistake("A leaf predicts its commonest class.", {"classes[counts.argmax()]": "y[0]"}),
    Mistake("A leaf predicts its commonest class.", {"counts.argmax()": "0"}),
    Mistake("The rows below the threshold go left.", {"< threshold": ">= threshold"}),
    Mistake(
        "Rows with equal features cannot be parted, so `best_split` returns None. Make a leaf.",
        {"split is None": "depth == 0 or len(classes) == 1"},
    ),
    Mistake(
        "A feature may be tested again further down, so hand the children every column.",
        {"X[left]": "X[left].drop(columns=feature)", "X[~left]": "X[~left].drop(columns=feature)"},
    ),
    Mistake(IGNORED, {"y, impurity)": "y, gini)"}),
    Mistake(RECURSES, {"X[left], y[left], depth - 1": "X, y, depth"}),
]
PREDICT = [
    Mistake(
        "A row exactly on the threshold goes right: the test is <, not <=.",
        {"] < node": "] <= node"},
    ),
    Mistake("The rows below the threshold go left.", {"] < node": "] >= node"}),
    Mistake(
        "A table's index need not count its rows. To go by position, use `iloc`.",
        {'X.to_dict("records")': "(X.loc[i] for i in range(len(X)))"},
    ),
    Mistake(
        "Start again from the root for each row.",
        {"        node = tree\n": "", "predictions = []": "predictions, node = [], tree"},
    ),
]
