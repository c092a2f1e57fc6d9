"""A leaderboard, a finished run of a model, or the count of a dry run, as text."""

from curation.commands.printing.grids import grid_text, paragraph, requests_text
from curation.evaluation.grid import percent
from curation.evaluation.leaderboard.result import Leaderboard
from curation.evaluation.leaderboard.running import FinishedRun, PlannedItems
from curation.evaluation.leaderboard.tables import grids, summary
from curation.evaluation.opening import described
from curation.printable import printable, printable_lines
from curation.wording import count


def leaderboard_text(result: Leaderboard) -> str:
    standings, *others = map(grid_text, grids(result))
    sentences = "\n".join(paragraph(printable(sentence), "") for sentence in summary(result))
    notes = "\n".join(paragraph(printable(note), "Note: ") for note in result["notes"])
    return "\n\n".join(filter(None, [printable(described(result["dataset"])), standings, sentences, *others, notes]))


def finished_run_text(run: FinishedRun) -> str:
    accuracy = percent(run["correct"] / run["responses"])
    lines = [
        f"Wrote {count(run['responses'], 'response')} of {run['model']} to {run['out']}.",
        f"Right: {run['correct']:,} ({accuracy}%). With no answer that can be read: {run['no_answer']:,}.",
        *run["notes"],
        "`curate eval score` gives intervals, and compares models.",
    ]
    return "\n".join(map(printable, lines))


def planned_requests_text(planned: PlannedItems) -> str:
    counts = requests_text("Requests. Nothing was sent.", {}, planned)
    return f"{counts}\n\nThe first prompt:\n\n{printable_lines(planned['first_prompt'])}"
