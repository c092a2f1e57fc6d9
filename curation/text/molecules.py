"""Find SMILES formulas, in which case counts: c1ccccc1 is benzene, and C1CCCCC1 is cyclohexane."""

import re

import pandas as pd

from curation.text.cells import contains

_RING_OF_ATOMS = r"[CNOScnos]1([=(]?[CNOScnos]){2}[\w()\[\]=#@+/\\-]{0,300}1"
_FORMULA = re.compile(r"[\w()\[\]=#@+/\\-]+", re.ASCII)


def with_molecules(lower_case: pd.Series, cells: pd.Series) -> pd.Series:
    """Append to each of the texts in `lower_case` the formulas with a ring that its cell has, in their own case."""
    has_ring = contains(cells, _RING_OF_ATOMS)
    if not has_ring.any():
        return lower_case
    return lower_case.mask(has_ring, lower_case[has_ring] + cells[has_ring].map(_formulas_with_ring))


def _formulas_with_ring(text: str) -> str:
    return " ".join(formula for formula in _FORMULA.findall(text) if re.search(_RING_OF_ATOMS, formula))
