import pandas as pd
import pytest

from tests.making import check, exam, found, quiz, reading, rows, sentence_list, write


def edited(edit, label="yes"):
    frame = quiz(words=30)
    frame.loc[3, ["question", "label"]] = "It is true that 12 " + frame.at[3, "question"], "yes"
    frame.loc[50, ["question", "label"]] = edit(frame.at[3, "question"]), label
    return frame


def test_a_replaced_word():
    findings = found(edited(lambda text: text.replace(text.split()[9], "elephant")), "near-duplicate")
    assert (rows(findings), rows(findings, "related")) == ([51], [4])


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [("that", "how", "no"), ("12", "15", "yes"), ("is", "is not", "yes"), ("true", "false", "yes")],
)
def test_minimal_pairs_are_left_alone(old, new, label):
    assert not found(edited(lambda text: text.replace(old, new, 1), label), "near-duplicate")


def test_a_template_is_left_alone_and_not_covered():
    template = (
        "Imagine that you stand in a wide field and that a {} walks slowly towards you from the north. Is it an animal?"
    )
    words = quiz(80)["question"].str.split().str[3]
    frame = pd.DataFrame({"question": words.map(template.format), "label": "yes"})
    assert not found(frame, "near-duplicate")
    assert check(frame, "near-duplicate").covered == ()
    assert [entry.columns for entry in check(quiz(), "near-duplicate").covered] == [("question",)]


def test_a_paraphrase_needs_the_model():
    questions = [
        "How many legs does a spider have?",
        "What is the number of legs on a spider?",
        "How long do cats sleep?",
    ]
    frame = pd.DataFrame({"question": questions, "answer": ["8", "8", "15"]})
    assert not found(frame, "near-duplicate")
    assert [(rows([f]), f.evidence["kind"]) for f in found(frame, "near-duplicate", models=True)] == [
        ([2], "paraphrase")
    ]


def test_the_score_is_the_similarity_and_an_option_sets_its_least(tmp_path):
    frame = edited(lambda text: text.replace(text.split()[9], "elephant"))
    (finding,) = found(frame, "near-duplicate")
    assert 0.9 < finding.score == finding.evidence["score"] < 0.99
    for least, expected in [(0.75, [51]), (0.9, [51]), (0.99, []), (1, [])]:
        write(tmp_path, {"t.csv": frame, "curate.toml": f"[rules.near-duplicate]\nmin_similarity = {least}"})
        assert rows(found(tmp_path, "near-duplicate")) == expected


@pytest.mark.parametrize(("least", "expected"), [(0.5, [2, 4]), (0.95, [2]), (1, [])])
def test_an_option_sets_the_least_cosine_of_a_paraphrase(tmp_path, least, expected):
    questions = [
        "How many legs does a spider have?",
        "What is the number of legs on a spider?",
        "How long do cats sleep?",
        "For how many hours a day is a kitten usually asleep?",
    ]
    frame = pd.DataFrame({"question": questions, "answer": ["8", "8", "15", "15"]})
    write(tmp_path, {"t.csv": frame, "curate.toml": f"[rules.near-duplicate]\nmin_paraphrase_cosine = {least}"})
    assert rows(found(tmp_path, "near-duplicate", models=True)) == expected


def test_equal_questions_whose_passages_differ_are_not_quoted_as_different():
    frame = exam().assign(passage=sentence_list(seed=5, words=40))
    copy = frame.iloc[3].to_dict()
    copy["passage"] = copy["passage"].rpartition(" ")[0] + " elephant."
    (finding,) = found(pd.concat([frame, pd.DataFrame([copy])]), "near-duplicate")
    assert "and differ elsewhere in the item" in finding.detail


def test_a_run_of_one_word_does_not_make_two_items_alike():
    frame = quiz().assign(label="yes")
    frame.loc[[3, 9], "question"] = ["@USER " * 30 + "Cute", "@USER " * 31 + "Did I?"]
    frame.loc[[20, 30], "question"] = [mentions * "@USER " + frame.at[20, "question"] for mentions in (3, 5)]
    assert rows(found(frame, "near-duplicate")) == [31]


def test_a_file_that_rewords_another_is_one_finding(tmp_path):
    north, south = quiz(words=30), quiz(seed=1, words=30)
    south.loc[:19, "question"], south["label"] = "Please " + north["question"][:20], north["label"]
    (finding,) = found(write(tmp_path, {"north.csv": north, "south.csv": south}), "near-duplicate")
    assert rows([finding]) == [*range(1, 21)]


def test_one_task_with_two_different_bugs_is_no_near_copy():
    code = [f"def task_{row}(values):\n    total = sum(values) + {row}\n    return total\n" for row in range(40)]
    frame = pd.DataFrame({"description": sentence_list(words=60), "buggy_code": code, "oracle_code": code})
    frame.loc[20] = frame.at[3, "description"], code[3].replace("return total", "return the total"), code[3]
    frame.loc[30] = "Please " + frame.at[8, "description"], code[8], code[8]
    assert reading(frame)[1]["answer"] == {"oracle_code"}
    assert rows(found(frame, "near-duplicate")) == [31]


def test_items_without_code_that_differ_only_in_a_shared_instruction():
    frame = pd.DataFrame({"instruction": sentence_list(4) * 10, "input": sentence_list(seed=1, words=30)})
    frame.loc[30] = "Please " + frame.at[3, "instruction"], frame.at[3, "input"]
    assert rows(found(frame, "near-duplicate")) == [31]


def test_a_prompt_that_adds_a_request_to_another_is_no_copy_of_it():
    prompts = sentence_list(words=50)
    prompts[9] = f"{prompts[3]} Use exactly three bullet points, all in capitals."
    prompts[20] = f"{prompts[5]} Thank you."
    assert rows(found(pd.DataFrame({"instruction": prompts}), "near-duplicate")) == [21]
    assert rows(found(pd.DataFrame({"text": prompts}), "near-duplicate")) == [10, 21]


def test_many_near_copies_among_turns_are_one_finding():
    texts = sentence_list(300, words=24)
    texts[200:215] = [text.replace(" ", " the ", 1) for text in texts[:15]]
    turns = pd.DataFrame({"text": texts, "speaker": ["Ann", "Bo"] * 150, "turn_id": [*range(6)] * 50})
    assert [len(finding.cells) for finding in found(turns, "near-duplicate")] == [15]
    assert len(found(turns[["text"]], "near-duplicate")) == 15


@pytest.mark.parametrize(("words", "expected"), [(20, []), (60, [41])])
def test_without_labels_only_a_long_program_is_a_near_copy_of_one_with_another_name(words, expected):
    def program(name, text):
        return f"def {name}(x):\n" + "".join(f"    {word}()\n" for word in text[:-1].split()) + "    return\n"

    bodies = sentence_list(words=words)
    frame = pd.DataFrame({"code": [*(program("encode", body) for body in bodies), program("decode", bodies[0])]})
    assert rows(found(frame, "near-duplicate")) == expected
    assert rows(found(frame.assign(label=[row % 2 for row in frame.index]), "near-duplicate")) == [41]
