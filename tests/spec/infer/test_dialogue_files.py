import pandas as pd
import pytest

from tests.making import alarms, first_sheet, found, sentence_list, write


def dialogue(number, turns=8):
    said = ["Hi there!", "?", *sentence_list(turns - 2, seed=number)]
    speakers = [f"user{turn % 2 + 1}" for turn in range(turns)]
    return pd.DataFrame({"docIdx": [(number + turn // 3) % 3 for turn in range(turns)], "text": said, "uid": speakers})


def dialogues():
    files = {f"{split}/{number}.jsonl": dialogue(number) for number, split in enumerate(["train"] * 9 + ["test"] * 3)}
    return files | {"train/short.jsonl": dialogue(20, turns=4)}


def test_stock_turns_and_speakers_are_no_fault_where_each_file_is_a_dialogue(tmp_path):
    assert alarms(write(tmp_path, dialogues())) == []


@pytest.mark.parametrize("turns", [[0, 3], [0, 3, 4], list(range(8))])
def test_a_dialogue_in_two_splits_is_one_error(tmp_path, turns):
    copies = dict.fromkeys(["train/30.jsonl", "test/copy.jsonl"], dialogue(30).loc[turns])
    findings = found(write(tmp_path, dialogues() | copies), "split-leakage")
    (error,) = (finding for finding in findings if finding.severity == "error")
    assert "turn for turn" in error.message
    assert set(error.cells.files) == {"test/copy.jsonl"}


def test_a_dialogue_that_ends_after_the_usual_greetings_is_no_certain_leak(tmp_path):
    files = {file: frame.replace("?", "Hello, how can I help you?") for file, frame in dialogues().items()}
    files |= dict.fromkeys(["train/30.jsonl", "test/31.jsonl"], files["train/0.jsonl"][:2])
    assert [one.severity for one in found(write(tmp_path, files), "split-leakage")] == ["info"]


def test_dialogues_that_are_numbered_alike_in_each_split_are_no_folds(tmp_path):
    files = {f"train/{number}.jsonl": dialogue(number) for number in range(8)}
    files |= {f"test/{number}.jsonl": dialogue(1 - number) for number in range(2)}
    errors = [one for one in found(write(tmp_path, files), "split-leakage") if one.severity == "error"]
    assert {file for error in errors for file in error.cells.files} == {"test/0.jsonl", "test/1.jsonl"}


def test_one_long_turn_in_two_dialogues_is_no_certain_leak(tmp_path):
    files = dialogues()
    files["test/10.jsonl"].loc[4, "text"] = files["train/1.jsonl"].at[4, "text"]
    assert [one.severity for one in found(write(tmp_path, files), "split-leakage") if one.severity != "info"] == [
        "warning"
    ]


def test_parties_that_do_not_take_turns_leave_a_leak_certain(tmp_path):
    files = dialogues()
    files["test/10.jsonl"].loc[4] = files["train/1.jsonl"].loc[4]
    in_blocks = {file: frame[2:].sort_values("uid").drop(columns="docIdx") for file, frame in files.items()}
    assert [one.severity for one in found(write(tmp_path, in_blocks), "split-leakage")] == ["error"]


def test_a_given_role_undoes_the_reading(tmp_path):
    assert first_sheet(write(tmp_path, dialogues())).head.shape.has_one_row_a_turn
    assert not first_sheet(tmp_path, roles={"uid": "meta"}).head.shape.has_one_row_a_turn


@pytest.mark.parametrize(
    ("letters", "speakers"), [("gfgfgfgf", ["column_1"]), ("aabbbaab", ["column_1"]), ("yynnnyyn", [])]
)
def test_two_initials_are_speakers_if_they_alternate_or_are_a_and_b(tmp_path, letters, speakers):
    for file, frame in dialogues().items():
        lines = (f"{letters[row]}\t{text}\t{['ask', 'tell'][row % 3 > 0]}\n" for row, text in frame["text"].items())
        write(tmp_path, {file.replace(".jsonl", ".tsv"): "".join(lines)})
    assert first_sheet(tmp_path).spec.holding("speakers") == speakers


@pytest.mark.parametrize(
    ("letters", "severity"), [("ABBBAABA", "error"), ("TFTFTFTF", "error"), ("ABABABAB", "warning")]
)
def test_letters_beside_texts_without_stock_turns_hide_no_leak(tmp_path, letters, severity):
    for number, split in enumerate(["train"] * 9 + ["test"] * 3):
        texts = sentence_list(8, seed=number)
        texts[2] = "The battery died within a week." if number in (0, 11) else texts[2]
        lines = (f"{letters[row]}\t{text}\t{['books', 'toys'][row % 3 > 0]}\n" for row, text in enumerate(texts))
        write(tmp_path, {f"{split}/{number}.tsv": "".join(lines)})
    assert [one.severity for one in found(tmp_path, "split-leakage")] == [severity]


def test_readers_in_a_fixed_order_are_no_dialogue(tmp_path):
    files = {file: frame.assign(uid=[f"user{row % 4}" for row in frame.index]) for file, frame in dialogues().items()}
    assert not first_sheet(write(tmp_path, files)).spec.holding("speakers")


@pytest.mark.parametrize(("vary", "speakers"), [(True, ["column_1"]), (False, [])])
def test_codes_are_speakers_if_they_vary_from_file_to_file(tmp_path, vary, speakers):
    for number, (file, frame) in enumerate(dialogues().items()):
        lines = (
            f"me{row // 3 + number * vary}\t{text}\t{['ask', 'tell'][row % 3 > 0]}\n"
            for row, text in frame["text"].items()
        )
        write(tmp_path, {file.replace(".jsonl", ".tsv"): "".join(lines)})
    assert first_sheet(tmp_path).spec.holding("speakers") == speakers


def test_folds_of_turns_stay_folds(tmp_path):
    parts = [dialogue(number, turns=20).drop(columns="docIdx") for number in range(5)]
    for number, held_out in enumerate(parts):
        train = pd.concat([part for part in parts if part is not held_out])
        write(tmp_path, {f"train_{number}.csv": train, f"test_{number}.csv": held_out})
    assert "error" not in {one.severity for one in found(tmp_path, "split-leakage")}
