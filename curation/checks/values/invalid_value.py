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

from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import by_column_and_kind, cells_of, concat_flags, fix_that_sets, flag_cells, quoted_values
from curation.analysis.inferred_values import CategoryColumn, category_columns
from curation.analysis.open_questions import have_open_type
from curation.analysis.safety import holds_categories
from curation.checks import Covered, Finding, Proposal, Resources, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.hints import Hinted
from curation.spec.constraints import binding_constraints, constraints, on_columns
from curation.spec.expectations import run_suite
from curation.spec.model import TARGET_ROLES, Column
from curation.spec.validating import run_pandera
from curation.tables import texts
from curation.text.cells import differ_in_style_only, label_key
from curation.text.picks import NO_LABEL_MARKS
from curation.wording import count, listing

_ENGINES = {"pandera": run_pandera, "gx": run_suite}
# If more cells of one part lie outside the inferred values, the first rows did not show all the values. Such cells
# are not collected, so that memory stays bounded. That changes no finding, since they are then found by counting.
# Chosen by judgement.
_MAX_CELLS_OUTSIDE_INFERRED_VALUES = 10_000
_VALUES_IN_MESSAGE = 12
_VALUES_IN_EVIDENCE = 20


@rule("invalid-value", "row", category="values", required_for=(Use.SCORING,))
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    failures: dict[Sheet, pd.DataFrame] = {}
    for sheet in dataset.sheets:
        if not sheet.rows or not on_columns(constraints(sheet.spec), sheet.sample.frame):
            continue
        failures[sheet] = sheet.flagged(_failed_cells, resources.engine)
        if binding := on_columns(binding_constraints(sheet.spec), sheet.sample.frame):
            yield Covered(sheet.file, [constraint.column for constraint in binding])
        for name, kind, flagged in by_column_and_kind(failures[sheet]):
            if kind == "null" and sheet.spec.inferred and sheet.spec.columns[name].role == "choices":
                yield from _lost_choices(sheet, name, flagged)
            elif kind != "values":
                yield _broken_constraint(sheet, name, kind, flagged)
            elif not sheet.spec.inferred:
                yield from _outside_declared_values(sheet, name, flagged)
    for column in category_columns(failures):
        yield from (Covered(sheet.file, [column.name]) for sheet in column.sheets)
        yield from _variant_spellings(column)
        yield from _stray_labels(column)


def _failed_cells(engine: str, part: Part) -> pd.DataFrame:
    """Run the schema on a part, and flag each cell that fails with the kind of its constraint.

    Of an inferred schema, only empty cells and cells outside the values are kept. `type-drift` judges the types.
    """
    binding = binding_constraints(part.spec)
    return concat_flags(
        flag_cells(part.frame[constraint.column].loc[rows], constraint.kind)
        for constraint, rows in _ENGINES[engine](part.frame, part.spec).items()
        if constraint in binding or (constraint.kind == "values" and len(rows) <= _MAX_CELLS_OUTSIDE_INFERRED_VALUES)
    )


def _broken_constraint(sheet: Sheet, name: str, kind: str, flagged: pd.DataFrame) -> Finding:
    return Finding(
        "warning" if sheet.spec.inferred else "error",
        f"{name}: {count(len(flagged), 'cell is', 'cells are')} {_fault(sheet.spec.columns[name], kind)}",
        cells_of(sheet, flagged),
        evidence={"constraint": kind, "values": texts(flagged["value"].drop_duplicates().head(_VALUES_IN_EVIDENCE))},
        detail="" if kind == "null" else quoted_values(flagged["value"]),
        advice="Set the right value with a decision, or drop the row.",
        proposal=DROP_ROW,
        kind=kind,
    )


def _lost_choices(sheet: Sheet, name: str, empty: pd.DataFrame) -> Iterator[Finding]:
    """The finding on those of the `empty` cells whose row is not typed as an open question, if there are any."""
    lost = empty[~have_open_type(sheet, empty["row"].tolist())]
    if len(lost):
        yield _broken_constraint(sheet, name, "null", lost)


def _fault(column: Column, kind: str) -> str:
    """Say how a cell breaks a constraint, in words that follow "the cell is"."""
    return {
        "null": "empty, where a value is expected",
        "type": f"not of the type {column.type}",
        "values": f"not among the allowed values ({listing(column.values, _VALUES_IN_MESSAGE)})",
        "pattern": f"not of the form {column.pattern}",
        "min": f"below the minimum of {column.min or 0:g}",
        "max": f"above the maximum of {column.max or 0:g}",
    }[kind]


def _outside_declared_values(sheet: Sheet, name: str, flagged: pd.DataFrame) -> Iterator[Finding]:
    """Report other spellings of an allowed value, which have a fix, apart from values that are simply wrong."""
    allowed = sheet.spec.columns[name].values
    by_spelling = {label_key(value): value for value in allowed}
    flagged = flagged.assign(new=flagged["value"].map(lambda value: by_spelling.get(label_key(value))))
    variants, wrong = flagged[flagged["new"].notna()], flagged[flagged["new"].isna()]
    if len(by_spelling) < len(allowed):
        # Two allowed values differ only in spelling, so it is unclear which one a variant means.
        wrong = pd.concat([variants, wrong])
    elif len(variants):
        safe = all(differ_in_style_only(value, by_spelling[label_key(value)]) for value in variants["value"].unique())
        yield Finding(
            "error",
            f"{name}: {count(len(variants), 'cell has', 'cells have')} another spelling of an allowed value",
            cells_of(sheet, variants),
            detail=quoted_values(variants["value"]),
            proposal=fix_that_sets(variants, safe),
            kind="spelling",
            is_cosmetic=True,
        )
    if len(wrong):
        yield _broken_constraint(sheet, name, "values", wrong)


def _variant_spellings(column: CategoryColumn) -> Iterator[Finding]:
    """Report, in one finding, the cells that spell a label otherwise than most cells do."""
    spellings = column.spellings
    variants = spellings.variants()
    if not variants:
        return
    case_may_matter = "label" in column.roles or "position" in column.roles
    safe = all(holds_categories(sheet, column.name) for sheet in column.sheets) and all(
        spellings.is_surely_variant(value, case_may_matter) for value in variants
    )
    if safe:
        advice: str = Hinted("A repair unifies them to the most frequent spelling.", command="repair")
    else:
        advice = "If they mean the same, accept the fix, which unifies them to the most frequent spelling."
    labels = len(spellings.cells_by_label)
    values_by_label = {label: spellings.values_of(label) for label in sorted(set(variants.values()))}
    most_frequent = max(values_by_label, key=spellings.cells_by_label.__getitem__)
    cells, values = column.locate(list(variants))
    # In words that were cut out of a text, a capital letter at the start is frequent and right.
    is_natural = not safe and set(column.roles) == {"meta"} and all(map(spellings.is_frequent_capital, variants))
    yield Finding(
        "info" if is_natural else "warning",
        f"{column.name}: {labels + len(variants)} spellings of {count(labels, 'label')}",
        cells,
        evidence={"spellings": values_by_label},
        detail=" / ".join(map(repr, values_by_label[most_frequent])),
        advice=advice,
        proposal=Proposal("set", safe, [variants[value] for value in values]),
        kind="spelling",
        is_cosmetic=True,
    )


def _stray_labels(column: CategoryColumn) -> Iterator[Finding]:
    """Report each label that hardly ever occurs. A rare answer or category counts only if it looks misspelt."""
    if not any(role in TARGET_ROLES for role in column.roles) and not holds_categories(column.sheets[0], column.name):
        return
    for stray in column.spellings.strays():
        if stray.intended:
            fault = f"looks like a misspelling of {stray.intended!r}"
        elif column.roles[0] in ("label", "position") and stray.label not in NO_LABEL_MARKS:
            fault = "is not one of the usual labels"
        else:
            continue
        cells, _ = column.locate(list(column.spellings.values_of(stray.label)))
        yield Finding(
            "warning",
            f"{column.name}: {stray.label!r} {fault}",
            cells,
            evidence={"value": stray.label, "labels": column.spellings.common_labels()},
            advice="Set the right label with a decision.",
            proposal=Proposal("set", False, [stray.intended] * len(cells)) if stray.intended else None,
            kind="stray",
            score=stray.similarity,
        )
