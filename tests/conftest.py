"""Fixtures that several folders of tests use."""

import pytest

import cartlib


@pytest.fixture
def heart():
    X = cartlib.load_heart()
    return X, X.pop("AHD")
