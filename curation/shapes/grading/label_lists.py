"""Grade responses that name several labels, which are right only all together."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile

from curation.shapes.grading.grader import END_WITH, Grader, text_of_pick
from curation.text.cells import label_key, whole_number
from curation.text.final_answers import final_result
from curation.text.replies import announced_answers, without_emphasis, without_reasoning

# These are tried in turn, since a label may have a comma, an apostrophe or "and" in it.
_BETWEEN_LABELS = [re.compile(marks) for marks in (";", r"""[,;|\[\]'"]""", r"[,;|]|\band\b")]
_BULLET = re.compile(r"^\s*(?:[-•]|\d+[.)])\s+")
_START_OF_REASON = re.compile(r"[(!—]|\.\s| [-–] | (?:because|since|as)\b")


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
        reply = text_of_pick(response, offered)
        labels = self._labels(reply) or next(filter(None, self._possible_labels(reply)), [])
        return labels_as_reading(labels, self.separator)

    def _possible_labels(self, reply: str) -> Iterator[list[str]]:
        """The labels in several last lines, in an announced answer, in the last line, or else in the first lines."""
        reply = without_reasoning(reply)
        lines = [_BULLET.sub("", line) for line in without_emphasis(reply).splitlines() if line.strip()]
        by_line = [self._labels(line) or self._labels_without_reasons(line) for line in lines]
        last_lines, announced = list(takewhile(bool, reversed(by_line))), announced_answers(reply)
        if len(last_lines) > 1:
            yield list(chain(*last_lines))
        yield from (self._labels(answer) or self._labels_without_reasons(answer) for answer in announced)
        yield self._labels(final_result(reply))
        yield list(chain(*last_lines))
        if not announced:
            yield list(chain(*takewhile(bool, by_line)))

    def _labels_without_reasons(self, answer: str) -> list[str]:
        """The labels of "joy (he laughs), anger", or of "joy, anger, because he shouts"."""
        return self._labels(re.sub(r"\([^()]*\)", "", answer)) or self._labels(_START_OF_REASON.split(answer)[0])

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
        return {label_key(meaning): key for key, meaning in self.meanings.items()} | {
            key: key for key in self.spellings
        }

    def shown(self, position: int, reading: str, response: str = "") -> str:
        return self.separator.join(self.spellings[key] for key in reading.split(self.separator))

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        return self.shown(position, reading)


def labels_as_reading(keys: Iterable[str], separator: str) -> str:
    """Join the `label_key` of each label, once. Shorter ones come first, so that codes are in numerical order."""
    return separator.join(sorted(set(keys), key=lambda key: (len(key), key)))
