"""How the rules on multiple choice quote a question's choices, and name the cell of one."""

from collections.abc import Sequence

from curation.dataset import Sheet
from curation.text.choices import Choices
from curation.wording import excerpt, listing

_CHOICES_QUOTED = 6
_QUOTED_LENGTH = 24


def quoted_choices(choices: Choices) -> str:
    """The choices for a finding's detail: "(A) Won, (B) Baht"."""
    return listing([f"({label}) {excerpt(text, _QUOTED_LENGTH)}" for label, text in choices], _CHOICES_QUOTED)


def column_of_choice(choice_columns: Sequence[str], position: int) -> str:
    """The column that holds the choice at this position. A table has one column a choice, or one for all."""
    return choice_columns[position if len(choice_columns) > 1 else 0]


def in_order_of_table(sheet: Sheet, choice_columns: Sequence[str]) -> list[str]:
    """Columns of choices from left to right, or as a schema lists them. Stored decisions name cells in this order."""
    return sorted(choice_columns, key=list(sheet.columns).index) if sheet.spec.inferred else list(choice_columns)
