"""Grade responses that name several labels, which are right only all together."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, dropwhile, takewhile

from curation.shapes.grading.grader import END_WITH, Grader, text_of_pick
from curation.text.cells import label_key, whole_number
from curation.text.final_answers import final_result
from curation.text.replies import filled_lines, text_after_announcement, without_emphasis, without_reasoning

# These are tried in turn, since a label may have a comma, an apostrophe or "and" in it.
_BETWEEN_LABELS = [re.compile(marks) for marks in (";", r"""[,;|，、；\[\]{}'"$]|\\text""", r"(?i)[,;|]|\band\b")]
_BRACKETED_LIST = re.compile(r"\[[^]]*\](?!,? *(?:and )?\[)")
# The lines of a list have one of these styles: "- joy", "joy - he smiles", "joy (he smiles)" or "joy".
_BULLET = re.compile(r"^(?:[-•*]|\d+[.)])\s+")
_FEW_WORDS = r"[\w'/&-]+(?: [\w'/&-]+){0,2}"
_ENTRIES_WITH_REASON = [re.compile(one) for one in (r".+? [-–] ", rf"{_FEW_WORDS} ?—", rf"{_FEW_WORDS} \(.*\)\.?$")]
_REASONS_AFTER_LABEL = (re.compile("—"), re.compile(r"\)\.?$"))
_BARE_ENTRY = re.compile(r"\w[\w'/&-]*(?: \w[\w'/&-]*){0,4},?")
# What ends the reason for one label, and what begins it. "anger - no" gives no reason, but takes the label back.
_BETWEEN_REASONS = re.compile(r";|,(?=[^,]* [-–] )")
_START_OF_REASON = re.compile(
    r"""[(!]|\.\s|(?: [-–] |—)(?! ?(?i:not?)\b)|, not\b| (?:because|since|as(?! well))\b|</answer>|, *"\w+":"""
)


@dataclass(frozen=True)
class LabelListGrader(Grader):
    """A reading is what `labels_as_reading` makes of the labels."""

    spellings: Mapping[str, str]
    """How the dataset writes each label, by its `label_key`."""
    meanings: Mapping[str, str]
    """The words for each label that the dataset writes as a code."""
    separator: str

    @cached_property
    def instruction(self) -> str:
        labels = (self.meanings.get(key, spelling) for key, spelling in sorted(self.spellings.items()))
        return f"{END_WITH} all of these that apply, separated by semicolons: {'; '.join(labels)}"

    @property
    def reads_alike_in_all_rows(self) -> bool:
        return True

    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        """An announced answer counts. Without one, the whole reply does, or else a list in it."""
        reply = without_emphasis(without_reasoning(text_of_pick(response, offered))).strip()
        if announced := text_after_announcement(reply):
            bracketed = _BRACKETED_LIST.match(announced)
            labels = self._labels(bracketed[0] if bracketed else announced) or self._listed(filled_lines(announced))
        else:
            labels = self._labels(reply) or self._unannounced(filled_lines(reply))
        return labels_as_reading(labels, self.separator)

    def _unannounced(self, lines: Sequence[str]) -> list[str]:
        """The list that closes or opens a reply. Empty if another line gives further labels, since it may be a part."""
        lines = list(dropwhile(lambda line: line.endswith(":"), lines))
        labels = self._listed(lines[::-1]) or self._listed(lines)
        return labels if set(chain(*map(self._labels_in_line, lines))) <= set(labels) else []

    def _listed(self, lines: Sequence[str]) -> list[str]:
        """The labels in the first line and in those that go on with its list. Empty if one of them is no label."""
        if not lines:
            return []
        styles = (style.match for style in (_BULLET, *_ENTRIES_WITH_REASON) if style.match(lines[0]))
        goes_on = next(styles, _BARE_ENTRY.fullmatch)

        def is_entry(line: str) -> bool:
            """A long label before its reason looks like a remark, so only the label shows that it is an entry."""
            has_same_style = any(style.search(lines[0]) and style.search(line) for style in _REASONS_AFTER_LABEL)
            return bool(goes_on(line) or (self._labels_in_line(line) if has_same_style else self._labels(line)))

        entries = [lines[0], *takewhile(is_entry, lines[1:])]
        by_line = list(map(self._labels_in_line, entries))
        return list(chain(*by_line)) if all(by_line) else []

    def _labels_in_line(self, line: str) -> list[str]:
        """Reasons may stand in brackets, after each label as in "joy - smiles; fear - runs", or after them all."""
        line = _BULLET.sub("", line)
        without_brackets = re.sub(r"\([^()]*\)", "", line)
        parts = [_START_OF_REASON.split(part)[0] for part in _BETWEEN_REASONS.split(without_brackets)]
        attempts = (line, without_brackets, ";".join(parts))
        return next(filter(None, map(self._labels, attempts)), [])

    def _labels(self, answer: str) -> list[str]:
        """The key of each label in an answer. Empty unless all of the answer is labels."""
        answer = final_result(answer).strip()
        for entries in (answer.split(self.separator), *(marks.split(answer.rstrip(".")) for marks in _BETWEEN_LABELS)):
            keys = [self._keys_by_name.get(label_key(whole_number(entry)), "") for entry in entries if entry.strip()]
            if keys and all(keys):
                return keys
        return []

    @cached_property
    def _keys_by_name(self) -> dict[str, str]:
        by_meaning = {label_key(meaning): key for key, meaning in self.meanings.items()}
        return by_meaning | {key: key for key in self.spellings}

    def shown(self, position: int, reading: str, response: str = "") -> str:
        return self.separator.join(self.spellings[key] for key in reading.split(self.separator))

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        return self.shown(position, reading)


def labels_as_reading(keys: Iterable[str], separator: str) -> str:
    """Join the `label_key` of each label, once. Shorter ones come first, so that codes are in numerical order."""
    return separator.join(sorted(set(keys), key=lambda key: (len(key), key)))
