"""Find the files that answer another line by line, with a label, an answer, or a tag for each of its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from curation.shapes import names
from curation.shapes.profile import Profile, is_named
from curation.shapes.tag_places import are_lines_of_tags, are_tags_of_lines
from curation.spec.infer.prose import find_texts_about_item
from curation.spec.model import Column, TableSpec
from curation.tables import Table, texts
from curation.tables.filenames import answered_name

# All were chosen by judgement.
_LINES_COMPARED = 60
_MAX_SHARE_DISTINCT_IF_RECURRING = 0.5
_MAX_SHARE_WITH_DIGITS = 0.5  # If more lines have digits, they are ids.
_MAX_SHARE_OF_LINES_LOST = 0.1
_QUESTION_SUFFIX = re.compile(r"(?i)[._-](text|data|input|question|sentence)s?$")
_BARE_LABEL_FILE = re.compile(r"(?i)labels?(\.txt)?")
_TAGS = Column(role="label", holds="tags", nullable=False)
_TARGET = re.compile(r"(?i)(?<![a-z])(tgt|trg|targ|target)(?![a-z])")


def with_answers_by_line(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `answers_to` for each such file. Tags come first, since they look like texts that labels might answer."""
    specs = dict(specs)
    single_columns = [table for table in tables if len(table.frame.columns) == 1]
    for table in single_columns:
        if sentences := _tagged_file(table, single_columns):
            specs[table.file] = _answering(specs[table.file], sentences, _TAGS)
    for table in single_columns:
        spec, (name,) = specs[table.file], table.frame
        if not spec.answers_to and (questions := _labelled_file(table, tables, specs)):
            labels = replace(spec.columns[name], role="label" if _holds_classes(table) else "answer")
            specs[table.file] = _answering(spec, questions, labels)
    return specs


def _holds_classes(table: Table) -> bool:
    """True for a few values, and for any number of recurring names in a file that is named as the labels."""
    lines = _lines(table)
    is_named_so = is_named(PurePosixPath(table.file).name.removesuffix(".txt"), names.LABEL)
    do_recur = lines.distinct <= _MAX_SHARE_DISTINCT_IF_RECURRING * len(lines.filled)
    return bool(lines.categories) or (is_named_so and lines.type == "string" and do_recur)


def with_short_lines_as_items(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """In a pair such as train.src and train.tgt, titles and single words are texts, though they are no prose."""
    specs = dict(specs)
    for source, target in _sources_and_targets(tables):
        for table in (source, target) if _holds_varied_words(source) else ():
            if not (table.header or specs[table.file].with_role("item")) and _holds_varied_words(table):
                columns = dict.fromkeys(table.frame, Column("text", "item", nullable=False))
                specs[table.file] = replace(specs[table.file], columns=columns, key="", sequence=False)
    return specs


def _holds_varied_words(table: Table) -> bool:
    lines = _lines(table)
    is_varied = lines.distinct > _MAX_SHARE_DISTINCT_IF_RECURRING * len(lines.filled)
    return lines.type in ("string", "text") and is_varied and lines.share_matching(r".*\d.*") < _MAX_SHARE_WITH_DIGITS


def with_targets_by_line(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """A file such as test.tgt that is no translation of test.src holds its answers, such as summaries or programs."""
    specs, pairs = dict(specs), _sources_and_targets(tables)
    # The files of two domains are named alike, but have any lengths, and their lines are unrelated.
    are_aligned = all(have_nearly_equal_lengths(len(source.frame), len(target.frame)) for source, target in pairs)
    are_aligned = are_aligned or any(_have_related_lines(source, target) for source, target in pairs)
    for source, target in pairs:
        spec, (name,) = specs[target.file], target.frame
        if spec.answers_to or spec.parallel or specs[source.file].parallel or not specs[source.file].of_type("text"):
            continue
        ends_in_side = _TARGET.fullmatch(PurePosixPath(target.file).suffix[1:])
        if (are_aligned or ends_in_side) and may_correspond_by_line(len(source.frame), len(target.frame)):
            specs[target.file] = _answering(spec, source.file, replace(spec.columns[name], role="answer"))
    return specs


def _sources_and_targets(tables: Sequence[Table]) -> list[tuple[Table, Table]]:
    """The pairs of single columns whose files are named alike, but for "src" and "tgt" or such words."""
    single_columns = {table.file.lower(): table for table in tables if len(table.frame.columns) == 1}
    return [
        (source, table)
        for file, table in single_columns.items()
        for side in ("src", "source")
        if (source := single_columns.get(_TARGET.sub(side, file))) and source is not table
    ]


def _have_related_lines(source: Table, target: Table) -> bool:
    """True if the first lines of two files share words line by line, or if only one of the files holds prose."""
    sources, targets = _lines(source, _LINES_COMPARED), _lines(target, _LINES_COMPARED)
    is_of_other_kind = targets.type != "text" or targets.holds_code != sources.holds_code
    return is_of_other_kind or bool(find_texts_about_item(sources, [targets], within_item=[]))


def _lines(table: Table, most: int | None = None) -> Profile:
    (name,) = table.frame
    return Profile(name, table.frame[name].iloc[:most])


def may_correspond_by_line(rows: int, other_rows: int) -> bool:
    """True unless one file has under half of the other's lines, as a list of the classes has."""
    return 2 * min(rows, other_rows) >= max(rows, other_rows)


def have_nearly_equal_lengths(rows: int, other_rows: int) -> bool:
    """True if one of two files has at most a few lines fewer than the other."""
    return abs(rows - other_rows) <= max(1, _MAX_SHARE_OF_LINES_LOST * max(rows, other_rows))


def _answering(spec: TableSpec, questions: str, answers: Column) -> TableSpec:
    return replace(spec, columns=dict.fromkeys(spec.columns, answers), key="", sequence=False, answers_to=questions)


def _tagged_file(table: Table, others: Sequence[Table]) -> str:
    """For a file of tags such as seq.out, the file beside it that has a word for each tag, or ""."""
    tags = _first_lines(table)
    beside = _beside(table, others) if are_lines_of_tags(tags) else []
    return next((other.file for other in beside if are_tags_of_lines(_first_lines(other), tags)), "")


def _first_lines(table: Table) -> list[list[str]]:
    return [(line or "").split() for line in texts(table.frame.iloc[:_LINES_COMPARED, 0])]


def _labelled_file(table: Table, others: Sequence[Table], specs: Mapping[str, TableSpec]) -> str:
    """The file of items that test_labels.txt is named after, or the only one beside a file named "label". Or ""."""
    if _BARE_LABEL_FILE.fullmatch(PurePosixPath(table.file).name):
        beside = [other for other in _beside(table, others) if specs[other.file].with_role("item")]
        lists_the_classes = table.frame.iloc[:, 0].is_unique
        return beside[0].file if len(beside) == 1 and not lists_the_classes else ""
    prefix = answered_name(table.file)
    named = (one for one in others if prefix and one is not table and _QUESTION_SUFFIX.sub("", one.name) == prefix)
    return next((other.file for other in named if specs[other.file].with_role("item")), "")


def _beside(table: Table, others: Sequence[Table]) -> list[Table]:
    folder = PurePosixPath(table.file).parent
    return [other for other in others if other is not table and PurePosixPath(other.file).parent == folder]
