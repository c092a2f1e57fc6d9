import random

import pandas as pd
import pytest

from tests.making import first_sheet, found, questions, reading, sentence_list, write


def severities(folder, code, name="", is_first=False, **options):
    """Of a conflict and a leak, between rows with codes of their own. Without a `name` there is no header."""
    texts = sentence_list(200)
    texts[5], texts[150] = texts[4], texts[20]
    numbers = random.Random(0).sample(range(100_000, 999_999), 200)
    cells = [(text, ["good", "bad"][row % 2], code.format(numbers[row])) for row, text in enumerate(texts)]
    header, *lines = (
        "\t".join([last, *others] if is_first else [*others, last]) + "\n"
        for *others, last in [("text", "label", name), *cells]
    )
    header = header if name else ""
    write(folder, {"train.tsv": header + "".join(lines[:100]), "test.tsv": header + "".join(lines[100:])})
    return [finding.severity for finding in found(folder, "conflicting-label,split-leakage", **options)]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "code"),
    [("", "{}.jpg"), ("youtube_id", "x{}"), ("id", "img_{}"), ("image_id", "{}"), ("entity_id", "{}")],
)
def test_ids_that_may_stand_for_input_leave_conflicts_and_leaks_in_doubt(tmp_path, name, code, is_first):
    assert severities(tmp_path, code, name, is_first) == ["warning", "warning"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "code"), [("", "{}"), ("", "tweet_{}"), ("", "ha_train_{}"), ("", "ID{}"), ("id", "Q{}"), ("id", "{}.pdf")]
)
def test_ids_of_rows_leave_no_doubt(tmp_path, name, code, is_first):
    assert severities(tmp_path, code, name, is_first) == ["error", "error"]


@pytest.mark.parametrize("code", ["ART_val2014_{:012}", "Q{}"])
def test_unclear_ids_leave_a_doubt_only_where_the_labels_differ(tmp_path, code):
    assert sorted(severities(tmp_path, code)) == ["error", "warning"]
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == ["error"]
    test = tmp_path / "test.tsv"
    test.write_text(test.read_text().replace("good", "x").replace("bad", "good").replace("\tx\t", "\tbad\t"))
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == ["warning"]


def test_ids_that_recur_in_one_file_may_be_input_in_all(tmp_path):
    train = pd.DataFrame(
        {"id": range(100), "song_id": [f"s{row * 7}" for row in range(100)], "text": sentence_list(100)}
    )
    test = pd.DataFrame({"id": range(100, 140), "song_id": ["a1", "b2"] * 20, "text": sentence_list(40, seed=1)})
    test["song_id"] += [f"x{row // 8}" for row in range(40)]
    test.loc[3, "text"] = train.at[9, "text"]
    (leak,) = found(write(tmp_path, {"train.csv": train, "test.csv": test}), "split-leakage")
    assert (leak.severity, leak.evidence["differing"]) == ("warning", ["song_id"])


def test_many_texts_that_recur_for_other_pictures_are_one_finding():
    texts = sentence_list(300)
    frame = pd.DataFrame({"image_id": range(1000, 3205, 7), "text": [*texts, *texts[:15]]})
    assert [one.message for one in found(frame, "duplicate-row")] == ["15 rows repeat an item, but differ in image_id"]


def test_the_address_of_a_page_about_a_video_is_no_input(tmp_path):
    assert severities(tmp_path, "https://example.org/video/{}", "url") == ["error", "error"]


def test_the_addresses_of_pictures_may_be_input(tmp_path):
    assert severities(tmp_path, "https://example.org/{}.png?width=80", "url") == ["warning", "warning"]


def test_the_role_key_says_that_ids_only_name_rows(tmp_path):
    assert severities(tmp_path, "{}", "image_id", roles={"image_id": "key"}) == ["error", "error"]


def test_ids_that_say_where_a_text_is_from_leave_no_doubt(tmp_path):
    assert severities(tmp_path, "scan{}.png", "source") == ["error", "error"]
    assert severities(tmp_path, "video_games_{}", "id") == ["error", "error"]


def test_the_id_of_a_text_that_is_shown_leaves_no_doubt():
    frame = pd.DataFrame({"questionID": [row // 2 for row in range(80)], "split": ["train"] * 60 + ["test"] * 20})
    frame["questionText"] = [questions(40)[number % 39] for number in frame["questionID"]]
    frame["answer"] = sentence_list(80, seed=3)
    assert [finding.severity for finding in found(frame, "split-leakage")] == ["error"]


def test_the_video_that_a_block_of_questions_is_about_is_no_label():
    frame = pd.DataFrame({"video_name": [f"v{row // 5}x" for row in range(150)], "question": questions(150)})
    assert reading(frame)[1]["item"] == {"video_name", "question"}
    assert first_sheet(frame).head.shape.main_item == "question"


def test_hundreds_of_blocks_are_only_guessed_to_be_classes():
    frame = pd.DataFrame({"scene": [f"v{row // 5}x" for row in range(1100)], "question": questions(1100)})
    assert [first_sheet(rows).spec.columns["scene"].guessed for rows in (frame[:500], frame)] == [False, True]


def test_the_key_of_one_file_is_no_input_where_some_of_its_values_repeat(tmp_path):
    texts = sentence_list(160)
    lines = [f"{row * 37}_{row % 3}\t{text}\t{['good', 'bad'][row % 2]}\n" for row, text in enumerate(texts)]
    conflict = f"9999_1\t{texts[0]}\tbad\n"
    write(tmp_path, {"train.tsv": "".join([*lines[:100], *lines[10:20], conflict]), "test.tsv": "".join(lines[100:])})
    assert [finding.severity for finding in found(tmp_path, "conflicting-label")] == ["error"]


@pytest.mark.parametrize(("ids", "text"), [("utterance_id", "utterance"), ("product_id", "product")])
def test_ids_that_a_text_does_not_replace_may_be_input(ids, text):
    frame = pd.DataFrame({"id": range(60), ids: [row * 7 % 40 for row in range(60)], text: sentence_list(60)})
    assert first_sheet(frame.assign(label=["good", "bad"] * 30)).spec.columns[ids].may_be_input


def test_the_names_of_pictures_are_no_answers():
    texts = sentence_list(60, words=20)
    frame = pd.DataFrame({"id": range(62), "caption": [*texts, texts[0], f"So {texts[1]}"]})
    frame["filename"] = [f"{row % 40 * 7}.jpg" for row in range(62)]
    assert first_sheet(frame).spec.columns["filename"].role == "meta"
    assert not found(frame, "conflicting-label")
    assert len(found(frame, "near-duplicate")) == 1
    assert not found(frame.rename(columns={"filename": "image"}), "near-duplicate")


def test_an_id_that_is_written_as_a_fraction_is_no_score():
    frame = pd.DataFrame({"first": sentence_list(), "second": sentence_list(seed=1)})
    assert not first_sheet(frame.assign(conv_id=[f"{row // 2 * 7}.5" for row in range(40)])).spec.with_role("label")
