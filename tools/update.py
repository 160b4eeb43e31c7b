"""Take the newest course. The files that you changed are first copied into my_work/."""

import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from .lectures import ROOT


def git(root: Path, *arguments: str, otherwise: str = "") -> list[str]:
    result = subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{result.stderr}{otherwise} Nothing was changed.".strip())
    return [name for name in result.stdout.split("\0") if name]


def update(root: Path) -> str:
    if not (root / ".git").exists() or not shutil.which("git"):
        sys.exit("This copy is not a git clone. Download the course again, into a new folder.")
    git(root, "fetch", otherwise="The update could not be fetched.")
    own_commits = "This branch follows no course, or has commits of its own: use git pull."
    git(root, "merge-base", "--is-ancestor", "HEAD", "@{upstream}", otherwise=own_commits)
    changed = git(root, "diff", "--name-only", "--no-renames", "-z", "HEAD")
    added = git(
        root, "diff", "--name-only", "--no-renames", "-z", "--diff-filter=A", "HEAD", "@{u}"
    )
    own = sorted({name for name in changed + added if (root / name).exists()})
    folder = root / "my_work" / datetime.now().strftime("%Y-%m-%d_%H.%M.%S")
    # A lecture comes with its twin and its illustrations, so that it runs where it is put.
    pairs = [Path(name) for name in own if name.startswith("notebooks/") and name.count("/") == 1]
    beside = [*(p.with_suffix(s) for p in pairs for s in (".py", ".ipynb")), "notebooks/backstage"]
    for name in {*map(Path, own + beside * bool(pairs))}:
        if (root / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if (root / name).is_dir():
                shutil.copytree(root / name, folder / name, dirs_exist_ok=True)
            else:
                shutil.copy2(root / name, folder / name)
    git(root, "reset", "--hard", "@{upstream}")
    kept = f"Your versions of these files are in {folder.relative_to(root)}:"
    return "\n  ".join([f"The course is up to date. {kept * bool(own)}", *own])


if __name__ == "__main__":
    print(update(ROOT))
