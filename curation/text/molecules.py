"""Find chemical formulas in which case counts. In SMILES, c1ccccc1 is benzene, and C1CCCCC1 is cyclohexane."""

import re

import pandas as pd

from curation.text.cells import contains, matches

_MOLECULE = r"(\[[^\]\s]+\]|Br|Cl|[BCNOPSFIbcnops*\d()=#+./\\%:-])+"
_RING_OR_BRANCH = r"[CNOScnos]1([=(]?[CNOScnos]){2}[\w()\[\]=#@+/\\-]{0,300}1|[CN\]]\([=#]?[CNO]+\)[CNO(]"
# In capitals, these symbols are two other elements: CoCl2 is cobalt chloride, and COCl2 is phosgene.
_AMBIGUOUS_ELEMENT = r"(Co|Cs|Hf|Ni|Si|Sn)(?:[A-Z][a-z]?){1,5}\d"
_WORD_OR_FORMULA = re.compile(r"[\w()\[\]=#@+/\\-]+", re.ASCII)
_MIN_SHARE_OF_MOLECULES, _MIN_SHARE_WITH_RING_OR_BRANCH = 0.9, 0.3  # chosen by judgement


def are_molecules(cells: pd.Series) -> bool:
    """True for a column of formulas. Numbers and words such as "cops" have the same letters, but no rings."""
    cells = cells.dropna()
    has_structure = len(cells) > 0 and contains(cells, _RING_OR_BRANCH).mean() >= _MIN_SHARE_WITH_RING_OR_BRANCH
    return bool(has_structure and matches(cells, _MOLECULE).mean() >= _MIN_SHARE_OF_MOLECULES)


def with_molecules(lower_case: pd.Series, cells: pd.Series) -> pd.Series:
    """Append to each of the texts in `lower_case` the formulas that its cell has, as they are written."""
    has_molecule = contains(cells, f"{_RING_OR_BRANCH}|{_AMBIGUOUS_ELEMENT}")
    if not has_molecule.any():
        return lower_case
    return lower_case.mask(has_molecule, lower_case[has_molecule] + cells[has_molecule].map(_molecules))


def _molecules(text: str) -> str:
    smiles = [word for word in _WORD_OR_FORMULA.findall(text) if re.search(_RING_OR_BRANCH, word)]
    return " ".join(smiles + re.findall(_AMBIGUOUS_ELEMENT, text))
