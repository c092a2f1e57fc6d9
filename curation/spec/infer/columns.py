"""Infer the type and constraints of a column whose role is known, and the order of columns of choices."""

from collections.abc import Mapping, Sequence

from curation.shapes import names
from curation.shapes.columns import Column, Content, Role
from curation.shapes.profile import Profile
from curation.text.molecules import are_molecules

# All thresholds were chosen by judgement.
# A column that every row needs must not be empty, if it is filled in this share of the rows or in all but one.
_MIN_FILLED_SHARE_IF_NOT_NULLABLE = 0.9
# Other columns than labels get allowed values only if they are filled this well, and nearly all values are words.
_MIN_CELLS_FOR_VALUES = 6
_MIN_FILLED_SHARE_FOR_VALUES = 0.5
_MIN_SHARE_OF_WORDS_FOR_VALUES = 0.9

_NO_PROSE: tuple[Content, ...] = ("code", "formula", "tokens", "tags")


def inferred_column(profile: Profile, role: Role, holds: Content, is_key: bool) -> Column:
    """`holds` is what the table's shape found in the column, if anything."""
    holds = holds or ("" if is_key or role == "choice" else _content(profile))
    is_no_prose = role == "choice" or (holds in _NO_PROSE and profile.type == "text")
    are_tags_like_numbers = holds == "tags" and profile.type == "integer"  # as where "0" is written for "O"
    # A CoNLL file has rows without a token or a tag, and a conversation needs no system prompt.
    has_item_over_rows = holds in ("tokens", "tags", "lines") and profile.type != "json"
    may_be_absent = has_item_over_rows or profile.named("system( prompt)?|tools")
    may_be_absent |= role == "answer" and profile.named(".*answer ?[2-9]")  # not every question has a second one
    may_be_absent |= role == "wrong" and profile.named(names.WRONG_ANSWERS)  # unlike a rejected reply
    every_row_needs_it = is_key or (role in ("item", "label", "answer", "wrong", "choices") and not may_be_absent)
    return Column(
        "string" if is_no_prose or are_tags_like_numbers else profile.type,
        role,
        nullable=not (every_row_needs_it and _is_nearly_full(profile)),
        values=() if is_key or holds else _allowed_values(profile, role),
        holds=holds,
    )


def with_choices_in_order(columns: Mapping[str, Column], choices: Sequence[str]) -> dict[str, Column]:
    """Let the columns of choices change places until they stand in this order, which gives them their letters.

    So the answer "A" names the column A, wherever that stands in the table.
    """
    next_choices = iter(name for name in choices if name in columns)
    order = [next(next_choices) if name in choices else name for name in columns]
    return {name: columns[name] for name in order}


def _content(profile: Profile) -> Content:
    if profile.holds_code:
        return "code"
    if profile.holds_formulas or _holds_molecules(profile):
        return "formula"
    return "media" if profile.named(names.MEDIA) and profile.type == "string" else ""


def _holds_molecules(profile: Profile) -> bool:
    return profile.type in ("string", "text") and profile.mean_words < 2 and are_molecules(profile.filled)


def _is_nearly_full(profile: Profile) -> bool:
    rows = len(profile.cells)
    return rows > 1 and (profile.is_filled_to(_MIN_FILLED_SHARE_IF_NOT_NULLABLE) or profile.filled_count >= rows - 1)


def _allowed_values(profile: Profile, role: Role) -> tuple[str, ...]:
    if role in ("label", "position", "split"):
        return profile.categories
    if role not in ("meta", "answer") or profile.type not in ("string", "boolean"):
        return ()
    if profile.filled_count < _MIN_CELLS_FOR_VALUES or not profile.is_filled_to(_MIN_FILLED_SHARE_FOR_VALUES):
        return ()
    holds_words = profile.share_matching(r".*[^\W\d]{2}.*") > _MIN_SHARE_OF_WORDS_FOR_VALUES
    return profile.categories if holds_words else ()
