"""Grade responses that name several labels, which are right only all together."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curation.shapes.grading.grader import END_WITH, Grader, text_of_pick
from curation.text.cells import label_key
from curation.text.replies import announced_answers, closing_line, without_emphasis, without_reasoning

_BETWEEN_LABELS = re.compile(r"""[,;|\[\]'"]""")


@dataclass(frozen=True)
class LabelListGrader(Grader):
    """A reading is the sorted `label_key` of each label, with the separator between them."""

    spellings: Mapping[str, str]
    """How the dataset writes each label."""
    separator: str

    @property
    def instruction(self) -> str:
        labels = "; ".join(spelling for _, spelling in sorted(self.spellings.items()))
        return f'{END_WITH} all of these that apply, separated by "{self.separator}": {labels}'

    @property
    def reads_alike_in_all_rows(self) -> bool:
        return True

    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        """The labels may be the whole reply, its announced answer or its last line, also as a list or with commas."""
        reply = without_emphasis(without_reasoning(text_of_pick(response, offered)))
        for answer in (response, reply, *announced_answers(reply), closing_line(reply)):
            for entries in (answer.split(self.separator), _BETWEEN_LABELS.split(answer.strip().rstrip("."))):
                labels = [entry for entry in entries if entry.strip()]
                if labels and all(label_key(label) in self.spellings for label in labels):
                    return labels_as_reading(labels, self.separator)
        return ""

    def shown(self, position: int, reading: str, response: str = "") -> str:
        return self.separator.join(self.spellings[label] for label in reading.split(self.separator))

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        return self.shown(position, reading)


def labels_as_reading(labels: Sequence[str], separator: str) -> str:
    """Shorter labels come first, so that codes stand in the order of their numbers."""
    return separator.join(sorted({label_key(label) for label in labels}, key=lambda key: (len(key), key)))
