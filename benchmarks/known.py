"""Which known defects of public benchmarks an audit with no flags finds, and which traps it falls into.

A trap is something that looks like a defect and is none. These seven benchmarks are development sets: the rules were
written with them in view.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import curation
from benchmarks.data import data_folder
from curation.findings import Finding

FOLDERS = {
    "MMLU-Redux": "benchmarks/mmlu_redux",
    "BBH": "benchmarks/bbh",
    "MGSM": "benchmarks/mgsm",
    "GSM8K": "benchmarks/gsm8k",
    "Climate-FEVER": "claims/climate_fever",
    "Factcheck-Bench": "claims/factcheck_bench",
    "CREAK": "claims/creak",
}
REPEAT_RULES = "duplicate-row conflicting-label"
TRANSLATION_RULES = "mistranslation truncated-translation untranslated"

Row = tuple[str, int]
"""A file's name without its ending, and a row number."""


@dataclass(frozen=True)
class Outcome:
    """How many cases of one defect are known, and how many were flagged. For a trap, none is known."""

    data: str
    what: str
    rules: str
    known: int
    flagged: int
    structural: bool = True
    """False if only a model can see the defect."""

    @property
    def holds(self) -> bool:
        return self.flagged >= self.known if self.known else self.flagged == 0


@dataclass(frozen=True)
class AuditedSet:
    """The findings on one benchmark. Its methods take `rules` as names with blanks between them."""

    name: str
    findings: Sequence[Finding]

    def findings_of(self, rules: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.rule in rules.split()]

    def row_groups(self, rules: str, file_prefix: str = "") -> list[set[Row]]:
        """The flagged and the related rows of each finding. Findings that share a row make one group."""
        groups: list[set[Row]] = []
        for finding in self.findings_of(rules):
            rows = {(Path(cell["file"]).stem, cell["row"]) for cell in (*finding.cells, *finding.related)}
            overlapping = [group for group in groups if group & rows]
            groups = [group for group in groups if not group & rows]
            groups.append(rows.union(*overlapping))
        return [group for group in groups if all(file.startswith(file_prefix) for file, _ in group)]

    def count_flagged(self, rules: str, rows: Sequence[Row]) -> int:
        return len(set(rows) & set().union(*self.row_groups(rules)))

    def defect(self, what: str, rules: str, known: int, flagged: int) -> Outcome:
        return Outcome(self.name, what, rules, known, flagged)

    def defect_in_rows(self, what: str, rules: str, rows: Sequence[Row]) -> Outcome:
        return self.defect(what, rules, len(rows), self.count_flagged(rules, rows))

    def defect_in_groups(self, what: str, rules: str, known: int, file_prefix: str = "") -> Outcome:
        return self.defect(what, rules, known, len(self.row_groups(rules, file_prefix)))

    def trap(self, what: str, rules: str, flagged: int | None = None) -> Outcome:
        """Unless `flagged` is given, every finding of the rules counts as falling into the trap."""
        return self.defect(f"Trap: {what}", rules, 0, len(self.findings_of(rules)) if flagged is None else flagged)


def mmlu_outcomes(mmlu: AuditedSet) -> Iterator[Outcome]:
    repeated_choices = [
        ("mmlu_business_ethics", 23),
        ("mmlu_electrical_engineering", 75),
        ("mmlu_high_school_macroeconomics", 26),
        ("mmlu_high_school_physics", 55),
        ("mmlu_international_law", 26),
        ("mmlu_public_relations", 37),
        ("mmlu_sociology", 14),
    ]
    yield mmlu.defect_in_rows("Repeated choices", "duplicate-choices", repeated_choices)
    yield mmlu.defect_in_rows("A choice turned into a date", "spreadsheet-damage", [("mmlu_global_facts", 35)])
    yield mmlu.defect_in_groups("Groups of repeats", REPEAT_RULES, 32)
    messages = [finding.message for finding in mmlu.findings_of("invalid-value")]
    spellings = messages.count("error_type: 27 spellings of 7 labels")
    yield mmlu.defect("27 spellings of 7 labels", "invalid-value", 1, spellings)
    in_choices = sum("choices" in finding.cells.columns for finding in mmlu.findings_of("placeholder"))
    yield mmlu.trap('"None" as a choice', "placeholder", in_choices)
    by_case = mmlu.count_flagged("duplicate-choices", [("mmlu_formal_logic", 34)])
    yield mmlu.trap("choices that differ by case", "duplicate-choices", by_case)
    yield mmlu.trap("separators, encoding, lists", "malformed-row answer-not-in-choices")


def bbh_outcomes(bbh: AuditedSet) -> Iterator[Outcome]:
    wrong_targets = [("movie_recommendation", 164), ("ruin_names", 100), ("ruin_names", 145)]
    yield bbh.defect_in_rows("Target not among the options", "answer-not-in-choices", wrong_targets)
    yield bbh.defect_in_rows("Identical options", "duplicate-choices", [("snarks", 87)])
    yield bbh.defect_in_rows("Cut off", "truncated-text", [("snarks", 89)])
    conflicts = [("causal_judgement", row) for row in (33, 120, 37, 105)]
    yield bbh.defect_in_rows("Rows with opposite labels", "conflicting-label", conflicts)
    repeats = [("sports_understanding", row) for row in (28, 156, 81, 228)]
    yield bbh.defect_in_rows("Repeated rows", "duplicate-row", repeats)
    yield bbh.trap("templated tasks", "near-duplicate")


def maths_outcomes(mgsm: AuditedSet, gsm8k: AuditedSet, overlap: Sequence[Finding]) -> Iterator[Outcome]:
    for language, row in (("de", 95), ("de", 134), ("fr", 85)):
        flagged = mgsm.count_flagged(TRANSLATION_RULES, [(f"mgsm_{language}", row)])
        yield Outcome(mgsm.name, f"Changed meaning, {language} {row}", "mistranslation", 1, flagged, structural=False)
    yield mgsm.trap("number formats", "parallel-mismatch", len(mgsm.findings_of("parallel-mismatch type-drift")))
    leaked = sum(
        len(finding.cells)
        for finding in overlap
        if finding.file == "mgsm_en.tsv" and finding.related.files[0].endswith("test.jsonl")
    )
    yield mgsm.defect("English rows that are in GSM8K (`--against`)", "split-leakage", 250, leaked)
    exact = sum(finding.evidence["kind"] == "exact" for finding in gsm8k.findings_of("split-leakage"))
    yield gsm8k.trap("no exact overlap of splits", "split-leakage", exact)


def claims_outcomes(climate: AuditedSet, factcheck: AuditedSet, creak: AuditedSet) -> Iterator[Outcome]:
    yield climate.defect_in_groups("Groups of repeats", REPEAT_RULES, 45)
    yield climate.defect("Of them conflicting", "conflicting-label", 15, len(climate.findings_of("conflicting-label")))
    yield climate.trap("sparse ids", "missing-row")
    yield factcheck.defect_in_groups("Groups of repeated pairs", REPEAT_RULES, 179, "subtask3")
    yield factcheck.defect_in_groups("Of them conflicting", "conflicting-label", 7, "subtask3")
    yield creak.defect_in_groups("Groups of repeats in train", REPEAT_RULES, 4, "train")


def audited(data: Path, models: bool) -> tuple[dict[str, AuditedSet], Sequence[Finding]]:
    """Audit each benchmark. Also return the findings on MGSM with GSM8K as a corpus."""
    paths = {name: data / folder for name, folder in FOLDERS.items()}
    sets = {name: AuditedSet(name, curation.validate(path, models=models).findings) for name, path in paths.items()}
    overlap = curation.validate(paths["MGSM"], against=paths["GSM8K"], select="split-leakage", models=False)
    return sets, overlap.findings


def results(sets: dict[str, AuditedSet], overlap: Sequence[Finding]) -> Iterator[Outcome]:
    yield from mmlu_outcomes(sets["MMLU-Redux"])
    yield from bbh_outcomes(sets["BBH"])
    yield from maths_outcomes(sets["MGSM"], sets["GSM8K"], overlap)
    yield from claims_outcomes(sets["Climate-FEVER"], sets["Factcheck-Bench"], sets["CREAK"])


def tally(findings: Sequence[Finding], severity: str) -> str:
    counts = Counter(finding.rule for finding in findings if finding.severity == severity)
    return ", ".join(f"{number} {rule}" for rule, number in counts.most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-models", action="store_true")
    sets, overlap = audited(data_folder(), not parser.parse_args().no_models)
    print("| Data | Defect or trap | Rule | Known | Flagged |\n| --- | --- | --- | --- | --- |")
    for outcome in results(sets, overlap):
        rules = ", ".join(f"`{rule}`" for rule in outcome.rules.split())
        remark = "" if outcome.holds else " (missed)"
        print(f"| {outcome.data} | {outcome.what} | {rules} | {outcome.known} | {outcome.flagged}{remark} |")
    print("\n| Data | Errors | Warnings |\n| --- | --- | --- |")
    for name, audit in sets.items():
        print(f"| {name} | {tally(audit.findings, 'error')} | {tally(audit.findings, 'warning')} |")


if __name__ == "__main__":
    main()
