"""Build the lectures, with their stored outputs, and the docs as a static site."""

import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]
PAGES = ["*.md", "data/README.md", "notebooks/*.ipynb", "docs/*.md", "docs/*.png"]


def build(target: Path) -> int:
    """The pages keep their places in the repository, so the same links work on GitHub."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "source"
        for path in (path for pattern in PAGES for path in ROOT.glob(pattern)):
            (copy := source / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        shutil.copy(ROOT / "docs/site/index.rst", source)
        shutil.copy(ROOT / "docs/site/api.rst", source / "docs")
        options = [
            "--fail-on-warning",
            "--quiet",
            "-c",
            str(ROOT / "docs/site"),
            "-d",
            f"{folder}/cache",
        ]
        return build_main([*options, str(source), str(target)])


if __name__ == "__main__":
    shutil.rmtree(site := ROOT / "build" / "site", ignore_errors=True)
    if status := build(site):
        sys.exit(status)
    print(f"Open {site / 'index.html'}")
