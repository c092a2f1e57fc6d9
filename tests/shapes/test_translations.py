"""Which columns and files are taken for translations of each other."""

import pandas as pd
import pytest

import curation
from tests.making import alarms, exam, found, reading, sample_frame, sentence_list, write
from tests.shapes.sample_columns import OTHER_TEXTS, ROWS, TEXTS


def in_an_unknown_language(texts):
    return [text[::-1].strip(".").capitalize() + "." for text in texts]


@pytest.mark.parametrize(("suffix", "shape"), [("cni", "translations"), ("fi", "translations"), ("pos", "texts")])
def test_a_corpus_with_any_language_code_is_paired_and_compared_with_its_test_split(tmp_path, suffix, shape):
    german = sample_frame()["statement"].drop_duplicates().tolist()
    files = {"train.de": german[:30], f"train.{suffix}": in_an_unknown_language(german[:30]), "test.de": german[28:]}
    write(tmp_path, {name: "\n".join(lines) for name, lines in files.items()})
    (audit,) = curation.validate(tmp_path, select="split-leakage", models=False).datasets
    assert audit.dataset.by_file[f"train.{suffix}"].spec.shape.name == shape
    assert [finding.severity for finding in audit.findings] == ["error", "error"]


@pytest.mark.parametrize("code", ["bbj", "ibo"])
def test_of_two_columns_the_one_in_a_known_language_is_the_source(code):
    german = sample_frame()["statement"].tolist()
    frame = pd.DataFrame({"text_de": german, f"text_{code}": in_an_unknown_language(german)})
    assert reading(frame) == ("translations", {"item": {"text_de"}})


def test_a_split_whose_name_gives_no_language_is_compared_with_the_originals(tmp_path):
    english, german = (sample_frame()[name].drop_duplicates().tolist() for name in ("statement_en", "statement"))
    files = {
        "train.csv": english[:12],
        "test_en.csv": english[10:],
        "test_de.csv": german[10:],
        "dev_de.csv": german[:5],
    }
    write(tmp_path, {name: pd.DataFrame({"text": texts}) for name, texts in files.items()})
    assert alarms(tmp_path, select="split-leakage") == [("split-leakage", "error")] * 2


def test_a_corrected_text_is_no_translation():
    frame = pd.DataFrame({"text_en": TEXTS, "text_cor": [text.replace(".", "!") for text in TEXTS]})
    assert reading(frame)[0] != "translations"


def test_splits_whose_tags_are_mostly_outside_are_no_translations(tmp_path):
    words = {"train": "the house of a river is not very far", "test": "das Haus von dem Fluss ist nicht sehr weit"}
    files = {}
    for shift, (split, sentence) in enumerate(words.items()):
        tags = ["B-LOC" if (row + 3 * shift) % 40 == 0 else "O" for row in range(360)]
        lines = [f"{word}\t{tag}" for word, tag in zip(sentence.split() * 40, tags, strict=True)]
        files[f"{split}.conll"] = "\n\n".join("\n".join(lines[start : start + 9]) for start in range(0, 360, 9))
    audit = curation.validate(write(tmp_path, files), models=False)
    assert [sheet.spec.parallel for sheet in audit.datasets[0].dataset.sheets] == ["", ""]


def test_sources_and_targets_of_several_splits_are_paired_by_their_content(tmp_path):
    files = {}
    for split in ("train", "test"):
        for side, words in (("src", "the house is not very far "), ("tgt", "das Haus ist nicht sehr weit ")):
            files[f"{split}.{side}"] = "".join(f"{words * (1 + row % 7)}{split}{row}\n" for row in range(ROWS))
        files[f"{split}.orig"] = files[f"{split}.src"].title()
    sheets = curation.validate(write(tmp_path, files), select="empty-table").datasets[0].dataset.sheets
    assert {one.file: one.spec.parallel for one in sheets if one.spec.parallel} == {
        "train.tgt": "train.src",
        "test.tgt": "test.src",
    }


def test_id_beside_another_language_is_indonesian():
    english, indonesian = ([" ".join(text.split()[:3]) for text in texts] for texts in (TEXTS, OTHER_TEXTS))
    assert reading(pd.DataFrame({"query_en": english, "query_id": indonesian}))[0] == "translations"


def test_line_aligned_files_are_sources_translations_and_metadata(curate, tmp_path):
    german = [f"Der Zug {row} fährt um zwölf Uhr vom alten Bahnhof ab." for row in range(15)]
    english = [f"The train {row} leaves from the old station at noon." for row in range(15)]
    kinds = ["title\tshort", "body\tlong", "body\tshort"] * 5
    files = {"dev.en": english, "dev.de": german, "dev.meta": kinds}
    write(tmp_path / "set", {name: "\n".join(lines) for name, lines in files.items()})
    printed = curate("validate", "set", "--no-models", "--fail-on", "never").stdout
    assert "Read as the sources of translations: dev.en" in printed
    assert "Read as a table with no item and no label: dev.meta" in printed


def test_a_column_named_as_a_translation_is_one_though_its_language_passes_for_that_of_the_source():
    def texts(sentence):
        return [f"{' '.join(sentence.split()[: 4 + row % 7])} {row}" for row in range(ROWS)]

    frame = pd.DataFrame({"sentence": texts("the house is near the old river and we are there")})
    others = texts("this dog was running through many green fields every single morning")
    assert reading(frame.assign(translation_creole=others))[0] == "translations"
    assert reading(frame.assign(reply=others))[0] != "translations"


def test_exams_in_two_languages_beside_other_subjects_are_no_versions_unless_their_answers_agree(tmp_path):
    def exams(answers_in_chinese):
        files = {f"{name}_dev.jsonl": exam(5, seed) for seed, name in enumerate(["Biology", "History", "Physics"])}
        english = exam(5).assign(question=[f"Which of these words is the name of animal {n}?" for n in range(5)])
        chinese = exam(5).assign(question=[f"下列词语中没有错别字的是第{n}项吗？" for n in range(5)])
        files["English_dev.jsonl"] = english.assign(answer=[0, 1, 2, 3, 1])
        files["Chinese_dev.jsonl"] = chinese.assign(answer=answers_in_chinese)
        (audit,) = curation.validate(write(tmp_path, files), models=False, select="empty-table").datasets
        return audit.dataset.by_file["Chinese_dev.jsonl"].spec.parallel

    assert (exams([2, 0, 1, 3, 3]), exams([0, 1, 2, 3, 1])) == ("", "English_dev.jsonl")


def test_the_answer_is_the_one_in_the_language_of_the_source():
    numbers = [str(7 * row) for row in range(ROWS)]
    frame = pd.DataFrame({"question_en": TEXTS, "question_de": OTHER_TEXTS, "answer_en": numbers, "answer_de": numbers})
    assert reading(frame) == ("open answers", {"item": {"question_en"}, "answer": {"answer_en"}})


def test_texts_that_share_only_their_markup_are_no_copies():
    markup = "[OP_LIST_START] {} [OP_LIST_END] [OP_LIST_LENGTH] [OP_LIST_POP] " + "[OP_LIST_GET] " * 9
    frame = pd.DataFrame(
        {"text_en": [markup.format("note book"), *TEXTS], "text_ko": [markup.format("연습장"), *OTHER_TEXTS]}
    )
    assert not found(frame, "untranslated")


def test_exams_without_answers_beside_other_subjects_are_no_versions_for_their_size_alone(tmp_path):
    files = {f"{name}_test.jsonl": exam(60, seed) for seed, name in enumerate(["Biology", "History", "Physics"])}
    english = [f"Which of these words is the name of {'a very ' * (row % 7)}large animal {row}?" for row in range(60)]
    chinese = [f"下列词语中没有错别字的是{'非常' * (row % 4)}第{row}项吗？" for row in range(60)]
    files |= {
        "English_test.jsonl": exam(60).assign(question=english),
        "Chinese_test.jsonl": exam(60).assign(question=chinese)[:59],
    }
    write(tmp_path, {name: table.drop(columns="answer") for name, table in files.items()})
    assert not found(tmp_path, "parallel-mismatch")


@pytest.mark.parametrize(
    ("names", "are_translations"),
    [(["Sentence", "French_Translation"], True), (["answer", "translated_question"], False), (["a", "b"], False)],
)
def test_lengths_need_agree_only_loosely_where_a_column_is_named_the_translation(names, are_translations):
    english = "the house is near the old river and we are there with all of them"
    french = "nous avons toujours voulu habiter dans une grande maison avec des enfants et un chien"
    rows = [(english.split()[: 5 + row % 5], french.split()[: 4 + row % 5 + row // 5]) for row in range(ROWS)]
    frame = pd.DataFrame([[" ".join(words) + f" {at}" for words in row] for at, row in enumerate(rows)], columns=names)
    assert (reading(frame)[0] == "translations") == are_translations


def test_devtest_is_a_split_and_a_file_of_document_ids_has_no_items(tmp_path):
    lines = [f"{text}\n" for text in sentence_list(60)]
    files = {"wiki.dev.en": lines[:31], "wiki.devtest.en": lines[30:], "wiki.dev.doc_id": lines[:5] * 6 + lines[:1]}
    write(tmp_path, {name: "".join(content) for name, content in files.items()})
    assert alarms(tmp_path) == [("split-leakage", "error")]


@pytest.mark.parametrize(("source", "target"), [("orig", "ref"), ("src", "ref"), ("source", "target")])
def test_two_sides_are_paired_under_any_name_and_a_lost_line_is_found(tmp_path, source, target):
    english, german = (
        [f"{words * (1 + row % 7)}{row}\n" for row in range(ROWS)]
        for words in ("the house is not very far ", "das Haus ist nicht sehr weit ")
    )
    write(tmp_path, {f"chat.{source}": "".join(german), f"chat.{target}": "".join(english), "notes.orig": "A backup."})
    sheets = curation.validate(tmp_path, select="empty-table").datasets[0].dataset.sheets
    assert {one.file: one.spec.parallel for one in sheets} == {f"chat.{source}": "", f"chat.{target}": f"chat.{source}"}
    write(tmp_path, {f"chat.{target}": "".join(english[:9] + english[10:])})
    assert ("dangling-id", "error") in alarms(tmp_path)
