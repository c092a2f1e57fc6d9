"""Name the columns whose cells show by their letters that they hold choices."""

from curation.shapes import names
from curation.shapes.profile import Profile, Profiles
from curation.text.choices import letter, without_prefix

# All were chosen by judgement.
_MIN_SHARE_THAT_FITS = 0.9
_MIN_LETTERED_CHOICES, _MAX_LETTERED_CHOICES = 3, 10  # "A:" and "B:" alone may be the speakers of a dialogue.


def lettered_choices(candidates: list[Profile], profiles: Profiles) -> dict[str, str]:
    """Aliases for columns whose cells begin with "A)", "B)" and so on, or for a column of such lists."""
    if any(one.named(names.CHOICES) for one in profiles.values()):
        return {}
    return _lettered_columns(candidates) or _lettered_lists(candidates, profiles)


def _lettered_columns(candidates: list[Profile]) -> dict[str, str]:
    aliases = {}
    for label in map(letter, range(_MAX_LETTERED_CHOICES)):
        lettered = [one.name for one in candidates if _mostly([_has_prefix(cell, label) for cell in one.sample_texts])]
        if len(lettered) != 1:
            break
        aliases[lettered[0]] = f"option {label.lower()}"
    return aliases if len(aliases) >= _MIN_LETTERED_CHOICES else {}


def _lettered_lists(candidates: list[Profile], profiles: Profiles) -> dict[str, str]:
    """Beside a named answer or label, such a list may be the parts of a question. Only picks then show choices."""
    if any(one.named(names.ANSWER, names.LABEL) for one in profiles.values()):
        return {}
    lists = [one.name for one in candidates if one.type == "json" and _mostly(list(map(_is_lettered, one.parsed_rows)))]
    return {lists[0]: "choices"} if len(lists) == 1 else {}


def _is_lettered(value: object) -> bool:
    if not isinstance(value, list) or len(value) < _MIN_LETTERED_CHOICES:
        return False
    return all(_has_prefix(str(text), letter(position)) for position, text in enumerate(value))


def _has_prefix(text: str, label: str) -> bool:
    return without_prefix(text, label) != text


def _mostly(outcomes: list[bool]) -> bool:
    return sum(outcomes) >= _MIN_SHARE_THAT_FITS * len(outcomes)
