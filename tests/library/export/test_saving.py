"""Saved models: what comes back, what is refused, and the files that every release must open."""

import copy
import datetime as dt
import enum
import hashlib
import json
import os
import random
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kinds import every_kind
from sklearn.model_selection import KFold

import cartlib
from cartlib import ClassificationTree, ID3Tree, RandomForestClassifier, RegressionTree

KEPT = Path(__file__).parents[2] / "saved" / "version_1"
X, Y = every_kind(60, 0)
NEW, _ = every_kind(40, 1, 0.2)
LABELS = pd.Series(np.array(["a", "b", "c"])[np.digitize(Y, [-1, 1])], name="grade")
MODELS = [
    RegressionTree(alpha="cv", cv=3, max_depth=4),
    ClassificationTree(alpha=0.5, prune_by="impurity", class_weight={"a": 2}, max_depth=4),
    ID3Tree(max_depth=2),
    cartlib.RandomForestRegressor(3, max_depth=3, oob_score=True),
    RandomForestClassifier(3, max_depth=3, oob_score=True),
    cartlib.GradientBoostingRegressor(n_estimators=3, subsample=0.8),
    cartlib.GradientBoostingClassifier(n_estimators=2, max_depth=2),
]
NAMES = [type(model).__name__ for model in MODELS]
ATTRIBUTES = ["classes_", "feature_names_in_", "feature_importances_", "alpha_", "cv_results_"]
ATTRIBUTES += ["oob_error_", "oob_score_", "oob_prediction_", "oob_decision_function_"]
OF_ROWS = ["predict", "predict_proba", "decision_function", "apply"]


def target_of(model):
    return LABELS if hasattr(model, "class_weight") else Y


def everything(model, rows):
    """All that a model says, as text that shows every digit and type."""
    said = [getattr(model, name, None) for name in ATTRIBUTES]
    said += [getattr(model, name)(rows) for name in OF_ROWS if hasattr(model, name)]
    said += getattr(model, "staged_predict", lambda rows: [])(rows)
    for tree in np.ravel(getattr(model, "estimators_", [model]))[-1:]:
        said += [tree.nodes(), tree.rules(), tree.pruning_path(), tree.explain(rows.iloc[[0]])]
        said += [tree.to_text(), tree.prune(n_leaves=2).to_text(), tree.get_params()]
    said += [model.predict(rows).dtype, model.get_params()]
    return [repr(spelled_out(thing)) for thing in said]


def spelled_out(thing):
    if isinstance(thing, pd.DataFrame):
        return thing.to_dict(), thing.dtypes.tolist()
    return (thing.tolist(), thing.dtype) if isinstance(thing, np.ndarray) else thing


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(model, path):
    model.save(path)
    json.loads(path.read_text("ascii"), parse_constant=pytest.fail)
    return cartlib.load(str(path))


def write_signed(path, model, version=1):
    """A file with a true checksum, so that only the checks of its structure can refuse it."""
    text = json.dumps(model)
    checksum = hashlib.sha256("".join(text.split()).encode()).hexdigest()
    head = {"format": "cartlib", "version": version, "checksum": checksum}
    path.write_text(json.dumps(head | {"model": model}))


@pytest.mark.parametrize("model", MODELS, ids=NAMES)
def test_everything_comes_back(model, path):
    model = copy.copy(model).fit(X, target_of(model), np.arange(len(X)) % 4)
    back, first = reloaded(model, path), path.read_bytes()
    assert type(back) is type(model) and everything(back, NEW) == everything(model, NEW)
    back.save(path)
    assert path.read_bytes() == first


def test_an_edited_tree_comes_back_draws_alike_and_still_knows_its_data(path):
    tree = RegressionTree(max_depth=3).fit(X, Y).snip(1).split(X, Y, 1, "size", {"huge"})
    back = reloaded(tree, path)
    assert back._repr_mimebundle_() == tree._repr_mimebundle_()
    assert back.split(X, Y, 2, "day").to_text() == tree.split(X, Y, 2, "day").to_text()
    with pytest.raises(ValueError, match="fitted on"):
        back.split(X, Y + 1, 2, "day")


@pytest.mark.parametrize(
    "values",
    [
        [3, -1],
        np.array([3, 1], np.int32),
        [2**70, 2**70 + 1],
        [2**63, 1],
        [0.1, np.inf],
        [True, False],
        ['é\n"', "tuple"],
        [1, "one"],
        [b"\xff", b"a"],
        [(1, "a"), (2, ("b", None))],
        [Decimal("1.10"), Decimal(2)],
        pd.cut([1, 9], [-np.inf, 2.5, np.inf]),
        pd.cut(pd.to_datetime(["2020", "2024"]), 2),
        pd.date_range("2024-10-27 00:30", periods=2, freq="h", tz="UTC").tz_convert("Europe/Paris"),
        pd.to_datetime(["2024-01-01 00:00:00.000000001+05:30", "2025-01-01 00:00:00.0+05:30"]),
        pd.to_timedelta(["-1ns", "3D"]),
        pd.period_range("2024", periods=2, freq="Q"),
        [dt.date(2024, 1, 1), dt.date(1, 1, 1)],
        [dt.time(1, 2), dt.time(3)],
        pd.Index([dt.datetime(2024, 1, 1), dt.timedelta(1, 2, 3)], object),
    ],
    ids=lambda values: type(values[0]).__name__,
)
def test_any_kind_of_name_level_and_label(values, path):
    column = pd.Series(values).repeat(3).reset_index(drop=True)
    y = column if column.dtype == np.int32 else column.astype("category")
    table = pd.DataFrame({0: column.astype("category"), 1: 0})
    table.columns = pd.Index(values, tupleize_cols=False)
    tree = ClassificationTree(class_weight={values[0]: 2}).fit(table, y)
    back = reloaded(tree, path)
    assert back.get_params() == tree.get_params()
    back.class_weight = tree.class_weight  # NumPy's scalars come back as Python's
    assert everything(back, table) == everything(tree, table)


@pytest.mark.parametrize("zone", ["Asia/Seoul", dt.timezone(dt.timedelta(hours=-3))])
def test_a_columns_zone_comes_back(zone, path):
    table = X["moment"].dt.tz_convert(zone).to_frame()
    tree = RegressionTree().fit(table, Y)
    assert everything(reloaded(tree, path), table) == everything(tree, table)


def test_arrays_and_headers_of_two_levels(path):
    x = np.random.default_rng(0).normal(size=(len(Y), 2))
    for table in x, pd.DataFrame(x, columns=pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])):
        tree, rows = RegressionTree(max_depth=3).fit(table, Y), pd.DataFrame(table)
        assert everything(reloaded(tree, path), rows) == everything(tree, rows)


def test_functions_splitters_and_generators_leave_a_note(path):
    tree = ClassificationTree(alpha="cv", cv=KFold(3), random_state=np.random.default_rng(0))
    tree.fit(X, LABELS).set_params(criterion=lambda p: 1 - p @ p)
    back = reloaded(tree, path)
    assert (back.predict(NEW) == tree.predict(NEW)).all()
    assert (back.criterion, back.cv) == ("<function, not saved>", "<KFold, not saved>")
    with pytest.raises(ValueError, match="Generator, not saved"):
        back.fit(X, LABELS)
    with pytest.raises(ValueError, match="function, not saved"):
        back.split(X, LABELS, 0, "day")
    assert back.set_params(criterion="gini").split(X, LABELS, 0, "day").get_n_leaves() == 2


def test_a_failed_save_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    class Own(RegressionTree):
        pass

    def full_disk(file):
        raise OSError("No space left")

    path.write_text("old")
    odd = pd.Series([*enum.Enum("Answer", "yes no")] * 30)
    for model in RegressionTree(), ClassificationTree().fit(X, odd), Own().fit(X, Y):
        with pytest.raises(ValueError, match="cannot be saved"):
            model.save(path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        RegressionTree().fit(X, Y).save(path)
    assert path.read_text() == "old" and [*path.parent.iterdir()] == [path]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o400, 0o664], ids=oct)
def test_a_file_keeps_its_mode_and_so_does_its_draft(path, monkeypatch, mode):
    drafts = []
    monkeypatch.setattr(os, "fsync", lambda file: drafts.append(os.fstat(file.fileno()).st_mode))
    path.write_text("old")
    path.chmod(mode)
    RegressionTree().fit(X, Y).save(path)
    assert path.stat().st_mode & 0o777 == mode
    assert drafts == [path.stat().st_mode]


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_group_or_else_no_group_may_read_it(path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    tree = RegressionTree().fit(X, Y)
    path.write_text("old")
    path.chmod(0o640)
    os.chown(path, 1234, 5678)
    tree.save(path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)
    monkeypatch.setattr(os, "chown", refuse)
    tree.save(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    RegressionTree(max_depth=2).fit(X, Y).save("~/m.json")
    assert (tmp_path / "m.json").is_file()
    assert cartlib.load("~/m.json").get_depth() == 2


def test_a_missing_folder_is_named_and_so_is_one_in_the_way(tmp_path):
    tree = RegressionTree().fit(X, Y)
    with pytest.raises(FileNotFoundError, match="no such folder") as missing:
        tree.save(tmp_path / "absent" / "m.json")
    assert missing.value.filename == str(tmp_path / "absent")
    with pytest.raises(IsADirectoryError) as in_the_way:
        tree.save(tmp_path)
    assert in_the_way.value.filename == str(tmp_path)


def test_a_cut_off_edited_or_newer_file_is_refused_but_not_a_reindented_one(path):
    text = (KEPT / "ID3Tree.json").read_text()
    path.write_text(json.dumps(json.loads(text), indent=2))
    assert cartlib.load(path).get_depth() == 2
    edited = text.replace('"red"', '"rod"')
    for damaged in (
        edited,
        "[" * 100_000,
        "[]",
        "{}",
        *(text[:n] for n in range(0, len(text) - 2, 97)),
    ):
        path.write_text(damaged)
        with pytest.raises(ValueError, match="cannot be loaded"):
            cartlib.load(path)
    write_signed(path, json.loads(text)["model"], version=3)
    with pytest.raises(ValueError, match="newer cartlib"):
        cartlib.load(path)


def mutate(model, rng):
    """Change, drop or repeat one thing, anywhere."""
    owner, key = model, rng.choice([*model, *["trees"] * 15, "results", "columns"])
    while isinstance(owner[key], dict | list) and owner[key] and rng.random() < 0.93:
        owner = owner[key]
        key = rng.choice([*owner] if isinstance(owner, dict) else range(len(owner)))
    odd = [
        -2,
        -1,
        0,
        1,
        2,
        3,
        7,
        0.5,
        2**31,
        10**30,
        1e308,
        -1e308,
        1e-320,
        None,
        True,
        "x",
        [],
        {},
    ]
    if (chance := rng.random()) < 0.1:
        del owner[key]
    elif chance < 0.2 and isinstance(owner, list):
        owner.insert(key, rng.choice(owner))
    else:
        owner[key] = rng.choice(odd if chance < 0.7 or isinstance(owner, dict) else owner)


@pytest.mark.parametrize("name", NAMES)
def test_a_mutated_file_is_refused_at_load_or_else_works(name, path):
    rng, text, refused = random.Random(name), (KEPT / f"{name}.json").read_text(), 0
    for _ in range(40):
        mutate(stored := json.loads(text)["model"], rng)
        write_signed(path, stored)
        try:
            model = cartlib.load(path)
        except ValueError:
            refused += 1
            continue
        blank = pd.DataFrame(np.nan, [0], stored["names"] or range(X.shape[1]))
        same = all(stored[key] == json.loads(text)["model"][key] for key in ("names", "columns"))
        rows, tree = NEW if same else blank, np.ravel(getattr(model, "estimators_", [model]))[-1]
        assert len(model.predict(rows)) == len(rows)
        assert len(tree.rules()) >= tree.get_n_leaves() >= tree.prune(n_leaves=1).get_n_leaves()
    assert 10 < refused < 40


@pytest.mark.parametrize("name", NAMES)
def test_files_of_version_1_still_open(name):
    """These files are never written again: a new version of the format gets a folder of its own."""
    expected, model = json.loads((KEPT / "expected.json").read_text()), KEPT / f"{name}.json"
    model, rows = cartlib.load(model), rows_of(expected["rows"])
    assert type(model).__name__ == name
    assert model.predict(rows).tolist() == pytest.approx(expected[name]["predict"])
    if hasattr(model, "predict_proba"):
        assert model.predict_proba(rows) == pytest.approx(np.array(expected[name]["predict_proba"]))


def rows_of(cells):
    rows = pd.DataFrame(cells)
    rows["wait"] = pd.to_timedelta(rows["wait"])
    return rows.assign(**{c: pd.to_datetime(rows[c], format="ISO8601") for c in ("day", "moment")})


def test_a_file_of_version_2_still_opens():
    folder = KEPT.with_name("version_2")
    expected = json.loads((folder / "expected.json").read_text())
    model = cartlib.load(folder / "RandomForestClassifier.json")
    shares = model.predict_proba(pd.DataFrame(expected["rows"]))
    assert shares == pytest.approx(np.array(expected["predict_proba"]))


def test_the_fingerprint_of_version_1_stays_as_it_was():
    tree = RegressionTree().fit([[1.5, np.nan], [-0.0, 2]], [0, 3], [1, 2])
    total = 0
    for cells, weight in [([1.5, np.inf, 0], 1), ([0.0, 2, 3], 2)]:
        h = 1
        for bits in np.array(cells).view(np.uint64).tolist():
            h ^= bits
            h = (h ^ h >> 32) * 0x9E3779B97F4A7C15 % 2**64
        total += weight * (1 + h / 2**64)
    assert tree.model_.fingerprint == pytest.approx(total, rel=1e-14)
