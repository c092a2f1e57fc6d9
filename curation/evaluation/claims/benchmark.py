"""Audit a table of claims, get each method's predictions, calibrate them on other claims, and score them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any, Literal

from curation import __version__
from curation.audit import Audit, open_dataset, validate
from curation.errors import CurateError
from curation.evaluation.claims.calibration import ASSURANCE, Calibration, calibrate, load_calibration, save_calibration
from curation.evaluation.claims.dataset import (
    ClaimSet,
    Spellings,
    in_share,
    read_claims,
    read_predictions,
    wordings,
)
from curation.evaluation.claims.metrics import BINS, Outcomes
from curation.evaluation.claims.scorecard import majority, scorecard
from curation.evaluation.intervals import LEVEL, RESAMPLES
from curation.factcheck import methods
from curation.factcheck.corpus import Corpus, open_if_release
from curation.factcheck.records import FORMAT_VERSION, Claim, Prediction
from curation.factcheck.sample import SAMPLE, is_sample
from curation.files import sha256, write_text
from curation.spec.model import Role
from curation.tables import read_table, table_files
from curation.wording import listing

HALF = "0.5"


@dataclass(frozen=True)
class Benchmark:
    """Claims to score, and claims to calibrate on. Predictions are made for both, in the order of `claims`."""

    path: Path
    origin: dict[str, Any]
    sets: tuple[ClaimSet, ...]
    scored: tuple[bool, ...]
    calibrating: tuple[bool, ...]
    notes: tuple[str, ...] = ()

    @property
    def claims(self) -> list[Claim]:
        return [claim for one in self.sets for claim in one.claims]


@dataclass(frozen=True)
class Entry:
    """One method's predictions, as it gave them."""

    name: str
    source: dict[str, Any]
    signature: str
    predictions: Sequence[Prediction]
    notes: Sequence[str] = ()
    calibration: Calibration | None = None


def open_benchmark(path: Path, spellings: Spellings, limit: int | None = None, calibrate_on: str = "") -> Benchmark:
    """`calibrate_on` is a share of these claims, or the path of other claims."""
    path, origin, own = _open(path, spellings)
    own = replace(own, claims=own.claims[:limit], rows=own.rows[:limit])
    count = len(own.claims)
    if not calibrate_on:
        return Benchmark(path, origin, (own,), (True,) * count, (False,) * count)
    if (share := _share(calibrate_on)) is not None:
        inside = tuple(in_share(own.claims, share))
        if all(inside) or not any(inside):
            raise CurateError(f"{path}: its {count:,} claims are too few to set a share of {share:g} aside")
        return Benchmark(path, origin, (own,), tuple(not one for one in inside), inside)
    other = _open(Path(calibrate_on), spellings)[2]
    seen = set(wordings(own.claims))
    fresh = tuple(wording not in seen for wording in wordings(other.claims))
    if not any(fresh):
        raise CurateError(f"{calibrate_on}: all its claims are also in {path}; calibration needs other claims")
    notes = () if all(fresh) else (f"Calibration claims not used, being among those scored: {fresh.count(False):,}.",)
    scored = (True,) * count + (False,) * len(fresh)
    return Benchmark(path, origin, (own, other), scored, (False,) * count + fresh, notes)


def _open(path: Path, spellings: Spellings) -> tuple[Path, dict[str, Any], ClaimSet]:
    release = open_if_release(path)
    if path.is_dir():
        files = sorted((release.path / "data").glob("*.parquet")) if release else table_files(path)
        if len(files) != 1:
            choices = f"; name one of {listing(files, 3)}" if files else ""
            raise CurateError(f"{path}: holds {len(files)} tables, and the claims must be one{choices}")
        path = files[0]
    if release:
        origin = {"name": f"{release.name} {release.version}", "release": release.digest}
        return path, origin, read_claims(read_table(path), spellings)
    name = path.name
    if is_sample(path):
        path, name = SAMPLE / "claims.csv", "sample (model-labelled)"
    claims = read_claims(read_table(path), spellings)
    return path, {"name": name, "sha256": sha256(path)}, claims


def _share(text: str) -> float | None:
    try:
        share = float(text)
    except ValueError:
        return None
    if not 0 < share < 1:
        raise CurateError(f"--calibrate {text}: give a share between 0 and 1, or a file of other claims")
    return share


def audit(benchmark: Benchmark, spellings: Spellings) -> Audit:
    """The audit of `curate validate`. Where it has to infer a schema, it is told which columns are being scored."""
    dataset = open_dataset(benchmark.path)
    spec, table = dataset.sheets[0].spec, benchmark.sets[0].table
    if not spec.inferred:
        return validate(benchmark.path, models=False)
    roles: dict[str | None, Role] = {
        spellings.column(table, "claim"): "item",
        spellings.column(table, "label"): "label",
    }
    columns = {name: replace(column, role=roles.get(name, "meta")) for name, column in spec.columns.items()}
    key = spellings.column(table, "id") or ""
    # A claim is no truer in one domain than in another, so groups do not excuse a conflict.
    schema = replace(dataset.schema, tables=(replace(spec, columns=columns, key=key, groups=None),))
    return validate(benchmark.path, schema=schema, models=False)


def held_against(benchmark: Benchmark, corpus: Corpus) -> Benchmark:
    """Say so if claims are passages of the corpus, where they would prove themselves."""
    passages = {passage.text for passage in corpus.passages}
    if not (leaked := sum(claim.text in passages for claim in benchmark.claims)):
        return benchmark
    return replace(benchmark, notes=(*benchmark.notes, f"Claims that are, word for word, in the corpus: {leaked:,}."))


def plans(benchmark: Benchmark, checkers: Sequence[methods.Method]) -> dict[str, str]:
    asked = methods.askable_claims([claim.text for claim in benchmark.claims])
    return {method.name: method.plan(asked) for method in checkers}


def from_method(benchmark: Benchmark, method: methods.Method, stored: Path | None = None) -> Entry:
    signature = methods.signature(method)
    calibration = load_calibration(stored, signature) if stored else None
    predictions = methods.predict(method, [claim.text for claim in benchmark.claims])
    return Entry(method.name, methods.source(method), signature, predictions, calibration=calibration)


def from_file(benchmark: Benchmark, path: Path, spellings: Spellings, stored: Path | None = None) -> Entry:
    """A file does not say what made it, so whether a stored calibration fits it is the user's to know."""
    if len(benchmark.sets) > 1 and (shared := set(benchmark.sets[0].ids) & set(benchmark.sets[1].ids)):
        raise CurateError(f"{path}: cannot be joined, since both tables of claims have the id {min(shared)}")
    joined, notes = read_predictions(path, benchmark.sets, spellings)
    source = {"predictions": path.name, "sha256": sha256(path)}
    name = path.name.split(".predictions.")[0] if ".predictions." in path.name else path.stem
    predictions, calibration = [one for part in joined for one in part], load_calibration(stored) if stored else None
    return Entry(name, source, f"the predictions in {path.name}", predictions, notes, calibration)


def calibrated(benchmark: Benchmark, entry: Entry, max_risk: float | None, assurance: float = ASSURANCE) -> Entry:
    if not any(benchmark.calibrating):
        return entry
    claims = list(compress(benchmark.claims, benchmark.calibrating))
    predictions = list(compress(entry.predictions, benchmark.calibrating))
    return replace(entry, calibration=calibrate(entry.signature, Outcomes.of(claims, predictions), max_risk, assurance))


def named_apart(entries: Sequence[Entry]) -> list[Entry]:
    renamed: dict[str, Entry] = {}
    for entry in entries:
        name, copy = entry.name, 1
        while name in renamed:
            copy += 1
            name = f"{entry.name}-{copy}"
        renamed[name] = replace(entry, name=name)
    return list(renamed.values())


def saved_file(folder: Path, name: str, what: Literal["predictions", "calibration"]) -> Path:
    return folder / f"{name}.{what}.{'jsonl' if what == 'predictions' else 'json'}"


def save(benchmark: Benchmark, entries: Sequence[Entry], folder: Path) -> Iterator[Path]:
    """Predictions are stored uncalibrated, so that `--predictions` can score them again at another risk."""
    for entry in entries:
        if "method" in entry.source:
            lines = [
                json.dumps(
                    {"format_version": FORMAT_VERSION, "id": claim.id, "claim": claim.text, **asdict(prediction)}
                )
                for claim, prediction in zip(benchmark.sets[0].claims, entry.predictions, strict=False)
            ]
            write_text(path := saved_file(folder, entry.name, "predictions"), "\n".join(lines) + "\n")
            yield path
        if entry.calibration:
            save_calibration(entry.calibration, path := saved_file(folder, entry.name, "calibration"))
            yield path


def score(benchmark: Benchmark, entries: Sequence[Entry], audited: Audit, bins: int = BINS) -> dict[str, Any]:
    """The result as plain JSON. `metrics` at its top are the first method's."""
    claims = list(compress(benchmark.claims, benchmark.scored))
    cards = [_card(claims, list(compress(entry.predictions, benchmark.scored)), entry, bins) for entry in entries]
    findings = [finding for dataset in audited.datasets for finding in dataset.findings]
    return {
        "format_version": FORMAT_VERSION,
        "benchmark": "claims",
        "tool_version": __version__,
        "metrics": cards[0]["metrics"],
        "intervals": cards[0]["intervals"],
        "dataset": {
            **benchmark.origin,
            "rows": len(benchmark.sets[0].ids),
            "scored": len(claims),
            "true": sum(claim.label for claim in claims),
            "for_calibration": sum(benchmark.calibrating),
            "left_out": dict(benchmark.sets[0].left_out),
        },
        "audit": [
            {
                "rule": finding.rule,
                "severity": finding.severity,
                "message": finding.message,
                "cells": list(finding.cells),
                "related": list(finding.related),
            }
            for finding in findings
        ],
        "settings": {"bins": bins, "level": LEVEL, "resamples": RESAMPLES},
        "notes": list(benchmark.notes),
        "methods": cards,
        "majority": majority(claims, bins),
    }


def _card(claims: list[Claim], predictions: list[Prediction], entry: Entry, bins: int) -> dict[str, Any]:
    calibration, notes = entry.calibration, list(entry.notes)
    if calibration:
        predictions = [calibration.apply(prediction) for prediction in predictions]
        notes.append(calibration.describe())
    return {
        "name": entry.name,
        "source": entry.source,
        "calibration": asdict(calibration) if calibration else None,
        "notes": notes,
        **scorecard(claims, predictions, bins),
    }
