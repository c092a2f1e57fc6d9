"""Tell the short texts that recur by chance: stock sentences, turns such as "Thank you.", and headings."""

from statistics import median

from curation.analysis.repeats.matching_rows import MAX_WORDS_OF_FRAGMENT, MatchingRows
from curation.dataset import Dataset, Sheet
from curation.tables import texts
from curation.text.language import word_count
from curation.text.turns import MAX_WORDS_OF_STOCK_PHRASE

# A fragment has under this share of the words of the table's usual item. Both were chosen by judgement.
_MAX_SHARE_OF_USUAL_WORDS, _ITEMS_FOR_USUAL_WORDS = 0.5, 1000


def is_stock_phrase(dataset: Dataset, rows: MatchingRows) -> bool:
    """True for a short sentence of a running text or a short turn of a dialogue, which may recur by chance."""
    is_from_running_text = dataset.by_file[rows.cells.files[0]].head.shape.is_running_text
    return is_from_running_text and word_count(rows.texts[0]) <= MAX_WORDS_OF_STOCK_PHRASE


def is_stock_turn(dataset: Dataset, rows: MatchingRows) -> bool:
    """True for a stock phrase that is a turn of a dialogue, unless it is only a guess that there are speakers."""
    sheet = dataset.by_file[rows.cells.files[0]]
    if not (is_stock_phrase(dataset, rows) and sheet.head.shape.has_one_row_a_turn):
        return False
    return not any(sheet.spec.columns[name].guessed for name in sheet.spec.holding("speakers"))


def is_fragment(dataset: Dataset, rows: MatchingRows) -> bool:
    """True for a heading, a byline or another few words in a table whose items are usually far longer."""
    words = word_count(rows.texts[0] or "")
    if words > MAX_WORDS_OF_FRAGMENT:
        return False
    return words < _MAX_SHARE_OF_USUAL_WORDS * dataset.shared(_usual_words, dataset.by_file[rows.cells.files[0]])


def _usual_words(sheet: Sheet) -> float:
    """The median number of words of a table's first items. It is 0 unless each item is one text."""
    head = sheet.head
    if len(head.item_columns) != 1 or head.options_hash is not None:
        return 0
    return median([*map(word_count, texts(head.shape.shown_item().dropna().head(_ITEMS_FOR_USUAL_WORDS)))] or [0])
