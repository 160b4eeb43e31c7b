"""Models in files. docs/keeping.md gives the format; any change to it needs a new version."""

import errno
import json
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from ..core.tree import Tree
from ..core.validate import Scores
from ..engine.nodes import NODE, ROUTE
from ..estimators.boosting import Boosting, GradientBoostingClassifier, GradientBoostingRegressor
from ..estimators.ensemble import Ensemble
from ..estimators.forests import Forest, RandomForestClassifier, RandomForestRegressor
from ..estimators.trees import ClassificationTree, ID3Tree, RegressionTree
from ..inputs.parameters import jobs_of, number, one_of
from ..inputs.schema import Column, LevelMeans, Schema
from ..model import Model
from .values import check, decode, distinct, encode, numbers

ESTIMATORS = [RegressionTree, ClassificationTree, ID3Tree, RandomForestRegressor]
ESTIMATORS += [RandomForestClassifier, GradientBoostingRegressor, GradientBoostingClassifier]
CLASS_TYPES = ["bool", "int32", "int64", "uint64", "float32", "float64", "object"]
SCALES = {"number": (-1.797e308, np.inf), "date": (-6.2e16, 2.534e17), "duration": (-9e18, 9e18)}
SCALES |= dict.fromkeys(["boolean", "ordered", "category"], (0, np.inf))
# A stored tree's lists: the field of a node that each fills, and the range of its values.
OF_NODES = dict(
    children=("n_children", 0, 1e9),
    rows=("n_rows", 0, 1e9),
    weight=("weight", 0, 1e70),
    impurity=("impurity", -1e200, 1e200),
    risk=("risk", -1e200, 1e200),
)
OF_SPLITS = dict(
    column=("column", 0, 1e9),
    threshold=("threshold", -np.inf, np.inf),
    above=("above", -np.inf, np.inf),
    missing=("missing", -1, 1e9),
    otherwise=("fallback", -1, 1e9),
    listed=("n_routes", 0, 1e9),
    gain=("gain", -1e200, 1e200),
)


def stored_tree(tree: Tree) -> dict[str, Any]:
    splits = tree.nodes[tree.nodes["n_children"] > 0]
    sizes = splits["n_routes"]
    shifts = np.repeat(splits["first_route"] - (sizes.cumsum() - sizes), sizes)
    routes = tree.routes[np.arange(len(shifts)) + shifts]
    lists = {name: tree.nodes[field] for name, (field, *_) in OF_NODES.items()}
    lists |= {name: splits[field] for name, (field, *_) in OF_SPLITS.items()}
    lists |= {"level": routes["level"], "branch": routes["branch"], "value": tree.value.T}
    return {name: encode(array) for name, array in lists.items()}


def read_tree(stored: Any, schema: Schema, n_classes: int, by_errors: bool) -> Tree:
    """The engine checks no index, so all are checked here, or worked out afresh."""
    nodes, t = np.zeros(n := len(stored["children"]), NODE), np.arange(n)
    for name, (field, *limits) in OF_NODES.items():
        nodes[field] = numbers(stored, name, (n,), *limits)
    children, weight = nodes["n_children"].astype(int), nodes["weight"]
    nodes["first_child"], nodes["column"] = 1 + children.cumsum() - children, -1
    check(children.sum() == n - 1 and (nodes["first_child"] > t).all(), "the nodes form no tree")
    check((weight[0] > 1e-70) & (weight <= 1.001 * weight[0]), "the weights do not add up")
    starts = [1]  # of the levels below the root
    while starts[-1] < n:
        starts.append(nodes["first_child"][starts[-1]])
    nodes["depth"], inner = np.searchsorted(starts, t, "right"), children > 0
    for name, (field, *limits) in OF_SPLITS.items():
        nodes[field][inner] = numbers(stored, name, (int(inner.sum()),), *limits)
    nodes["first_route"], splits = nodes["n_routes"].cumsum() - nodes["n_routes"], nodes[inner]
    j, sizes, children = splits["column"], splits["n_routes"], children[inner]
    check(j < len(schema.columns), "a test names no column")
    check(np.maximum(splits["missing"], splits["fallback"]) < children, "a branch is absent")
    check(np.where(sizes, children >= 2, children == 2), "a test has too few or too many branches")
    for column, own in ((schema.columns[k], splits[j == k]) for k in np.unique(j)):
        (low, high), cuts = SCALES[column.kind], own[own["threshold"] < np.inf]
        below, above = cuts["threshold"], cuts["above"]
        check((low <= below) & (below <= above) & (above <= high), "a threshold is out of range")
        check(own["n_routes"].all() or column.kind != "category", "a test lists no levels")
        check(column.levels != () or column.kind != "ordered", "a column has no levels")
    routes, shape = np.zeros(len(stored["level"]), ROUTE), (int(sizes.sum()),)
    check(routes.shape == shape, "the tests list other levels than there are")
    owner, n_levels = np.repeat(np.arange(len(j)), sizes), schema.n_levels(*SCALES)
    routes["level"] = numbers(stored, "level", shape, 0, n_levels[j[owner]] - 1)
    routes["branch"] = numbers(stored, "branch", shape, 0, children[owner] - 1)
    check(np.diff(owner * 2**32 + routes["level"]) > 0, "a test's levels are out of order")
    value = numbers(stored, "value", (n_classes or 1, n), *((0, 1) if n_classes else ()))
    check(not n_classes or np.isclose(value.sum(axis=0), 1), "the shares do not add up")
    return Tree(nodes, value.T.copy(), routes, by_errors)


def stored_model(estimator: Any) -> dict[str, Any]:
    model, parameters = estimator.model_, estimator.get_params(deep=False)
    if isinstance(model, Ensemble):
        first, trees, results = model.first.model_, model.trees, model.learned
    else:
        first, trees, scores = model, [model.grown], model.scores
        results = {"alpha": model.alpha, "fingerprint": model.fingerprint}
        results |= {"cv_error": scores.error, "cv_se": scores.se} if scores else {}
    for name, value in parameters.items():
        if not isinstance(value, str | int | float | np.generic | Mapping | None):
            parameters[name] = f"<{type(value).__name__}, not saved>"
    names, classes = model.schema.labels, model.classes
    stored = {
        "estimator": type(estimator).__name__,
        "parameters": {name: encode(value) for name, value in parameters.items()},
        "names": names and [*map(encode, names)],
        "columns": [
            {"kind": kind, "levels": [*map(encode, levels)], "zone": encode(zone)}
            for kind, levels, zone in model.schema.columns[: model.schema.n_given]
        ],
        "target": first.target_name,
        "classes": None if classes is None else [*map(encode, classes)],
        "class_type": None if classes is None else classes.dtype.name,
        "weighted": first.weighted,
        "risk": "errors" if first.tree.by_errors else "impurity",
        "results": {name: encode(value) for name, value in results.items()},
        "trees": [*map(stored_tree, trees)],
    }
    if model.schema.level_means:
        stored["level_means"] = [
            {"source": added.source, "name": added.name, "means": encode(added.means)}
            for added in model.schema.level_means
        ]
    return stored


def read_level_means(stored: Any, columns: list[Column]) -> LevelMeans:
    source = int(numbers(stored, "source", (), 0, len(columns) - 1))
    check(columns[source].kind == "category", "only a category has level means")
    means = numbers(stored, "means", (len(columns[source].levels) + 2,))
    return LevelMeans(source=source, name=str(stored["name"]), means=means)


def read_column(kind: str, levels: list[Any], zone: Any) -> Column:
    column = Column(one_of("kind", kind, SCALES), tuple(distinct(levels)), decode(zone))
    wanted = {"boolean": (False, True), "category": column.levels, "ordered": column.levels}
    check(column.levels == wanted.get(kind, ()), f"a {kind} has levels")
    check(zone is None or kind == "date" and zone[0] in ("zone", "offset"), "a zone is unsound")
    return column


def read_model(stored: Any) -> Any:
    known: Any = {kind.__name__: kind for kind in ESTIMATORS}
    parameters = {name: decode(value) for name, value in stored["parameters"].items()}
    estimator = known[one_of("estimator", stored["estimator"], known)](**parameters)
    jobs_of(estimator.n_jobs)  # the one parameter that `predict` reads
    columns, header, classes = [read_column(**c) for c in stored["columns"]], None, None
    if stored["names"] is not None:
        header = pd.Index(distinct(stored["names"]), object, tupleize_cols=False)
    check(len(columns) == len(columns if header is None else header) > 0, "a column has no name")
    if hasattr(estimator, "class_weight"):
        labels = distinct(stored["classes"])
        classes = np.fromiter(labels, one_of("class_type", stored["class_type"], CLASS_TYPES))
        check(classes.tolist() == labels != [] and pd.notna(classes).all(), "a class is unsound")
    boosted, schema = isinstance(estimator, Boosting), Schema(columns, header)
    added = [read_level_means(entry, columns) for entry in stored.get("level_means", [])]
    schema = schema.with_level_means(added)
    k, results = 0 if classes is None else len(classes), stored["results"]
    by_errors = one_of("risk", stored["risk"], ["errors", "impurity"]) == "errors"
    trees = [read_tree(tree, schema, 0 if boosted else k, by_errors) for tree in stored["trees"]]
    about = str(stored["target"]), trees[0], bool(stored["weighted"])
    model: Any = Model(trees[0], schema, None if boosted else classes, *about)
    if boosted:
        start = numbers(results, "start", (k if k > 2 else 1, 1))
        check(k != 1 and len(trees) % len(start) == 0, "a stage lacks a tree")
        learned = {"start": start, "rate": float(numbers(results, "rate", (), 0, 1e100))}
        model = Ensemble(estimator, model, classes, trees, learned)
    elif isinstance(estimator, Forest):
        learned = {name: float(decode(results[name])) for name in ("error", "score") if results}
        if results:
            shape = (len(results["prediction"]), k)[: 2 if k else 1]
            learned["prediction"] = np.array(results["prediction"], float).reshape(shape)
        model = Ensemble(estimator, model, classes, trees, learned)
    else:
        path, mark = model.path(), float(numbers(results, "fingerprint", (), 0))
        model = model._replace(known_path=path, fingerprint=mark)
        if "cv_error" in results:
            scores = (numbers(results, name, path.alpha.shape, 0) for name in ("cv_error", "cv_se"))
            model = model._replace(scores=Scores(*scores))
        if results["alpha"] is not None:
            model = model.pruned(number("alpha", decode(results["alpha"])))
    estimator.model_ = model
    return estimator


def version_of(stored: dict[str, Any]) -> int:
    """The lowest version that holds this model, so that older releases open all that they can."""
    return 2 if "level_means" in stored else 1


def checksum(text: bytes) -> str:
    return sha256(text.translate(None, b" \t\r\n")).hexdigest()


def copy_access(old: Path, draft: Path) -> None:
    """Give the draft the old file's mode, and the owner and group to which that mode applies."""
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give a file to a group
            os.chown(draft, -1, status.st_gid)
        with suppress(OSError):  # and only root to another user
            os.chown(draft, status.st_uid, -1)
    if draft.stat().st_gid != status.st_gid:
        mode &= ~stat.S_IRWXG
    draft.chmod(mode)


def replace_file(path: Path, parts: list[bytes]) -> None:
    """Write a draft in a private folder, and put it in place only when it is whole."""
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(path.parent))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "This is a folder, not a file", str(path))
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with open(draft, "wb") as file:
            if path.exists():
                copy_access(path, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file)
        draft.replace(path)


def save(estimator: Any, path: str | os.PathLike[str]) -> None:
    try:
        read_model(stored := stored_model(estimator))  # write nothing that would not load
    except (ValueError, LookupError) as error:
        raise ValueError(f"This model cannot be saved: {error}") from error
    model = json.dumps(stored, allow_nan=False, separators=(",", ":")).encode()
    version = version_of(stored)
    head = f'{{"format":"cartlib","version":{version},"checksum":"{checksum(model)}","model":'
    replace_file(Path(path).expanduser().resolve(), [head.encode(), model, b"}\n"])


def load(path: str | os.PathLike[str]) -> Any:
    """The estimator that `save` wrote. A damaged, edited or newer file raises a ValueError."""
    text = Path(path).expanduser().read_bytes()
    try:
        file = json.loads(text)
        check(file["format"] == "cartlib", "it is of another format")
        version = file["version"]
        check(
            version == version_of(file["model"]), f"its version, {version}, needs a newer cartlib"
        )
        model = text.partition(b'"model":')[2].rpartition(b"}")[0]
        check(file["checksum"] == checksum(model), "it has been changed since it was saved")
        return read_model(file["model"])
    except Exception as error:  # any field may be absent, or hold anything
        fault = error if isinstance(error, ValueError) else repr(error)
        raise ValueError(f"{path} cannot be loaded as a cartlib model: {fault}") from error
