"""Find the files that hold the same items in different languages."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd
from rapidfuzz.distance import Postfix, Prefix

from curation.shapes.profile import Profile
from curation.spec.infer.corresponding_rows import (
    are_aligned_lines,
    are_few_with_other_labels,
    begin_with_like_lengths,
    begin_with_same_labels,
    have_same_labels,
    hold_same_items,
    is_lines_of_prose,
    prose_items,
    with_items_named_alike,
)
from curation.spec.infer.translated_columns import language_of
from curation.spec.model import TableSpec
from curation.spec.split_names import split_named, words_besides_split
from curation.tables import Table
from curation.tables.filenames import has_table_suffix, sources_by_target
from curation.text.language import named_language, unknown_code_at_end

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_COPIED_TEXTS = 0.5
_MIN_LANGUAGES_PER_FILE = 0.5

SOURCE_IN_NAME = re.compile(r"(?<![a-z])(src|source)(?![a-z])", re.IGNORECASE)
_SIDE = re.compile(r"(?<![a-z])(src|source|ref|reference|tgt|trg|targ|target)(?![a-z])", re.IGNORECASE)
_AFTER_LANGUAGE_PAIR = re.compile(r"(\b[a-z]{2}-[a-z]{2})\..*")

Family = dict[str, str]
"""Files that may be versions of each other, each with its language."""


def with_language_versions(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `language` and `parallel` for each language version.

    The original is named so, or is English, or else is in the language that has the most files.
    """
    specs = dict(specs)
    frames = {table.file: table.frame for table in tables}
    named = [family for family in _families_by_name(tables) if _is_confirmed(family, frames, specs)]
    named = named or _families_with_unknown_code(tables, specs)
    files_by_language = Counter(_named_language(table)[0] for table in tables)
    source_language, sources = "", set(sources_by_target(frames).values())
    for family in named or _families_by_content(tables, specs) or _families_by_side(tables, specs):
        original = max(
            family,
            key=lambda file: (
                file in sources or bool(SOURCE_IN_NAME.search(file)),
                family[file] == "en",
                files_by_language[family[file]],
            ),
        )
        source_language = family[original]
        are_exams = specs[original].with_role("choice", "choices") and _is_among_other_subjects(family, frames)
        for file, language in family.items():
            version = with_items_named_alike(frames[file], specs[file], frames[original], specs[original])
            is_version = file != original and hold_same_items(
                version, frames[original], specs[original], trusts_sizes=not are_exams
            )
            specs[file] = replace(specs[file], language=language, parallel=original if is_version else "")
    return _with_languages_of_unpaired_files(source_language, tables, specs) if source_language else specs


def _with_languages_of_unpaired_files(
    source_language: str, tables: Sequence[Table], specs: Mapping[str, TableSpec]
) -> dict[str, TableSpec]:
    """A file that has no version is in the language that its name gives, or else in that of the originals.

    It may be a split whose translation is withheld. A name counts only if it gives one of the other files' languages.
    """
    specs, languages = dict(specs), {spec.language for spec in specs.values()}
    for table in tables:
        language = _named_language(table)[0] or source_language
        if not specs[table.file].language and language in languages:
            specs[table.file] = replace(specs[table.file], language=language)
    return specs


def _named_language(table: Table) -> tuple[str, str]:
    """A corpus has the language where other files have their format, as in train.de."""
    return named_language(table.name if has_table_suffix(table.source_file) else table.file)


def _families_by_name(tables: Sequence[Table]) -> list[Family]:
    """Group the files whose names differ only in a language, such as test_de.csv and test_en.csv."""
    families: dict[str, Family] = {}
    for table in tables:
        language, rest_of_name = _named_language(table)
        if language:
            families.setdefault(_SIDE.sub("", rest_of_name), {})[table.file] = language
    return [family for family in families.values() if len(set(family.values())) > 1]


def _families_with_unknown_code(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Pair files such as train.es and train.cni, where only one suffix is a language that we know. That one is first.

    Its text must be in that language, the other's in another, and their lines must correspond.
    """
    texts = [table for table in tables if not has_table_suffix(table.file) and is_lines_of_prose(table, specs)]
    families: dict[str, Family] = {}
    for known, other in permutations(texts, 2):
        (name, _, suffix), other_code = known.file.rpartition("."), unknown_code_at_end(other.file)
        if not other_code or other.file != f"{name}.{other_code}":
            continue
        language = _language_of_lines(known)
        if language != named_language(suffix)[0] or language == _language_of_lines(other):
            continue
        if begin_with_like_lengths(known, other) or are_aligned_lines(known, other, specs):
            families.setdefault(known.file, {known.file: language})[other.file] = other_code
    return list(families.values())


def _language_of_lines(table: Table) -> str:
    (name,) = table.frame
    return language_of(Profile(name, table.frame[name]))


def _is_confirmed(family: Family, frames: Mapping[str, pd.DataFrame], specs: Mapping[str, TableSpec]) -> bool:
    """False for files such as cs.csv and ml.csv, whose texts are all in one language and are not the same items.

    False too for short exams in Chinese and in English, beside those in other subjects, that have other answers.
    """
    first, *others = family
    have_other_labels = all(are_few_with_other_labels(frames[first], frames[other], specs[first]) for other in others)
    if have_other_labels and _is_among_other_subjects(family, frames):
        return False
    items = {file: Profile(name, frames[file][name]) for file in family for name in prose_items(specs[file])[:1]}
    profiles = [profile for profile in items.values() if profile.filled_count]
    if len(profiles) < 2 or any(language_of(profile) != language_of(profiles[0]) for profile in profiles[1:]):
        return True
    # A version that was never translated is a copy of the original.
    if any(one.filled.isin(profiles[0].filled).mean() > _MIN_SHARE_OF_COPIED_TEXTS for one in profiles[1:]):
        return True
    return any(begin_with_same_labels(frames[first], frames[other], specs[first]) for other in others)


def _is_among_other_subjects(family: Family, files: Collection[str]) -> bool:
    """True if many files are named as the family's are, but with a word that is no language and no split."""
    one, other, *_ = family
    start, end = one[: Prefix.similarity(one, other)], one[len(one) - Postfix.similarity(one, other) :]
    named_alike = [file for file in files if file.startswith(start) and file.endswith(end)]
    words = (file.removeprefix(start).removesuffix(end) for file in named_alike if not named_language(file)[0])
    return sum(not split_named(word) for word in words) > len(family)


def _families_by_content(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Return all files as one family, if they correspond row by row and their items differ in language."""
    if len(tables) < 2:
        return []
    first, *others = tables
    if not all(have_same_labels(first, other, specs) or are_aligned_lines(first, other, specs) for other in others):
        return []
    family = {}
    for table in tables:
        item = specs[table.file].with_role("item")[0]
        family[table.file] = language_of(Profile(item, table.frame[item]))
    return [family] if len(set(family.values())) > max(1, _MIN_LANGUAGES_PER_FILE * len(family)) else []


def _families_by_side(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Group files such as dev.src and dev.tgt, or dev.en-de and dev.en-de.formal, whose lines correspond.

    The first of each must be in another language than all the others.
    """
    by_name: dict[str, list[Table]] = {}
    targets = {source: target for target, source in sources_by_target({table.file for table in tables}).items()}
    for table in sorted(
        tables, key=lambda one: (not (one.file in targets or SOURCE_IN_NAME.search(one.file)), one.file)
    ):
        file = targets.get(table.file, table.file)
        by_name.setdefault(_SIDE.sub("", _AFTER_LANGUAGE_PAIR.sub(r"\1", file)), []).append(table)
    families = []
    # The guess at a rare language varies, and splits in different languages would not be compared. So each side
    # has the language of its largest split.
    largest: dict[tuple[str, ...], Table] = {}
    for table in sorted(tables, key=lambda table: -len(table.frame)):
        if is_lines_of_prose(table, specs):
            largest.setdefault(words_besides_split(table.file), table)
    for first, *others in by_name.values():
        if others and all(are_aligned_lines(first, other, specs) for other in others):
            samples = {one.file: largest[words_besides_split(one.file)] for one in (first, *others)}
            family = {file: _language_of_lines(sample) for file, sample in samples.items()}
            if all(family[other.file] != family[first.file] for other in others):
                # Translations are not compared across splits, and a test split may be in another language.
                own = {other.file: _language_of_lines(other) for other in others}
                families.append(family | {file: code for file, code in own.items() if code != family[first.file]})
    return families
