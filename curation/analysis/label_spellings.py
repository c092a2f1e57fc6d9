"""Work out from the counts of a column's values which are spellings of one label, and which are strays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from curation.text.cells import differ_in_style_only, label_key, whole_number

# All thresholds here were chosen by judgement, with the development sets in view.
# The rarer of two spellings in one file may be a label of its own from this many cells, and this share of the other's.
_MIN_CELLS_OF_SEPARATE_LABEL = 10
_MIN_SHARE_OF_SEPARATE_LABEL = 0.5
# A label with at most this many cells is rare, and any other is common.
_MAX_CELLS_OF_RARE_LABEL = 2
# With more labels than these, the column has no fixed set of labels, and a rare one is no surprise.
_MAX_COMMON_LABELS = 10
_MAX_RARE_LABELS = 5
# A rare label that resembles no other is a stray only if every common label has this many cells.
_MIN_CELLS_BESIDE_STRAY = 25
# A misspelling is this long at least, and one edit away from a label that has this many cells.
_MIN_LENGTH_OF_MISSPELLING = 4
_MIN_CELLS_OF_MISSPELT_LABEL = 5


@dataclass(frozen=True)
class Stray:
    """A label that occurs once or twice, beside a few that occur all the time."""

    label: str
    intended: str | None = None
    """The common label that it seems to be a misspelling of."""
    similarity: float | None = None
    """From 0 to 1, how alike the two are."""


class LabelSpellings:
    """The values of one column, in one or more files, grouped into labels.

    A *value* is a cell's exact text. A *label* is the most frequent of the values that differ only in spelling:
    "ok", "OK" and "Ok " are three values of one label.
    """

    def __init__(self, counts_by_file: Sequence[Counter[str]]) -> None:
        """Each counter gives the number of cells for each value in one file."""
        self.counts_by_file = counts_by_file
        totals: Counter[str] = Counter()
        for counts in counts_by_file:
            totals.update(counts)
        self.counts = dict(sorted(totals.items(), key=lambda entry: (-entry[1], entry[0])))
        # "1.0" is taken as "1", since another rule reports integers that are written as floats.
        self._trimmed = {value: whole_number(value) for value in self.counts}
        self.label_of: dict[str, str] = {}
        self.cells_by_label: dict[str, int] = {}
        label_by_spelling: dict[str, str] = {}
        for value, cells in self.counts.items():
            label = label_by_spelling.setdefault(label_key(self._trimmed[value]), self._trimmed[value])
            self.label_of[value] = label
            self.cells_by_label[label] = self.cells_by_label.get(label, 0) + cells

    def variants(self) -> dict[str, str]:
        """Map each value that is spelled otherwise than its label, or has spaces around it, to the label."""
        return {
            value: label
            for value, label in self.label_of.items()
            if self._trimmed[value] != label or value not in (value.strip(), label)
        }

    def values_of(self, label: str) -> dict[str, int]:
        """Return the values of one label with their numbers of cells, the most frequent first."""
        return {value: self.counts[value] for value, its_label in self.label_of.items() if its_label == label}

    def is_surely_variant(self, value: str, case_may_matter: bool) -> bool:
        """True if a value can only be another spelling of its label.

        With `case_may_matter`, two spellings that one file uses often may be two labels, as "Polish" and "polish" are.
        """
        trimmed, label = self._trimmed[value], self.label_of[value]
        if trimmed.strip() == label.strip():
            return True
        if case_may_matter and any(_are_both_common(trimmed, label, counts) for counts in self.counts_by_file):
            return False
        return differ_in_style_only(trimmed, label)

    def is_frequent_capital(self, value: str) -> bool:
        """True if a value is frequent, and differs from its label only in the case of its first letter."""
        return value[1:] == self.label_of[value][1:] and self.counts[value] >= _MIN_CELLS_OF_SEPARATE_LABEL

    def common_labels(self) -> dict[str, int]:
        """Return the labels that are not rare, with their numbers of cells."""
        return {label: cells for label, cells in self.cells_by_label.items() if cells > _MAX_CELLS_OF_RARE_LABEL}

    def strays(self) -> Iterator[Stray]:
        """Yield the rare labels that look misspelt, or that stand out because all other labels are frequent."""
        common = self.common_labels()
        rare = [label for label in self.cells_by_label if label not in common]
        if not 2 <= len(common) <= _MAX_COMMON_LABELS or len(rare) > _MAX_RARE_LABELS:
            return
        for label in rare:
            if intended := _intended_label(label, common):
                yield Stray(label, intended, DamerauLevenshtein.normalized_similarity(label.lower(), intended.lower()))
            elif min(common.values()) >= _MIN_CELLS_BESIDE_STRAY:
                yield Stray(label)


def _are_both_common(value: str, label: str, counts: Counter[str]) -> bool:
    fewer, more = sorted([counts[value], counts[label]])
    return fewer >= max(_MIN_CELLS_OF_SEPARATE_LABEL, _MIN_SHARE_OF_SEPARATE_LABEL * more)


def _intended_label(rare_label: str, common: dict[str, int]) -> str | None:
    """Return the common label that a rare one is a misspelling of. Labels with digits are taken as they are."""
    if len(rare_label) < _MIN_LENGTH_OF_MISSPELLING or any(map(str.isdigit, rare_label)):
        return None
    nearest = process.extractOne(
        rare_label, list(common), scorer=DamerauLevenshtein.distance, processor=str.lower, score_cutoff=1
    )
    return nearest[0] if nearest and common[nearest[0]] >= _MIN_CELLS_OF_MISSPELT_LABEL else None
