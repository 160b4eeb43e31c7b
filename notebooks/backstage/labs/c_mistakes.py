"""The usual mistakes in lab C, each as an edit to the solution."""

from .steps import Mistake
from .trial import CHANGED

NO_REPEATS = (
    "No row is ever drawn twice, so each sample is the whole table again. Draw with replacement."
)
LENGTH = "A sample has n row numbers, repeats included."
COUNTS = "Those are counts of how often each row was drawn. Return the row numbers themselves."
RANGE = "Rows are numbered from 0 to n - 1, in whole numbers."
UNEVEN = "Every row must have the same chance at every draw, the first and the last too."
OWN_RNG = (
    "Draw from the `rng` that you are given. Then each call gives a new sample, and the same seed "
    "gives the same ones."
)
IN_BAG = "Trees that saw a row are helping to predict it. Use only those whose samples missed it."
NEVER_OUT = "A row that is in every sample has no prediction. Leave it out of the mean."
SINGLE_TREES = "That is the error of single trees. Average a row's predictions, and then square."
RATE = "Add only `rate` times each tree's prediction."
UNSEEN = "~np.isin(np.arange(len(y)), rows)"

BOOTSTRAP = [
    Mistake(NO_REPEATS, {"replace=True": "replace=False"}),
    Mistake(LENGTH, {"rng.choice(": "np.unique(rng.choice(", "True)": "True))"}),
    Mistake(COUNTS, {"rng.choice(": "np.bincount(rng.choice(", "True)": "True), minlength=n)"}),
    Mistake(RANGE, {"return ": "return 1 + "}),
    Mistake(UNEVEN, {"choice(n,": "choice(n - 1,"}),
    Mistake(OWN_RNG, {"rng.choice": "np.random.default_rng().choice"}),
    Mistake(OWN_RNG, {"rng.choice": "np.random.default_rng(0).choice"}),
]
OWN_TREE = Mistake(
    "Grow each tree with the `grow` that you are given. It may not be a stump.",
    {"grow(": "grow(X, y).set_params(max_depth=1).fit("},
)
BAG = [
    OWN_TREE,
    Mistake("Every tree is grown on all the rows. Give each its sample.", {"[rows]": "[:]"}),
    Mistake("A row drawn twice must be there twice.", {"[rows]": "[np.unique(rows)]"}),
    Mistake("Take the same rows of `y` as of `X`.", {"y[rows]": "y"}),
    Mistake("Take the same rows of `X` as of `y`.", {"X.iloc[rows]": "X"}),
    Mistake("Row numbers are positions, not labels of the index. Use `X.iloc`.", {".iloc": ".loc"}),
    Mistake("`X[rows]` looks for columns. For rows, use `X.iloc[rows]`.", {".iloc": ""}),
]
AVERAGE = [
    Mistake("Average over the trees, to leave one number for each row.", {"axis=0": "axis=1"}),
    Mistake("That is the sum. Divide it by the number of trees.", {"np.mean": "np.sum"}),
    Mistake("Take the mean, not the median.", {"np.mean": "np.median"}),
]
OOB_ERROR = [
    Mistake(IN_BAG, {UNSEEN: "np.full(len(y), True)"}),
    Mistake("Those are the rows in the bag. Turn the test round.", {"~np.isin": "np.isin"}),
    Mistake(
        "Divide each row's total by the number of trees that missed it, not by all the trees.",
        {"n_trees[scored]": "len(trees)"},
    ),
    Mistake(NEVER_OUT, {"n_trees > 0": "n_trees >= 0"}),
    Mistake(NEVER_OUT, {"n_trees > 0": "n_trees >= 0", "n_trees[scored]": "n_trees.clip(1)"}),
    Mistake(NEVER_OUT, {"np.mean": "np.sum", "** 2)": "** 2) / len(y)"}),
    Mistake(
        SINGLE_TREES,
        {
            "tree.predict(X) *": "(y - tree.predict(X)) ** 2 *",
            "scored = n_trees > 0": "return sum(total) / sum(n_trees)",
        },
    ),
    Mistake(
        SINGLE_TREES,
        {
            "    scored = n_trees > 0\n": "    return np.nanmean([np.mean(np.delete("
            "y - tree.predict(X), rows) ** 2) for tree, rows in zip(trees, samples)])\n"
        },
    ),
    Mistake("That is the RMSE. Leave out the root.", {"** 2)": "** 2) ** 0.5"}),
]
BOOST = [
    OWN_TREE,
    Mistake("Fit each tree to the residuals, not to `y`.", {"y - score": "y"}),
    Mistake("A residual is the target less the prediction.", {"y - score": "score - y"}),
    Mistake(RATE, {"rate * tree": "tree"}),
    Mistake("Start from the mean of `y`.", {"y.mean()": "0.0"}),
    Mistake("The first residuals are measured from the mean.", {"len(y), start": "len(y), 0.0"}),
    Mistake("Update the predictions after each stage.", {"y - score": "y - start"}),
    Mistake("Add each tree to all those before it.", {"score + rate": "start + rate"}),
    Mistake(CHANGED, {"tree = grow(X, y - score)": "y -= score; score *= 0; tree = grow(X, y)"}),
]
ADD_UP = [
    Mistake(RATE, {"rate * np": "np"}),
    Mistake("The trees are only corrections. Add them to `start`.", {"start + ": ""}),
    Mistake("Boosting adds its trees up. It is bagging that averages.", {"np.sum": "np.mean"}),
    Mistake("The rate shrinks the trees, and not the start.", {"start + ": "rate * start + "}),
]
