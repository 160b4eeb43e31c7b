"""Run a quick subset of the tests with the lowest libraries that we allow, and with the newest."""

import os
import subprocess
import sys
import tomllib
import venv

from .lectures import ROOT

QUICK = [  # under tests/library
    "trees/test_brute_force.py",
    "trees/test_categories.py",
    "trees/test_editing.py",
    "trees/test_information.py",
    "trees/test_rare_classes.py",
    "trees/test_reference.py",
    "trees/test_runaway.py",
    "ensembles/test_ensemble_options.py",
    "ensembles/test_level_means.py",
    "inputs/test_edge_cases.py",
    "inputs/test_mismatches.py",
    "inputs/test_misreading.py",
    "inputs/test_reading.py",
    "inputs/test_screening.py",
    "export/test_plots.py",
    "export/test_saving.py",
    "export/test_words.py",
]


def check(name: str, requirements: list[str]) -> None:
    folder = ROOT / "build" / name
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    install = ["install", "-q", "-U", "--upgrade-strategy", "eager", "--only-binary", ":all:"]
    testing = ["ipython", "nbval", "pytest", "pytest-timeout", "pytest-xdist"]
    tests = [f"tests/library/{file}" for file in QUICK]
    print(f"With the {name} versions:", flush=True)
    for step in (
        ["-m", "pip", *install, *requirements, *testing],
        ["-m", "tools.compile_engine"],
        ["-m", "pytest", "-q", "-n", "2", *tests],
    ):
        own_cache = os.environ | {"NUMBA_CACHE_DIR": str(folder / "compiled")}
        status = subprocess.call([python, *step], cwd=ROOT, env=own_cache)
        if status != 0:
            sys.exit(status)


if __name__ == "__main__":
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    ends = {"lowest": [need.replace(">=", "==") for need in needs], "newest": needs}
    for name in sys.argv[1:] or ends:
        check(name, ends[name])
