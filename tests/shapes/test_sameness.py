"""When each shape takes two rows for a repeat, for a conflict, or for neither."""

import pandas as pd
import pytest

from tests.making import alarms, chats, check, conll, exam, found, questions, sentence_list, write

RULES = "duplicate-row,conflicting-label"
REPEAT = [("duplicate-row", "warning")]
CONFLICT = [("conflicting-label", "error")]
POSSIBLE_CONFLICT = [("conflicting-label", "warning")]
QUESTIONS, TEXTS = questions(), sentence_list(seed=1, words=20)


def alarms_on_copy(frame, **changes):
    """What is found once the first row is added again, with these cells changed."""
    return alarms(pd.concat([frame, pd.DataFrame([frame.iloc[0].to_dict() | changes])]), select=RULES)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("$1,000", "1000", REPEAT),
        ("1/2", "0.5", REPEAT),
        ("12", "13", CONFLICT),
        ("Paris", "paris.", REPEAT),
        ("Mumbai", "Bombay", POSSIBLE_CONFLICT),
        ("Yes", "No", CONFLICT),
        ("Yes", "True", POSSIBLE_CONFLICT),
        ("Ja", "Nein", CONFLICT),
        ("A", "B", CONFLICT),
        ("1990-05-01", "1991-06-03", CONFLICT),
        ("CWE-20", "CWE-787", CONFLICT),
        ("3 km", "4 km", CONFLICT),
        ("1.5 km", "1.50 km", []),
        ("2 and 5", "5 and 2", []),
        ("3pm", "15:00", POSSIBLE_CONFLICT),
        ("Paris", "Paris, France", []),
        ("2", "two", POSSIBLE_CONFLICT),
        ("USA", "United States", POSSIBLE_CONFLICT),
        ("1/3", "0.33", REPEAT),
        ("50%", "0.5", POSSIBLE_CONFLICT),
        ("Add them. #### 7", "Count on.\n#### 7", REPEAT),
        ("So it is \\boxed{7}.", "So it is \\boxed{8}.", CONFLICT),
        (TEXTS[0], TEXTS[0], REPEAT),
        (TEXTS[0], TEXTS[1], []),
    ],
)
def test_open_answers(first, second, expected):
    frame = pd.DataFrame({"question": QUESTIONS, "answer": [first, *(text.split()[1] for text in TEXTS[1:])]})
    assert alarms_on_copy(frame, answer=second) == expected


@pytest.mark.parametrize(("score", "expected"), [(4.857, REPEAT), (3.5, POSSIBLE_CONFLICT), (0.5, CONFLICT)])
def test_scores_near_each_other_agree(score, expected):
    frame = pd.DataFrame({"sentence1": QUESTIONS, "sentence2": TEXTS, "score": [5 - row / 8 for row in range(40)]})
    assert alarms_on_copy(frame, score=score) == expected
    assert alarms_on_copy(frame, score=score, sentence2=TEXTS[1]) == []


def test_several_labels_are_the_same_in_any_order():
    frame = pd.DataFrame({"text": TEXTS, "labels": [["joy", "fear"], ["anger"]] * 20})
    assert (alarms_on_copy(frame, labels=["fear", "joy"]), alarms_on_copy(frame, labels=["joy"])) == (REPEAT, CONFLICT)


def test_choices_are_the_same_in_any_order():
    frame = exam()
    choices, answer = frame.at[0, "choices"], frame.at[0, "answer"]
    assert alarms_on_copy(frame, choices=choices[::-1], answer=3 - answer) == REPEAT
    assert alarms_on_copy(frame, choices=choices[::-1]) == CONFLICT


def test_programs_that_differ_in_indentation_are_different_items():
    programs = ["for i in range(2):\n    x = i\n    print(x)", "for i in range(2):\n    x = i\nprint(x)"]
    assert alarms(pd.DataFrame({"question": programs, "answer": ["0 1", "1"]}), select=RULES) == []


def test_a_conversation_with_another_reply_is_no_repeat():
    frame = pd.DataFrame({"messages": chats()})
    *start, _ = frame.at[0, "messages"]
    assert alarms_on_copy(frame) == REPEAT
    assert alarms_on_copy(frame, messages=[*start, {"role": "assistant", "content": "No."}]) == []


def test_a_preference_both_ways_is_a_conflict():
    frame = pd.DataFrame({"prompt": QUESTIONS, "chosen": TEXTS, "rejected": TEXTS[::-1]})
    assert alarms_on_copy(frame, chosen=TEXTS[-1], rejected=TEXTS[0]) == CONFLICT
    assert alarms_on_copy(frame, rejected=TEXTS[5]) == []


def test_rows_that_differ_in_a_possible_input_are_no_certain_conflict_or_leak(tmp_path):
    frame = pd.DataFrame(
        {"question": QUESTIONS, "city": [text.split()[1] for text in TEXTS], "label": ["yes", "no"] * 20}
    )
    assert (alarms_on_copy(frame, label="no"), alarms_on_copy(frame, label="no", city="Rome")) == (
        CONFLICT,
        POSSIBLE_CONFLICT,
    )
    write(tmp_path, {"train.csv": frame, "test.csv": pd.concat([frame[:1], frame[1:2].assign(city="Rome")])})
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == ["error", "warning"]


def test_a_column_that_explains_the_conflicts_is_part_of_the_item_and_a_random_one_is_not():
    frame = pd.DataFrame({"question": QUESTIONS + QUESTIONS[:6], "numbers": [f"{n} {n + 3}" for n in range(46)]})
    frame = frame.assign(answer=range(3, 95, 2))
    assert alarms(pd.concat([frame, frame[10:16]]), select="conflicting-label") == []
    assert alarms(pd.concat([frame, frame[10:16].assign(numbers="0 0")]), select="conflicting-label") != []


@pytest.mark.parametrize("by_line", [False, True])
def test_answers_in_another_file_count(tmp_path, by_line):
    items = pd.DataFrame({"id": [f"q{row}" for row in range(41)], "question": [*QUESTIONS, QUESTIONS[0]]})
    labels = ["yes", "no"] * 20 + ["no"]
    answers = (
        {"test-labels.lst": "\n".join(labels)} if by_line else {"answers/gold.csv": items[["id"]].assign(label=labels)}
    )
    assert alarms(write(tmp_path, {"test.jsonl": items, **answers}), select=RULES) == CONFLICT


def test_a_sentence_of_a_conll_file_leaks_whole_and_has_no_fix(tmp_path):
    write(tmp_path, {"train.conll": conll(TEXTS[:30]), "test.conll": conll(TEXTS[29:])})
    (finding,) = found(tmp_path, "split-leakage")
    assert (finding.severity, finding.file, list(finding.cells.rows), finding.fix) == (
        "error",
        "test.conll",
        [1],
        "none",
    )


def test_a_sample_of_another_file_is_one_piece_of_information(tmp_path):
    train, test = exam(), exam(seed=5)
    write(tmp_path, {"train.jsonl": train, "test.jsonl": test, "all.jsonl": pd.concat([train, test])})
    findings = found(tmp_path, f"{RULES},split-leakage,near-duplicate")
    assert [(finding.severity, finding.file) for finding in findings] == [("info", "all.jsonl")]


@pytest.mark.parametrize("train", ["train.jsonl", "train_v2.json", "train-00000-of-00001.jsonl"])
def test_a_test_split_that_copies_the_training_split_still_leaks(tmp_path, train):
    write(tmp_path, {train: exam(), "test_public.jsonl": exam()[:20]})
    assert alarms(tmp_path, select="split-leakage") == [("split-leakage", "error")] * 20


def test_a_file_without_choices_keeps_its_own_shape(tmp_path):
    open_questions = exam(seed=5).assign(choices=None, answer=range(100, 140))
    assert alarms(write(tmp_path, {"a.jsonl": exam(), "b.jsonl": exam(seed=9), "c.jsonl": open_questions})) == []


def test_pairs_leak_whatever_their_columns_are_called(tmp_path):
    train = pd.DataFrame({"premise": TEXTS, "hypothesis": QUESTIONS, "label": ["yes", "no"] * 20})
    write(tmp_path, {"train.csv": train, "test.csv": train[:1].set_axis(["sentence1", "sentence2", "label"], axis=1)})
    assert alarms(tmp_path, select="split-leakage") == [("split-leakage", "error")]


def test_preferences_without_a_column_of_prompts_leak(tmp_path):
    rejected = [[*chat[:-1], {"role": "assistant", "content": "No."}] for chat in chats()]
    pairs = pd.DataFrame({"chosen": chats(), "rejected": rejected})
    write(tmp_path, {"train.jsonl": pairs[:15], "test.jsonl": pairs[14:]})
    assert alarms(tmp_path, select="split-leakage") == [("split-leakage", "error")]


def test_initials_are_no_letters_of_choices():
    frame = exam().assign(
        answer=lambda frame: [row[at] for row, at in zip(frame["choices"], frame["answer"], strict=True)]
    )
    frame.at[0, "choices"], frame.at[0, "answer"] = ["A. Lincoln", "B. Lincoln", "G. Washington"], "B. Lincoln"
    frame.at[1, "choices"], frame.at[1, "answer"] = ["A. Lincoln", "B. Obama"], "B. Obama"
    assert alarms(frame) == []


def test_one_line_that_two_files_share_does_not_hide_a_leak(tmp_path):
    liked, disliked, tested = (sentence_list(seed=seed) for seed in (7, 8, 9))
    disliked[0], tested[3], tested[4] = liked[0], liked[5], disliked[6]
    files = {"train_pos.txt": liked, "train_neg.txt": disliked, "test.txt": tested}
    write(tmp_path, {name: "\n".join(lines) for name, lines in files.items()})
    assert len(found(tmp_path, "split-leakage")) == 2


def test_a_graded_edition_of_binary_labels_is_no_repeat(tmp_path):
    graded = pd.DataFrame({"text": TEXTS, "label": [0, 1, 2, 3] * 10})
    assert (
        alarms(write(tmp_path, {"graded.csv": graded, "binary.csv": graded.assign(label=graded["label"] // 2)})) == []
    )


@pytest.mark.parametrize("labels", [["neg"] * 40, ["pos"] * 39 + ["odd"]])
def test_a_copy_with_other_labels_is_no_graded_edition(tmp_path, labels):
    frame = pd.DataFrame({"text": TEXTS, "label": "pos"})
    assert alarms(write(tmp_path, {"a.csv": frame, "b.csv": frame.assign(label=labels)}), select=RULES) == REPEAT


def test_the_documents_that_a_conll_split_was_joined_from_are_no_leaks(tmp_path):
    files = {"train.conll": TEXTS, "ruling.conll": TEXTS[:20], "appeal.conll": TEXTS[20:]}
    assert alarms(write(tmp_path, {name: conll(texts, " ") for name, texts in files.items()})) == []


def test_a_held_out_file_that_is_partly_in_train_has_leaks(tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "label": ["yes", "no"] * 20})
    write(tmp_path, {"train.csv": frame[:30], "heldout.csv": frame[16:]})
    assert alarms(tmp_path, select="split-leakage") == [("split-leakage", "error")] * 14


@pytest.mark.parametrize("wording", ["{}", "Does the ligand {} give a good yield here?"])
def test_case_counts_in_the_formula_of_a_molecule(wording):
    molecules = ["Oc1ccccc1", "OC1CCCCC1", *(f"N{'C' * size}O" for size in range(1, 29))]
    frame = pd.DataFrame({"input": map(wording.format, molecules), "label": ["yes", "no"] * 15})
    assert not found(frame, "conflicting-label")
    frame.loc[1, "input"] = frame.at[0, "input"].replace("Does", "does ").rstrip("?")
    assert len(found(frame, "conflicting-label")) == 1


@pytest.mark.parametrize("name", ["input", "smiles"])
def test_a_column_of_molecules_is_no_prose(name):
    molecules = ["CC(C)CCO", "CCC(C)CO", "CCCCCO", "C/C(=C\\n1cncn1)O", *(f"NC(=O){'C' * n}O" for n in range(1, 27))]
    frame = pd.DataFrame({"id": range(30), name: molecules, "label": ["yes", "no"] * 15})
    assert alarms(frame, roles={name: "item"}) == []


def test_similar_molecules_are_no_near_copies():
    ring = "OC1N=C(c2ccccc2{})c3cc(Cl)ccc3NC1=O"
    molecules = [ring.format(""), ring.format("Cl"), *(f"NC(=O){'C' * size}O" for size in range(1, 29))]
    frame = pd.DataFrame({"id": range(30), "name": ["oxazepam", "lorazepam", *sentence_list(28, words=2)]})
    frame = frame.assign(smiles=molecules, label=["yes", "yes"] + ["yes", "no"] * 14)
    assert not found(frame, "near-duplicate", roles={"name": "item", "smiles": "item"})


def test_molecules_are_no_working():
    frame = pd.DataFrame({"question": questions(30), "answer": [f"NC(=O){'C' * size}O" for size in range(1, 31)]})
    assert check(frame, "false-working").status == "skipped"


def test_near_copies_are_not_sought_among_bare_molecules():
    frame = pd.DataFrame({"input": [f"NC(=O){'C' * size}O" for size in range(1, 31)], "label": ["yes", "no"] * 15})
    assert check(frame, "near-duplicate").status == "skipped"
