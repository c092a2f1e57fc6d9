"""How far a judge agrees with people: `python -m benchmarks.judge MODEL [--base-url URL]`.

The labels are those of WMT21's critical-error task, three annotators a pair, and those of MMLU-Redux's annotators.
"""

import random
from typing import Annotated

import pandas as pd
import typer

import curation
from benchmarks.data import data_folder, without_undecided
from benchmarks.wmt21 import SCHEMA, labelled_pairs
from curation import progress
from curation.audit.second_opinions import with_second_opinions
from curation.commands._chat_options import ChatOptions
from curation.commands._flags import with_flags
from curation.commands._option_groups import with_option_groups
from curation.models.chat.asking import Chat


def translations(judge: Chat, limit: int | None) -> pd.DataFrame:
    """For each pair, whether it `is_faulty` by the labels, whether the judge `flags` it, and if it `is_checked`."""
    pairs = labelled_pairs()
    pairs = pairs.sample(min(limit, len(pairs)), random_state=0) if limit else pairs
    texts, rows = pairs[["source", "target"]].reset_index(drop=True), pd.RangeIndex(1, len(pairs) + 1)
    (audit,) = curation.validate(texts, schema=SCHEMA, select="judged-translation", judge=judge).datasets
    unchecked = audit.checks[0].unchecked_rows(audit.dataset.sheets[0].file, "target")
    flags = rows.isin([finding.cells.rows[0] for finding in audit.findings])
    return pd.DataFrame(
        {"is_faulty": pairs["has_error"].to_numpy(), "flags": flags, "is_checked": ~rows.isin(unchecked)}
    )


def suspect_answers(judge: Chat, limit: int | None) -> pd.DataFrame:
    """The same for each suspect answer in MMLU. It is faulty if the annotators found any flaw in the item."""
    folder = data_folder() / "responses" / "mmlu"
    (responses,) = folder.glob("responses.csv*")
    (audit,) = curation.validate(folder / "items", responses=responses, select="suspect-answer").datasets
    drawn = random.Random(0).sample(audit.findings, len(audit.findings))[:limit]
    findings = with_second_opinions(audit.dataset, [configured.rule for configured in audit.rules], drawn, judge)
    verdicts = {finding.cells.keys[0]: finding.evidence["opinion"]["finds_fault"] for finding in findings}
    truth = pd.read_csv(folder / "truth.csv", index_col="key", keep_default_na=False).loc[list(verdicts)]
    items = truth.assign(
        is_faulty=truth["any_flaw"].astype(bool),
        flags=[bool(verdict) for verdict in verdicts.values()],
        is_checked=[verdict is not None for verdict in verdicts.values()],
    )
    return without_undecided(items)


def print_rates(name: str, items: pd.DataFrame) -> None:
    """An unchecked item counts as not flagged."""
    faulty, sound = items[items["is_faulty"]], items[~items["is_faulty"]]
    rates = [f"{len(part)} | {part['flags'].mean():.3f}" for part in (faulty, sound)]
    print(f"| {name} | {rates[0]} | {rates[1]} | {1 - items['is_checked'].mean():.3f} |")


@with_option_groups
def main(
    model: Annotated[str, typer.Argument(help="The judge, as for --judge.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="Judge only so many items of each set, drawn at random.")
    ] = None,
    *,
    options: ChatOptions,
) -> None:
    progress.enable(with_flags)
    judge = options.chat(model)
    results = {
        "WMT21 English–German dev set": translations(judge, limit),
        "MMLU's suspect answers": suspect_answers(judge, limit),
    }
    if not options.dry_run:
        print("| Data | Faulty | Of them flagged | Sound | Of them flagged | Unchecked |\n" + "| --- " * 6 + "|")
        for name, items in results.items():
            print_rates(name, items)


if __name__ == "__main__":
    typer.run(main)
