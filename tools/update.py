"""Take the newest course. The files that you changed are first copied into my_work/."""

import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from .lectures import ROOT


def git(root: Path, *arguments: str, otherwise: str = "") -> str:
    """What a git command prints. If it fails, exit, and say `otherwise` after git's own words."""
    result = subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{result.stderr}{otherwise} Nothing was changed.".strip())
    return result.stdout


def differing(root: Path, *arguments: str) -> set[str]:
    """The files that `git diff` lists."""
    listed = git(root, "diff", "--name-only", "--no-renames", "-z", *arguments)
    return {name for name in listed.split("\0") if name}


def own_files(root: Path) -> list[str]:
    """What an update would overwrite: the reader's edits, and their namesakes of new files."""
    edited = differing(root, "HEAD")
    arriving = differing(root, "--diff-filter=A", "HEAD", "@{upstream}")
    return sorted(name for name in edited | arriving if (root / name).exists())


def with_companions(names: list[str]) -> set[Path]:
    """A lecture comes with its twin and its illustrations, so that it runs where it is put."""
    paths = set()
    for name in names:
        path = Path(name)
        paths.add(path)
        if path.parent == Path("notebooks"):
            paths.add(path.with_suffix(".py"))
            paths.add(path.with_suffix(".ipynb"))
            paths.add(Path("notebooks/backstage"))
    return paths


def copy_if_there(original: Path, copy: Path) -> None:
    if not original.exists():
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    if original.is_dir():
        shutil.copytree(original, copy, dirs_exist_ok=True)
    else:
        shutil.copy2(original, copy)


def update(root: Path) -> str:
    """Update the clone in `root`, and return what to tell its reader."""
    if not (root / ".git").exists() or not shutil.which("git"):
        sys.exit("This copy is not a git clone. Download the course again, into a new folder.")
    git(root, "fetch", otherwise="The update could not be fetched.")
    own_commits = "This branch follows no course, or has commits of its own: use git pull."
    git(root, "merge-base", "--is-ancestor", "HEAD", "@{upstream}", otherwise=own_commits)

    own = own_files(root)
    folder = Path("my_work") / datetime.now().strftime("%Y-%m-%d_%H.%M.%S")
    for path in with_companions(own):
        copy_if_there(root / path, root / folder / path)
    git(root, "reset", "--hard", "@{upstream}")

    report = "The course is up to date. "
    if own:
        report += f"Your versions of these files are in {folder}:"
    return "\n  ".join([report] + own)


if __name__ == "__main__":
    print(update(ROOT))
