"""Recall and false alarms of the three translation rules together, and the weights of their logistic model.

The GermanPartiesQA labels are model-labelled. The WMT21 labels are those of three annotators a pair.
"""

import random
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold

import curation
from benchmarks.data import data_folder
from benchmarks.wmt21 import SCHEMA, labelled_pairs
from curation.analysis.translation.meaning import LIKELY_WRONG, error_features
from curation.analysis.translation.pairing import translation_pairs
from curation.findings import Finding
from curation.models.encoder import Encoder

RULES = "truncated-translation,untranslated,mistranslation"
DEFECTIVE_LABELS = ["wrong", "untranslated", "truncated"]
FOLDS, REPEATS = 5, 10
CUT_TRANSLATIONS = 150


def flagged(findings: Iterable[Finding], by: str) -> set:
    """The "row" or the "key" of each flagged cell."""
    return {cell[by] for finding in findings for cell in finding.cells}


def print_rates(name: str, is_flagged: np.ndarray, is_defective: np.ndarray, is_sound: np.ndarray) -> None:
    recall, false_alarms = is_flagged[is_defective].mean(), is_flagged[is_sound].mean()
    print(f"| {name} | {is_defective.sum()} | {recall:.3f} | {is_sound.sum()} | {false_alarms:.3f} |")


def features_by_key(audit: curation.Audit) -> pd.DataFrame:
    dataset = audit.datasets[0].dataset
    (pairs,) = translation_pairs(dataset)
    return pd.DataFrame(error_features(pairs.texts, Encoder()), dataset.sheets[0].whole.keys.loc[pairs.rows])


def fitted_model(features: np.ndarray, is_defective: np.ndarray, rows: np.ndarray) -> LogisticRegression:
    return LogisticRegression(C=10).fit(features[rows], is_defective[rows])


def cross_validated(features: np.ndarray, is_defective: np.ndarray, is_flagged_anyway: np.ndarray) -> np.ndarray:
    """For each row, the share of the repeats that flag it, with the logistic model fitted on the other folds."""
    times_flagged = np.zeros(len(features))
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0)
    for train, test in folds.split(features, is_defective):
        model = fitted_model(features, is_defective, train[~is_flagged_anyway[train]])
        times_flagged[test] += is_flagged_anyway[test] | (model.predict_proba(features[test])[:, 1] > LIKELY_WRONG)
    return times_flagged / REPEATS


def german_parties(data: Path) -> list[str]:
    """Print the rates on GermanPartiesQA, and return remarks to print below the table."""
    labels = pd.read_csv(data / "translation" / "germanpartiesqa-labels.csv", index_col="uniID")["label"]
    labels = labels[labels.isin([*DEFECTIVE_LABELS, "ok"])]
    is_defective = labels.isin(DEFECTIVE_LABELS).to_numpy()
    table, reference = data / "germanpartiesqa", data / "qual-o-mat"
    audit = curation.validate(table, reference=reference, select=RULES)

    features = features_by_key(audit).loc[labels.index].to_numpy()
    # Only the findings of the logistic model are mistranslations that name words.
    without_logistic_model = [
        finding for finding in audit.findings if finding.rule != "mistranslation" or "words" not in finding.evidence
    ]
    is_flagged_anyway = labels.index.isin(flagged(without_logistic_model, "key"))
    shares = cross_validated(features, is_defective, is_flagged_anyway)
    print_rates("GermanPartiesQA, cross-validated", shares, is_defective, ~is_defective)

    variants = {
        "with the shipped weights": audit,
        "no reference": curation.validate(table, select=RULES),
        "no model": curation.validate(table, reference=reference, select=RULES, models=False),
    }
    for name, variant in variants.items():
        is_flagged = labels.index.isin(flagged(variant.findings, "key"))
        print_rates(f"The same, {name}", is_flagged, is_defective, ~is_defective)

    model = fitted_model(features, is_defective, ~is_flagged_anyway)
    truncations = [finding for finding in audit.findings if finding.rule == "truncated-translation"]
    return [
        f"Intercept and weights on all labels: {np.round([*model.intercept_, *model.coef_[0]], 2).tolist()}",
        f"Truncations: {sorted(flagged(truncations, 'key'))}",
    ]


def wmt() -> None:
    """Print the rates on WMT21's critical errors, and on sound translations that are then cut short."""
    frame = labelled_pairs()
    has_error = frame.pop("has_error").to_numpy()

    def is_flagged(table: pd.DataFrame, rules: str) -> np.ndarray:
        return table.index.isin(flagged(curation.validate(table, schema=SCHEMA, select=rules).findings, "row"))

    print_rates("WMT21 English–German dev set, critical errors", is_flagged(frame, RULES), has_error, ~has_error)
    chance = random.Random(0)
    long_and_sound = [row for row in frame.index[~has_error] if len(frame.at[row, "target"].split()) >= 10]
    cut_rows = chance.sample(long_and_sound, CUT_TRANSLATIONS)
    is_cut = frame.index.isin(cut_rows)
    for name, ending in (("cut to 30–70% in mid-sentence", ""), ("cut and closed with a full stop", " .")):
        harmed = frame.copy()
        for row in cut_rows:
            words = frame.at[row, "target"].split()
            harmed.at[row, "target"] = " ".join(words[: round(len(words) * chance.uniform(0.3, 0.7))]) + ending
        print_rates(f"The same, {name}", is_flagged(harmed, "truncated-translation"), is_cut, ~has_error & ~is_cut)


def main() -> None:
    print("| Data | Defective | Recall | Sound | Of them flagged |\n| --- | --- | --- | --- | --- |")
    remarks = german_parties(data_folder())
    wmt()
    print("", *remarks, sep="\n")


if __name__ == "__main__":
    main()
