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
FIRST |= {"bins": "10", "chance": "10", "levels": "08", "candidates": "03 07"}
# No lecture's output depends on these, so they are left to the library's tests.
NOT_IN_LECTURES = {"heaviest_uncommon", "lucky_errors", "lucky_bits", "subsample"}
# For those with no sign, or whose last is in a tolerance or a side case: what to replace.
BY_HAND = {
    "Tree.apply": ("return descent.reached", "return descent.reached // 2"),
    "total_of": ("return descent.total", "return descent.total / 2"),
    "Tree.predict": ("self.apply(x)", "self.apply(x) // 2"),
    "Tree.gain_by_column": ("splits['gain']", "splits['weight']"),
    "class_shares": ("totals / totals.sum", "totals * totals.sum"),
    "majority": ("argmax", "argmin"),
    "tolerance": ("TIE *", "0.1 *"),
    "scan": ("range(order.n_cuts)", "range(order.n_cuts // 2)"),
    "split_gain": ("return rss_decrease", "return -rss_decrease"),
    "no_split": ("-np.inf", "50.0"),
    "best_split": ("in columns", "in columns[:1]"),
    "choose_split": ("n_more = tree.limits.max_features", "n_more = 1"),
    "better_cut": ("cut, gain - price", "cut, -gain - price"),
    "gain_to_beat": (
        "    if price:",
        "    if best.column != NONE:\n        return np.inf\n    if price:",
    ),
    "n_turns": ("else 2", "else 1"),
    "sort_levels": ("level.mean / scale", "0.0"),
    "luck_per_level": ("return 2 * p", "return 0 * p"),
    "draw_columns": ("if n_more < len(columns)", "if False"),
    "one_column": ("drawn[0] = j", "drawn[0] = j\n    drawn = drawn[:0]"),
    "accept": ("tree.nodes[offer.leaf]))", "tree.nodes[offer.leaf]))[:1]"),
    "search_leaf": ("if worth_making", "if not worth_making"),
    "links_of": ("return links", "links['alpha'] *= 2\n    return links"),
    "split_below": ("1 - TIE / 2", "2 - TIE / 2"),
    "losses_when_pruned": ("alphas.searchsorted", "(2 * alphas).searchsorted"),
    "entropy_of_counts": ("counts.sum()", "counts.sum() + 1"),
    "levels_with_branches": ("weights=tree.weight)", "weights=tree.weight) * 0"),
    "merit_of": ("return option.gain\n", "return -option.gain\n"),
    "branch_out": ("return children(tree, node)", "return children(tree, node)[:1]"),
    "bootstrap": ("np.bincount(drawn", "np.bincount(rows"),
    "draw_by_weight": ("size=len(rows))]", "size=len(rows) // 2)]"),
    "samples": ("bootstrap(weight, rng)", "bootstrap(weight, np.random.default_rng(seed))"),
    "seeds_of_trees": ("range(first, first + n_trees)", "[first] * n_trees"),
    "out_of_bag": ("weight == 0", "weight > 0"),
    "SquaredError.best_constant": ("np.average", "-np.average"),
    "SquaredError.prediction": ("return score", "return score / 2"),
    "SquaredError.with_best_steps": ("return tree", "return tree._replace(value=-tree.value)"),
    "targets_of": ("np.array([y])", "np.array([1 - y])"),
    "set_common_values_apart": ("max_bins - 1", "1"),
    "count_options": ("attributes))", "attributes)) // 2"),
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
            is_chosen = not chosen or name in chosen or file.stem in chosen
            if is_chosen and name not in NOT_IN_LECTURES:
                files.append(file)
                names.append(name)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        caught = list(pool.map(is_caught, files, names))
    print(f"{sum(caught)} of {len(caught)} broken functions made a lecture fail.")
    sys.exit(0 if all(caught) else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
