"""Small datasets whose faults lie across the borders of slices, for comparing a cluster with one process."""

import json

import pandas as pd

import curation
from curation.tables import slices
from tests.making import quiz, sentence_list

SCHEMA = """\
key = "id"
sequence = true
[columns]
id = {}
label = { role = "label" }
question = { type = "text", role = "item" }
reason = { type = "text", about = "question" }
"""
TRANSLATION_RULES = {"untranslated", "truncated-translation", "shifted-translation"}


def cut_into_slices(monkeypatch, folder, count=4):
    """Make the largest file in the folder fall into about so many slices."""
    largest = max(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    monkeypatch.setattr(slices, "SLICE_BYTES", largest // count)


def same_audit(path, scheduler, **options):
    """Assert that a cluster and one process give the same JSON, and return the findings."""
    spread = curation.validate(path, models=False, scheduler=scheduler, **options)
    assert spread.to_json() == curation.validate(path, models=False, **options).to_json()
    assert not any(check.crashed for dataset in spread.datasets for check in dataset.checks)
    return spread.findings


def rules_of(findings):
    return {finding.rule for finding in findings}


def misassigned(is_shuffled=False):
    """Four chunks of 350 rows. A shifted and a copied block each cross a border, and a swap is far apart."""
    table = quiz(1400)
    reasons = table["reason"].tolist()
    reasons[330:380] = [*reasons[331:380], reasons[330]]
    reasons[680:730] = reasons[1200:1250]
    reasons[20], reasons[1390] = reasons[1390], reasons[20]
    table = table.assign(reason=reasons)
    return {"t.csv": table.sample(frac=1, random_state=0) if is_shuffled else table, "curate.toml": SCHEMA}


def language_versions(has_keys=True):
    """A run of shifted lines crosses the middle. One text is a copy, and one is cut. With keys, a row is lost too."""
    words = [sentence[:-1].split() for sentence in sentence_list(200, words=22)]
    sources = [f"{' '.join(own[: 9 + row % 13])} {1000 + 7 * row}." for row, own in enumerate(words)]
    texts = [" ".join(word[::-1] if word.isalpha() else word for word in text.split()) for text in sources]
    texts[80:130] = texts[81:131]
    texts[10], texts[190] = sources[10], texts[190][:15]
    source = pd.DataFrame({"id": range(1, 201), "question": sources, "label": quiz(200)["label"]})
    version = source.assign(question=texts)
    version.loc[150, "label"] = "yes" if source.loc[150, "label"] == "no" else "no"
    if not has_keys:
        return {"en.jsonl": source[["question"]], "de.jsonl": version[["question"]]}
    return {"en.jsonl": source, "de.jsonl": version.drop(index=170)}


def with_reference(has_keys=True):
    """The table has lost rows that hold its delimiter, and has copied, edited, blank and placeholder cells."""
    reference = quiz(300)
    reference.loc[[40, 151], "reason"] = "With a comma, this one."
    table = reference.copy()
    table.loc[70:80, "reason"] = reference["reason"][250:261].to_numpy()
    table.loc[100, "reason"] = reference.loc[10, "reason"] + " so"
    table.loc[150, "question"] = reference.loc[150, "question"][:-9]
    table.loc[135:146, "reason"], table.loc[215:240, "reason"] = "NA", ""
    files = {"t.csv": table.drop(index=[40, 151]), "reference/t.csv": reference}
    return files if has_keys else {name: frame.drop(columns="id") for name, frame in files.items()}


def damaged_columns(rows=300, every=100):
    """The later column and the later kind of damage come first in the file."""
    table = quiz(rows)
    table.loc[5::every, "reason"] += "\u200b"
    table.loc[rows // 2 :: every, "reason"] += " Ã¤."
    table.loc[rows - 5, "question"] += "\u200b"
    table.loc[[7, rows - 7], "reason"], table.loc[rows - 9, "question"] = "NA", "NA"
    return {"t.csv": table}


def uneven_json_lines():
    """Only the last lines have a NaN, another field in an object, and a number among texts."""
    records = [row | {"meta": {"a": 1}, "level": "7"} for row in quiz(200).to_dict("records")]
    records[190] |= {"meta": {"b": 2}, "level": 7}
    records[195]["score"] = float("nan")
    return {"t.jsonl": "".join(json.dumps(record) + "\n" for record in records)}


def cells_of_several_lines():
    """The last line of each quoted cell looks like the start of a record."""
    table = quiz(200)[["question", "label", "reason"]]
    return {"t.csv": table.assign(question=table["reason"] + "\n" + table["question"])}


def tagged_sentences():
    """Each sentence is one entity, so a cut inside it would leave a tag without its beginning."""
    sentences = [sentence.split() for sentence in sentence_list(120, words=14)]
    blocks = [
        f"{first}\tB-ORG\n" + "".join(f"{word}\tI-ORG\n" for word in rest) + ".\tO\n" for first, *rest in sentences
    ]
    return {"train.conll": "\n".join([*blocks, blocks[3]])}


def splits_in_folders():
    train, test = quiz(200), quiz(80, seed=1)
    test.loc[5] = train.loc[150]
    return {"train/a.csv": train, "test/a.csv": test}
