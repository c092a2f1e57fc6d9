"""Find SMILES formulas and reactions, in which case counts: c1ccccc1 is benzene, and C1CCCCC1 is cyclohexane."""

import re

import pandas as pd

from curation.text.cells import contains, matches

_MOLECULE = r"(\[[^\]\s]+\]|Br|Cl|[BCNOPSFIbcnops*\d()=#+./\\%:-])+"
_RING_OR_BRANCH = r"[CNOScnos]1([=(]?[CNOScnos]){2}[\w()\[\]=#@+/\\-]{0,300}1|[CN\]]\([=#]?[CNO]+\)[CNO(]"
_SUBSTANCE = r"\d{0,3}(?:\(?[A-Z][a-z]?\d{0,3}(?:\)\d{0,2})?){1,20}"
_SIDE = rf"{_SUBSTANCE}(?: ?\+ ?{_SUBSTANCE}){{0,9}}"
_REACTION = re.compile(rf"\b{_SIDE} ?(?:=|->|→) ?{_SIDE}\b")  # as in "CO + Cl2 = COCl2", which has no cobalt
_SIGN_OF_REACTION = r"[A-Z][a-z]?\d+ ?(?:\+|=|->|→) ?\d*[A-Z]|(?:\+|=|->|→) ?\d*(?:[A-Z][a-z]?)+\d"
_WORD_OR_FORMULA = re.compile(r"[\w()\[\]=#@+/\\-]+", re.ASCII)
_MIN_SHARE_OF_MOLECULES, _MIN_SHARE_WITH_RING_OR_BRANCH = 0.9, 0.3  # chosen by judgement


def are_molecules(cells: pd.Series) -> bool:
    """True for a column of formulas. Numbers and words such as "cops" have the same letters, but no rings."""
    cells = cells.dropna()
    has_structure = len(cells) > 0 and contains(cells, _RING_OR_BRANCH).mean() >= _MIN_SHARE_WITH_RING_OR_BRANCH
    return bool(has_structure and matches(cells, _MOLECULE).mean() >= _MIN_SHARE_OF_MOLECULES)


def with_molecules(lower_case: pd.Series, cells: pd.Series) -> pd.Series:
    """Append to each of the texts in `lower_case` the formulas that its cell has, as they are written."""
    has_molecule = contains(cells, f"{_RING_OR_BRANCH}|{_SIGN_OF_REACTION}")
    if not has_molecule.any():
        return lower_case
    return lower_case.mask(has_molecule, lower_case[has_molecule] + cells[has_molecule].map(_molecules))


def _molecules(text: str) -> str:
    reactions = (one for one in _REACTION.findall(text) if "+" in one and re.search(r"[A-Z][a-z]?[A-Z]", one))
    smiles = (word for word in _WORD_OR_FORMULA.findall(text) if re.search(_RING_OR_BRANCH, word))
    return " ".join([*smiles, *(" ".join(re.findall("[A-Za-z]+", one)) for one in reactions)])
