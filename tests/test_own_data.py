"""Lecture 11 on tables that it was not written for, with only its path and target changed."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_diabetes, load_wine

from tools.lectures import NOTEBOOKS
from tools.prose import shown_text


def patients(folder):
    table = load_diabetes(as_frame=True, scaled=False).frame
    table.insert(0, "record_id", np.arange(len(table)) * 37 + 90_000)
    table["seen"] = pd.date_range("2020-01-01", periods=len(table))
    table.loc[:11, "target"] = np.nan
    table.to_excel(path := folder / "patients.xlsx", startrow=2)
    return path, "Target", ["record_id", "lack of target: 12", "target: regression"]


def wines(folder):
    table = load_wine(as_frame=True).frame
    table["grower $"] = table.pop("target").map({0: "$", 1: "$$", 2: "<b>"})
    table["bottle"], table["cork"] = [f"B-{k}" for k in table.index], ["Yes", "yes "] * 89
    table.loc[[5, 70, 150], "grower $"] = None, "?", "rare"
    table.to_csv(path := folder / "wines.txt", sep="\t", decimal=",", index=False)
    return path, "GROWER $", ["X['bottle']", "lack of grower $: 2", "['cork']", "4 classes"]


@pytest.mark.parametrize("make", [patients, wines])
def test_lecture_11(make, tmp_path):
    path, target, expected = make(tmp_path)
    notebook = nbformat.read(NOTEBOOKS / "11_your_own_data.ipynb", 4)
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith("PATH =")]
    cell.source = cell.source.replace('"example.csv"', repr(str(path))).replace(
        '"AHD"', repr(target)
    )
    NotebookClient(notebook).execute(cwd=str(NOTEBOOKS))
    shown = "\n".join(map(shown_text, notebook.cells))
    assert [text for text in expected if text not in shown] == []
    assert not any(
        out.get("name") == "stderr" for cell in notebook.cells for out in cell.get("outputs", [])
    )
