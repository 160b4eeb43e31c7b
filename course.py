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
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTEST = ["-m", "pytest"]
SPREAD = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", "--no-loadscope-reorder"]
COMPILE = ["tools/compile_engine.py"]  # once, instead of once in every worker
LAB = ["-m", "jupyterlab", "notebooks/00_start_here.ipynb", "--ServerApp.root_dir=."]
# It runs in the caller's folder. -P imports nothing from there; the editable install finds tools.
SHEETS = ["-P", "-m", "tools.sheets"]


class Command(NamedTuple):
    about: str
    extra: str | None  # of pyproject.toml, that it needs; "" for no extra, and None for no .venv
    steps: list[list[str]]  # Python's arguments for each; the caller's own go to the last


COMMANDS = {
    "open": Command(
        about="open the lectures in JupyterLab",
        extra="course",
        steps=[["-m", "tools.pairs"], LAB],
    ),
    "test": Command(
        about="rerun every lecture and test",
        extra="test",
        steps=[COMPILE, PYTEST + SPREAD + ["-q"]],
    ),
    "update": Command(
        about="take the newest course, keeping your versions",
        extra=None,
        steps=[["-m", "tools.update"]],
    ),
    "refresh": Command(
        about="sync each pair and store fresh outputs",
        extra="course",
        steps=[["-m", "tools.refresh"]],
    ),
    "site": Command(
        about="build the site in build/site",
        extra="site",
        steps=[["-m", "tools.build_site"]],
    ),
    "sheets": Command(
        about="make each student a sheet of problems, and a key",
        extra="sheets",
        steps=[SHEETS],
    ),
    "slides": Command(
        about="make a slide deck of each lecture",
        extra="slides",
        steps=[["-m", "tools.slides"]],
    ),
    "browser": Command(
        about="test JupyterLab and the site in Chromium",
        extra="browser",
        steps=[COMPILE, PYTEST + ["tests/browser"]],
    ),
    "lint": Command(
        about="run ruff and mypy",
        extra="lint",
        steps=[["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"]],
    ),
    "bounds": Command(
        about="test with the lowest and the newest libraries",
        extra=None,
        steps=[["-m", "tools.bounds"]],
    ),
    "mutate": Command(
        about="break each core function; a lecture must fail",
        extra="test",
        steps=[["-m", "tools.mutate"]],
    ),
    "benchmark": Command(
        about="time cartlib beside its peers",
        extra="",
        steps=[["tests/benchmarks/run.py"]],
    ),
}


def run(python: str | Path, arguments: list[str], folder: Path) -> None:
    """Run one step, with .venv first on the path. If it fails, exit as it did."""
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


def receipt_for(extra: str) -> Path:
    """The file that says an extra is installed. Moving the course or a pin changes its name."""
    digest = hashlib.sha256(bytes(ROOT))
    for name in ("pyproject.toml", "constraints.txt"):
        digest.update((ROOT / name).read_bytes())
    return VENV / f"installed-{extra}-{digest.hexdigest()[:12]}"


def venv_works() -> bool:
    """Whether something has been installed in .venv, and the Python it links to is still there."""
    has_python = any(path.exists() for path in BIN.glob("python*"))
    return has_python and any(VENV.glob("installed-*"))


def venv_is_ours() -> bool:
    """Whether this version of Python made .venv, and got as far as giving it pip."""
    settings = VENV / "pyvenv.cfg"
    if not settings.exists():
        return False
    same_version = f"= {platform.python_version()}\n" in settings.read_text("utf-8")
    return same_version and any(BIN.glob("pip*"))


def install(extra: str) -> None:
    """Install an extra, at the pinned versions if they exist here, unless that has been done."""
    receipt = receipt_for(extra)
    if venv_works() and receipt.exists():
        return
    print("Setting up .venv; the first time takes a few minutes.", flush=True)
    if not venv_works() and not venv_is_ours():
        # There is none yet, or only what a failed attempt with another Python left.
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    pinned = pip("-c", "constraints.txt", "-e", project)
    if pinned.returncode:
        print(
            "The pinned versions could not be installed for this Python and machine, so we take "
            "others.\nThe lectures will run, but an output may differ from the stored one.",
            flush=True,
        )
        unpinned = pip("-e", project)
        if unpinned.returncode:
            sys.exit(
                f"{unpinned.stderr[-1500:]}\nThat failed too. Check the network. If it works, the "
                "libraries have no wheels for this Python here: run this with Python 3.13."
            )
    receipt.touch()


def usage() -> str:
    lines = [__doc__]
    for name, command in COMMANDS.items():
        lines.append(f"  {name:10} {command.about}")
    return "\n".join(lines)


def main(name: str = "", *arguments: str) -> None:
    if name not in COMMANDS:
        sys.exit(usage())
    command = COMMANDS[name]
    if command.extra is None:
        python = sys.executable
    else:
        install(command.extra)
        python = BIN / "python"
    if name == "open":  # compile while JupyterLab loads; a fault will show in the notebook
        compiling = subprocess.Popen(
            [python, *COMPILE], cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        atexit.register(compiling.kill)
    folder = Path.cwd() if name == "sheets" else ROOT
    for step in command.steps[:-1]:
        run(python, step, folder)
    run(python, command.steps[-1] + list(arguments), folder)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    main(*sys.argv[1:])
