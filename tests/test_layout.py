"""The package's design: imports go one way, and private names stay home."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "cartlib"
LAYERS = ["engine", "core", "inputs", "measures", "show", "estimators", "teaching"]
FILES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.glob("*/**/*.py"))


def syntax(file):
    return list(ast.walk(ast.parse((PACKAGE / file).read_text("utf-8"))))


def imports(file):
    for node in syntax(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = "." * node.level + (node.module or "")
            module = resolve_name(name, ".".join(["cartlib", *file.parts[:-1]]))
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("file", FILES, ids=str)
def test_a_folder_imports_only_from_those_before_it(file):
    used = {name.split(".")[1] for name in imports(file) if name.startswith("cartlib.")}
    assert used <= set(LAYERS[: LAYERS.index(file.parts[0]) + 1])


def test_the_core_needs_only_arrays():
    used = {name.split(".")[0] for f in FILES if f.parts[0] == "core" for name in imports(f)}
    assert used <= {"cartlib", "collections", "heapq", "numpy", "scipy", "typing"}


def test_no_object_reaches_into_anothers_private_state():
    backstage = (PACKAGE.parent / "notebooks/backstage").rglob("*.py")
    reached = {
        f"{file.name}: {ast.unparse(node)}"
        for file in [*FILES, *backstage]
        for node in syntax(file)
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("_")
        and node.attr not in ("_replace", "_make", "_asdict")  # public, on a named tuple
        and ast.unparse(node.value) not in ("self", "super()")
    }
    assert reached == set()
