"""How a rule is declared. Everything that the rest of the program knows about a rule stands in its declaration."""

import inspect
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, NamedTuple

from curation.analysis.judging.verdicts import JudgeQuestion
from curation.analysis.responses.matching import Responses
from curation.dataset import Dataset, Sheet
from curation.findings import Covered, Finding, Note
from curation.models.chat.asking import Chat
from curation.models.encoder import Encoder

Scope = Literal["row", "group", "dataset"]
Category = Literal["structure", "values", "repeats", "translation", "answers", "other"]
Result = Finding | Note | Covered
RuleFunction = Callable[..., Iterable[Result]]
DEFAULT_RANK = 50


class Use(Enum):
    """What people use a dataset for. The report says for each use whether the findings allow it."""

    SCORING = "scoring models on its rows"
    COMPARING = "comparing with figures on the whole set"
    UNSEEN_ITEMS = "testing on unseen items"
    RATIONALES = "reading the rationales"
    TRANSLATIONS = "asking models in a translation"


USES_OF_CELLS = (Use.SCORING, Use.RATIONALES, Use.TRANSLATIONS)
"""The uses that rest on some columns. A finding bears on one of these only if it has cells in those columns."""


class EditedCell(NamedTuple):
    """What a repair did to one cell."""

    old: str | None
    """The text in the source."""
    is_only_tidied: bool
    """True if all its edits are rules' own fixes, which bring no new text."""
    source_seen: str = ""
    """For a machine translation, the `source_digest` of the text that it was made from. Format 1 stored none."""
    is_machine_made: bool = False
    is_free_edit: bool = False
    """True if a curator set it without a finding. Such an edit is later than any decision stored in format 1."""


@dataclass(frozen=True)
class Resources:
    """What an audit was given besides the data."""

    encoder: Encoder | None = None
    """None if models are turned off."""
    corpora: tuple[str, ...] = ()
    """Training corpora to look for the items in."""
    engine: str = "pandera"
    """The library that runs a schema's constraints: "pandera" or "gx"."""
    judge: Chat | None = None
    """The chat model that a rule may ask, through `curation.analysis.judging.verdicts.opinions`."""
    datasets: tuple[Dataset, ...] = ()
    """All the datasets of the audit, as they were read."""
    responses: Mapping[str, Responses] = field(default_factory=dict)
    """What models answered, by the name of the dataset. One that no response is for has no entry."""
    edited_texts: Mapping[tuple[str, int, str], EditedCell] = field(default_factory=dict)
    """In the audit of repaired data, the edited translations and sources, by file, row number and column."""


@dataclass(frozen=True)
class Need:
    """Something without which a rule is skipped."""

    reason: str
    """What the audit says if it is missing."""
    is_met: Callable[[Dataset, Resources], object]
    is_about_data: bool = True
    """True if the data then has nothing for the rule to check. False if it has, and goes unchecked."""


@dataclass(frozen=True)
class DroppedRows:
    """The rows that decisions have dropped from one table."""

    sheet: Sheet
    """The table as it was before."""
    count: int
    names: frozenset[str]
    """Their keys, or hashes of their content if they have none."""
    added: int = 0
    """The number of rows that decisions have added to it."""


@dataclass(frozen=True)
class Rule:
    """A check with its documentation and its facts. `rule` makes one, and takes the fields after `run` as keywords."""

    name: str
    scope: Scope
    doc: str
    run: RuleFunction
    category: Category = "other"
    """What it protects. A shipped rule stands in the folder of this name.

    A rule with a category must yield `Covered`. If it covers nothing, it is shown as skipped. A translation counts as
    checked only if every rule of the category `translation` covers its column. An error of the category `answers`
    becomes a warning in a table whose answers or choices were only guessed.
    """
    needs: tuple[Need, ...] = ()
    needs_rows: bool = True
    """False if it has something to say about a dataset without rows."""
    runs_by_default: bool = True
    """False if it runs only when it is selected, or has a table in `curate.toml`."""
    uses: tuple[Use, ...] = USES_OF_CELLS
    """The uses of the data that its findings bear on."""
    required_for: tuple[Use, ...] = ()
    """The uses that cannot be called safe unless it ran."""
    options: type | None = None
    """A frozen dataclass whose fields are made by `option`. `curate.toml` may set them."""
    rank: int = DEFAULT_RANK
    """Findings of one severity are listed by this, lowest first. What makes rows unusable has a low rank."""
    changes_types: bool = False
    """True if its fix may keep a cell's text and change only its type, as from "3" to 3."""
    counts_rows: bool = False
    """True for the rule under whose name a baseline reports that a table has lost rows."""
    is_caused_by_drops: Callable[[Finding, DroppedRows], bool] | None = None
    """After a repair, tells whether one of its findings only reports rows that were dropped on purpose."""
    rows_dropped_with: Callable[[Dataset, str, int, Container[int]], Iterable[tuple[str, int]]] | None = None
    """For a file, a row that is dropped and the file's dropped rows so far, the other rows that must go too."""
    question_for_judge: Callable[[Dataset, Finding], JudgeQuestion | None] | None = None
    """For one of its findings, what to ask the judge for a second opinion. None if there is nothing to ask."""

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


def rule(name: str, scope: Scope = "dataset", **facts: Any) -> Callable[[RuleFunction], Rule]:
    """Declare a rule. `facts` are the fields of `Rule`, from `category` on.

    The function takes the `Dataset`, and `resources` and `options` if it has parameters of these names. It changes
    nothing, and yields `Covered` for what it looks at, a `Finding` for each fault, and a `Note` for what it had to
    leave out. If it finds out only while running that it cannot judge the data, it raises `Skip`.

    A `row` rule sees one part at a time through `Sheet.scan`, and a `group` rule sees rows that belong together
    through `Dataset.shuffle` or `run_portions`. Both run on a cluster. A `dataset` rule may read `Sheet.table`. On a
    cluster, doing so skips the rule.
    """

    def declare(function: RuleFunction) -> Rule:
        module = inspect.getmodule(function)
        doc = inspect.cleandoc(function.__doc__ or (module and module.__doc__) or name)
        return Rule(name, scope, doc, function, **facts)

    return declare
