"""Small tables for tests, and a short way to ask what a rule finds in them."""

import json
import random
import re
from pathlib import Path

import pandas as pd

import curation
from benchmarks.generated import sentences
from curation.review.entries import review_entries

ROOT = Path(__file__).parent.parent
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"


def audit_of(source, **options):
    """An audit, by default without models. It raises if a rule crashed, which would look like finding nothing."""
    audit = curation.validate(source, **{"models": False} | options)
    audit.raise_if_crashed()
    return audit


def found(source, rule, **options):
    return audit_of(source, select=rule, **options).findings


def check(source, rule, **options):
    return audit_of(source, select=rule, **options).datasets[0].checks[0]


def rows(findings, side="cells"):
    return sorted({cell["row"] for finding in findings for cell in getattr(finding, side)})


def keys(findings):
    return sorted({cell["key"] for finding in findings for cell in finding.cells})


def quiz(count=60, seed=0, words=20):
    """A sound table: each reason shares words with its own question alone."""
    chance = random.Random(seed)
    texts = list(sentences(count, words + 6, seed))
    return pd.DataFrame(
        {
            "id": range(1, count + 1),
            "question": [" ".join(own[:words]).capitalize() + "?" for own in texts],
            "label": [chance.choice(["yes", "no", "unsure"]) for _ in texts],
            "reason": [" ".join(own[words:] + own[2:10]).capitalize() + "." for own in texts],
        }
    )


def quiz_with_conflict():
    """Rows 10 and 21 have different labels for one question, which holds markup, a line break and a colour code."""
    frame = quiz()
    frame.loc[9, ["question", "label"]] = ["Is <b>100%</b> of\nit\x1b[31m so?", "yes"]
    frame.loc[20, ["question", "label"]] = [frame.at[9, "question"], "no"]
    return frame


def leaky_splits():
    """A training and a test table. The fifth row of the test table leaks."""
    train, test = quiz(words=30), quiz(seed=1, words=30)
    test.loc[4, ["question", "label"]] = train.loc[20, ["question", "label"]]
    return train, test


def dialogues_without_header():
    """Files of one dialogue each. By itself, the first turn of `0.tsv` looks like a header."""
    turns = {number: sentence_list(6, seed=number) for number in range(1, 6)}
    files = {
        f"{number}.tsv": "".join(
            f"{'ab'[row % 2]}\t{text}\t{['ask', 'tell'][row % 2]}\n" for row, text in enumerate(said)
        )
        for number, said in turns.items()
    }
    return files | {"0.tsv": "b\thello\task\n" + "".join(f"a\t{text}\ttell\n" for text in sentence_list(6, seed=9))}


def write(folder, files):
    """Files from frames, lists of records, text or bytes. Returns the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False) if name.endswith(".csv") else content.to_dict("records")
        if isinstance(content, list):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def sample_frame(name="positions.csv"):
    return pd.read_csv(ROOT / "raw" / "sample" / name, sep=";", dtype=str, keep_default_na=False)


def sentence_list(count=40, seed=0, words=9):
    """Distinct sentences that share hardly a word."""
    return [" ".join(own).capitalize() + "." for own in sentences(count, words, seed)]


def questions(count=40, seed=0):
    return [sentence[:-1] + "?" for sentence in sentence_list(count, seed)]


def exam(count=40, seed=0):
    """A sound multiple-choice table, with lists of four choices and their index as the answer."""
    chance = random.Random(seed)
    choices = [list(own) for own in sentences(count, 40, seed + 1)]
    choices = [list(dict.fromkeys(own))[:4] for own in choices]
    answers = [position % 4 for position in range(count)]
    chance.shuffle(answers)
    return pd.DataFrame({"question": questions(count, seed), "choices": choices, "answer": answers})


def chats(count=20):
    """Sound conversations of four turns, in OpenAI's layout."""
    texts = iter(sentence_list(4 * count))
    return [[{"role": role, "content": next(texts)} for role in ("user", "assistant") * 2] for _ in range(count)]


def conll(texts, separator="\t"):
    """A CoNLL file in which the first word of each text is a person."""

    def sentence(text):
        return "".join(f"{word}{separator}{'O' if at else 'B-PER'}\n" for at, word in enumerate(text.split()))

    return "\n".join(map(sentence, texts))


def first_sheet(source, **options):
    """The first table with its schema, declared or inferred."""
    return audit_of(source, select="empty-table", **options).datasets[0].dataset.sheets[0]


def reading(source, **options):
    """How the first table was read: its shape's name, and each role with its columns."""
    sheet = first_sheet(source, **options)
    roles = {}
    for name, column in sheet.spec.columns.items():
        if column.role != "meta":
            roles.setdefault(column.role, set()).add(name)
    return sheet.spec.shape.name, roles


def alarms(source, **options):
    """The rule and the severity of every error and warning."""
    findings = audit_of(source, **options).findings
    return [(finding.rule, finding.severity) for finding in findings if finding.severity != "info"]


def review_records(repair):
    return [record for entry in review_entries(repair) for record in entry.records]


def without_list_of_models(findings):
    return [finding for finding in findings if finding.kind != "models"]


def blocks(page, language):
    """The blocks of code in a page of the docs."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def bare_dialogues():
    """Training dialogues of two to four turns, and test dialogues that all have two. The third of those has leaked."""
    texts = iter(sentence_list(200))
    train = [[next(texts) for _ in range(2 + row % 3)] for row in range(30)]
    test = [[next(texts), next(texts)] for _ in range(30)]
    test[2] = train[3]
    return {"train.jsonl": train, "test.json": json.dumps(test)}
