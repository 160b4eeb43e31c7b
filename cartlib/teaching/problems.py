"""Fresh practice problems for the calculations that exams ask for, with worked solutions."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.random import RandomState  # unlike default_rng, the same in every version of NumPy

from ..engine.primitives import Array
from ..estimators.trees import RegressionTree
from ..inputs.measures import entropy, gini
from ..inputs.parameters import one_of, whole
from .exercises import Exercise

TRY_EACH = "Cut midway between each pair of neighbours, and find each side's RSS about its mean."
UNWEIGHTED = "Weight each child's impurity by its share of the rows."


class Markdown(str):
    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(repr=False, eq=False)
class Problem(Exercise):
    """Shows its question. `check(answer)` marks an answer, and `solution()` works it through."""

    data: pd.DataFrame
    question: str
    working: str  # to three decimals, with its result in bold
    answer: float
    slips: dict[str, float]

    def solution(self) -> Markdown:
        return Markdown(self.working)

    def worked(self) -> float:
        return float(self.working.split("**")[1])

    def __repr__(self) -> str:
        return self.question

    _repr_markdown_ = __repr__


def by_hand(value: Any) -> Any:
    """To three decimals. A half goes up, whatever the last bits of the float."""
    return np.round(value + 1e-9, 3)


def apart(a: float, b: float) -> bool:
    """Different at two significant digits, even with the errors of working to three decimals."""
    second_digit = 10 ** (np.floor(np.log10(by_hand(max(abs(a), abs(b), 0.01)))) - 1)
    return abs(by_hand(a) - by_hand(b)) > second_digit + 0.0045


def grid(columns: Any, across: bool = False) -> str:
    """A Markdown table; `across` turns its columns into rows."""
    cells = [[name, *column] for name, column in columns.items()]
    cells = [[f"{by_hand(v):zg}" if isinstance(v, float) else str(v) for v in c] for c in cells]
    head, *body = cells if across else zip(*cells, strict=True)
    lines = [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body)]
    return "\n\n" + "\n".join(lines) + "\n\n"


def every_cut(x: Array, y: Array) -> dict[str, Array]:
    cuts = (x[:-1] + x[1:]) / 2
    rss = [[side.var() * len(side) for side in (y[x < cut], y[x > cut])] for cut in cuts]
    left, right = by_hand(np.transpose(rss))
    return {"threshold": cuts, "RSS left": left, "RSS right": right, "sum": left + right}


def best_split(rng: RandomState) -> Problem | None:
    x, y = np.sort(rng.choice(10, 6, replace=False)), rng.randint(0, 10, 6)
    cuts, n_left = every_cut(x, y), np.arange(1, 6)
    variances = by_hand(cuts["RSS left"] / n_left + cuts["RSS right"] / (6 - n_left))
    best, unweighted = cuts["sum"].argmin(), cuts["threshold"][variances.argmin()]
    if not (apart(*sorted(cuts["sum"])[:2]) and apart(*sorted(variances)[:2])):
        return None
    data, answer = pd.DataFrame({"x": x, "y": y}), float(cuts["threshold"][best])
    question = f"Which threshold on x gives the lowest RSS?{grid(data, across=True)}"
    working = f"{TRY_EACH}{grid(cuts)}The sum is least at the threshold **{answer:g}**."
    slips = {
        "Weight the children by their sizes: add their RSS, not their variances.": unweighted,
        "Right gap, but the threshold is its midpoint.": float(x[best + 1]),
        "That is the least RSS. Which threshold gives it?": cuts["sum"][best],
    }
    return Problem(data, question, working, answer, slips)


def boosting_step(rng: RandomState) -> Problem | None:
    x, y, rate = np.arange(1, 6), rng.randint(0, 10, 5), rng.choice([0.1, 0.2, 0.3, 0.4])
    row, mean, cuts = rng.randint(5), y.mean(), every_cut(x, y)
    if mean % 1 or not apart(*sorted(cuts["sum"])[:2]):
        return None
    cut, residuals = cuts["threshold"][cuts["sum"].argmin()], y - mean
    leaf, data = residuals[(x < cut) == (x[row] < cut)].mean(), pd.DataFrame({"x": x, "y": y})
    question = f"Boosting starts from the mean of y, and adds one stump at learning rate {rate}. "
    question += f"What does it then predict at x = {x[row]}?{grid(data, across=True)}"
    working = (
        f"The mean is {mean:g}. Fit the stump to what is left:"
        f"{grid({'x': x, 'residual': residuals}, across=True)}{TRY_EACH}{grid(cuts)}The stump cuts "
        f"at {cut}, and the leaf of x = {x[row]} has the mean {by_hand(leaf):g}. The prediction is "
        f"{mean:g} + {rate} × ({by_hand(leaf):g}) = **{by_hand(mean + rate * by_hand(leaf)):g}**."
    )
    slips = {
        "Multiply the stump by the learning rate.": mean + leaf,
        "Fit the stump to the residuals, not to y.": mean + rate * (mean + leaf),
        "Start from the mean, not from zero.": rate * (mean + leaf),
        "A residual is y minus the prediction.": mean - rate * leaf,
        "Add the leaf's mean residual, not the row's own.": mean + rate * residuals[row],
    }
    return Problem(data, question, working, float(mean + rate * leaf), slips)


def draw(rng: RandomState, n_rows: int, **columns: str) -> dict[str, Array]:
    """Columns of the given letters, and a class, y. Every value occurs at least twice."""
    values = {name: list(letters) for name, letters in columns.items()} | {"y": ["yes", "no"]}
    rest = {name: rng.choice(v, n_rows - 2 * len(v)) for name, v in values.items()}
    return {name: rng.permutation([*v, *v, *rest[name]]) for name, v in values.items()}


def gain(rows: dict[str, Array], name: str = "x", impurity: Any = entropy) -> Problem:
    """The step that four kinds share: how far a split on one column lowers the impurity of y."""
    x, y, noun = rows[name], rows["y"], "entropy" if impurity is entropy else "Gini index"
    values, sizes = np.unique(x, return_counts=True)
    yes = np.array([sum(y[x == value] == "yes") for value in values])
    table, counts = {name: values, "yes": yes, "no": sizes - yes}, np.c_[yes, sizes - yes]
    before, each = impurity(counts.sum(axis=0)), np.array([impurity(child) for child in counts])
    after, shown = sizes @ each / len(y), by_hand(sizes @ by_hand(each) / len(y))
    terms = " + ".join(f"{n}/{len(y)} × {i:g}" for n, i in zip(sizes, by_hand(each), strict=True))
    slips = {UNWEIGHTED: before - each.mean(), "That is what remains, not the decrease.": after}
    if impurity is entropy:
        wanted = "information gain of x, in bits"
        slips["That is in nats. Take every logarithm to base 2."] = (before - after) * np.log(2)
    else:
        wanted = "decrease in the Gini index, Δi, from a split on x"
        slips["That is by entropy. Use the Gini index."] = gain(rows).answer
    question = f"The table counts the rows of each class. What is the {wanted}?{grid(table)}"
    working = (
        f"The {noun} of all {len(y)} rows is {by_hand(before):g}. Each value of {name} leaves:"
        f"{grid(table | {'rows': sizes, noun: each})}Weighted, that is {terms} = {shown:g}. "
        f"So {name} gains {by_hand(before):g} − {shown:g} = **{by_hand(before) - shown:zg}**."
    )
    return Problem(pd.DataFrame(rows), question, working, float(before - after), slips)


def gain_ratio(rng: RandomState) -> Problem:
    step = gain(rows := draw(rng, rng.randint(10, 25), x="abc"))
    spent, before = (entropy(np.unique(rows[name], return_counts=True)[1]) for name in "xy")
    slips = {hint: slip / spent for hint, slip in step.slips.items()}
    slips["That is the gain. Divide it by the split information."] = step.answer
    slips["Divide by the entropy of x, not that of the class."] = step.answer / before
    question = step.question.replace("information gain of x, in bits", "gain ratio of x")
    working = step.working.replace("**", "") + (
        f" The split information is the entropy of the children's sizes, {by_hand(spent):g}. The "
        f"ratio is {step.worked()} / {by_hand(spent):g} = **{step.worked() / by_hand(spent):.3f}**."
    )
    return Problem(step.data, question, working, step.answer / spent, slips)


def id3_root(rng: RandomState) -> Problem:
    """Asks for the root's gain, since its name could be guessed one time in three."""
    a, b, c = rng.permutation(["ab", "pq", "uvw"])
    rows = draw(rng, rng.randint(8, 13), A=a, B=b, C=c)
    steps = {name: gain(rows, name) for name in "ABC"}
    *others, root = sorted(steps, key=lambda name: steps[name].answer)
    best = steps[root]
    slips = best.slips | {UNWEIGHTED: max(step.slips[UNWEIGHTED] for step in steps.values())}
    slips |= {f"That is {name}'s gain. Another is larger.": steps[name].answer for name in others}
    question = "ID3 predicts y from A, B and C. What is the gain of its root, in bits?"
    working = "".join(step.working.replace("**", "") + "\n\n" for step in steps.values())
    working += f"The root is {root}, with the largest gain: **{best.worked():g}** bits."
    table = grid({"row": best.data.index + 1} | rows, across=True)
    return Problem(best.data, question + table, working, best.answer, slips)


def link_table(tree: RegressionTree) -> pd.DataFrame:
    """For each node that is split: its RSS, its leaves' RSS, their number, and g."""
    shape = tree.model_.tree
    rss, leaf = shape.nodes["risk"], shape.nodes["n_children"] == 0
    sums = {"RSS": rss, "leaves' RSS": shape.sum_up(rss * leaf), "leaves": shape.sum_up(leaf * 1)}
    links = pd.DataFrame(sums).rename_axis("node")[~leaf]
    return links.assign(g=(links["RSS"] - links["leaves' RSS"]) / (links["leaves"] - 1))


def weakest_link(rng: RandomState) -> Problem | None:
    x, y = np.arange(1, 9), rng.randint(0, 13, 8)
    tree = RegressionTree(max_leaf_nodes=4).fit(x[:, None], y)
    rss = tree.model_.tree.nodes["risk"]
    if len(rss) < 7 or (by_hand(rss) * 4 % 1).any():
        return None  # too few leaves, or awkward fractions
    links = link_table(tree).reset_index()
    g, leaves = links["g"], links["leaves"]
    nodes = {"node": range(7), "parent": ["none", *tree.model_.tree.parents()[1:]], "RSS": rss}
    question = "A tree has these nodes, each with the RSS that it would have as a leaf. At what α "
    question += f"is the first link cut?{grid(nodes, across=True)}"
    working = "For every node that is split, g = (its RSS − its leaves' RSS) / (its leaves − 1)."
    working += f"{grid(links)}The weakest link has the least g: α = **{by_hand(g.min()):g}**."
    slips = {
        "Look beyond sibling leaves: a whole branch can be the weakest.": g[leaves == 2].min(),
        "Divide by the leaves lost, one fewer than the branch has.": (g - g / leaves).min(),
    }
    return Problem(pd.DataFrame({"x": x, "y": y}), question, working, float(g.min()), slips)


KINDS = {
    "best_split": best_split,
    "weakest_link": weakest_link,
    "gini_split": lambda rng: gain(draw(rng, rng.randint(10, 31), x="ab"), impurity=gini),
    "information_gain": lambda rng: gain(draw(rng, rng.randint(10, 25), x="abc")),
    "gain_ratio": gain_ratio,
    "id3_root": id3_root,
    "boosting_step": boosting_step,
}


def practice(kind: str, seed: int | str | None = None) -> Problem:
    """A problem with small numbers, on which each usual slip gives a wrong answer.

    The kinds are "best_split", "weakest_link", "gini_split", "information_gain", "gain_ratio",
    "id3_root" and "boosting_step". The same seed, a whole number or text such as a student number,
    gives the same problem everywhere; with none, each call gives a new one.
    """
    make, rng = KINDS[one_of("kind", kind, KINDS)], RandomState()
    if seed is not None:
        text = normalize("NFC", seed) if isinstance(seed, str) else whole("seed", seed, 0)
        rng.seed(list(f"{kind} {text}".encode()))
    while True:
        if (problem := make(rng)) and problem.worked() == by_hand(problem.answer) >= 0.05:
            pairs = combinations([problem.answer, *problem.slips.values()], 2)
            if all(apart(a, b) for a, b in pairs):  # slips too, so that each gets its own hint
                return problem
