"""Work that no tree library does in the same way, beside the nearest thing that a user has."""

import pickle
import tempfile
from pathlib import Path

import pandas as pd
import tables
from timing import best_time, milliseconds

import cartlib


def id3(folder):
    X, y = tables.simulated(100_000, values=8, classes=2)
    X = X.astype("category")
    fits = [cartlib.ID3Tree(alpha=alpha).fit for alpha in ("cv", None)]
    name = "ID3 with 10-fold CV: 100,000 × 20, 8 levels a column"
    yield name, lambda: fits[0](X, y), "one ID3 tree", lambda: fits[1](X, y)


def reading(folder):
    frames = {"100,000 × 20 numbers": tables.simulated(100_000)[0]}
    if tables.FLIGHTS:
        frames["100,000 flights, with text and dates"] = tables.all_flights()[:100_000]
    for name, frame in frames.items():
        frame.to_csv(path := folder / "table.csv", index=False)
        ours, theirs = (lambda p=path: cartlib.read_table(p)), (lambda p=path: pd.read_csv(p))
        yield f"`read_table`: {name}", ours, "`pandas.read_csv`", theirs


def keeping(folder):
    forest = cartlib.RandomForestRegressor().fit(*tables.simulated(10_000))
    ours, theirs, what = folder / "model.json", folder / "pickle", "100 full trees on 10,000 rows"

    def dump():
        theirs.write_bytes(pickle.dumps(forest))

    def undump():
        pickle.loads(theirs.read_bytes())

    yield f"`save`: {what}", lambda: forest.save(ours), "pickle", dump
    yield f"`load`: {what}", lambda: cartlib.load(ours), "pickle", undump


def report():
    lines = ["| Work | cartlib | Beside | Its time |", "|---|--:|---|--:|"]
    with tempfile.TemporaryDirectory() as folder:
        for chore in (id3, reading, keeping):
            for name, ours, other, theirs in chore(Path(folder)):
                times = [milliseconds(best_time(work)[0]) for work in (ours, theirs)]
                lines.append(f"| {name} | {times[0]} | {other} | {times[1]} |")
    return "\n".join(lines)
