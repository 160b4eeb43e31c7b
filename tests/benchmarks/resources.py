"""Threads, growth with rows, memory and start-up."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc

import peers
from tables import Row, simulated
from timing import best_time

import cartlib

FIRST_FIT = """
import cartlib
X = cartlib.load_heart()
y = X.pop("AHD")
cartlib.ClassificationTree().fit(X, y).predict(X)
"""


def seconds(work, data, **extra):
    return peers.run_cartlib(Row("", None, work), *data, **extra)[0]


def peak_memory(X, y, **extra):
    """Every array allocated during a fit counts in full, touched or not."""
    tracemalloc.start()
    cartlib.RegressionTree(max_depth=30, **peers.LIMITS, **extra).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / (8 * X.size)


def start_up(cache):
    start = time.perf_counter()
    subprocess.check_call(
        [sys.executable, "-c", FIRST_FIT], env=os.environ | {"NUMBA_CACHE_DIR": cache}
    )
    return time.perf_counter() - start


def ratios():
    small, medium, large = (simulated(n) for n in (10_000, 100_000, 1_000_000))
    for name, work, data in [
        ("a tree, 100,000", "tree", medium),
        ("a tree, 1,000,000", "tree", large),
        ("10-fold CV, 100,000", "cv", medium),
        ("a forest, 100,000", "forest", medium),
    ]:
        speed_up = seconds(work, data) / seconds(work, data, n_jobs=2)
        yield f"Two threads against one: {name} rows", speed_up
    for name, fewer, more in [("10,000", small, medium), ("100,000", medium, large)]:
        trees = [cartlib.RegressionTree(**peers.LIMITS).fit(*data) for data in (fewer, more)]
        pruning = [best_time(lambda tree=tree: tree.prune(n_leaves=50))[0] for tree in trees]
        yield f"Ten times {name} rows: growing", seconds("tree", more) / seconds("tree", fewer)
        yield f"Ten times {name} rows: pruning", pruning[1] / pruning[0]
        yield f"Ten times {name} rows: 10-fold CV", seconds("cv", more) / seconds("cv", fewer)
    yield "Peak extra memory ÷ table, 1,000,000 rows: a tree", peak_memory(*large)
    yield "The same, with 10-fold CV", peak_memory(*large, alpha="cv")


def report():
    lines = ["| Measure | Result |", "|---|--:|"]
    lines += [f"| {name} | {ratio:.2f}× |" for name, ratio in ratios()]
    with tempfile.TemporaryDirectory() as cache:
        lines.append(f"| Import, first fit and predict, compiling | {start_up(cache):.1f} s |")
        warm = min(start_up(cache) for _ in range(3))
        lines.append(f"| The same, once compiled | {warm:.1f} s |")
    return "\n".join(lines)
