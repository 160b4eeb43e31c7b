"""The labs run finished and unfinished, and their checker is fair to right and wrong answers."""

import ast
import re
import sys
import textwrap

import jupytext
import nbformat
import numpy as np
import pandas as pd
import pytest

from cartlib import ClassificationTree
from notebooks.backstage.labs import Lab, trial
from notebooks.backstage.labs.checker import DOTS, STEPS
from notebooks.backstage.labs.steps import define
from notebooks.backstage.labs.trees import as_dict, side_by_side
from tools.lectures import LABS, NOTEBOOKS
from tools.overlaps import overlaps
from tools.pairs import cells_of, script_of
from tools.prose import unsupported

NOTEBOOK_OF = dict(zip(STEPS, LABS, strict=True))
PLACE_OF = {step.name: (letter, step) for letter, steps in STEPS.items() for step in steps}


def notebook_of(letter):
    return nbformat.read(NOTEBOOKS / f"{NOTEBOOK_OF[letter]}.ipynb", 4)


def lab_with(name, source=""):
    """The lab that has this function, finished with its solutions but for this source."""
    letter, step = PLACE_OF[name]
    namespace = dict(step.solution.__globals__)
    for other in STEPS[letter]:
        define(other.source(), namespace)
    define(textwrap.dedent(source), namespace)
    return Lab(letter, namespace)


@pytest.fixture
def said(capsys):
    """What has been printed since last asked, on one line."""
    return lambda: " ".join(capsys.readouterr().out.split())


@pytest.fixture
def verdict(said):
    def check(source, name=None):
        name = name or re.findall(r"def (\w+)", source)[0]
        lab_with(name, source).check(name)
        return said()

    return check


@pytest.mark.parametrize("letter", STEPS)
def test_the_stored_lab_is_untouched_and_in_step_with_its_twin(letter):
    notebook, script = notebook_of(letter), NOTEBOOKS / f"{NOTEBOOK_OF[letter]}.py"
    assert cells_of(jupytext.read(script)) == cells_of(notebook)
    assert script.read_text("utf-8") == script_of(notebook) and unsupported(notebook) == []
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not any(out.output_type == "error" or out.get("name") == "stderr" for out in outputs)
    waiting = re.findall(r"`(\w+)` is waiting for your code", str(outputs))
    assert waiting == [step.name for step in STEPS[letter]] and "def " not in str(outputs)
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert all((NOTEBOOKS / link).exists() for link in re.findall(r"\]\(([^)]+)\)", prose))


@pytest.mark.parametrize("name", PLACE_OF)
def test_a_skeleton_has_the_signature_of_its_solution(name):
    letter, step = PLACE_OF[name]
    [skeleton] = [
        c.source for c in notebook_of(letter).cells if c.source.startswith(f"def {name}(")
    ]
    given, solved = (ast.parse(source).body[0] for source in (skeleton, step.source()))
    assert ast.dump(given.args) == ast.dump(solved.args) and ast.get_docstring(given)


def finish(letter, monkeypatch, said):
    """Run a lab's cells, adopting each solution before its check. Gives its names and displays."""
    namespace, displayed = {}, []
    monkeypatch.setattr("cartlib.lecture.setup", lambda: None)
    monkeypatch.setattr("IPython.display.display", displayed.append)
    for cell in notebook_of(letter).cells:
        if cell.cell_type == "code":
            source = re.sub(r"lab\.check(.*)", r"lab.adopt\1; \g<0>", cell.source)
            define(source.replace("from backstage", "from notebooks.backstage"), namespace)
    assert (printed := said()).count("Correct.") == len(STEPS[letter])
    return namespace, displayed, printed


def test_lab_a_ends_with_cartlibs_tree(monkeypatch, said):
    _, [rates], printed = finish("A", monkeypatch, said)
    assert "The trees are the same." in printed
    assert rates["yours, test"].tolist() == pytest.approx(rates["cartlib's, test"].tolist())
    assert rates["yours, training"].min() == 0 and rates["yours, test"].min() > 0.1


def test_lab_b_ends_with_cartlibs_curve_and_tree(monkeypatch, said):
    names, [figure], printed = finish("B", monkeypatch, said)
    assert "The trees are the same." in printed
    assert names["cv_error"] == pytest.approx(names["goal"].cv_results_["cv_error"].to_numpy())
    figure.canvas.draw()
    assert overlaps(figure) == []


def test_lab_c_ends_with_cartlibs_errors(monkeypatch, said):
    _, [figure, errors], _ = finish("C", monkeypatch, said)
    yours, theirs = errors.to_numpy().T
    assert yours[2] == pytest.approx(theirs[2]) and yours == pytest.approx(theirs, rel=0.15)
    figure.canvas.draw()
    assert overlaps(figure) == []


@pytest.mark.parametrize("name", PLACE_OF)
def test_each_usual_mistake_gets_its_hint(name, said):
    _, step = PLACE_OF[name]
    lab = lab_with(name)
    for mistake in step.mistakes:
        define(step.source(mistake), lab.namespace)
        lab.check(name)
        assert mistake.hint in (printed := said()) and printed.startswith("Not yet"), mistake


RIGHT = {
    "counting in a list": """
        def gini(labels):
            labels = list(labels)
            return sum(a != b for a in labels for b in labels) / len(labels) ** 2""",
    "pandas, and single precision": """
        def entropy(y):
            p = pd.Series(y).value_counts(normalize=True)
            return np.float32((p * np.log(1 / p)).sum() / np.log(2))""",
    "lists for children, and a one-element array": """
        def gain(y, left, impurity):
            a = [k for k, goes in zip(y, left) if goes]
            b = pd.Series(y)[~left]
            after = (len(a) * impurity(a) + len(b) * impurity(b)) / len(y)
            return np.array([len(y) * (impurity(y) - after)])""",
    "the last of the ties, as a list": """
        def best_split(X, y, impurity):
            best, most = [None, None], -1
            for name in reversed(X.columns):
                v = sorted(set(X[name]), reverse=True)
                for a, b in zip(v, v[1:]):
                    if (g := gain(y, X[name] < (a + b) / 2, impurity)) > most - 1e-12:
                        best, most = [name, (a + b) / 2], g
            return best""",
    "other ties, extra keys and a default": """
        def grow(X, y, depth, impurity=gini):
            node = {"n": len(y), "prediction": max(sorted(set(y))[::-1], key=list(y).count)}
            if depth and impurity(y) > 0 and (split := best_split(X.iloc[:, ::-1], y, impurity)):
                node["feature"], node["threshold"] = split
                right = X[split[0]] >= split[1]
                node["left"] = grow(X.loc[~right], y[~right], depth - 1, impurity)
                node["right"] = grow(X.loc[right], y[right], depth - 1, impurity)
            return node""",
    "a Series, and a helper": """
        def predict(tree, X):
            return X.apply(lambda row: walk(tree, row), axis=1)
        def walk(node, row):
            if "feature" not in node:
                return node["prediction"]
            return walk(node["right" if row[node["feature"]] >= node["threshold"] else "left"], row)
        """,
    "a stack, and an array": """
        def branch(node):
            total, waiting = np.zeros(2), [node]
            while waiting:
                node = waiting.pop()
                if "left" in node:
                    waiting += [node["left"], node["right"]]
                else:
                    total += node["risk"], 1
            return total""",
    "comparing costs, on a deep copy": """
        def prune(tree, alpha):
            import copy
            def cost(node):
                if "left" in node:
                    kept = cost(node["left"]) + cost(node["right"])
                    if kept < node["risk"] + alpha:
                        return kept
                    del node["left"], node["right"]
                return node["risk"] + alpha
            cost(tree := copy.deepcopy(tree))
            return tree""",
    "a table, always pruning the whole tree": """
        def pruning_path(tree):
            lines, alpha = [], 0
            while alpha < float("inf"):
                cut = prune(tree, alpha + 1e-9)
                lines.append({"alpha": alpha, "leaves": branch(cut)[1], "risk": branch(cut)[0]})
                alpha = weakest_link(cut)
            return pd.DataFrame(lines)""",
    "predictions first, in a Series": """
        def cross_validate(grow, X, y, fold, alphas):
            guesses = pd.DataFrame(0.0, X.index, alphas)
            for k in range(fold.max() + 1):
                rows = np.flatnonzero(fold != k)
                for alpha in alphas:
                    tree = prune(grow(X.iloc[rows], y[rows]), alpha * len(rows) / len(y))
                    guesses.loc[fold == k, alpha] = predict(tree, X[fold == k])
            return (guesses.sub(y, axis=0) ** 2).mean()""",
    "one draw at a time, sorted": """
        def bootstrap(n, rng):
            return sorted(int(rng.random() * n) for _ in range(n))""",
    "a tuple, with a fresh index": """
        def bag(grow, X, y, samples):
            return tuple(grow(X.take(s).reset_index(drop=True), list(y[s])) for s in samples)""",
    "row by row": """
        def oob_error(trees, samples, X, y):
            errors = []
            for i in range(len(X)):
                if unseen := [t for t, s in zip(trees, samples) if i not in s]:
                    errors.append((average(unseen, X.iloc[[i]]) - y[i]) ** 2)
            return sum(errors) / len(errors)""",
    "updating the residuals, with some printing": """
        def boost(grow, X, y, n_stages, rate):
            residuals, trees = y - np.mean(y), []
            while len(trees) < n_stages:
                trees += [grow(X, residuals)]
                residuals -= rate * trees[-1].predict(X)
                print(residuals)
            return [np.mean(y), trees]""",
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_in_another_style_is_accepted(style, verdict):
    assert re.fullmatch(r"Correct\. `\w+` passes all \d+ cases\.", verdict(RIGHT[style]))


# The same answers, each with one slip: the text that is changed, into what, and the hint due.
SLIPS = [
    ("pandas, and single precision", " / np.log(2)", "", "in nats"),
    ("lists for children, and a one-element array", "[len(y) * (", "[(", "That is Δi"),
    ("the last of the ties, as a list", "sorted(set(X[name])", "sorted((X[name])", "empty child"),
    ("the last of the ties, as a list", "None], -1", "None], 1e-9", "gains nothing"),
    ("the last of the ties, as a list", "[name, (a + b) / 2]", "[name, b]", "middle of its gap"),
    ("the last of the ties, as a list", "[name, (a + b)", "[0, (a + b)", "name of a column"),
    ("other ties, extra keys and a default", "depth - 1", "depth", "one less depth"),
    ("other ties, extra keys and a default", "if depth and", "if depth >= 0 and", "too deep"),
    ("other ties, extra keys and a default", " and impurity(y) > 0", "", "pure node"),
    ("other ties, extra keys and a default", '"n"', '"left": None, "n"', "is internal"),
    ("a Series, and a helper", ">=", ">", "the test is <, not <="),
    ("comparing costs, on a deep copy", "copy.deepcopy(tree)", "tree", "changed its input"),
    ("comparing costs, on a deep copy", "copy.deepcopy", "copy.copy", "changed its input"),
    ("comparing costs, on a deep copy", "kept < node", "kept <= node", "At a tie"),
    ("predictions first, in a Series", "fold != k", "fold >= 0", "has seen the rows"),
    ("predictions first, in a Series", " * len(rows) / len(y)", "", "Scale the price"),
    ("one draw at a time, sorted", "int(rng.random() * n) for _", "i for i", "with replacement"),
    (
        "one draw at a time, sorted",
        "int(rng.random() * n)",
        "round(rng.random() * (n-1))",
        "chance",
    ),
    ("row by row", "i not in s", "True", "Trees that saw a row"),
    ("row by row", "/ len(errors)", "/ len(y)", "Leave it out"),
    ("updating the residuals, with some printing", "rate * ", "", "`rate` times"),
    ("updating the residuals, with some printing", "X, residuals", "X, y", "not to `y`"),
]


@pytest.mark.parametrize(("style", "old", "new", "hint"), SLIPS)
def test_a_usual_mistake_in_another_style_gets_its_hint(style, old, new, hint, verdict):
    assert hint in verdict(RIGHT[style].replace(old, new))


@pytest.mark.parametrize(
    "source",
    [
        "def gini(y): return 0",
        "def gini(y): return 0.5",
        "def entropy(y): return gini(y)",
        "def gain(y, left, impurity): return 0",
        "def best_split(X, y, impurity): return X.columns[0], X.iloc[:, 0].min() + 0.25",
        "def weigh_link(node): return node['risk'] ** 0.5",
        "def oob_error(trees, samples, X, y): return y.var()",
    ],
)
def test_an_unusual_mistake_is_not_given_a_usual_name(source, verdict):
    assert (printed := verdict(source)).startswith("Not yet") and "usual" not in printed


def test_the_smallest_failing_case_is_shown_with_what_was_printed_on_it(said):
    lab = lab_with("gini", "def gini(y):\n print(len(y), 'rows')\n return 0.5 * (len(set(y)) > 1)")
    lab.check("gini")
    assert "y ['A', 'B', 'B'] expected 0.444444 got 0.5 printed 3 rows To try" in said()
    assert lab.case[0].tolist() == ["A", "B", "B"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def gini(y): return 1 / 0", "ZeroDivisionError: division by zero raised in gini: def"),
        ("def gini(y): raise SystemExit", "SystemExit"),
        ("def gini(): return 0", "takes 0 positional arguments"),
        ("def gini(y): return y.value_counts()", "wrap it in `pd.Series"),
        ("def gini(y): print(0)", "Is a `return` missing?"),
        ("def gini(y): return '0'", "It should return one number"),
        ("def gini(y): return gini(y)", "calls itself without end"),
        ("def gini(y):\n shares = ...\n return 1 - shares", DOTS),
        ("def gini(y):\n 'Words.'\n return ...", "waiting for your code"),
        ("def grow(X, y, depth, impurity): return y[0]", "Every node must be a dict"),
        ("def prune(tree, alpha): return {'prediction': 1}", "needs a value for 'risk'"),
        ("def prune(t, alpha): t = dict(t); t['left'] = t['right'] = t; return t", "Not yet"),
        ("def bootstrap(n, rng): print(n)", "It should return an array"),
    ],
)
def test_a_broken_function_gets_a_message(source, words, verdict):
    assert words in verdict(source)


@pytest.mark.parametrize("name", PLACE_OF)
def test_no_kind_of_answer_breaks_the_checker(name, said):
    lab = lab_with(name, f"def {name}(*arguments): return junk")
    table = pd.DataFrame({"a": [1, 2]})
    for junk in [..., "text", [], {"left": 1}, [[1], 2], table, table["a"], np.eye(2), np.nan, len]:
        lab.namespace["junk"] = junk
        lab.check(name)
        assert said().startswith("Not yet"), junk


def test_an_endless_loop_is_stopped(verdict, monkeypatch):
    monkeypatch.setattr(trial, "MOST_SECONDS", 0.05)
    tracer = sys.gettrace()
    loop = "def branch(node):\n while True:\n  try: node = node\n  except Exception: pass"
    assert trial.LOOPS in verdict(loop) and sys.gettrace() is tracer


def test_an_earlier_fault_is_not_blamed_on_a_later_function(said):
    lab = lab_with("branch", "def branch(node): return node['risk'], 2")
    own = lab.namespace["branch"]
    lab.check("weakest_link")
    assert "`weakest_link` itself is right" in (printed := said()) and "your `branch`," in printed
    define("def weigh_link(node): return node['risk'] / branch(node)[1]", lab.namespace)
    lab.check("weigh_link")
    assert "This fault is in `weigh_link` itself. We ran it with the course's `branch`" in said()
    assert lab.namespace["branch"] is own
    assert not lab.ready() and "finished `branch` and `weigh_link`." in said()


def test_a_stuck_student_sees_one_solution_and_goes_on(said):
    lab = lab_with("branch", "del branch")
    lab.check("branch")
    assert "no function `branch` yet" in said()
    assert re.findall(r"def (\w+)", lab.show("branch").data["text/plain"]) == ["branch"]
    assert not lab.ready() and "branch" not in lab.namespace
    lab.adopt("branch")
    assert lab.ready()
    with pytest.raises(ValueError, match="functions are `branch`, .* not 'gini'"):
        lab.check("gini")


def test_the_lines_on_which_two_trees_differ_are_marked(said):
    fitted = ClassificationTree().fit(pd.DataFrame({"x": [1, 2]}), ["A", "B"])
    side_by_side(as_dict(fitted) | {"right": {"prediction": "A"}}, fitted)
    assert "-> A |-- x < 1.5 -> A |-- x >= 1.5 -> A ≠ |-- x >= 1.5 -> B The lines marked" in said()
