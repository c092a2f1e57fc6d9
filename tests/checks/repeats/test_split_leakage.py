import gzip
import pickle
import random

import pandas as pd
import pytest

import curation
from tests.making import check, exam, found, leaky_splits, questions, quiz, rows, sentence_list, write


def with_copy_and_near_copy():
    train, test = quiz(words=30), quiz(seed=1, words=30)
    test.loc[[4, 9], ["question", "label"]] = train.loc[[20, 21], ["question", "label"]].to_numpy()
    test.loc[9, "question"] = "Please " + test.at[9, "question"]
    return {"train.csv": train, "test.csv": test}


def test_the_test_row_is_at_fault_and_is_no_repeat(tmp_path):
    findings = found(write(tmp_path, with_copy_and_near_copy()), "split-leakage,duplicate-row,near-duplicate")
    assert [(f.rule, f.severity, f.file, rows([f])) for f in findings] == [
        ("split-leakage", "error", "test.csv", [5]),
        ("split-leakage", "warning", "test.csv", [10]),
    ]


def test_a_split_column_and_a_shared_passage():
    frame = quiz(40).assign(context=quiz(40, seed=5, words=40)["question"], split=["train"] * 30 + ["test"] * 10)
    frame.loc[35, "context"] = frame.at[2, "context"]
    assert [(f.evidence["kind"], rows([f])) for f in found(frame, "split-leakage")] == [("passage", [36])]


@pytest.mark.parametrize("name", ["corpus.jsonl", "corpus.txt", "corpus.txt.gz", "corpus.parquet"])
def test_items_inside_the_documents_of_a_corpus(tmp_path, name):
    frame, documents = quiz(), quiz(200, seed=7, words=60)["question"]
    documents[100] += " As they ask: “" + frame.at[6, "question"].upper() + "” And so on."
    documents[150] = frame.at[8, "question"].replace(" ", " so ", 1)
    text, table = "\n".join(documents), pd.DataFrame({"text": documents})
    forms = {"jsonl": table, "txt": text, "gz": gzip.compress(text.encode()), "parquet": table.to_parquet()}
    findings = found(frame, "split-leakage", against=write(tmp_path, {name: forms[name.split(".")[-1]]}))
    assert [(f.severity, rows([f]), rows([f], "related")) for f in findings] == [
        ("error", [7], [101]),
        ("warning", [9], [151]),
    ]
    assert findings[0].score is None
    assert 0.9 <= findings[1].score < 1


def test_an_item_leaks_whatever_its_group(tmp_path):
    train, test = (quiz(seed=seed).assign(subject=[f"s{seed}{n // 20}" for n in range(60)]) for seed in (0, 1))
    test.loc[4, "question"] = train.at[20, "question"]
    assert rows(found(write(tmp_path, {"train.csv": train, "test.csv": test}), "split-leakage")) == [5]


@pytest.mark.parametrize(("least", "expected"), [(0.75, [5, 10]), (1, [5])])
def test_an_option_sets_the_least_similarity_of_a_near_copy(tmp_path, least, expected):
    settings = f"[rules.split-leakage]\nmin_similarity = {least}"
    write(tmp_path, with_copy_and_near_copy() | {"curate.toml": settings})
    assert rows(found(tmp_path, "split-leakage")) == expected


def test_every_split_is_covered_and_a_corpus_may_hold_nothing(tmp_path):
    data = write(tmp_path / "data", {"train.csv": quiz(), "test.csv": quiz(seed=1)})
    corpus = write(tmp_path / "corpus", {"corpus.txt": "Nothing of interest stands here."})
    result = check(data, "split-leakage", against=corpus)
    assert result.status == "passed"
    assert {entry.file: entry.columns for entry in result.covered} == {
        "train.csv": ("question",),
        "test.csv": ("question",),
    }


def test_portuguese_text_is_read_and_a_pickle_is_not(tmp_path):
    lines = sentence_list()
    files = {"train.pt": "\n".join(lines[:30]), "test.pt": "\n".join(lines[29:]), "dev.pt": pickle.dumps(lines)}
    audit = curation.validate(write(tmp_path, files), select="split-leakage", models=False)
    assert rows(audit.findings) == [1]
    assert [unread.file for unread in audit.datasets[0].dataset.unread] == ["dev.pt"]


def test_numbered_labels_that_differ_leave_a_leak_an_error(tmp_path):
    pool = quiz(140)[["question"]].assign(**{f"cat{bit}": [row >> bit & 1 for row in range(140)] for bit in (1, 2, 3)})
    files = {"train.csv": pool[:100], "test.csv": pool[97:].assign(cat1=lambda rows: 1 - rows["cat1"])}
    assert [finding.severity for finding in found(write(tmp_path, files), "split-leakage")] == ["error"] * 3


@pytest.mark.parametrize(("ending", "severity"), [(".", "warning"), ("", "error"), ("??", "error")])
def test_a_question_that_recurs_as_a_statement_may_be_another_item(tmp_path, ending, severity):
    train, test = (quiz(seed=seed)[["question", "label"]] for seed in (0, 1))
    test.loc[0] = [train["question"][0].removesuffix("?") + ending, "no" if train["label"][0] == "yes" else "yes"]
    findings = found(write(tmp_path, {"train.csv": train, "test.csv": test}), "split-leakage,conflicting-label")
    assert [one.severity for one in findings] == [severity] * 2


def test_a_split_whose_item_has_more_columns_is_named_as_not_compared(tmp_path):
    train, test = quiz(), quiz(seed=1).assign(context=sentence_list(60, seed=2))
    reason = check(write(tmp_path, {"train.csv": train, "test.csv": test}), "split-leakage").reason
    assert "test.csv was not compared with train.csv, since the item has more columns in the first" in reason


def test_splits_of_different_tasks_need_not_be_compared(tmp_path):
    pairs = [quiz(seed=seed).assign(context=sentence_list(60, seed=seed + 5)) for seed in (2, 3)]
    files = {"sst_train.csv": quiz(), "sst_test.csv": quiz(seed=1), "nli_train.csv": pairs[0], "nli_dev.csv": pairs[1]}
    assert "was not compared" not in check(write(tmp_path, files), "split-leakage").reason


def test_a_dialogue_that_two_splits_share_beside_other_questions(tmp_path):
    def table(seed):
        texts = iter(sentence_list(240, seed + 5))
        return quiz(seed=seed).assign(
            history=[[{"user": who, "text": next(texts)} for who in "abab"] for _ in range(60)]
        )

    train, test = table(0), table(1)
    test.at[0, "history"] = train.at[0, "history"] = []
    test.at[7, "history"] = train.at[20, "history"]
    (finding,) = found(write(tmp_path, {"train.jsonl": train, "test.jsonl": test}), "split-leakage")
    assert (finding.severity, finding.evidence["kind"], rows([finding])) == ("warning", "passage", [8])


def test_a_copy_of_the_test_file_without_labels_hides_no_near_leak(tmp_path):
    train, test = quiz(words=30), quiz(seed=1, words=30)
    test.loc[9, ["question", "label"]] = "Please " + train.at[21, "question"], train.at[21, "label"]
    files = {"train.csv": train, "a_test.csv": test[["id", "question"]], "test_with_labels.csv": test}
    (finding,) = found(write(tmp_path, files), "split-leakage")
    assert (finding.cells.files[0], rows([finding])) == ("test_with_labels.csv", [10])


def test_a_task_leaks_although_its_code_was_edited(tmp_path):
    def tasks(seed):
        code = [f"def task_{seed}_{row}(values):\n    return sum(values) + {row}\n" for row in range(40)]
        return pd.DataFrame({"description": sentence_list(seed=seed, words=60), "code": code, "label": [0, 1] * 20})

    train, test = tasks(0), tasks(1)
    test.loc[4] = train.at[8, "description"], train.at[8, "code"] + "# done", 0
    assert rows(found(write(tmp_path, {"train.jsonl": train, "test.jsonl": test}), "split-leakage")) == [5]


@pytest.mark.parametrize(
    ("train_file", "test_file", "answer", "severity"),
    [
        ("train/kings-hares.csv", "test/golden-goose.csv", "Dullhead", "warning"),
        ("train/kings-hares.csv", "test/golden-goose.csv", "Esben", "error"),
        ("train-00000-of-00002-ab5e.csv", "test-00000-of-00002-fc1d.csv", "Dullhead", "error"),
        ("train/tales.csv", "test/tales.csv", "Dullhead", "error"),
    ],
)
def test_a_short_question_with_other_answers_may_be_about_another_tale(
    tmp_path, train_file, test_file, answer, severity
):
    def tale(seed, youngest):
        asked, answers = ["Who was the youngest son?", *sentence_list(19, seed)], sentence_list(19, seed + 1, words=2)
        return pd.DataFrame({"question": asked, "answer1": [youngest, *answers], "answer2": ["", *answers]})

    others = {"train/fox.csv": tale(4, "")[1:], "test/wolf.csv": tale(6, "")[1:]}
    folder = write(tmp_path, {train_file: tale(0, "Esben"), test_file: tale(2, answer), **others})
    assert [finding.severity for finding in found(folder, "split-leakage")] == [severity]
    labels = [sorted(finding.evidence["labels"]) for finding in found(folder, "conflicting-label")]
    assert labels == ([] if answer == "Esben" else [["Dullhead", "Esben"]])


def test_a_question_with_its_answer_among_other_choices(tmp_path):
    train, test = exam(), exam(seed=5)
    for row, answer in ((3, "Granite"), (8, "slate")):
        test.loc[row, ["question", "answer"]] = train.at[row, "question"], 0
        train.at[row, "answer"] = 1
        test.at[row, "choices"] = [answer, "a kind of coarse sand", "wet clay from the river", "plain white chalk"]
        train.at[row, "choices"] = ["polished old oak", "granite", "cast iron", "very thick glass"]
    (finding,) = found(write(tmp_path, {"train.jsonl": train, "test.jsonl": test}), "split-leakage")
    assert (finding.severity, finding.cells.files[0], rows([finding])) == ("warning", "test.jsonl", [4])
    assert "among other choices" in finding.message


def test_an_item_with_an_empty_text_leaks_into_a_split_without_labels(tmp_path):
    train, test = (quiz(seed=seed).rename(columns={"reason": "context"}).drop(columns="id") for seed in (0, 1))
    train.loc[4, "context"] = ""
    test.loc[9] = train.loc[4]
    findings = found(write(tmp_path, {"train.csv": train, "test.csv": test.assign(label="")}), "split-leakage")
    assert [(one.severity, rows([one])) for one in findings] == [("error", [10])]


@pytest.mark.parametrize(
    ("answer", "leaks"), [("All of the above", 0), ("None of these.", 0), ("None of the crew lived", 1)]
)
def test_a_question_with_a_stock_answer_is_no_leak(tmp_path, answer, leaks):
    train, test = exam(), exam(seed=5)
    for table in (train, test):
        table.loc[3, ["question", "answer"]] = "Which of the following statements is true?", 3
        table.at[3, "choices"] = [*sentence_list(3, seed=int(table is test) + 7), answer]
    assert len(found(write(tmp_path, {"train.jsonl": train, "test.jsonl": test}), "split-leakage")) == leaks


def test_a_question_on_other_retrieved_passages_is_no_certain_leak(tmp_path):
    def table(seed):
        passages = [[{"text": text, "score": 1.5}] for text in sentence_list(60, seed + 5, words=30)]
        return quiz(seed=seed)[["question", "reason"]].rename(columns={"reason": "answer"}).assign(ctxs=passages)

    dev, test = table(0), table(1)
    test.loc[9, "question"] = dev.at[4, "question"]
    (finding,) = found(write(tmp_path, {"dev.jsonl": dev, "test.jsonl": test}), "split-leakage")
    assert (finding.severity, finding.evidence["differing"]) == ("warning", ["ctxs"])


@pytest.mark.parametrize("step", [1, -1])
def test_a_long_premise_that_splits_share_is_found_wherever_its_column_stands(tmp_path, step):
    premises = sentence_list(80, words=30)
    premises[50] = premises[3]
    pairs = pd.DataFrame({"premise": premises, "hypothesis": sentence_list(80, seed=1), "label": ["yes", "no"] * 40})
    write(tmp_path, {"train.csv": pairs.iloc[:40, ::step], "test.csv": pairs.iloc[40:, ::step]})
    (finding,) = found(tmp_path, "split-leakage")
    assert (finding.message, rows([finding])) == ("A passage in test is also in train", [11])
    tasks = pairs.rename(columns={"premise": "definition"})
    assert not found(write(tmp_path, {"train.csv": tasks.iloc[:40], "test.csv": tasks.iloc[40:]}), "split-leakage")


@pytest.mark.parametrize(
    ("names", "severity"),
    [
        (("train.csv", "validate_data.csv"), "error"),
        (("validate.csv", "test.csv"), "error"),
        (("quiz2_trn.csv", "quiz2_tst.csv"), "error"),
        (("train/quiz.csv", "validate/quiz.csv"), "error"),
        (("dev.csv", "validate.csv"), "warning"),
        (("seed0_train.csv", "seed1_validate.csv"), "warning"),
        (("train.csv", "validate_brackets.csv"), "warning"),
    ],
)
def test_rare_spellings_of_splits(tmp_path, names, severity):
    write(tmp_path, dict(zip(names, leaky_splits(), strict=True)))
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == [severity]


def test_a_leak_from_trn_is_dropped_from_the_later_split(tmp_path):
    write(tmp_path, dict(zip(("trn.csv", "dev.csv"), leaky_splits(), strict=True)))
    (finding,) = found(tmp_path, "split-leakage")
    assert (list(finding.cells.files), rows([finding])) == (["dev.csv"], [5])


def test_folders_of_folds_in_rare_spellings_are_not_compared(tmp_path):
    one, other = quiz(), quiz(seed=1)
    write(tmp_path, {"a_trn/t.csv": one, "a_tst/t.csv": other, "b_trn/t.csv": other, "b_tst/t.csv": one})
    assert not found(tmp_path, "split-leakage")


def leaks_beside_codes(folder, texts, labels, code):
    """The severities of the leaks in two files without a header. Each row ends in a code of its own."""
    chance = random.Random(0)
    lines = [
        f"{text}\t{labels[len(text) % len(labels)]}\t{code.format(chance.getrandbits(32))}\n"
        for text in [*texts, texts[0]]
    ]
    write(folder, {"train.tsv": "".join(lines[:100]), "test.tsv": "".join(lines[100:])})
    return {finding.severity for finding in found(folder, "split-leakage")}


@pytest.mark.parametrize("labels", [["good", "bad"], ["0", "1", "2", "0,1", "1,2", "0,2"]])
@pytest.mark.parametrize("code", ["e{:x}", "9{:010}"])
def test_a_leak_is_an_error_beside_ids_without_a_name(tmp_path, labels, code):
    assert leaks_beside_codes(tmp_path, sentence_list(200), labels, code) == {"error"}


@pytest.mark.parametrize(("texts", "code"), [(sentence_list(200), "{:x}.jpg"), (sentence_list(70) * 3, "e{:x}")])
def test_codes_that_may_stand_for_pictures_leave_a_leak_in_doubt(tmp_path, texts, code):
    assert "error" not in leaks_beside_codes(tmp_path, texts, ["good", "bad"], code)


@pytest.mark.parametrize(("distractors", "severity"), [(["Tin", "iron"], "error"), (["iron", "zinc"], "warning")])
def test_a_question_with_other_distractors_is_no_certain_leak(tmp_path, distractors, severity):
    words = [text.split()[:3] for text in sentence_list(80, seed=2)]
    frame = pd.DataFrame({"question": questions(80), "answer": [row[0] for row in words]})
    frame["distractors"] = [["iron", "tin"], *(row[1:] for row in words[1:-1]), distractors]
    frame.loc[79, ["question", "answer"]] = frame.loc[0, ["question", "answer"]]
    findings = found(write(tmp_path, {"train.jsonl": frame[:40], "test.jsonl": frame[40:]}), "split-leakage")
    assert [finding.severity for finding in findings] == [severity]


def with_one_leak(seed):
    train, test = quiz(seed=seed), quiz(seed=seed + 1)
    test.loc[3, ["question", "label"]] = train.loc[7, ["question", "label"]]
    return train, test


@pytest.mark.parametrize("names", [("tweettrain", "tweettest"), ("TaskEMNLPtrain", "TaskEMNLPvalid")])
def test_splits_named_without_a_separator_leak(tmp_path, names):
    write(tmp_path, {f"{name}.csv": frame for name, frame in zip(names, with_one_leak(0), strict=True)})
    leak, repeat = found(tmp_path, "split-leakage,duplicate-row")
    assert (leak.rule, leak.severity, list(leak.cells.files)) == ("split-leakage", "error", [f"{names[1]}.csv"])
    assert (repeat.rule, repeat.severity) == ("duplicate-row", "info")


def test_a_large_leak_between_splits_named_without_a_separator_is_one_kind_of_fault(tmp_path):
    train = quiz()[["question", "label"]]
    test = pd.concat([train[:40], quiz(20, seed=1)[["question", "label"]]])
    findings = found(write(tmp_path, {"tweettrain.csv": train, "tweettest.csv": test}), "split-leakage,duplicate-row")
    assert {one.rule for one in findings if one.severity != "info"} == {"split-leakage"}


def test_folds_named_without_a_separator_do_not_leak_into_each_other(tmp_path):
    first, second = quiz(), quiz(seed=1)
    files = {"foldatrain.csv": first, "foldatest.csv": second, "foldbtrain.csv": second, "foldbtest.csv": first}
    assert found(write(tmp_path, files), "split-leakage") == []


def test_a_word_that_only_ends_like_a_split_names_none(tmp_path):
    write(tmp_path, dict(zip(["constrain.csv", "latest.csv"], with_one_leak(0), strict=True)))
    assert check(tmp_path, "split-leakage").status == "skipped"


def test_one_copied_file_among_many_numbered_ones_makes_no_folds(tmp_path):
    files = {
        f"{split}_{number}.csv": quiz(20, seed=10 * stage + number)[["question", "label"]]
        for stage, split in enumerate(["train", "test"])
        for number in range(6)
    }
    files["test_1.csv"] = files["train_2.csv"]
    assert {finding.file for finding in found(write(tmp_path, files), "split-leakage")} == {"test_1.csv"}


def test_a_test_set_with_a_compound_name_is_read_and_leaks_as_a_whole(tmp_path):
    english, german = sentence_list(80), sentence_list(80, seed=1)
    files = {"train.en": english, "train.de": german, "newstest2019.en": english[:20], "newstest2019.de": german[:20]}
    write(tmp_path, {name: "\n".join(lines) for name, lines in files.items()})
    errors = [one for one in found(tmp_path, "split-leakage") if one.severity == "error"]
    assert {(one.file, row) for one in errors for row in one.cells.rows} >= {("newstest2019.en", 20)}


@pytest.mark.parametrize("as_columns", [True, False])
@pytest.mark.parametrize(
    ("english", "french", "severity"),
    [
        ("The train leaves at noon.", "Le train part à midi.", "error"),
        ("The train leaves at noon.", "Il part à midi.", "warning"),
        ("The train to the coast leaves the old station at noon.", "Il part à midi de la vieille gare.", "error"),
    ],
)
def test_a_short_phrase_with_two_translations_is_no_certain_leak(tmp_path, as_columns, english, french, severity):
    splits = {
        "train": [
            (english, "Le train part à midi."),
            ("She reads a long book every week.", "Elle lit un long livre chaque semaine."),
            ("We will meet again in the garden.", "Nous nous reverrons dans le jardin."),
        ],
        "test": [
            (english, french),
            ("My brother does not like cold coffee.", "Mon frère n'aime pas le café froid."),
            ("The children play near the river.", "Les enfants jouent près de la rivière."),
        ],
    }
    for split, pairs in splits.items():
        frame = pd.DataFrame(pairs, columns=["en", "fr"])
        lines = {f"{split}.{name}": "\n".join(frame[name]) for name in frame}
        write(tmp_path, {f"{split}.csv": frame} if as_columns else lines)
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == [severity]


def test_splits_named_without_a_separator_leak_beside_a_usual_split_too(tmp_path):
    files = dict(zip(["tweettrain.csv", "tweettest.csv"], with_one_leak(0), strict=True)) | {"dev.csv": quiz(seed=5)}
    assert [finding.severity for finding in found(write(tmp_path, files), "split-leakage")] == ["error"]


@pytest.mark.parametrize(("reaction", "errors"), [("CO  +  Cl2 =\nCOCl2", 1), ("Co + Cl2 = CoCl2", 0)])
def test_case_counts_in_a_chemical_reaction(tmp_path, reaction, errors):
    train, test = with_one_leak(0)
    train.loc[7, "question"], test.loc[3, "question"] = (
        f"Is {one} balanced?" for one in ("CO + Cl2 = COCl2", reaction)
    )
    findings = found(write(tmp_path, {"train.csv": train, "test.csv": test}), "split-leakage")
    assert sum(finding.severity == "error" for finding in findings) == errors
