"""`course.py mutate` is too slow to run here, but it must keep up with the core."""

import ast

import pytest

from tools.lectures import ROOT
from tools.mutate import BY_HAND, NOT_IN_LECTURES, broken, functions

SOURCES = {file.stem: file.read_text("utf-8") for file in sorted(ROOT.glob("cartlib/core/*.py"))}


@pytest.mark.parametrize("module", SOURCES)
def test_every_function_of_the_core_can_be_broken(module):
    syntax = ast.parse(SOURCES[module])
    for name in functions(syntax):
        assert broken(SOURCES[module], name) != ast.unparse(syntax), name


def test_no_listed_function_has_gone():
    names = {name for source in SOURCES.values() for name in functions(ast.parse(source))}
    assert names >= {*BY_HAND, *NOT_IN_LECTURES}
