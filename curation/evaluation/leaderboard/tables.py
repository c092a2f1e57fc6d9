"""The sentences, tables and charts of a leaderboard, and its HTML page."""

from collections.abc import Iterator

from curation.evaluation.charts import Dot, dot_chart
from curation.evaluation.grid import NO_VALUE, Grid, GridCell, percent, signed_points, with_interval
from curation.evaluation.leaderboard.result import Leaderboard
from curation.evaluation.opening import described
from curation.report.page import render
from curation.spec.row_ids import raw_row_id
from curation.wording import count, listing

_SUSPECTS_LISTED = 20  # chosen by judgement


def summary(result: Leaderboard) -> Iterator[str]:
    """Sentences on the changes in rank, on the open findings, and on the best reachable score."""
    if "rank_changes" in result:
        changes = ", ".join(f"{items:,} {change}" for change, items in result["ledger"].items() if items)
        yield f"Items that the ledger changed: {changes or 'none'}."
        yield from _rank_changes(result)
    if flagged := result["open_findings"]["items"]:
        rules = listing([f"{rule} {items:,}" for rule, items in result["open_findings"]["by_rule"].items()])
        yield f"Open findings are on {flagged:,} of {count(result['scored_items'], 'item')} ({rules})."
    else:
        yield "No open finding is on an item that was scored."
    if suspects := sum(bool(item["proposed"]) for item in result["items"]):
        yield f"The models agree on another answer for {count(suspects, 'item')}."
    lost = round((1 - result["best_reachable"]) * result["scored_items"])
    cause = f": {count(lost, 'item has', 'items have')} no right choice, or a copy with another answer" if lost else ""
    yield f"The best reachable score is {percent(result['best_reachable'], 2 if lost else 0)}%{cause}."


def _rank_changes(result: Leaderboard) -> Iterator[str]:
    pairs = [(change["model"], change["overtook"]) for change in result["rank_changes"] if change["beyond_noise"]]
    changes = listing([f"{model} overtook {other}" for model, other in pairs])
    yield f"Beyond noise, {changes}." if pairs else "No rank changed beyond noise."
    moved = [name for name, model in result["models"].items() if model.get("before", model)["rank"] != model["rank"]]
    if others := [name for name in moved if not any(name in pair for pair in pairs)]:
        yield f"Other changes of rank may be chance: {listing(others)}."


def grids(result: Leaderboard) -> Iterator[Grid]:
    yield _standings_grid(result)
    if result["open_findings"]["items"]:
        note = "The accuracy if the model were wrong on every flagged item, were not asked them, or were right on all."
        grid = Grid("How far the open findings could move a score, %", ["Model"], note, main=True)
        rows = [(name, model["open_findings"]) for name, model in result["models"].items()]
        yield grid.filled(rows, {"lowest": "Lowest", "without": "Without", "highest": "Highest"}, percent)


def _standings_grid(result: Leaderboard) -> Grid:
    has_before = "rank_changes" in result
    headers = ["Model", "Rank", "Items", "No answer", "Accuracy"]
    headers += ["Rank before", "Before", "Difference"] if has_before else []
    note = (
        "Before is the same responses on the data before the ledger. The difference is paired. " if has_before else ""
    )
    grid = Grid("Accuracy, %", headers, f"{note}Brackets hold 95% intervals.", main=True)
    for name, model in result["models"].items():
        cells: list[GridCell | str] = [str(model["rank"]), f"{model['n']:,}", f"{model['no_answer']:,}"]
        cells.append(with_interval(model, "accuracy", percent))
        if "before" in model:
            cells += [str(model["before"]["rank"]), percent(model["before"]["accuracy"])]
            cells.append(with_interval(model["difference"], "accuracy", signed_points))
        grid.add_row(name, *cells, *[NO_VALUE] * (len(headers) - 1 - len(cells)))
    return grid


def _suspects_grid(result: Leaderboard) -> Grid:
    suspects = sorted((one for one in result["items"] if one["proposed"]), key=lambda one: -one["suspicion"])
    title = "The most suspect answers"
    note = "A queue for review, and no verdict: models share their mistakes."
    grid = Grid(title, ["Item", "Suspicion", "The models' answer"], note)
    for item in suspects[:_SUSPECTS_LISTED]:
        name = item["key"] or raw_row_id(item["file"], item["row"])
        grid.add_row(name, f"{item['suspicion']:.2f}", str(item["proposed"]))
    return grid


def as_html(result: Leaderboard) -> str:
    scores, differences, series = [], [], "Release" if result["dataset"]["verified"] else "Accuracy"
    for name, model in result["models"].items():
        if "before" in model:
            before, difference = model["before"], model["difference"]
            scores.append(Dot(name, "Before the ledger", before["accuracy"], before["interval"], hollow=True))
            differences.append(Dot(name, "Release minus before", difference["accuracy"], difference["interval"]))
        scores.append(Dot(name, series, model["accuracy"], model["interval"]))
    charts = [
        dot_chart("Accuracy, with 95% intervals", scores, scores, from_zero=False),
        dot_chart("Paired difference, in points", differences, differences, signed_points),
    ]
    return render(
        "leaderboard.html",
        "curation.evaluation",
        result=result,
        data=described(result["dataset"]),
        summary=list(summary(result)),
        charts=charts,
        grids=[grid for grid in (*grids(result), _suspects_grid(result)) if grid.rows],
    )
