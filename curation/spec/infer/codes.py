"""Tell the codes that only name their rows from those that stand for something a model may be shown."""

import re

from curation.shapes import names
from curation.shapes.column_naming import is_named, name_as_words
from curation.shapes.profile import Profile
from curation.spec.infer.items import NEARLY_UNIQUE
from curation.spec.infer.keys import counts_up
from curation.spec.split_names import SPLIT_NAME
from curation.text.cells import MEDIA_SUFFIX

_MEDIUM_IN_CODE = r"(?i:(^|[^a-z])(image|img|picture|pic|photo|audio|video|vid|clip)s?([^a-z]|$))"
_NAME_OF_MEDIUM = rf"{MEDIA_SUFFIX}(\?\S*)?$|{_MEDIUM_IN_CODE}"
_DOCUMENT = r"(?i)\.pdf$"  # more often where a row came from than what a model is shown
_ID_OF_INPUT = r"(.* )?(clip|chart|diagram|table|db|database|entity) ?id"
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_KIND_OF_ROW = r"item|example|ex|sample|instance|record|line|pair|task|case|post|comment"
_MIN_SHARE_OF_CODES = 0.9  # chosen by judgement


def only_names_rows(column: Profile, items: list[Profile]) -> bool:
    """True for ids in a column without a name. Beside items that often recur, they may stand for pictures."""
    is_item_enough = any(one.distinct >= NEARLY_UNIQUE * len(one.cells) for one in items)
    return is_item_enough and column.named(names.NAMELESS) and column.holds_ids and not may_stand_for_input(column)


def may_stand_for_input(column: Profile) -> bool:
    """True for codes that name pictures or recordings, as "17.jpg" does, or the entries of some other collection."""
    if column.type not in ("string", "integer") or column.distinct < 2:
        return False
    return column.named(names.MEDIA, _ID_OF_INPUT) or _names_media(column) or _names_entries_elsewhere(column)


def _names_media(column: Profile) -> bool:
    if column.mean_words > 1 and not column.share_containing(MEDIA_SUFFIX):
        return False
    return column.share_containing(_NAME_OF_MEDIUM) - column.share_containing(_DOCUMENT) >= _MIN_SHARE_OF_CODES


def _names_entries_elsewhere(column: Profile) -> bool:
    """Without a header, a word that all codes begin with serves as their name, as "Q" does in "Q42".

    They name their rows if they count up, or have a word such as "train" or "tweet".
    """
    first_word = _FIRST_WORD.match(column.sample_texts[0])
    if not (first_word and column.named(names.NAMELESS) and column.holds_ids):
        return False
    if column.share_matching(rf"{first_word[0]}[\d_:#-].*") < _MIN_SHARE_OF_CODES:
        return False
    words = name_as_words(column.sample_texts[0]).split()
    names_row = any(is_named(word, names.KEY, names.ITEM, _KIND_OF_ROW) or SPLIT_NAME.fullmatch(word) for word in words)
    return not names_row and not counts_up(column.filled)
