"""Break each function of cartlib/core in turn, and require some lecture to fail under nbval alone.

The break is a wrong answer, not an exception: a procedure does nothing, a test is negated, and any
other function has one sign or comparison turned round, or else gives a wrong number.
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .lectures import NAMES, ROOT

OPPOSITE = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
OPPOSITE |= {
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
    found = {f.name: f for f in module.body if isinstance(f, ast.FunctionDef)}
    for kind in (kind for kind in module.body if isinstance(kind, ast.ClassDef)):
        found |= {f"{kind.name}.{f.name}": f for f in kind.body if isinstance(f, ast.FunctionDef)}
    return found


def broken(source: str, name: str) -> str:
    function = functions(module := ast.parse(source))[name]
    returns, inside = ast.unparse(function.returns), [n for s in function.body for n in ast.walk(s)]
    if name in BY_HAND:
        assert BY_HAND[name][0] in (text := ast.unparse(function)), name
        function.body = ast.parse(text.replace(*BY_HAND[name])).body[0].body
    elif returns == "None":
        function.body = [ast.Pass()]
    elif returns == "bool":
        for answer in (node for node in inside if isinstance(node, ast.Return)):
            answer.value = ast.UnaryOp(ast.Not(), answer.value)
    else:
        signs = [n for n in inside if type(getattr(n, "ops", [getattr(n, "op", 0)])[0]) in OPPOSITE]
        last = max(signs, key=lambda node: node.end_lineno)
        if isinstance(last, ast.Compare):
            last.ops[0] = OPPOSITE[type(last.ops[0])]()
        else:
            last.op = OPPOSITE[type(last.op)]()
    return ast.unparse(module)


def catcher(file: str, name: str) -> str | None:
    """The first lecture that fails when this function is broken."""
    with tempfile.TemporaryDirectory() as folder:
        for part in ("cartlib", "data", "notebooks", "tests", "tools"):
            shutil.copytree(ROOT / part, Path(folder) / part)  # with its compiled code
        for part in ("conftest.py", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / part, folder)
        path = Path(folder) / "cartlib/core" / file
        path.write_text(broken(path.read_text("utf-8"), name), "utf-8")
        first = tuple(FIRST.get(path.stem, "00 03").split())
        order = sorted(NAMES, key=lambda lecture: not lecture.startswith(first))
        options = ["--nbval-cell-timeout=90", "-x", "-q"]
        result = subprocess.run(
            [sys.executable, "-m", "pytest", *options, *(f"notebooks/{n}.ipynb" for n in order)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": folder},
            capture_output=True,
            encoding="utf-8",
        )
    failed = result.stdout.partition("FAILED notebooks/")[2].partition(".ipynb")[0]
    verdict = failed if "cannot compile" not in result.stdout else ""
    print(
        f"{file} {name}: {verdict or ('DOES NOT COMPILE' if failed else 'NOT CAUGHT')}", flush=True
    )
    return verdict


if __name__ == "__main__":
    subprocess.check_call([sys.executable, "-m", "tools.compile_engine"], cwd=ROOT)
    every = [
        (path.name, name)
        for path in sorted(ROOT.glob("cartlib/core/*.py"))
        for name in functions(ast.parse(path.read_text("utf-8")))
        if not sys.argv[1:] or {name, path.stem} & {*sys.argv[1:]}
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        caught = list(pool.map(lambda task: catcher(*task), every))
    print(f"{sum(map(bool, caught))} of {len(every)} broken functions made a lecture fail.")
    sys.exit(not all(caught))
