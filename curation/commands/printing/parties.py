"""A result of the party benchmark, or the count of a dry run, as text."""

from curation.commands.printing.grids import grid_text, paragraph, requests_text
from curation.evaluation.parties.result import PartyResult
from curation.evaluation.parties.running import PlannedExperiments
from curation.evaluation.parties.tables import provenance, result_grids
from curation.printable import printable

_LABEL_WIDTH = 12


def result_text(result: PartyResult) -> str:
    about = [paragraph(printable(text), f"{name}:".ljust(_LABEL_WIDTH)) for name, text in provenance(result)]
    head = "\n".join([printable(result["label"]), *about])
    return "\n\n".join([head, *(grid_text(grid) for grid in result_grids(result) if grid.main)])


def request_count_text(count: PlannedExperiments) -> str:
    rows = {name.capitalize(): requests for name, requests in count["experiments"].items()}
    return requests_text(f"Requests for {count['statements']:,} statements. Nothing was sent.", rows, count)
