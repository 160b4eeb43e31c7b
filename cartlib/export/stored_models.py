"""A fitted model, with its estimator's name and parameters, as plain JSON values; and back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.tree import Tree
from ..core.validate import Scores
from ..engine import Array, Trees
from ..inputs.parameters import jobs_of, number, one_of
from ..inputs.schema import Column, LevelMeans, Schema
from ..model import Ensemble, Model, OutOfBag, Steps
from .stored_trees import THRESHOLDS, read_tree, stored_tree
from .values import check, decode, distinct, encode, numbers

FORESTS = ["RandomForestRegressor", "RandomForestClassifier"]
BOOSTED = ["GradientBoostingRegressor", "GradientBoostingClassifier"]
ESTIMATORS = ["RegressionTree", "ClassificationTree", "ID3Tree", *FORESTS, *BOOSTED]
REGRESSORS = ["RegressionTree", "RandomForestRegressor", "GradientBoostingRegressor"]
CLASS_TYPES = ["bool", "int32", "int64", "uint64", "float32", "float64", "object"]


class Saved(NamedTuple):
    """What a file holds."""

    estimator: str
    parameters: dict[str, Any]
    model: Model | Ensemble


def stored_model(saved: Saved) -> dict[str, Any]:
    model = saved.model
    schema = model.schema
    first = model.first if isinstance(model, Ensemble) else model
    trees = model.trees if isinstance(model, Ensemble) else [model.grown]
    stored = {
        "estimator": saved.estimator,
        "parameters": {name: stored_parameter(value) for name, value in saved.parameters.items()},
        "names": stored_labels(schema.labels),
        "columns": [stored_column(column) for column in schema.columns[: schema.n_given]],
        "target": first.target_name,
        "classes": stored_labels(model.classes),
        "class_type": None if model.classes is None else model.classes.dtype.name,
        "weighted": first.weighted,
        "risk": "errors" if first.tree.by_errors else "impurity",
        "results": {name: encode(value) for name, value in results_of(model).items()},
        "trees": [stored_tree(tree) for tree in trees],
    }
    if schema.level_means:
        stored["level_means"] = [
            {"source": added.source, "name": added.name, "means": encode(added.means)}
            for added in schema.level_means
        ]
    return stored


def stored_parameter(value: Any) -> Any:
    if isinstance(value, str | int | float | np.generic | Mapping | None):
        return encode(value)
    return f"<{type(value).__name__}, not saved>"


def stored_labels(labels: Any) -> list[Any] | None:
    return None if labels is None else [encode(label) for label in labels]


def stored_column(column: Column) -> dict[str, Any]:
    return {
        "kind": column.kind,
        "levels": stored_labels(column.levels),
        "zone": encode(column.zone),
    }


def results_of(model: Model | Ensemble) -> dict[str, Any]:
    """What it has learned besides its trees."""
    if isinstance(model, Ensemble):
        results = model.steps or model.out_of_bag
        return results._asdict() if results else {}
    pruning = {"alpha": model.alpha, "fingerprint": model.fingerprint}
    if model.scores is None:
        return pruning
    return pruning | {"cv_error": model.scores.error, "cv_se": model.scores.se}


def read_model(stored: Any) -> Saved:
    estimator = one_of("estimator", stored["estimator"], ESTIMATORS)
    parameters = {name: decode(value) for name, value in stored["parameters"].items()}
    jobs_of(parameters.get("n_jobs"))  # the one parameter that `predict` reads
    schema = read_schema(stored)
    classes = None if estimator in REGRESSORS else read_classes(stored)
    tree_classes = None if estimator in BOOSTED else classes
    n_shares = 0 if tree_classes is None else len(tree_classes)
    by_errors = one_of("risk", stored["risk"], ["errors", "impurity"]) == "errors"
    trees = [read_tree(tree, schema, n_shares, by_errors) for tree in stored["trees"]]
    first = Model(
        tree=trees[0],
        grown=trees[0],
        schema=schema,
        classes=tree_classes,
        target_name=str(stored["target"]),
        weighted=bool(stored["weighted"]),
    )
    results = stored["results"]
    model: Model | Ensemble
    if estimator in BOOSTED:
        steps = read_steps(results, classes, trees)
        model = Ensemble(first=first, joined=Trees.of(*trees), classes=classes, steps=steps)
    elif estimator in FORESTS:
        model = Ensemble(first=first, joined=Trees.of(*trees), classes=classes)
        model.out_of_bag = read_out_of_bag(results, classes) if results else None
    else:
        model = read_pruning(results, first)
    return Saved(estimator=estimator, parameters=parameters, model=model)


def read_schema(stored: Any) -> Schema:
    columns = [read_column(**column) for column in stored["columns"]]
    check(len(columns) > 0, "it has no columns")
    header = None
    if stored["names"] is not None:
        header = pd.Index(distinct(stored["names"]), object, tupleize_cols=False)
        check(len(header) == len(columns), "a column has no name")
    added = [read_level_means(entry, columns) for entry in stored.get("level_means", [])]
    return Schema(columns=columns, header=header).with_level_means(added)


def read_column(kind: str, levels: list[Any], zone: Any) -> Column:
    column = Column(
        kind=one_of("kind", kind, THRESHOLDS), levels=tuple(distinct(levels)), zone=decode(zone)
    )
    if kind not in ("category", "ordered"):
        fixed_levels = (False, True) if kind == "boolean" else ()
        check(column.levels == fixed_levels, f"a {kind} has levels")
    if zone is not None:
        check(kind == "date" and zone[0] in ("zone", "offset"), "a zone is unsound")
    return column


def read_level_means(stored: Any, columns: list[Column]) -> LevelMeans:
    source = int(numbers(stored, "source", (), low=0, high=len(columns) - 1))
    check(columns[source].kind == "category", "only a category has level means")
    means = numbers(stored, "means", (len(columns[source].levels) + 2,))
    return LevelMeans(source=source, name=str(stored["name"]), means=means)


def read_classes(stored: Any) -> Array:
    labels = distinct(stored["classes"])
    classes = np.fromiter(labels, one_of("class_type", stored["class_type"], CLASS_TYPES))
    fit_their_type = classes.tolist() == labels
    check(len(labels) > 0 and fit_their_type and pd.notna(classes).all(), "a class is unsound")
    return classes


def read_steps(results: Any, classes: Array | None, trees: list[Tree]) -> Steps:
    n_classes = 0 if classes is None else len(classes)
    trees_a_stage = n_classes if n_classes > 2 else 1
    check(n_classes != 1 and len(trees) % trees_a_stage == 0, "a stage lacks a tree")
    return Steps(
        start=numbers(results, "start", (trees_a_stage, 1)),
        rate=float(numbers(results, "rate", (), low=0, high=1e100)),
    )


def read_out_of_bag(results: Any, classes: Array | None) -> OutOfBag:
    n_rows = len(results["prediction"])
    shape = (n_rows,) if classes is None else (n_rows, len(classes))
    return OutOfBag(
        error=float(decode(results["error"])),
        score=float(decode(results["score"])),
        prediction=np.array(results["prediction"], float).reshape(shape),
    )


def read_pruning(results: Any, grown: Model) -> Model:
    path = grown.path()
    fingerprint = float(numbers(results, "fingerprint", (), low=0))
    model = grown._replace(known_path=path, fingerprint=fingerprint)
    if "cv_error" in results:
        error = numbers(results, "cv_error", path.alpha.shape, low=0)
        se = numbers(results, "cv_se", path.alpha.shape, low=0)
        model = model._replace(scores=Scores(error=error, se=se))
    if results["alpha"] is None:
        return model
    return model.pruned(number("alpha", decode(results["alpha"])))
