"""Find the datasets at a path."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curation.errors import CurateError
from curation.grouping import grouped
from curation.tables.filenames import (
    NAME_OF_TEST_SET,
    SPLIT_NAME,
    answered_name,
    has_table_suffix,
    is_plain_text,
    is_side_of_parallel_text,
    is_table,
    shown_name,
)
from curation.tables.hubcard import Card, Config, matches, read_card
from curation.tables.location import (
    SCHEMA_FILE,
    Location,
    is_release_folder,
    relative_name,
    release_location,
)
from curation.tables.table import stem
from curation.tables.trec import is_file_of_judgements, is_named_as_judgements
from curation.tables.unread import (
    IsReference,
    all_unread,
    legal_notices_beside,
    no_reference,
    why_not_entered,
    with_unread,
)
from curation.text.names import distinct

_SPLIT_FOLDER = re.compile(rf"(?i)({SPLIT_NAME.pattern})[ _-]*(data|set|split)?")
_PARTITION = re.compile(r"\w+=.+")
_ANSWER_FOLDER = re.compile(r"(?i)(.*[_-])?(qrel|answer|label|solution|judge?ment|ground[_-]?truth|gold)s?([_-]keys?)?")
_QUERIES_OR_DOCUMENTS = re.compile(r"(?i)(?<![a-z])(query|queries|corpus|collection)(?![a-z])")
_ABOUT_DATA = re.compile(r"(?i)readme|licen[cs]e|(?<![a-z])(stats?|statistics|info|notes?|counts?|format)(\.\w+)+$")
_FILES_LISTED_IN_ERROR = 5


def table_files(folder: Path) -> list[Path]:
    return sorted(filter(is_table, folder.iterdir()))


def is_split_folder(name: str) -> bool:
    """True for names such as `train` and `test_data`."""
    return bool(_SPLIT_FOLDER.fullmatch(name))


def locate(path: Path | str, is_reference: IsReference = no_reference) -> list[Location]:
    """Return the datasets at a path: a file, a folder of tables, a folder of such folders, or an `hf://` name."""
    if str(path).startswith("hf:/"):
        from curation.tables.hub import download

        return download(str(path))
    path = Path(path)
    if not path.exists():
        raise CurateError(f"{path} does not exist.")
    if not path.is_dir():
        name = stem(shown_name(path.name))
        return [Location(name, path.parent, (path,), legal_notices_beside(path), is_one_file=True)]
    if locations := FolderSearch(is_reference).datasets(path):
        return with_unread(locations, path, is_reference)
    message = f"{path} holds no table (CSV, TSV, JSON, JSON Lines, Parquet, Arrow, XLSX or plain text)."
    unread = all_unread(path, is_reference)[:_FILES_LISTED_IN_ERROR]
    raise CurateError("\n  ".join([message, *(f"{entry.file}: {entry.reason}" for entry in unread)]))


class FolderSearch:
    """Walks a folder for datasets, and leaves out references and the folders of tools."""

    def __init__(self, is_reference: IsReference = no_reference) -> None:
        self._is_reference = is_reference

    def datasets(self, folder: Path, inside_dataset: bool = False) -> list[Location]:
        """The datasets in a folder and below it. `inside_dataset` says that a folder above it holds tables."""
        if self._is_reference(folder):
            return []
        if is_release_folder(folder):
            return [] if inside_dataset else [release_location(folder.resolve().parent.name, folder)]
        name, card = shown_name(folder.resolve().name), read_card(folder)
        includes_subfolders = card.describes_folder or self._has_tables_in_subfolders(folder)
        if includes_subfolders and (locations := self.card_datasets(name, folder, card, _repeats_other_configs)):
            return locations
        tables = [path for path in table_files(folder) if not self._is_reference(path)]
        answer_folders = list(filter(_holds_answers, self._subfolders(folder))) if tables else []
        files = _with_answer_files(tables, folder, answer_folders) if tables else []
        below = [
            replace(location, license=location.license or card.license)
            for subfolder in self._subfolders(folder)
            if subfolder not in answer_folders
            for location in self.datasets(subfolder, inside_dataset or bool(files))
        ]
        # Near tables, a text file is more likely a note, a prompt or a list of labels than data.
        if not files and not inside_dataset and not any(is_table(location.files[0]) for location in below):
            files = [path for path in _text_files(folder) if not self._is_reference(path)]
        return [Location(name, folder, tuple(files), license=card.license), *below] if files else below

    def card_datasets(
        self, name: str, folder: Path, card: Card, is_separate: Callable[[Config], bool] = lambda config: True
    ) -> list[Location]:
        """The datasets that a card's configs describe, or one of all tables in and below the folder if they list none.

        Of several configs, each that `is_separate` is a dataset named `NAME-CONFIG`. The others form one together.
        """
        files = list(self._files_below(folder))
        is_data = is_table if any(map(is_table, files)) else is_plain_text
        tables = [path for path in files if is_data(path) or is_file_of_judgements(path)]
        tables += _texts_for_judgements(tables)
        configs = [_with_files(config, folder, files if config.lists_files else tables) for config in card.configs]
        configs = [config for config in configs if config.files]
        if not configs:
            return [Location(name, folder, tuple(tables), license=card.license)] if tables else []
        together = [config for config in configs if len(card.configs) == 1 or not is_separate(config)]
        groups = [(name, together)]
        groups += [(f"{name}-{config.name}", [config]) for config in configs if config not in together]
        locations = []
        for group_name, group in groups:
            listed = {file for config in group for file in config.files}
            if paths := tuple(path for path in files if relative_name(path, folder) in listed):
                location = Location(group_name, folder, paths, license=card.license, configs=group, short_name=name)
                locations.append(location)
        return locations

    def _subfolders(self, folder: Path) -> list[Path]:
        return sorted(
            path
            for path in folder.iterdir()
            if path.is_dir() and not why_not_entered(path) and not self._is_reference(path)
        )

    def _files_below(self, folder: Path) -> Iterator[Path]:
        yield from sorted(path for path in folder.iterdir() if not path.is_dir() and not self._is_reference(path))
        for subfolder in self._subfolders(folder):
            if not is_release_folder(subfolder):
                yield from self._files_below(subfolder)

    def _has_tables_in_subfolders(self, folder: Path) -> bool:
        """True if one dataset's tables are in subfolders: `data/`, one for each split, or partitions as `lang=de/`."""
        names = [subfolder.name for subfolder in self._subfolders(folder)]
        are_splits_or_partitions = all(is_split_folder(name) or _PARTITION.fullmatch(name) for name in names)
        if (folder / "dataset_dict.json").is_file() or (names and are_splits_or_partitions):
            return True
        return names == ["data"] and not table_files(folder) and bool(table_files(folder / "data"))


def _with_answer_files(tables: Sequence[Path], folder: Path, answer_folders: Sequence[Path]) -> list[Path]:
    """A folder's tables, followed by their labels, answers and judgements, and the texts that are judged."""
    files = [*tables, *_label_files(tables, folder)]
    files += [path for subfolder in answer_folders for path in table_files(subfolder)]
    files += [path for searched in (folder, *answer_folders) for path in _judgement_files(searched)]
    return files + _texts_for_judgements(files)


def _text_files(folder: Path) -> list[Path]:
    """The data in a folder without tables. Names such as `news.en` and `news.de` count only if no other does.

    Those of a test set, such as `newstest2019.en`, always count.
    """
    texts = {*filter(is_plain_text, folder.iterdir()), *_judgement_files(folder)}
    others = (path for path in folder.iterdir() if not texts or NAME_OF_TEST_SET.search(path.stem))
    return sorted(texts.union(filter(is_side_of_parallel_text, others)))


def _label_files(tables: Sequence[Path], folder: Path) -> list[Path]:
    """The text files that hold the labels of these tables, as `valid-labels.lst` does for `valid.jsonl`."""
    names = {stem(path.name) for path in tables}
    beside = sorted(folder.iterdir())
    return [path for path in beside if answered_name(path.name) in names and path.is_file() and not is_table(path)]


def _texts_for_judgements(files: Sequence[Path]) -> list[Path]:
    """The text files of queries or documents that stand beside relevance judgements, such as `dev.query.txt`."""
    folders = {path.parent for path in files if is_named_as_judgements(path)}
    beside = sorted(path for folder in folders for path in folder.iterdir() if path not in files)
    named = (path for path in beside if _QUERIES_OR_DOCUMENTS.search(path.name) and is_plain_text(path))
    return [path for path in named if not _ABOUT_DATA.search(path.name)]


def is_answer_file(file: str) -> bool:
    """True for a file that, beside tables, is read only as their labels or judgements: text, or one in `qrels/`."""
    return not has_table_suffix(file) or bool(_ANSWER_FOLDER.fullmatch(file.rpartition("/")[0]))


def _judgement_files(folder: Path) -> list[Path]:
    """Unlike other text, relevance judgements are data even beside tables."""
    return sorted(filter(is_file_of_judgements, folder.iterdir()))


def _holds_answers(folder: Path) -> bool:
    """True for a folder such as `qrels/` or `answers/`, whose tables belong to those above it."""
    is_flat = not any(path.is_dir() or path.name == SCHEMA_FILE for path in folder.iterdir())
    return bool(_ANSWER_FOLDER.fullmatch(folder.name)) and is_flat


def _repeats_other_configs(config: Config) -> bool:
    """By the Hub's convention, the config named "all" repeats the rows of the others."""
    return config.name == "all"


def _with_files(config: Config, folder: Path, candidates: Sequence[Path]) -> Config:
    """The config with its patterns replaced by the names of the data files that they match."""
    paths = {relative_name(path, folder): path for path in candidates}

    def matching(pattern: str) -> Iterator[str]:
        for name, path in paths.items():
            # A file such as metadata.json is data after all if the card names it in full.
            is_data = is_table(path) or is_plain_text(path) or (name == pattern and has_table_suffix(name))
            if is_data and matches(pattern, name):
                yield name

    splits = {
        split: tuple(dict.fromkeys(name for pattern in patterns for name in matching(pattern)))
        for split, patterns in config.splits.items()
    }
    return replace(config, splits={split: files for split, files in splits.items() if files})


def with_distinct_names(locations: Sequence[Location]) -> list[Location]:
    """Where datasets share a name, put the folders that tell them apart before it: `easy-math` and `hard-math`."""
    roots_by_name = grouped((location.name.casefold(), location.root.resolve()) for location in locations)

    def full_name(location: Location) -> str:
        common = os.path.commonpath(roots_by_name[location.name.casefold()])
        folders = map(shown_name, location.root.resolve().relative_to(common).parts)
        return "-".join([*(folder for folder in folders if folder != location.name), location.name])

    return [
        location if name == location.name else replace(location, name=name, short_name=location.name)
        for location, name in zip(locations, distinct(map(full_name, locations)), strict=True)
    ]
