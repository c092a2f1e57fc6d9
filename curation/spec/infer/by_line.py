"""Find the files that answer another line by line, with a label, an answer, or a tag for each of its words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from curation.grouping import grouped
from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.profile import MIN_SHARE_IN_CLASSES, MIN_USES_OF_CLASS, Profile
from curation.shapes.tag_places import are_lines_of_tags, are_tags_of_lines
from curation.spec.infer.prose import find_texts_about_item
from curation.spec.model import Column, TableSpec
from curation.spec.split_names import split_named, words_besides_split
from curation.tables import Table, texts
from curation.tables.filenames import answered_name, sources_by_target
from curation.text.cells import contains
from curation.text.normalise import folded

# All were chosen by judgement.
_LINES_COMPARED = 60
_MIN_SHARE_DISTINCT_IN_TEXTS = 0.5
_MAX_SHARE_WITH_DIGITS = 0.5  # If more lines have digits, they are ids.
_MAX_SHARE_OF_LINES_LOST = 0.1
_MAX_SHARE_UNCHANGED = 0.5  # If more lines are the same, the files are editions.
# The share of the longer file's lines that the other lacks.
_MAX_GAP_IF_AGREEING, _MAX_GAP_BESIDE_AGREEING = 0.01, 0.2
_QUESTION_SUFFIX = re.compile(r"(?i)[._-](text|data|input|question|sentence)s?$")
_BARE_LABEL_FILE = re.compile(r"(?i)labels?(\.txt)?")
_VOCABULARY = re.compile(r"(?i)vocab|dict")
_TAGS = Column(role="label", holds="tags", nullable=False)
_BEFORE_REWRITING = re.compile(r"(?i)(?<![a-z])(src|source|orig|original|input|complex|normal|informal)(?![a-z])")
_SUFFIX_OF_ANSWERS = re.compile(
    r"(?i)\.(answer|response|reply|output|summ(ary|aries)?|highlight|headline|fixed|corr?(ected)?|simple|simplified)s?$"
)
_TARGET = re.compile(r"(?i)(?<![a-z])(tgt|trg|targ|target|out$)(?![a-z])")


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
            labels = replace(spec.columns[name], role="label" if _lists_classes(table, single_columns) else "answer")
            specs[table.file] = _answering(spec, questions, labels)
    return specs


def _lists_classes(table: Table, others: Sequence[Table]) -> bool:
    """True for a few values, and for any number of recurring names in a file that is named as the labels.

    A small split may have most names only once, so the same file of the other splits is counted too.
    """
    lines = _lines(table)
    if lines.categories or lines.type != "string":
        return bool(lines.categories)
    if not is_named(PurePosixPath(table.file).name.removesuffix(".txt"), names.LABEL):
        return False
    splits = (one for one in others if words_besides_split(one.file) == words_besides_split(table.file))
    labels = pd.concat([_lines(one).filled for one in splits])
    is_class = labels.map(labels.value_counts()).ge(MIN_USES_OF_CLASS) & ~contains(labels, "[,;|]")
    return bool(is_class.mean() >= MIN_SHARE_IN_CLASSES)


def with_short_lines_as_items(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """In a pair such as train.src and train.tgt, titles and single words are texts, though they are no prose."""
    specs = dict(specs)
    for source, target in _sources_and_targets(tables):
        is_aligned = have_nearly_equal_lengths(len(source.frame), len(target.frame))
        if not is_aligned or _VOCABULARY.search(source.file) or not _holds_varied_words(source):
            continue
        for table in (source, target) if _holds_varied_words(target) else (source,):
            if not (table.header or specs[table.file].with_role("item")):
                columns = dict.fromkeys(table.frame, Column("text", "item", nullable=False))
                specs[table.file] = replace(specs[table.file], columns=columns, key="", sequence=False)
    return specs


def _holds_varied_words(table: Table) -> bool:
    lines = _lines(table)
    is_varied = lines.distinct > _MIN_SHARE_DISTINCT_IN_TEXTS * lines.filled_count
    return lines.type in ("string", "text") and is_varied and lines.share_matching(r".*\d.*") < _MAX_SHARE_WITH_DIGITS


def with_targets_by_line(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """A file such as test.tgt that is no translation of test.src holds its answers, such as summaries or programs."""
    specs, pairs = dict(specs), _sources_and_targets(tables)
    are_aligned = bool(pairs) and not _may_be_two_domains(pairs)
    for source, target in pairs:
        spec = specs[target.file]
        if spec.answers_to or spec.parallel or specs[source.file].parallel or not _holds_texts(specs[source.file]):
            continue
        ends_in_side = _TARGET.fullmatch(PurePosixPath(target.file).suffix[1:])
        if (are_aligned or ends_in_side) and may_correspond_by_line(len(source.frame), len(target.frame)):
            specs[target.file] = _with_lines_as_answers(spec, source)
    return specs


def _holds_texts(spec: TableSpec) -> bool:
    return bool(spec.of_type("text") or spec.holding("code"))


def with_sides_by_suffix(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Two files that differ only in their suffix belong together if they say each line in other words.

    A suffix such as ".summary" shows which is the answer. Otherwise it is guessed to be the suffix that fewer files
    have, or the second in the alphabet. No pair is made if a file with that suffix would be left out, since its lines
    could then be compared with no others.
    """
    specs = dict(specs)
    related = {file for file, spec in specs.items() if spec.parallel or spec.answers_to}
    related |= {file for spec in specs.values() for file in (spec.parallel, spec.answers_to)}
    lines = (one for one in tables if not one.header and len(one.frame.columns) == 1 and _holds_texts(specs[one.file]))
    sides = [one for one in lines if one.file not in related and not split_named(_suffix(one))]
    files_with = Counter(map(_suffix, sides))
    pairs = [
        sorted(files, key=lambda one: (_has_suffix_of_answers(one), -files_with[_suffix(one)], one.file))
        for files in grouped((one.file.removesuffix(_suffix(one)), one) for one in sides).values()
        if len(files) == 2 and len(files[0].frame) == len(files[1].frame)
    ]
    pairs = [[source, target] for source, target in pairs if _says_in_other_words(target, source)]
    targets_with = Counter(_suffix(target) for _, target in pairs)
    for source, target in pairs:
        is_guess = _has_suffix_of_answers(source) == _has_suffix_of_answers(target)
        if not is_guess or targets_with[_suffix(target)] == files_with[_suffix(target)]:
            (column,) = specs[target.file].columns.values()
            answers = replace(column, role="answer", guessed=is_guess)
            specs[target.file] = _answering(specs[target.file], source.file, answers)
    return specs


def _suffix(table: Table) -> str:
    return PurePosixPath(table.file).suffix


def _has_suffix_of_answers(table: Table) -> bool:
    return bool(_SUFFIX_OF_ANSWERS.search(table.file))


def with_rewritten_lines(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Of a split's two text files, one answers the other if it says each line in other words, as a simplification does.

    The other must be named as the source, since the texts do not show which way a model is to go.
    """
    specs = dict(specs)
    unrelated = (one for one in tables if not (specs[one.file].parallel or specs[one.file].answers_to))
    prose = (one for one in unrelated if len(one.frame.columns) == 1 and specs[one.file].of_type("text"))
    for (split, _), files in grouped(((split_named(one.file), len(one.frame)), one) for one in prose).items():
        sources = [one for one in files if _BEFORE_REWRITING.search(one.file)]
        targets = [one for one in files if not _BEFORE_REWRITING.search(one.file)]
        if split and len(sources) == len(targets) == 1 and _says_in_other_words(targets[0], sources[0]):
            specs[targets[0].file] = _with_lines_as_answers(specs[targets[0].file], sources[0])
    return specs


def _says_in_other_words(target: Table, source: Table) -> bool:
    sources, targets = _lines(source, _LINES_COMPARED), _lines(target, _LINES_COMPARED)
    is_copy = folded(sources.cells.fillna("")).eq(folded(targets.cells.fillna(""))).mean() > _MAX_SHARE_UNCHANGED
    return not is_copy and bool(find_texts_about_item(sources, [targets], within_item=[]))


def _sources_and_targets(tables: Sequence[Table]) -> list[tuple[Table, Table]]:
    """The pairs of single columns whose files are named alike, but for "src" and "tgt" or such words.

    References in a file such as test.ref may cover only a part of the source, and then make no pair with it.
    """
    single_columns = {table.file.lower(): table for table in tables if len(table.frame.columns) == 1}
    by_word = [
        (source, table)
        for file, table in single_columns.items()
        for side in ("src", "source", "in")
        if (source := single_columns.get(_TARGET.sub(side, file))) and source is not table
    ]
    references = (
        (single_columns[source], single_columns[target])
        for target, source in sources_by_target(single_columns).items()
        if target.endswith(".ref")
    )
    return by_word + [pair for pair in references if have_nearly_equal_lengths(*(len(one.frame) for one in pair))]


def _may_be_two_domains(pairs: Sequence[tuple[Table, Table]]) -> bool:
    """The files of a source and a target domain have any lengths, and hold the same kind of text on other things."""
    lengths = [(len(source.frame), len(target.frame)) for source, target in pairs]
    gaps = [1 - min(pair) / max(1, *pair) for pair in sorted(lengths, reverse=True)]
    do_agree = [gap <= _MAX_GAP_IF_AGREEING for gap in gaps]
    if do_agree[0] or 2 * sum(do_agree) > len(gaps):
        return False
    # "src" is the toolkits' word for one side of a pair.
    if any(do_agree) and (max(gaps) <= _MAX_GAP_BESIDE_AGREEING or "src" in pairs[0][0].file.lower()):
        return False
    are_near = [have_nearly_equal_lengths(*pair) for pair in lengths]
    return not (all(are_near) or (any(are_near) and any(_may_answer(target, source) for source, target in pairs)))


def _may_answer(target: Table, source: Table) -> bool:
    """True if the target is another kind of text than the source, or their first lines share words line by line."""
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


def _with_lines_as_answers(spec: TableSpec, source: Table) -> TableSpec:
    (lines,) = spec.columns.values()
    return _answering(spec, source.file, replace(lines, role="answer"))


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
