"""A conversation has an empty turn, or its speakers do not take turns.

Chat templates refuse such a conversation or render it wrongly, and a model learns to say nothing. The rule reports:

- a turn without text and without a call of a tool;
- two turns in a row by the user or by the assistant, where calls of tools and their results do not count;
- a conversation that the assistant opens, or that does not end with the assistant's reply;
- a speaker with an unknown name, and a cell that holds no turns.

What more than a fifth of a column's conversations do is taken for its convention, and is not reported. An empty
turn is reported however often it occurs, except the `Assistant:` that ends nearly every prompt of a column.

Example: the last reply has the role `user`.

Fix (needs a decision): drop the row.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import pandas as pd

from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.tables import texts
from curation.text.turns import ASSISTANT, SYSTEM, TOOL, USER, Turn, parse_turn_groups
from curation.wording import count, listing

# Both were chosen by judgement.
_MAX_SHARE_OF_FAULTS = 0.2
_MIN_SHARE_AWAITING_REPLY = 0.98

# What is wrong, in words that follow the column's name. A conversation is reported for the first kind that it has.
_FAULTS = {
    "unreadable": "holds no turns",
    "empty": "has an empty turn",
    "speaker": "has a speaker with an unknown role",
    "repeat": "has roles that do not alternate, since one speaker has two turns in a row",
    "opening": "begins with the assistant",
    "ending": "does not end with the assistant's reply",
}
_CONVERSATIONS = Need(
    "no column holds conversations", lambda dataset, _: any(one.head.shape.holding("turns") for one in dataset.sheets)
)


@rule("invalid-turns", "row", category="structure", needs=(_CONVERSATIONS,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for column in sheet.head.shape.holding("turns"):
            yield Covered(sheet.file, [column])
            faults = sheet.flagged(partial(_faults, _holds_prompts(sheet, column)), column)
            if faults.empty:
                continue
            is_rare = faults.groupby("kind")["row"].transform("size") <= max(1, _MAX_SHARE_OF_FAULTS * sheet.rows)
            is_fault = (is_rare & (sheet.rows > 1)) | (faults["kind"] == "empty")
            for kind, rows in faults[is_fault].drop_duplicates("row").groupby("kind", sort=False):
                yield Finding(
                    "warning",
                    f"{column} {_FAULTS[str(kind)]}, in {count(len(rows), 'conversation')}",
                    Cells.at(sheet.file, rows["row"], column),
                    evidence={"kind": kind},
                    detail=rows["example"].iloc[0],
                    advice="Correct the turns, or drop the row.",
                    proposal=DROP_ROW,
                    kind=str(kind),
                )


def _holds_prompts(sheet: Sheet, column: str) -> bool:
    """True for transcripts that nearly all end in "Assistant:", for a model to go on from there."""
    if sheet.spec.columns[column].type == "json" or sheet.spec.columns[column].role != "item":
        return False
    conversations = [parse_turn_groups(cell) or [] for cell in texts(sheet.head.filled(column))]
    return sum(map(_awaits_reply, conversations)) > _MIN_SHARE_AWAITING_REPLY * len(conversations)


def _awaits_reply(groups: list[list[Turn]]) -> bool:
    return any(turn.speaker == ASSISTANT and not turn.text.strip() for turns in groups[-1:] for turn in turns[-1:])


def _faults(holds_prompts: bool, column: str, part: Part) -> pd.DataFrame:
    """Each `row` with the `kind` of each of its faults, and its speakers as an `example`."""
    cells, faults = part.filled(column), []
    for row, cell in zip(cells.index, texts(cells), strict=True):
        groups = parse_turn_groups(cell) or []
        speakers = listing([turn.speaker or "turn" for turns in groups for turn in turns], 12)
        kinds = _kinds_of_fault(groups, is_prompt=holds_prompts and _awaits_reply(groups))
        faults += [(row, kind, speakers and f"The turns are: {speakers}.") for kind in kinds]
    return pd.DataFrame(faults, columns=["row", "kind", "example"])


def _kinds_of_fault(groups: list[list[Turn]], is_prompt: bool) -> Iterator[str]:
    """Where turns stand in several lists, the model replies after each list, so only turns within one are paired."""
    turns = [turn for group in groups for turn in group]
    spoken = [turn for turn in turns if turn.speaker != SYSTEM]
    if not turns:
        yield "unreadable"
    # A tool may return nothing, a system prompt is optional, and a prompt's last turn is left to the model.
    if any(not turn.text.strip() and turn.speaker != TOOL for turn in (spoken[:-1] if is_prompt else spoken)):
        yield "empty"
    if any(turn.speaker not in (USER, ASSISTANT, TOOL, "") for turn in spoken):
        yield "speaker"
    if any(_is_repeat(*pair) for group in groups for pair in pairwise(group)):
        yield "repeat"
    if spoken and spoken[0].speaker == ASSISTANT:
        yield "opening"
    if spoken and spoken[-1].speaker in (USER, TOOL):
        yield "ending"


def _is_repeat(turn: Turn, following: Turn) -> bool:
    is_same_speaker = turn.speaker == following.speaker and turn.speaker in (USER, ASSISTANT)
    return is_same_speaker and not (turn.is_tool_call or following.is_tool_call)
