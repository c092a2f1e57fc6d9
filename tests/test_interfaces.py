"""Names, parameters, flags, JSON fields and fingerprints that were released stay. More may be added."""

import pytest

from tests.interfaces import interface
from tests.making import ROOT


@pytest.mark.parametrize(
    "stored", sorted(ROOT.glob("tests/stored/*/interfaces.txt")), ids=lambda path: path.parent.name
)
def test_what_was_released_is_still_there(stored):
    released = stored.read_text().splitlines()
    assert len(released) > 500
    assert sorted(set(released) - set(interface())) == []
