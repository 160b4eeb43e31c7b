"""The package's design: imports go one way, the core knows little, and private names stay home."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import cartlib
from cartlib import engine

PACKAGE = Path(cartlib.__file__).parent
LAYERS = ["engine", "core", "inputs", "measures", "model", "export", "plots", "estimators"]
LAYERS += ["teaching", "lecture"]
FILES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
FILES.remove(Path("__init__.py"))


def syntax(file):
    return list(ast.walk(ast.parse((PACKAGE / file).read_text("utf-8"))))


def module_name(file):
    return ".".join(["cartlib", *file.with_suffix("").parts]).removesuffix(".__init__")


MODULES = {module_name(file): file for file in FILES}


def imports(file):
    """Each module that a file imports from, even inside a function."""
    for node in syntax(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = "." * node.level + (node.module or "")
            module = resolve_name(name, ".".join(["cartlib", *file.parts[:-1]]))
            for alias in node.names:
                submodule = f"{module}.{alias.name}"
                yield submodule if submodule in MODULES else module


@pytest.mark.parametrize("module", MODULES)
def test_a_folder_imports_only_from_those_before_it(module):
    used = {name.split(".")[1] for name in imports(MODULES[module]) if name in MODULES}
    own = LAYERS.index(module.split(".")[1])
    assert used <= set(LAYERS[: own + 1])


def test_no_files_import_each_other_in_a_circle():
    graph = {module: set(imports(file)) for module, file in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) >= set(MODULES)  # or it raises CycleError


def test_the_core_needs_only_arrays_and_the_engines_vocabulary():
    used = {name for file in FILES if file.parts[0] == "core" for name in imports(file)}
    outside = {name for name in used if not name.startswith("cartlib.core")}
    standard = {"bisect", "collections.abc", "heapq", "math", "typing"}
    assert outside <= {"cartlib.engine", "numpy", "scipy.special", *standard}


def test_the_vocabulary_is_explained_and_holds_only_what_the_core_uses():
    def names_from(file, module=None):
        found = (node for node in syntax(file) if isinstance(node, ast.ImportFrom))
        wanted = (node for node in found if module in (None, node.module))
        return {alias.name for node in wanted for alias in node.names}

    vocabulary = names_from("engine/__init__.py")
    core = [file for file in FILES if file.parts[0] == "core"]
    assert vocabulary == {name for file in core for name in names_from(file, "engine")}
    assert vocabulary <= set(re.findall(r"\w+", engine.__doc__))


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
