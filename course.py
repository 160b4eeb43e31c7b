"""Run the course: python3 course.py COMMAND. Each command sets up what it needs in .venv."""

from __future__ import annotations  # so that an old Python gets as far as the message below

import atexit
import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTEST = ["-m", "pytest"]
SPREAD = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", "--no-loadscope-reorder"]
COMPILE = ["tools/compile_engine.py"]  # once, instead of once in every worker
LAB = ["-m", "jupyterlab", "notebooks/00_start_here.ipynb", "--ServerApp.root_dir=."]
# It runs in the caller's folder. -P imports nothing from there; the editable install finds tools.
SHEETS = ["-P", "-m", "tools.sheets"]
# For each command: what it does, the extra that it needs (None: no .venv at all), and its steps.
# Further arguments go to the last step.
COMMANDS = {
    "open": ("open the lectures in JupyterLab", "course", [["-m", "tools.pairs"], LAB]),
    "test": (
        "rerun every lecture and test",
        "test",
        [COMPILE, [*PYTEST, *SPREAD, "-q"]],
    ),
    "update": ("take the newest course, keeping your versions", None, [["-m", "tools.update"]]),
    "refresh": ("sync each pair and store fresh outputs", "course", [["-m", "tools.refresh"]]),
    "site": ("build the site in build/site", "site", [["-m", "tools.build_site"]]),
    "sheets": ("make each student a sheet of problems, and a key", "sheets", [SHEETS]),
    "slides": ("make a slide deck of each lecture", "slides", [["-m", "tools.slides"]]),
    "browser": (
        "test JupyterLab and the site in Chromium",
        "browser",
        [COMPILE, [*PYTEST, "tests/browser"]],
    ),
    "lint": (
        "run ruff and mypy",
        "lint",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"]],
    ),
    "bounds": ("test with the lowest and the newest libraries", None, [["-m", "tools.bounds"]]),
    "mutate": ("break each core function; a lecture must fail", "test", [["-m", "tools.mutate"]]),
    "benchmark": ("time cartlib beside its peers", "", [["tests/benchmarks/run.py"]]),
}


def run(python: str | Path, arguments: list[str], folder: Path) -> None:
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    process = subprocess.Popen([python, *arguments], cwd=folder, env=os.environ | {"PATH": path})
    while process.returncode is None:
        try:
            process.wait()
        except KeyboardInterrupt:
            print()  # the child has heard it too, and decides when to stop
    if process.returncode:
        sys.exit(process.returncode)


def pip(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Install ready-made wheels only: building NumPy or numba would take an hour, or fail."""
    command = [BIN / "python", "-m", "pip", "install", "-q", "--only-binary", ":all:", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")


def install(extra: str) -> None:
    """Install an extra, at the pinned versions if they exist here, unless that has been done."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    done = VENV / f"installed-{extra}-{hashlib.sha256(bytes(ROOT) + wanted).hexdigest()[:12]}"
    works = any(VENV.glob("installed-*")) and any(path.exists() for path in BIN.glob("python*"))
    if works and done.exists():
        return
    print("Setting up .venv; the first time takes a few minutes.", flush=True)
    made_by = "".join(path.read_text("utf-8") for path in VENV.glob("pyvenv.cfg"))
    ours = f"= {platform.python_version()}\n" in made_by and any(BIN.glob("pip*"))
    if not (works or ours):  # none yet, or what a failed attempt with another Python left
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    project = "-e", f".[{extra}]" if extra else "."
    if pip("-c", "constraints.txt", *project).returncode:
        print(
            "The pinned versions could not be installed for this Python and machine, so we take "
            "others.\nThe lectures will run, but an output may differ from the stored one.",
            flush=True,
        )
        if (result := pip(*project)).returncode:
            sys.exit(
                f"{result.stderr[-1500:]}\nThat failed too. Check the network. If it works, the "
                "libraries have no wheels for this Python here: run this with Python 3.13."
            )
    done.touch()


def main(name: str = "", *arguments: str) -> None:
    if name not in COMMANDS:
        sys.exit(
            "\n".join([__doc__, *(f"  {key:10} {about}" for key, (about, *_) in COMMANDS.items())])
        )
    _, extra, steps = COMMANDS[name]
    python = sys.executable if extra is None else BIN / "python"
    if extra is not None:
        install(extra)
    if name == "open":  # compile while JupyterLab loads; a fault will show in the notebook
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        atexit.register(subprocess.Popen([python, *COMPILE], cwd=ROOT, **quiet).kill)
    folder = Path.cwd() if name == "sheets" else ROOT
    for step in steps:
        run(python, [*step, *arguments] if step is steps[-1] else step, folder)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    main(*sys.argv[1:])
