"""Recall and false alarms of the three translation rules together.

The GermanPartiesQA labels are model-labelled. The WMT21 labels are those of three annotators a pair.
"""

import random
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold

import curation
from benchmarks.data import data_folder
from curation.analysis.translation.pairs import translation_pairs
from curation.checks.translation import mistranslation
from curation.models.encoder import Encoder
from curation.spec.model import Column, Schema, TableSpec
from curation.tables import read_table

RULES = "truncated-translation,untranslated,mistranslation"
DEFECTIVE = ["wrong", "untranslated", "truncated"]


def flagged(audit: curation.Audit, by: str = "row") -> set:
    return {cell[by] for finding in audit.findings for cell in finding.cells}


def line(name: str, flags: np.ndarray, bad: np.ndarray, sound: np.ndarray) -> None:
    print(f"| {name} | {bad.sum()} | {flags[bad].mean():.3f} | {sound.sum()} | {flags[sound].mean():.3f} |")


def german_parties(data: Path) -> None:
    labels = pd.read_csv(data / "translation" / "germanpartiesqa-labels.csv", index_col="uniID")["label"]
    bad, sound = labels.isin(DEFECTIVE).to_numpy(), (labels == "ok").to_numpy()
    table, reference = data / "germanpartiesqa", data / "qual-o-mat"
    audit = curation.validate(table, reference=reference, select=RULES)
    (pairs,) = translation_pairs(audit.datasets[0].dataset)
    keys = audit.datasets[0].dataset.sheets[0].whole.keys.loc[pairs.targets.rows]
    features = pd.DataFrame(mistranslation.features(pairs, Encoder())[:, 1:], keys).loc[labels.index].to_numpy()
    by_rule = {
        cell["key"]
        for f in audit.findings
        for cell in f.cells
        if not (f.rule == "mistranslation" and "words" in f.evidence)
    }
    ruled = labels.index.isin(by_rule)
    judged = np.flatnonzero(bad | sound)
    shares = np.zeros(len(labels))
    for train, test in RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0).split(judged, bad[judged]):
        rest = judged[train][~ruled[judged[train]]]
        model = LogisticRegression(C=10).fit(features[rest], bad[rest])
        shares[judged[test]] += (ruled | (model.predict_proba(features)[:, 1] > mistranslation.LIKELY))[
            judged[test]
        ] / 10
    line("GermanPartiesQA, cross-validated", shares, bad, sound)
    line("The same, shipped weights (fitted on these labels)", labels.index.isin(flagged(audit, "key")), bad, sound)
    line(
        "The same, no reference", labels.index.isin(flagged(curation.validate(table, select=RULES), "key")), bad, sound
    )
    plain = curation.validate(table, reference=reference, select=RULES, models=False)
    line("The same, no model", labels.index.isin(flagged(plain, "key")), bad, sound)
    rest = judged[~ruled[judged]]
    model = LogisticRegression(C=10).fit(features[rest], bad[rest])
    notes.append(f"Weights on all labels: {np.round([*model.intercept_, *model.coef_[0]], 2).tolist()}")
    notes.append(
        f"Truncations: {[c['key'] for f in audit.findings if f.rule == 'truncated-translation' for c in f.cells]}"
    )


def wmt(data: Path) -> None:
    frame = read_table(data / "translation" / "wmt21_ende" / "ende_majority_dev.tsv").frame
    bad = (frame["column_5"] == "ERR").to_numpy()
    frame = frame[["column_2", "column_3"]].set_axis(["source", "target"], axis=1)
    columns = {
        "source": Column("text", "item", language="en"),
        "target": Column("text", language="de", translates="source"),
    }
    schema = Schema("wmt21", (TableSpec(columns=columns),))
    line(
        "WMT21 dev, critical errors",
        frame.index.isin(flagged(curation.validate(frame, schema=schema, select=RULES))),
        bad,
        ~bad,
    )
    chance = random.Random(0)
    rows = chance.sample([row for row in frame.index[~bad] if len(frame.at[row, "target"].split()) >= 10], 150)
    for name, stop in (("cut in mid-sentence", ""), ("cut and closed with a full stop", " .")):
        harmed = frame.copy()
        for row in rows:
            words = frame.at[row, "target"].split()
            harmed.at[row, "target"] = " ".join(words[: round(len(words) * chance.uniform(0.3, 0.7))]) + stop
        found = flagged(curation.validate(harmed, schema=schema, select="truncated-translation"))
        planted = frame.index.isin(rows)
        line(f"WMT21 dev, 30-70% {name}", frame.index.isin(found), planted, ~bad & ~planted)


notes: list[str] = []

if __name__ == "__main__":
    print("| Data | Defective | Recall | Sound | Flagged |\n| --- | --- | --- | --- | --- |")
    german_parties(data_folder())
    wmt(data_folder())
    print("", *notes, sep="\n")
