"""A sentence has more or fewer tags than tokens, or its tags break their scheme.

With different numbers, every later tag may belong to another token, which is an error. In the scheme BIO, an entity
begins with `B-` and goes on with `I-` of the same type. Tools disagree on how to read an `I-` that follows anything
else, so that is a warning. It is not reported where many entities begin with `I-`, as in the older scheme IOB1.
Nor is it after a malformed line, on which the entity may have begun. Tags that are numbers are only counted.

Example: the tags `O I-PER O`.

Fix (needs a decision): drop a row whose numbers differ. Correct other tags by hand.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.checks._needs import sheets_of_shape
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.shapes.tag_places import CHUNK_TAG
from curation.shapes.tagging import Sentence, Tagging
from curation.wording import count

# Both were chosen by judgement.
_MAX_SHARE_OF_WRONG_BEGINNINGS = 0.2
_MIN_SHARE_OF_CHUNK_TAGS = 0.9

_WORD = re.compile(r"\S+", re.ASCII)  # a no-break space is part of a token
_MESSAGES = {
    "length": "{column} has more or fewer tags than there are tokens, in {rows}",
    "sequence": "{column} has a tag that continues an entity which has not begun, in {rows}",
    "form": "{column} has a tag that does not fit the scheme of the others, in {rows}",
}
SentencesOf = Callable[[Part], list[Sentence]]


def _sheets_with_tags(dataset: Dataset) -> list[Sheet]:
    """Tags in a file of their own count if it has a line for each sentence."""
    separate = (sheet for sheet in dataset.sheets if sheet.spec.answers_to and sheet.spec.holding("tags"))
    aligned = [one for one in separate if (text := dataset.table_named(one.spec.answers_to)) and text.rows == one.rows]
    return [*sheets_of_shape(dataset, Tagging), *aligned]


_TAGS = Need("no table has tokens with tags", lambda dataset, _: _sheets_with_tags(dataset))


@rule("invalid-tags", "row", category="answers", needs=(_TAGS,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in _sheets_with_tags(dataset):
        for column in sheet.head.shape.answer_columns:
            yield Covered(sheet.file, [*sheet.head.item_columns, column])
            sentences_of: SentencesOf = partial(_sentences, column)
            if text := dataset.table_named(sheet.spec.answers_to):
                sentences_of = partial(_sentences_by_line, text.scan(_lines).set_index("row")["line"], column)
            faults = sheet.scan(partial(_faults, sentences_of, _kinds_to_report(sentences_of(sheet.head))))
            for kind, rows in faults.drop_duplicates(["kind", "row"]).groupby("kind", sort=False):
                yield _finding(sheet, column, str(kind), rows)


def _sentences(column: str, part: Part) -> list[Sentence]:
    assert isinstance(part.shape, Tagging)
    return part.shape.sentences(column)


def _lines(part: Part) -> pd.DataFrame:
    return pd.DataFrame({"row": part.frame.index, "line": part.frame.iloc[:, 0]})


def _sentences_by_line(lines: pd.Series, column: str, part: Part) -> list[Sentence]:
    tags = part.frame[column].fillna("")
    rows = zip(tags.index.tolist(), lines.reindex(tags.index).fillna(""), tags, strict=True)
    return [Sentence([row], _WORD.findall(line), line_tags.split()) for row, line, line_tags in rows]


def _kinds_to_report(sentences: list[Sentence]) -> set[str]:
    """The kinds of fault that apply to a column's tagging scheme, which is learnt from its first sentences."""
    tags = pd.Series([tag for sentence in sentences for tag in sentence.tags], dtype=object)
    beginnings = sum(tag.startswith("B-") for tag in tags)
    if not beginnings or tags.map(_is_chunk_tag).mean() < _MIN_SHARE_OF_CHUNK_TAGS:
        return {"length"}
    wrong = sum(kind == "sequence" for sentence in sentences for kind, _, _ in _faults_in(sentence))
    is_bio = wrong <= _MAX_SHARE_OF_WRONG_BEGINNINGS * (beginnings + wrong)
    return set(_MESSAGES) if is_bio else {"length", "form"}


def _is_chunk_tag(tag: str) -> bool:
    return bool(re.fullmatch(CHUNK_TAG, tag))


def _faults(sentences_of: SentencesOf, kinds: set[str], part: Part) -> pd.DataFrame:
    """The `kind` of each fault, its `row`, and an `example` in words."""
    faults = [fault for sentence in sentences_of(part) for fault in _faults_in(sentence) if fault[0] in kinds]
    if not part.shape.has_one_row_an_item:  # An entity may have begun on a malformed line, which is left out.
        after_malformed = {record.row + 1 for record in part.table.malformed if record.text.split()[-1:] != ["O"]}
        faults = [(kind, row, text) for kind, row, text in faults if kind != "sequence" or row not in after_malformed]
    return pd.DataFrame(faults, columns=["kind", "row", "example"])


def _faults_in(sentence: Sentence) -> Iterator[tuple[str, int, str]]:
    rows, tokens, tags = sentence
    # A sentence without any tags is from a split that withholds them.
    if tags and len(tags) != len(tokens):
        yield "length", rows[0], f"{count(len(tokens), 'token')} and {count(len(tags), 'tag')}."
        return
    for position, (previous, tag) in enumerate(zip(["", *tags], tags, strict=False)):
        row = rows[position] if len(rows) > 1 else rows[0]
        if tag and not _is_chunk_tag(tag):
            yield "form", row, f"{tokens[position]!r} has the tag {tag!r}."
        elif _continues_no_entity(tag, previous):
            yield "sequence", row, f"{tokens[position]!r} has the tag {tag}, after {previous or 'the start'}."


def _continues_no_entity(tag: str, previous: str) -> bool:
    """True for a tag such as I-PER, unless the tag before it leaves an entity of that type open."""
    is_open = previous[:2] in ("B-", "I-", "M-") and previous[2:] == tag[2:]
    return tag[:2] in ("I-", "M-", "E-", "L-") and not is_open


def _finding(sheet: Sheet, column: str, kind: str, rows: pd.DataFrame) -> Finding:
    return Finding(
        "error" if kind == "length" else "warning",
        _MESSAGES[kind].format(column=column, rows=count(len(rows), "row")),
        Cells.at(sheet.file, rows["row"], column),
        detail=rows["example"].iloc[0],
        advice="Correct the tags, or drop the row." if kind == "length" else "Correct the tags.",
        proposal=DROP_ROW if kind == "length" else None,
        kind=kind,
    )
