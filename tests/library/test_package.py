"""The data sets, the wheel, and the examples in the docs."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import cartlib

ROOT = Path(__file__).parents[2]


def test_the_data_sets():
    tables = [
        cartlib.load_hitters(),
        cartlib.load_heart(),
        cartlib.load_play_tennis(),
        cartlib.load_restaurant(),
    ]
    assert [table.shape for table in tables] == [(322, 20), (303, 14), (14, 5), (12, 11)]
    assert [table.isna().sum().sum() for table in tables] == [59, 6, 0, 0]
    dictionary = (ROOT / "data/README.md").read_text("utf-8")
    assert [name for table in tables for name in table if f"`{name}`" not in dictionary] == []


def test_the_wheel_has_the_data_and_needs_no_jupyter(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    needs = re.findall(
        r"(?m)^Requires-Dist: ([^;\n]+)$", next(site.glob("*/METADATA")).read_text("utf-8")
    )
    assert needs and not re.search("jupyter|ipython|dask", str(needs))
    script = "import cartlib; print(cartlib.__file__, len(cartlib.load_heart()))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert printed.strip() == f"{site / 'cartlib' / '__init__.py'} 303"


@pytest.mark.parametrize("page", ["README.md", "docs/conventions.md", "docs/keeping.md"])
def test_the_examples_print_what_the_docs_show(page, capsys):
    text = (ROOT / page).read_text("utf-8")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)), {})
    printed = capsys.readouterr().out
    assert printed and printed in text
