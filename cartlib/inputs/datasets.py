"""The course's five data sets. data/README.md describes and credits them."""

from pathlib import Path

import pandas as pd

_PACKAGE = Path(__file__).parents[1]
_FOLDER = _PACKAGE / "data"  # where a wheel has it
if not _FOLDER.is_dir():
    _FOLDER = _PACKAGE.parent / "data"  # where a clone has it


def _load(name: str) -> pd.DataFrame:
    # Only an empty cell is missing: in the restaurant data, "None" is a number of patrons.
    return pd.read_csv(_FOLDER / f"{name}.csv", keep_default_na=False, na_values=[""])


def load_hitters() -> pd.DataFrame:
    """322 baseball players: 19 features, and `Salary` in thousands of dollars (59 missing)."""
    return _load("Hitters")


def load_heart() -> pd.DataFrame:
    """303 patients: 13 features, and `AHD`, whether angiography found heart disease."""
    return _load("Heart")


def load_default() -> pd.DataFrame:
    """10,000 simulated card holders: three features, and `default`, which is Yes for 333."""
    return _load("Default")


def load_play_tennis() -> pd.DataFrame:
    """14 days: four features of the weather, and `PlayTennis`."""
    return _load("play_tennis")


def load_restaurant() -> pd.DataFrame:
    """12 restaurant visits: ten features, and `WillWait`."""
    return _load("restaurant")
