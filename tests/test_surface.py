"""A program written against a release keeps working: lines of surface.txt are only ever added."""

from pathlib import Path

import pytest

from tests.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())


@pytest.fixture(scope="module")
def present():
    return set(surface())


def test_nothing_public_is_lost(present):
    assert sorted(PINNED - present) == []


def test_nothing_becomes_public_by_accident(present):
    assert sorted(present - PINNED) == []
