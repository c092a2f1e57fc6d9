"""Score models' responses into a leaderboard."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from curation import __version__
from curation.analysis.responses.graded_tables import graded_parts, grader_of
from curation.analysis.responses.item_index import NO_ROW
from curation.analysis.responses.matching import Responses
from curation.analysis.responses.suspicion import MIN_AGREEMENT, MIN_MODELS, graded, suspicions
from curation.analysis.same_items import repeated_items
from curation.errors import CurateError
from curation.evaluation.intervals import percentile_interval, ratio, wilson
from curation.evaluation.joining import grouped
from curation.evaluation.leaderboard import result
from curation.evaluation.leaderboard.before_and_after import BeforeLedger, matched_to_release
from curation.evaluation.leaderboard.loading import ScoredData, items_of
from curation.evaluation.leaderboard.ranking import Marks, overtakings, ranks, resampled_accuracies
from curation.evaluation.results import FORMAT_VERSION, rounded
from curation.hints import Hinted
from curation.wording import count, listing


def score(data: ScoredData, paths: Sequence[Path]) -> result.Leaderboard:
    """A dataset that is no release must have been audited with the responses at these paths."""
    responses, before = matched_to_release(data, paths) if data.release else (data.responses, None)
    assert responses
    answers = graded(data.dataset, responses)
    if answers.empty:
        raise CurateError(f"No response in {listing(paths)} is to an item that has an answer in {data.origin['name']}.")
    models = pd.Index(sorted(answers["model"].unique()))
    marks = _marks(data.items, answers, models)
    is_asked = marks.was_asked.sum(axis=1) > 0
    flagged = data.flagged_items()
    flagged = flagged[is_asked[flagged["item"].to_numpy(np.int64)]]
    scores = _model_scores(models, marks, answers, flagged["item"].unique())
    changes = _add_scores_before(scores, marks, before) if before else None
    counts = _response_counts(responses, before, answers)
    leaderboard: result.Leaderboard = {
        "format_version": FORMAT_VERSION,
        "benchmark": "leaderboard",
        "tool_version": __version__,
        "dataset": data.origin,
        "models": rounded(dict(sorted(scores.items(), key=lambda entry: entry[1]["rank"]))),
        "scored_items": int(is_asked.sum()),
        "best_reachable": rounded(_most_right(data, data.items[is_asked]) / is_asked.sum()),
        "open_findings": {"items": flagged["item"].nunique(), "by_rule": dict(Counter(flagged["rule"]).most_common())},
        "responses": counts,
        "notes": [*data.notes, *_notes(scores, counts, responses, before)],
        "items": _item_suspicions(data, answers),
    }
    return leaderboard if changes is None else {**leaderboard, "rank_changes": changes}


def _item_numbers(items: pd.DataFrame, places: pd.DataFrame) -> np.ndarray:
    """The number of the item at each `sheet` and `position`."""
    return np.searchsorted(items["sheet"].to_numpy(), places["sheet"].to_numpy()) + places["position"].to_numpy()


def _marks(items: pd.DataFrame, answers: pd.DataFrame, models: pd.Index) -> Marks:
    columns = models.get_indexer(answers["model"].cat.categories)[answers["model"].cat.codes.to_numpy()]
    cells = _item_numbers(items, answers)[columns >= 0], columns[columns >= 0]
    marks = Marks(*np.zeros((2, len(items), len(models)), bool))
    marks.was_asked[cells], marks.is_right[cells] = True, answers["is_right"].to_numpy()[columns >= 0]
    return marks


def _standings(marks: Marks) -> Iterator[result.Standing]:
    accuracies = marks.accuracies()
    figures = marks.was_asked.sum(axis=0), marks.is_right.sum(axis=0), accuracies, ranks(accuracies)
    for n, correct, accuracy, rank in zip(*(one.tolist() for one in figures), strict=True):
        yield result.Standing(n=n, correct=correct, accuracy=accuracy, interval=wilson(correct, n), rank=rank)


def _model_scores(
    models: pd.Index, marks: Marks, answers: pd.DataFrame, flagged: np.ndarray
) -> dict[str, result.ModelScore]:
    without_answer = answers["model"][answers["reading"] == ""].value_counts()
    asked_of_any = int(marks.was_asked.any(axis=1).sum())
    flagged_asked, flagged_right = (one[flagged.astype(np.int64)].sum(axis=0) for one in marks)
    scores: dict[str, result.ModelScore] = {}
    for model, standing, in_doubt, right in zip(models, _standings(marks), flagged_asked, flagged_right, strict=True):
        n, surely_right = standing["n"], standing["correct"] - right
        without = float(ratio(surely_right, n - in_doubt))
        scores[model] = {
            **standing,
            "no_answer": int(without_answer[model]),
            "not_asked": asked_of_any - n,
            "open_findings": {"lowest": surely_right / n, "highest": (surely_right + in_doubt) / n, "without": without},
        }
    return scores


def _add_scores_before(
    scores: dict[str, result.ModelScore], marks: Marks, before: BeforeLedger
) -> list[result.RankChange]:
    """Give each model its `before` and its `difference`, and return the changes in their order."""
    models = pd.Index(scores)
    raw_marks = _marks(items_of(before.dataset), graded(before.dataset, before.responses), models)
    # Both sides get a line for each released item, and then one for each dropped item.
    dropped = np.setdiff1d(np.arange(len(raw_marks.is_right)), before.raw_items)
    lines = np.append(before.raw_items, dropped)
    raw_marks = Marks(*(one[lines] & (lines != NO_ROW)[:, None] for one in raw_marks))
    marks = Marks(*(np.pad(one, ((0, len(dropped)), (0, 0))) for one in marks))
    resampled = resampled_accuracies(raw_marks, marks)
    differences = (resampled[1] - resampled[0]).T
    for model, standing, difference in zip(scores.values(), _standings(raw_marks), differences, strict=True):
        if standing["n"]:
            change = model["accuracy"] - standing["accuracy"]
            model["before"] = standing
            model["difference"] = result.Difference(accuracy=change, interval=percentile_interval(difference))
    return [
        result.RankChange(model=models[rising], overtook=models[falling], beyond_noise=beyond_noise)
        for rising, falling, beyond_noise in overtakings(raw_marks.accuracies(), marks.accuracies(), resampled)
    ]


def _most_right(data: ScoredData, items: pd.DataFrame) -> int:
    """How many of these items a model can get right, if it gives the same response wherever it is shown the same."""
    graders = {sheet: grader_of(part) for sheet, part in graded_parts(data.dataset).items()}
    repeats = repeated_items(data.dataset)
    copies = zip(*(repeats[name].tolist() for name in ("sheet", "row", "hash", "group", "inputs")), strict=True)
    shown = {(sheet, row): str(content) for sheet, row, *content in copies}
    most, copies_by_prompt = 0, []
    for sheet, row, at in zip(*(items[name].tolist() for name in ("sheet", "row", "position")), strict=True):
        if (sheet, row) in shown:
            copies_by_prompt.append(((shown[sheet, row], *graders[sheet].options(at)), graders[sheet].right[at]))
        else:
            most += bool(graders[sheet].right[at])
    votes = (Counter(chain(*rights)) for rights in grouped(copies_by_prompt).values())
    return most + sum(max(own.values(), default=0) for own in votes)


def _item_suspicions(data: ScoredData, answers: pd.DataFrame) -> list[result.ItemSuspicion]:
    """Only an item that would be flagged has a proposed answer."""
    rows, parts = suspicions(answers), graded_parts(data.dataset)
    rows.index = pd.Index(_item_numbers(data.items, rows))
    suspects = rows[(rows["voters"] >= MIN_MODELS) & (rows["agreement"] >= MIN_AGREEMENT)]
    proposed = {
        one.Index: grader_of(parts[one.sheet]).in_form_of_dataset(one.position, one.reading, one.answer)
        for one in suspects.itertuples()
    }
    items = data.items[["file", "row", "key"]].assign(suspicion=rows["suspicion"]).fillna({"suspicion": 0})
    return [
        result.ItemSuspicion(file=file, row=row, key=key, suspicion=suspicion, proposed=proposed.get(item))
        for item, file, row, key, suspicion in items.itertuples()
    ]


def _response_counts(responses: Responses, before: BeforeLedger | None, answers: pd.DataFrame) -> result.ResponseCounts:
    """Every response that was read is scored, repeated, unmatched or not scored."""
    total = unmatched = 0
    for file, raw_file in zip(responses.files, (before.responses if before else responses).files, strict=True):
        has_no_row = (file.item_rows == NO_ROW) & (raw_file.item_rows == NO_ROW)
        total += len(file.source.responses)
        unmatched += int(has_no_row[file.source.responses["item"].to_numpy(np.int64)].sum())
    repeated, no_answer = int(responses.all_responses["is_repeat"].sum()), int((answers["reading"] == "").sum())
    not_scored = total - len(answers) - repeated - unmatched
    return result.ResponseCounts(
        scored=len(answers), no_answer=no_answer, repeated=repeated, unmatched=unmatched, not_scored=not_scored
    )


def _notes(
    scores: dict[str, result.ModelScore],
    counts: result.ResponseCounts,
    responses: Responses,
    before: BeforeLedger | None,
) -> Iterator[str]:
    if counts["no_answer"]:
        yield f"Responses with no answer that can be read count as wrong: {counts['no_answer']:,}."
    if counts["unmatched"]:
        message = f"Responses that match no row, or several, are not scored: {counts['unmatched']:,}."
        yield Hinted(message, "responses", command="validate")
    if counts["repeated"]:
        yield f"Of a model's responses to one item the first counts. Further ones: {counts['repeated']:,}."
    if counts["not_scored"]:
        kinds = "that were dropped, or whose answer" if before else "whose answer"
        yield f"Responses to items {kinds} is missing or too long to compare are not scored: {counts['not_scored']:,}."
    if partial := [name for name, model in scores.items() if model["not_asked"]]:
        yield f"Some models were not asked every item, so their ranks may mislead: {listing(partial)}."
    if before and before.reworded:
        changed = count(before.reworded, "item")
        yield f"The ledger changed the text or the choices of {changed}. A response to either wording counts."
    if len(scores) < MIN_MODELS:
        yield f"No answer is judged suspect, since that takes the responses of {MIN_MODELS} models."
    yield from responses.sentences_on_left_out()
