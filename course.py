"""Run the course: python3 course.py COMMAND. Each command sets up what it needs in .venv."""

import atexit
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTEST = ["-m", "pytest"]
COMPILE = ["tools/compile_engine.py"]  # once, instead of once in every worker
# For each command: what it does, the extra that it needs, and its steps. Further arguments
# go to the last step.
COMMANDS = {
    "open": (
        "open the lectures in JupyterLab",
        "course",
        [["-m", "jupyterlab", "notebooks/00_start_here.ipynb", "--ServerApp.root_dir=."]],
    ),
    "test": (
        "rerun every lecture and test",
        "test",
        [COMPILE, [*PYTEST, "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", "-q"]],
    ),
    "refresh": ("sync each pair and store fresh outputs", "course", [["tools/refresh.py"]]),
    "site": ("build the site in build/site", "site", [["tools/build_site.py"]]),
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
    "benchmark": ("time cartlib beside its peers", "", [["tests/benchmarks/run.py"]]),
}


def run(arguments: list[str]) -> None:
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    process = subprocess.Popen(
        [BIN / "python", *arguments], cwd=ROOT, env=os.environ | {"PATH": path}
    )
    while process.returncode is None:
        try:
            process.wait()
        except KeyboardInterrupt:
            print()  # the child has heard it too, and decides when to stop
    if process.returncode:
        sys.exit(process.returncode)


def install(extra: str) -> None:
    """Install an extra at the pinned versions, unless that has been done for these files."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    done = (
        ROOT
        / ".venv"
        / f"installed-{extra}-{hashlib.sha256(bytes(ROOT) + wanted).hexdigest()[:12]}"
    )
    if not done.exists():
        print("Setting up .venv; the first time takes a few minutes.", flush=True)
        if not any(BIN.glob("pip*")):
            venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
        run(
            [
                "-m",
                "pip",
                "install",
                "-q",
                "-c",
                "constraints.txt",
                "-e",
                f".[{extra}]" if extra else ".",
            ]
        )
        done.touch()


def main(name: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    if name not in COMMANDS:
        sys.exit(
            "\n".join([__doc__, *(f"  {key:10} {about}" for key, (about, *_) in COMMANDS.items())])
        )
    _, extra, steps = COMMANDS[name]
    install(extra)
    if name == "open":  # compile while JupyterLab loads; a fault will show in the notebook
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        atexit.register(subprocess.Popen([BIN / "python", *COMPILE], cwd=ROOT, **quiet).kill)
    for step in steps:
        run([*step, *arguments] if step is steps[-1] else step)


if __name__ == "__main__":
    main(*sys.argv[1:])
