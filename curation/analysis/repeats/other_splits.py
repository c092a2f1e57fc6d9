"""Pair the splits that are not otherwise compared, such as those in separate datasets, and language versions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curation.analysis.repeats.equal_items import sheets_with_items
from curation.analysis.repeats.joined_splits import joined_splits
from curation.analysis.repeats.splits import has_splits, split_stage
from curation.analysis.separate_answers import is_guessed_side
from curation.dataset import Dataset, Sheet
from curation.spec.infer.tasks import with_tasks
from curation.spec.model import TableSpec
from curation.spec.split_names import RARE_SPLIT_NAMES, split_named
from curation.tables.folders import is_split_folder


def has_splits_to_compare(dataset: Dataset, others: Sequence[Dataset]) -> bool:
    """True if a dataset has splits, or is one split and another dataset is an earlier one."""
    return has_splits(dataset) or bool(
        dataset.shared(joined_splits, dataset) or _earlier_split_folders(dataset, others)
    )


def paired_splits(dataset: Dataset, others: Sequence[Dataset]) -> Iterator[Dataset]:
    """Yield each pair as a dataset of its own, in which the usual search for leaks can run."""
    yield from _unpaired_files_with_versions(dataset)
    for earlier in _earlier_split_folders(dataset, others):
        yield _with_earlier_split(dataset, earlier)


def with_joined_splits(dataset: Dataset) -> Dataset | None:
    """The dataset with its `joined_splits` as its only splits, and each family as a task. None if it has none."""
    splits = dataset.shared(joined_splits, dataset)
    if not splits:
        return None
    specs = {sheet.file: replace(sheet.spec, split="") for sheet in dataset.sheets}
    specs |= {file: replace(specs[file], split=split, task=family) for file, (split, family) in splits.items()}
    return _of_sheets(dataset, [(sheet, sheet.file, specs[sheet.file]) for sheet in dataset.sheets])


def with_sides_exchanged(dataset: Dataset) -> Dataset | None:
    """The files that are only guessed to answer others as the items, and those others as their answers."""
    tables = []
    for answers in (sheet for sheet in dataset.sheets if is_guessed_side(sheet.spec)):
        if questions := dataset.table_named(answers.spec.answers_to):
            tables += [
                (answers, answers.file, questions.spec),
                (questions, questions.file, replace(answers.spec, answers_to=answers.file)),
            ]
    return _of_sheets(dataset, tables) if tables else None


def _earlier_split_folders(dataset: Dataset, others: Sequence[Dataset]) -> list[Dataset]:
    """For a dataset in a folder such as `test/`, the others that stand beside it in `train/` or `dev/`."""
    if not (dataset.location and (split := _split_of_folder(dataset))):
        return []
    parent = dataset.location.root.resolve().parent
    splits = [other for other in others if _split_of_folder(other) and sheets_with_items(other)]
    beside = [other for other in splits if other.location and other.location.root.resolve().parent == parent]
    return [other for other in beside if split_stage(_split_of_folder(other)) < split_stage(split)]


def _with_earlier_split(dataset: Dataset, earlier: Dataset) -> Dataset:
    """The tables of both, each in the split that its folder names. The earlier ones go by `../FOLDER/FILE`.

    A file that stands alone in its folder was given no language and no task. So languages are left out here, and
    tasks are inferred again.
    """
    assert earlier.location
    sheets, specs = {}, {}
    for source, prefix in ((earlier, f"../{earlier.location.root.resolve().name}/"), (dataset, "")):
        for sheet in source.sheets:
            file = prefix + sheet.file
            sheets[file] = sheet
            specs[file] = replace(sheet.spec, split=_split_of_folder(source), language="")
    specs = with_tasks([replace(sheet.sample, file=file) for file, sheet in sheets.items()], specs)
    return _of_sheets(dataset, [(sheets[file], file, spec) for file, spec in specs.items()])


def _unpaired_files_with_versions(dataset: Dataset) -> Iterator[Dataset]:
    """Yield each language version together with each file of another split that has its language and no original.

    So `test.de` is compared with `train.de`, although that is a version of `train.en`.
    """
    sheets = [sheet for sheet in sheets_with_items(dataset) if sheet.spec.language and sheet.spec.split]
    for unpaired in (sheet for sheet in sheets if not sheet.spec.parallel):
        for version in (sheet for sheet in sheets if _is_version_in_other_split(sheet, unpaired)):
            as_original = replace(version.spec, parallel="")
            yield _of_sheets(dataset, [(version, version.file, as_original), (unpaired, unpaired.file, unpaired.spec)])


def _is_version_in_other_split(sheet: Sheet, other: Sheet) -> bool:
    is_in_its_language = sheet.spec.language == other.spec.language
    return bool(sheet.spec.parallel) and is_in_its_language and sheet.spec.split != other.spec.split


def _split_of_folder(dataset: Dataset) -> str:
    name = dataset.location.root.resolve().name if dataset.location else ""
    return split_named(name) if is_split_folder(name) else RARE_SPLIT_NAMES.get(name.lower(), "")


def _of_sheets(dataset: Dataset, tables: Sequence[tuple[Sheet, str, TableSpec]]) -> Dataset:
    """A dataset of these sheets' rows, each under the given file name and schema."""
    return Dataset(dataset.name, dataset.schema, [_relabelled(index, *table) for index, table in enumerate(tables)])


def _relabelled(index: int, sheet: Sheet, file: str, spec: TableSpec) -> Sheet:
    return Sheet(
        index,
        spec,
        sample=replace(sheet.sample, file=file),
        parts=[sheet.engine.relabelled(part, file, spec, index) for part in sheet.parts],
        last_rows=sheet.last_rows,
        malformed=sheet.malformed,
        engine=sheet.engine,
        table_in_memory=replace(sheet.table, file=file) if sheet.is_in_memory else None,
    )
