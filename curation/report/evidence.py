"""A finding's cells beside what they are compared with, with the differences marked."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from curation.checks import translation_rules
from curation.dataset import Dataset
from curation.findings import Finding
from curation.printable import printable

Marked = list[tuple[bool, str]]
"""Pieces of a text, and whether each differs from the other side."""
_LONGEST = 700
_CONTEXT = 8


@dataclass(frozen=True)
class Exhibit:
    place: str
    text: Marked
    other_place: str = ""
    other: Marked | None = None


def _shown(text: str | None) -> str:
    if not text:
        return "(empty)"
    return "\n".join(map(printable, text[:_LONGEST].split("\n"))) + "…" * (len(text) > _LONGEST)


def marked(one: str, other: str) -> tuple[Marked, Marked]:
    """Word by word. Long stretches that agree are shortened, and unrelated texts are left unmarked."""
    sides = [re.findall(r"\S+\s*", text) for text in (one, other)]
    words = [[word.strip() for word in side] for side in sides]
    if words[0] == words[1] or (Indel.normalized_similarity(*words) < 0.3 and min(map(len, words)) > 5):
        return [(False, _shown(one))], [(False, _shown(other))]
    found: tuple[Marked, Marked] = ([], [])
    for edit in Indel.opcodes(*words):
        spans = sides[0][edit.src_start : edit.src_end], sides[1][edit.dest_start : edit.dest_end]
        for pieces, span in zip(found, spans, strict=True):
            if edit.tag == "equal" and len(span) > 3 * _CONTEXT:
                span = [*span[:_CONTEXT], "… ", *span[-_CONTEXT:]]
            if span and sum(len(text) for _, text in pieces) < 2 * _LONGEST:
                pieces.append((edit.tag != "equal", _shown("".join(span))))
    return found


def _text(dataset: Dataset, cell: dict) -> str | None:
    sheet = dataset.by_file.get(cell["file"])
    if not sheet or not cell["row"]:
        return None
    frame = sheet.table.frame
    shown = [name for name in sheet.spec.with_role("item", "choices", "choice", "answer", "label") if name in frame]
    values = [
        frame[name].iat[cell["row"] - 1] for name in ([cell["column"]] if cell["column"] in frame else shown or frame)
    ]
    return "\n".join(value for value in values if isinstance(value, str))


def _place(dataset: Dataset, cell: dict) -> str:
    file = cell["file"] if len(dataset.sheets) > 1 or cell["file"] not in dataset.by_file else ""
    return " · ".join(filter(None, [file, cell["key"] or (cell["row"] and f"row {cell['row']}"), cell["column"]]))


def exhibits(dataset: Dataset, finding: Finding, most: int) -> list[Exhibit]:
    proposal, related = finding.proposal, list(finding.related[:most])
    found = []
    for at, cell in enumerate(finding.cells[:most]):
        place, text = _place(dataset, cell), _text(dataset, cell)
        if proposal and proposal.operation == "insert":
            record = " | ".join(value for value in proposal.values[at][1].values() if value)
            found.append(Exhibit(place, [(False, "(absent)")], "reference", [(False, _shown(record))]))
        elif text is None:
            found.append(Exhibit(place, [(False, "(absent)")]))
        elif finding.rule in translation_rules() and "source" in finding.evidence:
            words = finding.evidence.get("words", [])
            found.append(Exhibit(place, _pointed(text, words), "source", _pointed(finding.evidence["source"], words)))
        elif related and (len(finding.related) == len(finding.cells) or at == 0 or len(related) == 1):
            twin = related[at if len(finding.related) == len(finding.cells) else 0]
            other = _text(dataset, twin)
            ours, theirs = (
                marked(text, other or "")
                if twin["column"] == cell["column"]
                else ([(False, _shown(text))], [(False, _shown(other))])
            )
            found.append(
                Exhibit(
                    place, ours, _place(dataset, twin), theirs if other is not None else [(False, "(in the corpus)")]
                )
            )
        elif proposal and proposal.operation == "set":
            ours, theirs = marked(text or "(empty)", proposal.values[at] or "(null)")
            found.append(Exhibit(place, ours, "reference" if proposal.origin == "reference" else "proposed", theirs))
        else:
            found.append(Exhibit(place, [(False, _shown(text))]))
    return found


def _pointed(text: str, words: list[str]) -> Marked:
    pieces = re.split(f"({'|'.join(map(re.escape, words))})", _shown(text)) if words else [_shown(text)]
    return [(at % 2 == 1, piece) for at, piece in enumerate(pieces)]
