"""The same source as plain Python, and what happens when a student edits it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree

ROOT = Path(__file__).parents[2]
FIT = """
import cartlib
tree = cartlib.ClassificationTree().fit([[1], [2], [3], [4]], list("aabb"))
print(tree.nodes()["impurity"][0])
"""
SWITCH = {"NUMBA_DISABLE_JIT": "1"}


def everything(model, X, y, w):
    model.fit(X, y, w)
    trees = np.ravel(getattr(model, "estimators_", model))
    tables = [tree.nodes() for tree in trees] + [pd.DataFrame(model.predict(X[::-1]))]
    return tables + [trees[0].pruning_path(), trees[0].candidate_splits(X, np.ravel(y))]


@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (RegressionTree(alpha="cv", cv=2), 0),
        (RegressionTree(max_leaf_nodes=7, max_features=2), 0),
        (ClassificationTree(criterion="entropy", alpha="cv", cv=2), 2),
        (ClassificationTree(min_samples_leaf=3), 4),
        (ClassificationTree(criterion="misclassification", max_depth=4), 3),
        (ClassificationTree(criterion=lambda p: 1 - (p**3).sum(), max_depth=2), 3),
        (ID3Tree(criterion="gain_ratio"), 3),
        (ID3Tree(criterion="random"), 2),
        (cartlib.RandomForestClassifier(3, n_jobs=2), 2),
        (cartlib.GradientBoostingClassifier(n_estimators=2, subsample=0.8), 3),
    ],
    ids=lambda value: type(value).__name__,
)
@pytest.mark.parametrize("seed", range(2))
def test_plain_python_grows_the_same_trees(model, n_classes, seed, monkeypatch):
    X, y, w = oracle.random_table(seed, 150, n_classes)
    rng = np.random.default_rng(seed)
    X["f"] = rng.normal(size=150) * 10.0 ** rng.integers(-200, 200, 150)
    X["g"] = pd.Categorical(rng.integers(0, (14, 70)[seed], 150))
    expected = everything(model, X, y, w)
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    for plain, compiled in zip(everything(model, X, y, w), expected, strict=True):
        pd.testing.assert_frame_equal(plain, compiled)


@pytest.fixture
def clone(tmp_path):
    cartlib.ClassificationTree().fit([[0], [1]], [0, 1])
    shutil.copytree(ROOT / "cartlib", tmp_path / "cartlib")  # with its compiled code
    return tmp_path


def edit(file, old, new):
    assert old in (text := file.read_text("utf-8"))
    file.write_text(text.replace(old, new), "utf-8")


def run(folder, script=FIT, **variables):
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    return result.stdout + result.stderr


def test_numba_may_be_absent(clone):
    assert run(clone, "import sys; sys.modules['numba'] = None" + FIT) == "0.5\n"


@pytest.mark.parametrize(
    ("new", "printed"),
    [
        ("return 2 - np.sum((totals / weight) ** 2)", "1.5\n"),
        ("print(totals); return 1 - same", "[2. 2.]\n"),
    ],
)
def test_an_edit_that_cannot_be_compiled_names_the_switch_and_then_works(clone, new, printed):
    edit(clone / "cartlib/core/impurity.py", "return 1 - same", new)
    report = run(clone).splitlines()
    assert "gini_of, in cartlib/core/impurity.py" in report[-3] and len(report) < 20
    assert report[-1].strip() == "%env NUMBA_DISABLE_JIT=1"
    assert run(clone, **SWITCH).startswith(printed)


def test_only_an_edit_to_compiled_code_compiles(clone):
    def saved():
        log = run(clone, NUMBA_DEBUG_CACHE="1")
        assert "data loaded" in log
        return [line for line in log.splitlines() if "data saved" in line]

    for name in ("core/forest.py", "core/boost.py", "estimators/trees.py", "lecture.py"):
        edit(clone / "cartlib" / name, '"""\n\n', '"""\n\n# a note\n')
    assert saved() == []
    edit(clone / "cartlib/core/leaf.py", "if others else 0.0", "if others else 0.25")
    script = FIT.replace(".fit(", ".fit([[0]], [0]); tree.fit(").replace('y"][0]', 'y"][1]')
    assert run(clone, script) == "0.25\n"


def test_no_cache_folder_need_be_writable(clone):
    for cache in clone.rglob("__pycache__"):
        shutil.rmtree(cache)
        cache.touch()  # a file in the folder's place stops even root
    (blocked := clone / "blocked").touch()
    script = """
import numpy as np, cartlib.core.tree as core, cartlib.engine.nodes as engine
tree = core.Tree(np.zeros(1, engine.NODE), np.ones((1, 1)), engine.NO_ROUTES)
print(tree.predict(core.Matrix.of(np.zeros((1, 1)))))
"""
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked / "x"))
    assert run(clone, script, **nowhere) == "[[1.]]\n"


def test_the_notebooks_debugger_stops_inside_scan():
    """Speaks the protocol that JupyterLab's debugger speaks, to a kernel of its own."""
    manager, client = start_new_kernel(cwd=str(ROOT))

    def ask(command, **arguments):
        request = {"type": "request", "seq": 0, "command": command, "arguments": arguments}
        client.control_channel.send(client.session.msg("debug_request", request))
        return client.control_channel.get_msg(timeout=60)["content"].get("body")

    try:
        client.execute_interactive("import cartlib\n%env NUMBA_DISABLE_JIT=1", timeout=60)
        ask("initialize", adapterID="python", linesStartAt1=True, pathFormat="path")
        ask("attach")
        file = ROOT / "cartlib/core/scan.py"
        line = 1 + file.read_text("utf-8").split("if beats(")[0].count("\n")
        ask("setBreakpoints", source={"path": str(file)}, breakpoints=[{"line": line}])
        ask("configurationDone")
        client.execute("cartlib.RegressionTree().fit([[1], [2]], [0, 4])")
        while (event := client.get_iopub_msg(timeout=60)["content"]).get("event") != "stopped":
            pass
        frame = ask("stackTrace", threadId=event["body"]["threadId"])["stackFrames"][0]
        seen = ask("evaluate", expression="float(gain), left.n_rows", frameId=frame["id"])
        assert (frame["name"], seen["result"]) == ("scan", "(8.0, 1)")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
