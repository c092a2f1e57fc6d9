"""Find two splits of one task whose items have different numbers of columns, so that no leak between them can show."""

from itertools import permutations, product

from curation.analysis.repeats.equal_items import sheets_with_items
from curation.analysis.repeats.file_relations import are_splits_of_one_task
from curation.analysis.repeats.other_splits import with_joined_splits
from curation.dataset import Dataset, Sheet
from curation.grouping import grouped
from curation.hints import Hinted
from curation.shapes.preferences import Preferences
from curation.spec.split_names import split_named
from curation.wording import listing


def why_splits_were_not_compared(dataset: Dataset) -> str:
    """A clause on the first two such files. Empty if there are none."""
    joined = dataset.shared(with_joined_splits, dataset)
    named = (one for one in sheets_with_items(joined or dataset) if split_named(one.spec.split))
    splits = grouped(((one.spec.split, len(_parts_of_item(one))), one) for one in named)
    for (split, size), (other_split, fewer) in permutations(splits, 2):
        if fewer >= size or (split, fewer) in splits or (other_split, size) in splits:
            continue
        for sheet, other in product(splits[split, size], splits[other_split, fewer]):
            if sheet.spec.task == other.spec.task if joined else are_splits_of_one_task(sheet, other):
                cause = f"the item has more columns in the first: {listing(_parts_of_item(sheet))}"
                return Hinted(f"{sheet.file} was not compared with {other.file}, since {cause}", "roles")
    return ""


def _parts_of_item(sheet: Sheet) -> list[str]:
    """The columns of the item, to which both replies of a preference pair belong."""
    replies = sheet.spec.with_role("answer", "wrong") if sheet.spec.shape is Preferences else []
    return list(dict.fromkeys([*sheet.head.item_columns, *replies]))
