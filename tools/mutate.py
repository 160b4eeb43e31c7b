"""Break each function of cartlib/core in turn, and require some lecture to fail under nbval alone.

The break is a wrong answer, not an exception: a procedure does nothing, a test is negated, and any
other function has one sign or comparison turned round, or else gives a wrong number.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .lectures import NAMES, ROOT

OPPOSITE = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.LtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
# The lectures to try first, for a quick verdict; all the others follow.
FIRST = {"impurity": "05", "information": "06 07", "id3": "07", "prune": "04", "validate": "05 12"}
FIRST |= {"forest": "10", "boost": "10", "luck": "10", "tree": "00 08", "scan": "03 00"}
# For those with no sign, or whose last is in a tolerance or a side case: what to replace.
BY_HAND = {
    "Tree.apply": ("return room.reached", "return room.reached // 2"),
    "total_of": ("return room.total", "return room.total / 2"),
    "Tree.predict": ("self.apply(x)", "self.apply(x) // 2"),
    "Tree.gain_by_column": ("splits['gain']", "splits['weight']"),
    "scan": ("range(order.n_cuts)", "range(order.n_cuts // 2)"),
    "merit_of": ("(option.gain,", "(-option.gain,"),
    "class_shares": ("totals / totals.sum", "totals * totals.sum"),
    "luck_per_level": ("return 2 * p", "return 0 * p"),
    "split_gain": ("return rss_decrease", "return -rss_decrease"),
    "better_cut": ("gain - price", "-gain - price"),
    "choose_split": (
        "n_more = (no_split(), 0, tree.limits.max_features)",
        "n_more = (no_split(), 0, 1)",
    ),
    "n_turns": ("return 2 if", "return 1 if"),
    "out_of_bag": ("weight == 0", "weight > 0"),
    "majority": ("argmax", "argmin"),
    "best_split": ("in columns", "in columns[:1]"),
    "entropy_of_counts": ("counts.sum()", "counts.sum() + 1"),
    "links_of": ("1 - TIE / 2", "2 - TIE / 2"),
    "losses_when_pruned": ("value), alphas", "value), 2 * alphas"),
    "loss_of": ("y != walk", "y == walk"),
    "branch_out": ("return children(tree, node)", "return children(tree, node)[:1]"),
    "samples": ("bootstrap(weight, rng)", "bootstrap(weight, np.random.default_rng(seed))"),
    "Stage.fitted_values": ("tree.value", "-tree.value"),
    "SquaredError.best_constant": ("np.average", "-np.average"),
    "SquaredError.prediction": ("return score", "return score / 2"),
    "SquaredError.with_best_steps": (
        "return stage",
        "return stage._replace(trees=[t._replace(value=-t.value) for t in stage.trees])",
    ),
}


def functions(module: ast.Module) -> dict[str, ast.FunctionDef]:
    """A module's functions by name, and then its methods, as "Class.method"."""
    found = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    for owner in classes:
        for node in owner.body:
            if isinstance(node, ast.FunctionDef):
                found[f"{owner.name}.{node.name}"] = node
    return found


def nodes_in_body(function: ast.FunctionDef) -> Iterator[ast.AST]:
    for statement in function.body:
        yield from ast.walk(statement)


def sign_of(node: ast.AST) -> type:
    """The type of a node's operator, or of a comparison's first. NoneType if it has none."""
    if isinstance(node, ast.Compare):
        return type(node.ops[0])
    return type(getattr(node, "op", None))


def turn_last_sign(function: ast.FunctionDef) -> None:
    signed = [node for node in nodes_in_body(function) if sign_of(node) in OPPOSITE]
    last = max(signed, key=lambda node: node.end_lineno)
    opposite = OPPOSITE[sign_of(last)]()
    if isinstance(last, ast.Compare):
        last.ops[0] = opposite
    else:
        last.op = opposite


def negate_answers(function: ast.FunctionDef) -> None:
    for node in nodes_in_body(function):
        if isinstance(node, ast.Return):
            node.value = ast.UnaryOp(op=ast.Not(), operand=node.value)


def replace_text(function: ast.FunctionDef, old: str, new: str) -> None:
    text = ast.unparse(function)
    assert old in text, f"{function.name} does not contain {old!r}"
    edited = ast.parse(text.replace(old, new)).body[0]
    function.body = edited.body


def broken(source: str, name: str) -> str:
    """A module's source, with the function of this name broken."""
    module = ast.parse(source)
    function = functions(module)[name]
    returns = ast.unparse(function.returns)
    if name in BY_HAND:
        old, new = BY_HAND[name]
        replace_text(function, old, new)
    elif returns == "None":
        function.body = [ast.Pass()]
    elif returns == "bool":
        negate_answers(function)
    else:
        turn_last_sign(function)
    return ast.unparse(module)


def copy_course(folder: Path) -> None:
    """All that the lectures need in order to run under pytest."""
    for part in ("cartlib", "data", "notebooks", "tests", "tools"):
        shutil.copytree(ROOT / part, folder / part)  # with its compiled code
    for part in ("conftest.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / part, folder)


def run_lectures(folder: Path, module: str) -> str:
    """pytest's report on the lectures, as far as the first failure."""
    likeliest = tuple(FIRST.get(module, "00 03").split())
    in_order = sorted(NAMES, key=lambda lecture: not lecture.startswith(likeliest))
    notebooks = [f"notebooks/{lecture}.ipynb" for lecture in in_order]
    pytest = [sys.executable, "-m", "pytest", "--nbval-cell-timeout=90", "-x", "-q"]
    result = subprocess.run(
        pytest + notebooks,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        encoding="utf-8",
    )
    return result.stdout


def is_caught(file: Path, name: str) -> bool:
    """Whether a lecture fails when this function is broken. Prints the first that does."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        copy_course(folder)
        copy = folder / file.relative_to(ROOT)
        copy.write_text(broken(copy.read_text("utf-8"), name), "utf-8")
        report = run_lectures(folder, file.stem)
    failure = re.search(r"FAILED notebooks/(\w+)\.ipynb", report)
    caught = False
    if failure is None:
        verdict = "NOT CAUGHT"
    elif "cannot compile" in report:  # which says nothing of the lectures
        verdict = "DOES NOT COMPILE"
    else:
        verdict = failure[1]
        caught = True
    print(f"{file.name} {name}: {verdict}", flush=True)
    return caught


def main(chosen: list[str]) -> None:
    """`chosen` names the functions or modules to break. If it is empty, all are broken."""
    subprocess.check_call([sys.executable, "-m", "tools.compile_engine"], cwd=ROOT)
    files = []
    names = []
    for file in sorted(ROOT.glob("cartlib/core/*.py")):
        for name in functions(ast.parse(file.read_text("utf-8"))):
            if not chosen or name in chosen or file.stem in chosen:
                files.append(file)
                names.append(name)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        caught = list(pool.map(is_caught, files, names))
    print(f"{sum(caught)} of {len(caught)} broken functions made a lecture fail.")
    sys.exit(0 if all(caught) else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
