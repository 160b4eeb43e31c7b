"""Fresh practice problems for the three calculations that exams ask for, with worked solutions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..estimators.trees import RegressionTree
from ..inputs.measures import conditional_entropy, entropy, information_gain
from ..inputs.parameters import one_of, whole
from .exercises import Exercise


class Markdown(str):
    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(repr=False, eq=False)
class Problem(Exercise):
    """Shows its question. `check(answer)` marks an answer, and `solution()` works it through."""

    data: pd.DataFrame
    question: str
    working: str
    answer: float
    slips: dict[str, float]

    def solution(self) -> Markdown:
        return Markdown(self.working)

    def __repr__(self) -> str:
        return self.question

    _repr_markdown_ = __repr__


def grid(table: pd.DataFrame, across: bool = False) -> str:
    """A Markdown table; `across` turns its columns into rows."""
    rows: Any = [list(table), *table.astype(object).to_numpy().tolist()]
    rows = zip(*rows, strict=True) if across else rows
    cells = [[f"{round(v, 3):zg}" if isinstance(v, float) else str(v) for v in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in (cells[0], ["---"] * len(cells[0]), *cells[1:])]
    return "\n\n" + "\n".join(lines) + "\n\n"


def apart(*values: float, by: float) -> bool:
    return bool(np.diff(np.sort(values)).min() > by)


def best_split(rng: np.random.Generator) -> Problem | None:
    x, y = np.sort(rng.choice(12, 6, replace=False)) + 1, rng.integers(0, 10, 6)
    data = pd.DataFrame({"x": x, "y": y})
    cuts = RegressionTree(max_depth=1).fit(data[["x"]], y).candidate_splits(data[["x"]], y)
    left, right = (cuts[f"n_{side}"] * cuts[f"impurity_{side}"] for side in ("left", "right"))
    unweighted = cuts["threshold"][(cuts["impurity_left"] + cuts["impurity_right"]).idxmin()]
    if not apart(*cuts["gain"], by=0.2):
        return None
    table = cuts[["threshold"]].assign(**{"RSS left": left, "RSS right": right}, sum=left + right)
    best = cuts["threshold"][0]
    return Problem(
        data,
        f"Which threshold on x gives the lowest RSS?{grid(data, across=True)}",
        "Try the midpoint of each pair of neighbours. On each side take the mean of y, and add up "
        f"the squared differences from it.{grid(table.sort_values('threshold'))}"
        f"The least sum is {left[0] + right[0]:.3f}, at the threshold **{best:g}**.",
        float(best),
        {
            "Weight the children by their sizes: add their RSS, not their variances.": unweighted,
            "Right gap, but the threshold is its midpoint.": data["x"][cuts["n_left"][0]],
            "That is the least RSS. Which threshold gives it?": left[0] + right[0],
        },
    )


def gain(rng: np.random.Generator) -> Problem | None:
    counts = pd.DataFrame(rng.integers(0, 7, (rng.integers(2, 4), 2)), columns=["yes", "no"])
    counts.insert(0, "x", list("abc")[: len(counts)])
    rows = counts.melt("x", var_name="y").pipe(lambda t: t.loc[t.index.repeat(t["value"])])
    sizes = counts["yes"] + counts["no"]
    if sizes.min() < 2:
        return None
    each = [entropy(row) for row in counts[["yes", "no"]].to_numpy()]
    before, after = entropy(counts[["yes", "no"]].sum()), conditional_entropy(rows["x"], rows["y"])
    answer = information_gain(rows["x"], rows["y"])
    slips = {
        "Weight each child's entropy by its share of the rows.": before - float(np.mean(each)),
        "That is in nats. For bits, take logarithms to base 2.": answer * math.log(2),
        "That is the entropy that remains. Subtract it from the parent's.": after,
    }
    if not apart(answer, *slips.values(), by=0.01):
        return None
    terms = " + ".join(f"{n}/{len(rows)} × {bits:.3f}" for n, bits in zip(sizes, each, strict=True))
    return Problem(
        rows[["x", "y"]].reset_index(drop=True),
        "The table counts the rows of each class. What is the information gain of x, in bits?"
        + grid(counts),
        f"All {len(rows)} rows have an entropy of {before:.3f} bits. Each value of x leaves:"
        f"{grid(counts.assign(rows=sizes, entropy=each))}Weighted, that is {terms} = {after:.3f}. "
        f"The gain is {before:.3f} − {after:.3f} = **{answer:.3f}** bits.",
        answer,
        slips,
    )


def link_table(tree: RegressionTree) -> pd.DataFrame:
    """For each node that is split: its RSS, its leaves' RSS, their number, and g."""
    nodes, shape = tree.nodes(), tree.model_.tree
    links = pd.DataFrame({"RSS": nodes["risk"]})
    links["leaves' RSS"] = shape.sum_up((nodes["risk"] * nodes["leaf"]).to_numpy())
    links["leaves"] = shape.sum_up(nodes["leaf"].to_numpy(int))
    links["g"] = (links["RSS"] - links["leaves' RSS"]) / (links["leaves"] - 1)
    return links[~nodes["leaf"]]


def weakest_link(rng: np.random.Generator) -> Problem | None:
    data = pd.DataFrame({"x": np.arange(1, 9), "y": rng.integers(0, 13, 8)})
    tree = RegressionTree(max_leaf_nodes=4).fit(data[["x"]], data["y"])
    if (tree.model_.tree.nodes["risk"].round(6) * 4 % 1).any():
        return None  # awkward fractions
    nodes, links = tree.nodes().reset_index(), link_table(tree).reset_index()
    if len(links) < 3 or not apart(0, *links["g"], by=0.3):
        return None
    answer, weakest = tree.pruning_path()["alpha"][1], links.loc[links["g"].idxmin()]
    shown = nodes.assign(RSS=nodes["risk"], parent=nodes["parent"].astype(object).fillna("none"))
    siblings, undivided = links["g"][links["leaves"] == 2].min(), 1 - 1 / weakest["leaves"]
    return Problem(
        data,
        "A tree has these nodes, each with the RSS that it would have as a leaf. At what α is the "
        f"first link cut?{grid(shown[['node', 'parent', 'RSS']], across=True)}",
        "For every node that is split, g = (its RSS − its leaves' RSS) / (its leaves − 1)."
        + grid(links)
        + f"Node {weakest['node']:g} is the weakest link, cut at α = **{round(answer, 3):g}**.",
        answer,
        {
            "Do not stop at pairs of sibling leaves: a whole branch can be the weakest.": siblings,
            "Divide by the leaves lost, one fewer than the branch has.": answer * undivided,
        },
    )


def practice(kind: str, seed: int | None = None) -> Problem:
    """A problem with small numbers and no ties: "best_split", "information_gain" or "weakest_link".

    The same seed gives the same problem; with none, each call gives a new one.
    """
    makers = {"best_split": best_split, "information_gain": gain, "weakest_link": weakest_link}
    make = makers[one_of("kind", kind, makers)]
    rng = np.random.default_rng(None if seed is None else whole("seed", seed, 0))
    while (problem := make(rng)) is None:
        pass
    return problem
