import pandas as pd

from tests.making import check, conll, found, quiz, rows, sentence_list, write


def test_a_repeat_under_another_id_and_in_another_case():
    frame = quiz()
    frame.loc[50, ["question", "label"]] = frame.at[3, "question"].upper().rstrip("?"), frame.at[3, "label"]
    findings = found(frame, "duplicate-row")
    assert (rows(findings), rows(findings, "related")) == ([51], [4])


def test_other_choices_or_another_sign_make_another_item():
    questions = ["Which of these is a mammal?"] * 2 + [
        "What is 2 + 3 in all?",
        "What is 2 - 3 in all?",
        "What is 2.5 doubled?",
        "What is 25 doubled?",
    ]
    choices = [["cat", "carp"], ["cow", "crow"]] + [["5", "-1"]] * 4
    assert not found(pd.DataFrame({"question": questions, "choices": choices, "answer": 0}), "duplicate-row")


def test_without_prose_single_words_are_items_and_bare_labels_are_not():
    labels = quiz()[["id", "label"]]
    frame = labels.assign(term=quiz()["question"].str[:30].str.replace(" ", ""))
    frame.loc[40, ["term", "label"]] = frame.loc[2, ["term", "label"]].to_numpy()
    assert rows(found(frame, "duplicate-row")) == [41]
    assert not found(labels, "duplicate-row") + found(labels[["label"]], "duplicate-row")


def test_items_and_labels_are_covered_but_not_a_table_of_bare_labels():
    assert [entry.columns for entry in check(quiz(), "duplicate-row").covered] == [("question", "label")]
    assert check(quiz()[["label"]], "duplicate-row").covered == ()


def test_a_normalised_version_of_a_conll_file_is_an_edition(tmp_path):
    texts = sentence_list(100, words=14)
    normalised = [text if at % 5 == 0 else text.replace(text.split()[3], "word", 1) for at, text in enumerate(texts)]
    normalised[1] += " too"
    write(tmp_path, {"dev.conll": conll(texts), "dev_norm.conll": conll(normalised)})
    assert [one.severity for one in found(tmp_path, "duplicate-row")] == ["info"]
    write(tmp_path, {"dev_norm.conll": conll(normalised[::-1])})
    assert {one.severity for one in found(tmp_path, "duplicate-row")} == {"warning"}


def test_many_repeated_headings_are_one_warning():
    frame = quiz(200).assign(label="yes")
    frame.loc[:23, "question"] = [f"{sentence.split()[0]} heading:" for sentence in sentence_list(12)] * 2
    frame.loc[150, "question"] = frame.at[100, "question"]
    assert sorted(rows([finding]) for finding in found(frame, "duplicate-row")) == [[*range(13, 25)], [151]]


def test_the_parts_of_a_merged_file_are_information_and_overlapping_copies_are_not(tmp_path):
    frame = quiz(100)
    merged = write(tmp_path / "merged", {"north.csv": frame[:90], "south.csv": frame[90:], "world.csv": frame})
    copied = write(tmp_path / "copied", {"north.csv": frame[:99], "south.csv": frame[80:], "world.csv": frame})
    assert [finding.severity for finding in found(merged, "duplicate-row")] == ["info", "info"]
    assert [finding.severity for finding in found(copied, "duplicate-row")] == ["warning", "warning"]


def test_raters_who_agree_are_one_finding_where_others_disagree():
    labels = ["yes", "no"] * 85 + ["yes", "yes"] * 15
    frame = pd.DataFrame({"text": [text for text in sentence_list(100) for _ in "12"], "label": labels})
    (finding,) = found(frame, "duplicate-row")
    assert finding.message == "15 rows repeat an item and its label, as if several people had judged each"


def test_long_answers_with_the_same_words_in_another_order_are_no_repeat():
    frame = pd.DataFrame({"question": sentence_list(), "answer": sentence_list(seed=1)})
    frame.loc[[4, 5, 6], "question"] = frame.at[4, "question"]
    frame.loc[[4, 5, 6], "answer"] = [
        "Ann gave Bo three red pens.",
        "Bo gave Ann three red pens.",
        "Ann gave Bo three red pens!",
    ]
    assert rows(found(frame, "duplicate-row")) == [7]


def test_a_quoted_mark_tells_two_items_apart():
    texts = [*sentence_list(), "Split the line at each ':' in it", "Split the line at each ';' in it"]
    assert not found(pd.DataFrame({"text": texts}), "duplicate-row")
    assert rows(found(pd.DataFrame({"text": [*texts, "Split the line at each ‘;’ in it"]}), "duplicate-row")) == [43]


def test_the_question_is_quoted_and_not_the_instruction_that_all_rows_share():
    table = quiz()[["question", "reason"]].rename(columns={"reason": "answer"})
    table.loc[9] = table.loc[3]
    table.insert(0, "instruction", "Answer the following question in one sentence.")
    (finding,) = found(table, "duplicate-row")
    assert table.at[3, "question"][:40] in finding.detail


def test_exact_copies_among_rows_that_lack_a_text_are_found_in_any_order():
    pairs = pd.DataFrame({"premise": sentence_list(), "hypothesis": sentence_list(seed=1), "label": ["yes", "no"] * 20})
    pairs["setting"] = list("abcde") * 8
    pairs.loc[[4, 6, 16], ["premise", "hypothesis"]] = pairs.at[4, "premise"], ""
    assert rows(found(pairs, "duplicate-row")) == [17]


def test_two_files_of_one_record_each_are_no_editions(tmp_path):
    records = quiz(12).to_dict("records")
    records[9] |= {name: records[0][name] for name in ("question", "label")}
    write(tmp_path, {f"train/train_{number}.jsonl": [record] for number, record in enumerate(records)})
    assert [finding.severity for finding in found(tmp_path, "duplicate-row")] == ["warning"]


def test_two_versions_of_a_text_that_keep_a_third_of_its_sentences_are_one_finding(tmp_path):
    raw, changed = sentence_list(300), sentence_list(300, seed=1)
    normalised = [other if row % 3 else text for row, (text, other) in enumerate(zip(raw, changed, strict=True))]
    normalised = [text for row, text in enumerate(normalised) if row % 30 != 1]
    write(tmp_path, {"a.csv": pd.DataFrame({"text": raw}), "b.csv": pd.DataFrame({"text": normalised})})
    assert [finding.message for finding in found(tmp_path, "duplicate-row")] == ["b.csv shares 100 items with a.csv"]
