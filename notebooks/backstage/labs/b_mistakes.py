"""The usual mistakes in lab B, each as an edit to the solution."""

from .steps import Mistake
from .trial import CHANGED, RECURSES

SIBLINGS = (
    "This is the trap of lecture 04: merging only sibling leaves. The weakest link may be a whole "
    "branch, so weigh every internal node."
)
OWN_ROWS = "That scores each tree on the rows that it was grown on. Score the fold left out."
HAS_SEEN = "The tree has seen the rows that score it. Grow it on the other folds alone."

BRANCH = [
    Mistake(
        "Add up the risks of the leaves alone. An internal node's risk is what it would cost as a "
        "leaf.",
        {"return left_risk": 'return node["risk"] + left_risk'},
    ),
    Mistake("Count the leaves, not all the nodes.", {"+ right_leaves": "+ right_leaves + 1"}),
    Mistake("A leaf counts as one leaf.", {'"risk"], 1': '"risk"], 0'}),
    Mistake("A leaf has a risk of its own, which need not be zero.", {'node["risk"], 1': "0, 1"}),
    Mistake(
        "A child may be a whole branch. Call `branch` on it.",
        {
            'branch(node["left"])': 'node["left"]["risk"], 1',
            'branch(node["right"])': 'node["right"]["risk"], 1',
        },
    ),
    Mistake(
        "Return the risk first, and the number of leaves second.",
        {'node["risk"], 1': '1, node["risk"]'},
    ),
    Mistake(RECURSES, {'branch(node["left"])': "branch(node)"}),
]
WEIGH_LINK = [
    Mistake(
        "Divide by the leaves lost, one fewer than the branch has.", {"(n_leaves - 1)": "n_leaves"}
    ),
    Mistake("That is the whole saving. Divide it by the leaves lost.", {" / (n_leaves - 1)": ""}),
    Mistake(
        "Subtract the branch's risk from the node's.",
        {'node["risk"] - risk': 'risk - node["risk"]'},
    ),
    Mistake(
        "The branch's risk is that of its leaves, which may lie far below the two children.",
        {"- risk)": '- node["left"]["risk"] - node["right"]["risk"])'},
    ),
    Mistake("Put brackets round the leaves less one.", {"(n_leaves - 1)": "n_leaves - 1"}),
]
WEAKEST_LINK = [
    Mistake(
        SIBLINGS,
        {"weigh_link(tree)": "weigh_link(tree) if branch(tree)[1] == 2 else np.inf"},
    ),
    Mistake(
        "That is the root's link. One further down may be weaker.",
        {'weakest_link(tree["left"]), weakest_link(tree["right"])': "np.inf"},
    ),
    Mistake("The node's own link competes too.", {"weigh_link(tree), ": ""}),
    Mistake("Look on the right as well as on the left.", {', weakest_link(tree["right"])': ""}),
    Mistake("A leaf has no link to cut. Give it infinity, which never wins.", {"np.inf": "0"}),
    Mistake(
        "The weakest link has the smallest g, not the largest.",
        {"min(": "max(g for g in (", '"right"]))': '"right"])) if g < np.inf)'},
    ),
]
PRUNE = [
    Mistake("At a tie we take the smaller tree: the test is <=, not <.", {"<= alpha": "< alpha"}),
    Mistake(
        "Prune the children first, and then weigh the link. A cut below a node changes its g.",
        {"weigh_link(kept)": "weigh_link(tree)"},
    ),
    Mistake(SIBLINGS, {"<= alpha": "<= alpha and branch(kept)[1] == 2"}),
    Mistake("Cut the links that save less than the price, not more.", {"<= alpha": "> alpha"}),
    Mistake(
        "Links below the root may be weak too. Prune both children, and keep what comes back.",
        {'kept["left"] = ': "", 'kept["right"] = ': ""},
    ),
    Mistake(CHANGED, {"dict(tree)": "tree"}),
]
PRUNING_PATH = [
    Mistake("Begin with the tree as it was given, at alpha 0.", {"[(0.0, n_leaves, risk)]": "[]"}),
    Mistake("Go on until only the root is left.", {"return path": "return path[:-1]"}),
    Mistake(
        "Each line is (alpha, leaves, risk), in that order.", {"n_leaves, risk)": "risk, n_leaves)"}
    ),
    Mistake(
        "Each alpha goes with the tree that is left after its cut. Prune first, and then measure.",
        {
            "path.append((alpha, n_leaves, risk))": "path.append(line)",
            "tree = prune(": "line = (alpha, n_leaves, risk); tree = prune(",
        },
    ),
]
CROSS_VALIDATE = [
    Mistake(OWN_ROWS, {"[held_out]": "[others]"}),
    Mistake(
        OWN_ROWS,
        {"[held_out]": "[others]", "/ len(y)": "/ len(y) / (len(set(fold)) - 1)"},
    ),
    Mistake(HAS_SEEN, {"grow(X[others], y[others])": "grow(X, y)"}),
    Mistake(HAS_SEEN, {"fold != k": "fold >= 0"}),
    Mistake(
        "The two parts have changed places. Grow on the other folds, and score this one.",
        {"held_out = fold ==": "held_out = fold !=", "others = fold !=": "others = fold =="},
    ),
    Mistake(
        "A tree on fewer rows has less risk. Scale the price by its share of the rows.",
        {"alpha * share": "alpha"},
    ),
    Mistake("Prune the fold's tree at each alpha.", {"prune(tree, alpha * share)": "tree"}),
    Mistake(
        "Folds can differ in size. Average over the rows, not over the folds' means.",
        {"np.sum": "np.mean", "/ len(y)": "/ len(set(fold))"},
    ),
    Mistake("That is the sum. Divide it by the number of rows.", {" / len(y)": ""}),
    Mistake(
        "That is the RMSE. Leave out the root.", {"losses / len(y)": "(losses / len(y)) ** 0.5"}
    ),
    Mistake("Add up the folds. Each is overwriting the one before.", {"+=": "="}),
]
