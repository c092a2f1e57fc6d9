"""A cell holds what the schema forbids, or a variant spelling of a label.

The schema's types, allowed values, patterns, bounds and non-null columns are run by pandera (or by Great
Expectations with `--engine gx`), and every failure is collected. Without a schema, it warns of empty items and
labels, of labels spelled in several ways, and of a label that hardly ever occurs. Code that counts or compares
labels takes each spelling for a class of its own.

Example: `ok`, `OK` and `Ok ` in one column; a position of `7` on a scale of 0 to 2.

Fix: the usual spelling, the label that a misspelt one resembles, or dropping the row. Only the first can be safe:
where the spellings differ in case and separators alone. Without a schema it also needs a decision outside
labels and categories, and where one file uses two spellings of a label often, since they may be two labels.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from curation.analysis.flags import causes, cells_of, flag, flags, quoted, setting
from curation.analysis.safety import holds_categories
from curation.checks import Resources, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, Cells, Finding, Proposal
from curation.spec.constraints import constrained, constraints, run_pandera
from curation.spec.model import Column
from curation.tables import texts
from curation.text.cells import differ_in_style_only, spelling, whole_numbers
from curation.text.phrases import count

# The rarer of two spellings in one file may be a label of its own from this many cells, and this share of the other's.
_COMMON_CELLS = 10
_COMMON_SHARE = 0.5


@rule("invalid-value", "row", category="values", required_for=(Use.SCORING,))
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if constraints(sheet.spec) and sheet.rows:
            found = sheet.scan(partial(_failures, resources.engine))
            for column, kind, group in causes(found):
                yield from _forbidden(sheet, column, kind, group)
    inferred = [sheet for sheet in dataset.sheets if sheet.spec.inferred]
    for column in dict.fromkeys(name for s in inferred for name, own in s.spec.columns.items() if own.values):
        sheets = [sheet for sheet in inferred if sheet.spec.columns.get(column, Column()).values]
        # Each task's file may word its answers in its own way; labels are shared.
        apart = any(sheet.spec.columns[column].role == "answer" and not sheet.spec.split for sheet in sheets)
        for together in [[sheet] for sheet in sheets] if apart else [sheets]:
            yield from _variants(together, column)


def _failures(validator: str, part: Part) -> pd.DataFrame:
    frame, wanted = constrained(part.frame, part.spec)
    if validator == "gx":
        from curation.spec.expectations import run_suite

        failed = run_suite(frame, wanted)
    elif part.spec.inferred:
        failed = {each.name: frame.index[frame[each.column].isna()].tolist() for each in wanted}
    else:
        failed = run_pandera(frame, wanted)
    return flags(
        flag(part.frame[each.column].loc[failed[each.name]], each.kind) for each in wanted if failed.get(each.name)
    )


def _forbidden(sheet: Sheet, name: str, kind: str, found: pd.DataFrame) -> Iterator[Finding]:
    column = sheet.spec.columns[name]
    if kind == "values":
        usual = {spelling(value): value for value in column.values}
        found = found.assign(new=found["value"].map(lambda value: usual.get(spelling(value))))
        variants, found = found[found["new"].notna()], found[found["new"].isna()]
        if len(variants) and len(usual) == len(column.values):
            message = f"{name}: {count(len(variants), 'cell')} with another spelling of an allowed value"
            cells, detail = cells_of(sheet, variants), quoted(variants["value"])
            safe = all(differ_in_style_only(value, usual[spelling(value)]) for value in variants["value"].unique())
            yield Finding(
                "error",
                message,
                cells,
                detail=detail,
                proposal=setting(variants, safe),
                kind="spelling",
                is_cosmetic=True,
            )
        elif len(variants):
            found = pd.concat([variants, found])
    fault = {
        "null": "empty, where a value is expected",
        "type": f"not of the type {column.type}",
        "values": f"not among {', '.join(column.values[:12])}{' …' * (len(column.values) > 12)}",
        "pattern": f"not of the form {column.pattern}",
        "min": f"below {column.min or 0:g}",
        "max": f"above {column.max or 0:g}",
    }[kind]
    if len(found):
        yield Finding(
            "warning" if sheet.spec.inferred else "error",
            f"{name}: {count(len(found), 'cell')} {fault}",
            cells_of(sheet, found),
            evidence={"constraint": kind, "values": texts(found["value"].drop_duplicates().head(20))},
            detail="" if kind == "null" else quoted(found["value"]),
            advice="Set the right value with a decision, or set the row aside.",
            proposal=DROP_ROW,
            kind=kind,
        )


def _counts(column: str, part: Part) -> pd.DataFrame:
    cells = part.frame[column][~part.blank(column)]
    return cells.value_counts().head(2000).rename_axis("value").reset_index(name="cells")


def _holding(column: str, new: Mapping[str, str | None], part: Part) -> pd.DataFrame:
    cells = part.frame[column][part.frame[column].isin(new)]
    return flag(cells, new=cells.map(new).astype(object).where(lambda values: values.notna(), None))


def _variants(sheets: list[Sheet], name: str) -> Iterator[Finding]:
    by_file = [sheet.scan(partial(_counts, name)).groupby("value")["cells"].sum() for sheet in sheets]
    counts = pd.concat(by_file).groupby(level=0).sum().sort_values(ascending=False, kind="stable")
    # Whole numbers written as floats are type-drift's to report.
    plain = dict(zip(counts.index, whole_numbers(counts.index.to_series()), strict=True))
    usual: dict[str, str] = {}
    totals: dict[str, int] = {}
    for value, cells in counts.items():
        label = usual.setdefault(spelling(plain[value]), plain[value])
        totals[label] = totals.get(label, 0) + cells
    meant = {value: usual[spelling(plain[value])] for value in counts.index}
    respelled = {v: label for v, label in meant.items() if label != plain[v] or (v != v.strip() and v != label)}
    if respelled:
        labels = sorted(set(respelled.values()))
        message = f"{name}: {len(usual) + len(respelled)} spellings of {count(len(usual), 'label')}"
        spellings = {label: {v: int(counts[v]) for v in counts.index if meant[v] == label} for label in labels}
        cells, values = _located(sheets, name, respelled)
        roles = {sheet.spec.columns[name].role for sheet in sheets}
        may_be_labels = by_file if roles & {"label", "position"} else []
        safe = all(holds_categories(sheet, name) for sheet in sheets)
        safe = safe and all(_is_variant(plain[value], new, may_be_labels) for value, new in respelled.items())
        yield Finding(
            "warning",
            message,
            cells,
            evidence={"spellings": spellings},
            detail=" / ".join(map(repr, max(spellings.values(), key=lambda own: sum(own.values())))),
            advice="`curate repair` unifies them to the most frequent spelling."
            if safe
            else "If they mean the same, accept the fix, which unifies them to the most frequent spelling.",
            proposal=Proposal("set", safe, values),
            kind="spelling",
            is_cosmetic=True,
        )
    if any(sheet.spec.columns[name].role in ("label", "position", "answer") for sheet in sheets):
        yield from _strays(sheets, name, totals, meant)


def _is_variant(value: str, label: str, by_file: list[pd.Series]) -> bool:
    """True if a value is surely another spelling of a label, and not a label of its own as "Polish" is to "polish"."""
    if value.strip() == label.strip():
        return True
    pairs = (sorted([own.get(value, 0), own.get(label, 0)]) for own in by_file)
    both_common = any(fewer >= max(_COMMON_CELLS, _COMMON_SHARE * more) for fewer, more in pairs)
    return differ_in_style_only(value, label) and not both_common


def _strays(sheets: list[Sheet], name: str, totals: Mapping[str, int], meant: Mapping[str, str]) -> Iterator[Finding]:
    """Values that occur once or twice beside a few that occur all the time."""
    rare = [label for label, cells in totals.items() if cells <= 2]
    common = [label for label, cells in totals.items() if cells > 2]
    if not 2 <= len(common) <= 10 or len(rare) > 5:
        return
    stark = min(totals[label] for label in common) >= 25
    for label in rare:
        near = process.extractOne(
            label.lower(), common, scorer=DamerauLevenshtein.distance, processor=str.lower, score_cutoff=1
        )
        typo = (
            near[0] if near and len(label) > 3 and totals[near[0]] >= 5 and not any(map(str.isdigit, label)) else None
        )
        if typo or (stark and sheets[0].spec.columns[name].role != "answer"):
            cells, values = _located(sheets, name, {value: typo for value in meant if meant[value] == label})
            yield Finding(
                "warning",
                f"{name}: {label!r} "
                + (f"looks like a misspelling of {typo!r}" if typo else "is not one of the usual labels"),
                cells,
                evidence={"value": label, "labels": {label: int(totals[label]) for label in common}},
                advice="Set the right label with a decision.",
                proposal=Proposal("set", False, values) if typo else None,
                kind="stray",
            )


def _located(sheets: list[Sheet], name: str, new: Mapping[str, str | None]) -> tuple[Cells, list[str | None]]:
    found = [sheet.scan(partial(_holding, name, new)) for sheet in sheets]
    cells = Cells.join([cells_of(sheet, own) for sheet, own in zip(sheets, found, strict=True)])
    return cells, [value for own in found for value in texts(own["new"])]
