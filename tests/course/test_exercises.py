"""The practice problems, solved from their printed text by scikit-learn and plain arithmetic."""

import hashlib
import re
from fractions import Fraction
from functools import cache
from unicodedata import normalize

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartlib import practice
from cartlib.teaching.problems import KINDS

SEEDS = [*range(16), *(f"2027-{number:04}" for number in range(8))]


@cache
def problems(kind):
    return [practice(kind, seed) for seed in SEEDS]


def tables(text):
    blocks = [block.splitlines() for block in text.split("\n\n") if block.startswith("|")]
    return [[line.strip("| ").split(" | ") for line in [head, *body]] for head, _, *body in blocks]


def columns(problem):
    """The question's table, where it runs across the page."""
    return {name: cells for name, *cells in tables(problem.question)[0]}


def x_and_y(problem):
    x, y = (np.array(cells, int) for cells in columns(problem).values())
    assert problem.data.to_dict("list") == {"x": list(x), "y": list(y)}
    return x, y


def counts_of(problem):
    counts = np.array([row[1:] for row in tables(problem.question)[0][1:]], int)
    assert (contingency_matrix(problem.data["x"], problem.data["y"] == "no") == counts).all()
    return counts


def bits(counts):
    return entropy(counts, base=2, axis=-1)


def gain(counts):
    return mutual_info_score(None, None, contingency=counts) / np.log(2)


def unweighted(counts, impurity=bits):
    return impurity(counts.sum(axis=0)) - impurity(counts).mean()


def gini(counts):
    return 1 - (counts**2).sum(axis=-1) / counts.sum(axis=-1) ** 2


# Each solver gives the right answer, and then what the usual wrong methods give.


def best_split(problem):
    x, y = x_and_y(problem)
    cut = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_.threshold[0]
    n_left = min(range(1, len(y)), key=lambda n: y[:n].var() + y[n:].var())
    return cut, [x[n_left - 1 : n_left + 1].mean(), x[x > cut][0]]


def weakest_link(problem):
    table = columns(problem)
    rss = dict(zip(table["node"], map(float, table["RSS"]), strict=True))
    parent = dict(zip(table["node"], table["parent"], strict=True))

    def leaves(node):
        return [leaf for t in parent if parent[t] == node for leaf in leaves(t)] or [node]

    links = [(rss[t] - sum(map(rss.get, leaves(t))), len(leaves(t))) for t in rss]
    links = [(loss, n) for loss, n in links if n > 1]
    assert rss["0"] == pytest.approx(8 * problem.data["y"].var(ddof=0))
    siblings = min(loss for loss, n in links if n == 2)
    return min(loss / (n - 1) for loss, n in links), [siblings, min(loss / n for loss, n in links)]


def gini_split(problem):
    counts, x, y = counts_of(problem), problem.data[["x"]] == "a", problem.data["y"]
    stump = DecisionTreeClassifier().fit(x.to_numpy(), y.to_numpy()).tree_
    after = stump.impurity[1:] @ stump.n_node_samples[1:] / len(y)
    return stump.impurity[0] - after, [unweighted(counts, gini), after, gain(counts)]


def information_gain(problem):
    answer = gain(counts := counts_of(problem))
    return answer, [unweighted(counts), answer * np.log(2), bits(counts.sum(axis=0)) - answer]


def gain_ratio(problem):
    answer = gain(counts := counts_of(problem))
    spent, before = bits(counts.sum(axis=1)), bits(counts.sum(axis=0))
    return answer / spent, [answer, answer / before, unweighted(counts) / spent]


def id3_root(problem):
    table = columns(problem)
    del table["row"]
    assert problem.data.to_dict("list") == table
    counts = {name: contingency_matrix(table[name], table["y"]) for name in "ABC"}
    *others, (answer, root) = sorted((gain(counts[name]), name) for name in counts)
    assert f"The root is {root}," in problem.solution()
    return answer, [*dict(others), max(map(unweighted, counts.values())), answer * np.log(2)]


def boosting_step(problem):
    x, y = x_and_y(problem)
    rate, at = map(float, re.search(r"rate (\S+)\. .* x = (\d)", problem.question).groups())

    def predict(**changes):
        settings = dict(n_estimators=1, max_depth=1, learning_rate=rate) | changes
        return GradientBoostingRegressor(**settings).fit(x[:, None], y).predict([[at]])[0]

    answer, from_zero = predict(), predict(init="zero")
    return answer, [predict(learning_rate=1), from_zero, y.mean() + from_zero]


SOLVERS = (
    best_split,
    weakest_link,
    gini_split,
    information_gain,
    gain_ratio,
    id3_root,
    boosting_step,
)


@pytest.mark.parametrize("solve", SOLVERS)
def test_the_right_method_is_right_and_each_wrong_one_gets_a_hint(solve):
    for problem in problems(solve.__name__):
        right, wrong = solve(problem)
        assert problem.answer == pytest.approx(right)
        assert problem.check(right) == problem.check(float(f"{right:.2g}")) == "Correct."
        for value in wrong:
            assert problem.check(value).removeprefix("Not yet. ") in problem.slips


@pytest.mark.parametrize("kind", KINDS)
def test_no_slip_rounds_to_the_answer(kind):
    def roundings(value):
        return {f"{value + error:.2g}" for error in (-0.002, 0, 0.002)}

    for problem in problems(kind):
        for slip in problem.slips.values():
            assert roundings(slip).isdisjoint(roundings(problem.answer))


def exactly(arithmetic):
    text = arithmetic.replace("×", "*").replace("−", "-")
    return eval(re.sub(r"[\d.]+", r"F('\g<0>')", text), {"F": Fraction})


@pytest.mark.parametrize("kind", KINDS)
def test_the_working_adds_up_as_printed(kind):
    for problem in problems(kind):
        text = problem.solution().replace("**", "")
        sums = re.findall(r"(\d[-\d./()+×− ]+) = (-?[\d.]*\d)", text)
        for head, *rows in tables(text):
            if head[-1] == "sum":
                sums += [(f"{left} + {right}", total) for _, left, right, total in rows]
            if head[-1] == "g":
                sums += [(f"({rss} − {below}) / ({n} − 1)", g) for _, rss, below, n, g in rows]
        assert sums
        for arithmetic, result in sums:
            error = Fraction(result) - exactly(arithmetic)
            assert -Fraction(1, 2000) < error <= Fraction(1, 2000), (arithmetic, result)
        result = float(problem.solution().split("**")[1])
        assert abs(result - problem.answer) < 0.000501 and problem.check(result) == "Correct."


@pytest.mark.parametrize("kind", KINDS)
def test_problems_vary(kind):
    assert len({problem.question for problem in problems(kind)}) > 0.8 * len(SEEDS)


def test_no_seed_gives_a_new_problem():
    assert practice("best_split").question != practice("best_split").question


def test_a_seed_keeps_its_problem_in_every_process_and_version():
    """An instructor who prints a lost key again relies on it. A new wording needs a new digest."""
    questions = "".join(problem.question for kind in KINDS for problem in problems(kind))
    assert hashlib.sha256(questions.encode()).hexdigest()[:12] == "c4d7d9b57eaf"


def test_text_seeds():
    def question(seed):
        return practice("best_split", seed).question

    assert question(7) == question("7") == question(np.int64(7)) != question("007")
    assert question("김민준") == question(normalize("NFD", "김민준")) != question("김민서")


@pytest.mark.parametrize("kind, seed", [("gini", 0), *(("id3_root", s) for s in (-1, 0.5, b"7"))])
def test_bad_arguments_are_refused(kind, seed):
    with pytest.raises(ValueError, match="must be"):
        practice(kind, seed)
