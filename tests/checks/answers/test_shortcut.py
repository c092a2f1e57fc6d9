import pandas as pd
import pytest

from tests.making import exam, found, sentence_list, write

EXAM = exam(300)
LABELS = ["entailment", "contradiction"] * 150
PREMISES, HYPOTHESES = sentence_list(300), sentence_list(300, seed=1)
NEGATED = [f"Not {text}" if label == "contradiction" else text for text, label in zip(HYPOTHESES, LABELS, strict=True)]


def probes(data):
    return {finding.evidence["probe"] for finding in found(data, "shortcut")}


def with_right_choice(change, frame=EXAM):
    rows = zip(frame["choices"], frame["answer"], strict=True)
    return frame.assign(
        choices=[[change(text) if at == right else text for at, text in enumerate(row)] for row, right in rows]
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_sound_exam_has_none(seed):
    assert probes(exam(300, seed)) == set()


def test_a_frequent_position_with_its_figures():
    (finding,) = found(EXAM.assign(answer=[2] * 100 + [0, 1, 2, 3] * 50), "shortcut")
    assert finding.message == "Always picking choice 3 gets 50% right, where chance is 25%"
    assert finding.evidence["interval"] == pytest.approx([0.442, 0.558], abs=0.001)


def test_length_and_words_of_the_right_choice():
    assert "length" in probes(with_right_choice(lambda text: text * 4))
    assert "choices" in probes(with_right_choice(lambda text: f"{text} a"))


def test_where_the_question_never_changes_the_choices_are_the_task():
    assert probes(with_right_choice(lambda text: f"{text} is right").assign(question="Which one is right?")) == set()


def test_a_stock_option_is_counted_across_files_and_wordings(tmp_path):
    files = {}
    for seed, wording in enumerate(["All of the above.", "all of these", "All of the above"]):
        frame = exam(100, seed)
        files[f"subject{'abc'[seed]}.jsonl"] = pd.concat(
            [with_right_choice(lambda _, w=wording: w, frame[:20]), frame[20:]]
        )
    (finding,) = (one for one in found(write(tmp_path, files), "shortcut") if one.evidence["probe"] == "stock option")
    assert finding.evidence["items"] == 60 and "“all of the above”" in finding.message


def test_one_text_of_a_pair():
    (finding,) = found(pd.DataFrame({"premise": PREMISES, "hypothesis": NEGATED, "label": LABELS}), "shortcut")
    assert "only the words of hypothesis" in finding.message and finding.evidence["chance"] == 0.5


def test_a_text_that_recurs_with_its_label_is_no_shortcut():
    assert probes(pd.DataFrame({"claim": HYPOTHESES[:60] * 5, "evidence": PREMISES, "label": LABELS})) == set()


def test_a_title_may_show_its_texts_sentiment():
    assert probes(pd.DataFrame({"title": NEGATED, "text": PREMISES, "label": ["good", "bad"] * 150})) == set()


def test_known_shortcuts_and_traps(data):
    def by_file(path):
        return {(one.file, one.evidence["probe"]) for one in found(data / path, "shortcut")}

    bbh = by_file("benchmarks/bbh")
    assert ("movie_recommendation.json", "choices") in bbh
    assert not [file for file, _ in bbh if file.startswith(("logical_deduction", "tracking", "hyperbaton"))]
    assert by_file("responses/mmlu/items") == {("test.csv", "stock option")}
    assert {probe for _, probe in by_file("claims/creak")} == {"one text"}
    assert by_file("claims/factcheck_bench") == set()


def test_the_chosen_reply_is_always_the_shorter():
    pairs = pd.DataFrame({"prompt": sentence_list(300, seed=2), "chosen": PREMISES, "rejected": HYPOTHESES})
    assert not found(pairs, "shortcut")
    (finding,) = found(pairs.assign(rejected=pairs["rejected"] + " " + pairs["prompt"]), "shortcut")
    assert finding.message == "Picking the shorter of the two gets 100% right, where chance is 50%"
    assert found(pairs.assign(rejected=pairs["rejected"] + " " + pairs["prompt"]).drop(columns="prompt"), "shortcut")


def test_the_lengths_of_minimal_pairs_are_not_probed():
    assert not found(
        pd.DataFrame({"sentence_good": PREMISES, "sentence_bad": [f"Not {one}" for one in PREMISES]}), "shortcut"
    )
