"""How well `suspect-answer` ranks the answers that annotators found wrong: `python -m benchmarks.suspects`.

The formula was chosen on the items whose key has an even CRC-32. The others are the half that was not used.
"""

import zlib

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from sklearn.metrics import average_precision_score

import curation
from benchmarks.data import data_folder, without_undecided
from curation.analysis.responses.suspicion import graded, suspicions


def scored_items(name: str) -> pd.DataFrame:
    """The annotators' verdict on each item, with our `suspicion` and `proposed` answer, and cleanlab's suspicion."""
    folder = data_folder() / "responses" / name
    (file,) = folder.glob("responses.csv*")
    (audit,) = curation.validate(folder / "items", responses=file, select="suspect-answer").datasets
    responses, part = graded(audit.dataset, audit.resources.responses[audit.name]), audit.dataset.sheets[0].whole
    truth = pd.read_csv(folder / "truth.csv", index_col="key", keep_default_na=False).loc[part.keys]
    proposed = {finding.cells.keys[0]: finding.evidence["proposed"] for finding in audit.findings}
    items = truth.assign(
        suspicion=suspicions(responses).set_index("position")["suspicion"].reindex(range(len(truth))).to_numpy(),
        proposed=truth.index.map(proposed),
        cleanlab=cleanlab_suspicion(responses, [min(right) for right in part.shape.grader.right]),
    )
    return without_undecided(items)


def cleanlab_suspicion(responses: pd.DataFrame, given: list[str]) -> np.ndarray:
    """One minus CROWDLAB's probability of the given answer, with each model and the dataset as an annotator.

    CROWDLAB also needs a classifier's probabilities. It gets the models' shares of the votes.
    """
    classes = pd.Index(sorted(set(given)))
    votes = responses.assign(vote=classes.get_indexer(responses["reading"])).query("vote >= 0")
    shares = pd.crosstab(votes["position"], votes["vote"]).reindex(range(len(given)), columns=range(len(classes)))
    shares = shares.fillna(0).to_numpy() + 1 / len(classes)
    labels = votes.pivot(index="position", columns="model", values="vote").reindex(range(len(given)))
    labels = np.column_stack([labels.to_numpy(float), classes.get_indexer(given)])
    probabilities = shares / shares.sum(axis=1, keepdims=True)
    result = get_label_quality_multiannotator(labels, probabilities, return_annotator_stats=False, verbose=False)
    return 1 - result["detailed_label_quality"].iloc[:, -1].to_numpy(float)


def main() -> None:
    mmlu, tacred = scored_items("mmlu"), scored_items("tacred")
    without_virology = mmlu[~mmlu.index.str.startswith("virology")]
    print("| Data | To find | Chance | Ours | Ours, on the half not used | cleanlab |\n" + "| --- " * 6 + "|")
    for title, items, faults in (
        ("MMLU", mmlu, ("wrong_answer", "any_flaw")),
        ("MMLU without virology", without_virology, ("wrong_answer", "any_flaw")),
        ("TACRED", tacred, ("wrong_answer",)),
    ):
        unused = items[[zlib.crc32(key.encode()) % 2 == 1 for key in items.index]]
        for fault in faults:
            cases = ((items, "suspicion"), (unused, "suspicion"), (items, "cleanlab"))
            figures = [items[fault].mean(), *(average_precision_score(one[fault], one[by]) for one, by in cases)]
            print(f"| {title} | {fault.replace('_', ' ').capitalize()} |", *(f"{figure:.3f} |" for figure in figures))
    for title, items in (("MMLU", mmlu), ("TACRED", tacred)):
        flagged = items.dropna(subset="proposed")
        corrected = flagged[(flagged["wrong_answer"] == 1) & (flagged["corrected_answer"] != "")]
        wrong, flawed, all_wrong = flagged["wrong_answer"].sum(), flagged["any_flaw"].sum(), items["wrong_answer"].sum()
        agreeing = (corrected["proposed"] == corrected["corrected_answer"]).sum()
        print(
            f"{title}: {len(flagged):,} flagged, {flawed:,} flawed, {wrong:,} of {all_wrong:,} wrong answers.", end=" "
        )
        print(f"The proposal is the correction in {agreeing:,} of {len(corrected):,}.")


if __name__ == "__main__":
    main()
