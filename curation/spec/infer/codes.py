"""Tell the codes that only name their rows from those that stand for something a model may be shown."""

import re

from curation.shapes import names
from curation.shapes.column_naming import is_named, name_as_words
from curation.shapes.profile import Profile
from curation.spec.infer.items import NEARLY_UNIQUE
from curation.spec.split_names import SPLIT_NAME
from curation.text.cells import MEDIA_SUFFIX, PATH_OF_DOCUMENT

_FILE_OF_MEDIUM = rf"{MEDIA_SUFFIX}(\?\S*)?$"
_SOURCE = r"(.* )?source( .*)?"  # such as the scan that a text was read from
_MEDIUM = r"(?i:image|img|picture|pic|photo|meme|audio|video|vid|clip)s?"
_CODE_OF_MEDIUM = rf"^([\w/-]*[\d_/-])?{_MEDIUM}([_/-](train|val|dev|test))?[_/-]?\d[\w/-]*$"  # such as "img_17"
_WORD = re.compile(r"[^\W\d_]+")
_KIND_OF_ROW = r"item|example|ex|sample|instance|record|line|pair|task|case|post|comment|message|msg|utt"

# Both were chosen by judgement.
_MIN_SHARE_OF_CODES = 0.9
_MAX_WORDS_OF_TITLE = 15  # A shorter "story" may be only its title, which two stories can share.


def only_names_rows(column: Profile, items: list[Profile]) -> bool:
    """True for ids in a column without a name. Beside items that often recur, they may stand for pictures."""
    is_item_enough = any(one.distinct >= NEARLY_UNIQUE * len(one.cells) for one in items)
    return is_item_enough and column.named(names.NAMELESS) and column.holds_ids and not stands_for_input(column)


def stands_for_input(column: Profile) -> bool:
    """True for ids of pictures, recordings and the like, by a name such as "image_id" or values such as "17.jpg"."""
    if column.type not in ("string", "integer") or column.distinct < 2:
        return False
    if column.named(names.MEDIA, names.ID_OF_INPUT):
        return True
    has_codes_of_media = column.share_containing(_CODE_OF_MEDIUM) >= _MIN_SHARE_OF_CODES
    return names_files_of_media(column) or (has_codes_of_media and not column.named(_SOURCE))


def names_files_of_media(column: Profile) -> bool:
    """True for the paths or addresses of pictures or recordings, unless they are named as the rows' source."""
    if column.type != "string" or column.named(_SOURCE):
        return False
    return column.share_containing(_FILE_OF_MEDIUM) - column.share_containing(PATH_OF_DOCUMENT) >= _MIN_SHARE_OF_CODES


def numbers_the_item(column: Profile, items: list[Profile]) -> bool:
    """True for "question_id" beside "question" or "question_text", which shows all that the id stands for."""
    subject = re.fullmatch(rf"({names.ITEM}|table) ?id", name_as_words(column.name))
    if subject is None or column.named(names.TURN_NUMBER):
        return False
    texts = (one for one in items if one.type in ("text", "json") and one.named(f"{subject[1]}( text)?"))
    return any(one.mean_words > _MAX_WORDS_OF_TITLE or not one.named(names.PASSAGE, "dialog(ue)?") for one in texts)


def may_name_other_things(ids: Profile) -> bool:
    """True if ids all begin with one word, as "Q42" does, and have none for a row, such as "train" or "tweet"."""
    first_word = _WORD.match(ids.sample_texts[0])
    if not first_word or ids.share_matching(rf"{first_word[0]}[\d_:#-].*") < _MIN_SHARE_OF_CODES:
        return False
    words = [first_word[0], *name_as_words(ids.sample_texts[0]).split()]
    return not any(is_named(word, names.KEY, names.ITEM, _KIND_OF_ROW, SPLIT_NAME.pattern) for word in words)
