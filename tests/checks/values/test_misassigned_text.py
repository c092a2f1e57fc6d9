import random

import pandas as pd
import pytest

from tests.making import check, found, quiz, rows, write


def moved(targets, sources, count=120):
    frame = quiz(count)
    frame.loc[targets, "reason"] = frame["reason"].iloc[sources].to_numpy()
    return frame


def about_the_question(*names):
    """A schema in which these columns are about the question."""
    columns = (f'{name} = {{ type = "text", about = "question" }}' for name in names)
    return "\n".join(["[columns]", 'question = { type = "text" }', *columns])


@pytest.mark.parametrize(("targets", "sources"), [(range(10, 25), range(80, 95)), (range(80, 95), range(10, 25))])
def test_the_copy_is_blamed_whether_it_comes_first_or_last(targets, sources):
    (finding,) = found(moved(list(targets), list(sources)), "misassigned-text")
    assert (finding.severity, finding.kind) == ("error", "copied")
    assert (rows([finding]), rows([finding], "related")) == ([n + 1 for n in targets], [n + 1 for n in sources])


@pytest.mark.parametrize("step", [1, -1, 2])
def test_a_shifted_block_and_its_fix(step):
    block = list(range(30, 50))
    (finding,) = found(moved(block, block[step:] + block[:step]), "misassigned-text")
    assert [edit.new for edit in finding.edits()] == quiz(120)["reason"][30:50].tolist()


def test_a_swap_far_apart_in_a_large_table():
    (finding,) = found(moved([5, 1400], [1400, 5], 1500), "misassigned-text")
    assert (finding.severity, rows([finding])) == ("warning", [6, 1401])


def test_a_sound_table_and_a_stock_phrase():
    frame = quiz(120)
    frame.loc[::15, "reason"] = "We refer the reader to our programme for the reasons."
    assert not found(quiz(120), "misassigned-text")
    assert not [finding for finding in found(frame, "misassigned-text") if finding.severity == "error"]


def test_texts_that_share_nothing_are_skipped_not_passed(tmp_path):
    schema = about_the_question("reason")
    write(tmp_path, {"t.csv": quiz().assign(reason=quiz(seed=9)["reason"]), "curate.toml": schema})
    assert check(tmp_path, "misassigned-text").status == "skipped"


def test_only_the_judged_columns_are_covered(tmp_path):
    schema = about_the_question("reason", "remark")
    write(tmp_path, {"t.csv": quiz().assign(remark=quiz(seed=9)["reason"]), "curate.toml": schema})
    result = check(tmp_path, "misassigned-text")
    assert [entry.columns for entry in result.covered] == [("question", "reason")]
    assert result.reason.startswith("remark cannot be judged")


def test_the_anchor_is_blamed_if_a_headline_stayed_with_the_other_texts(tmp_path):
    frame = quiz(120)
    words = frame["question"].str.split()
    frame = frame.assign(remark=words.str[8:].str.join(" "), headline=words.str[:4].str.join(" "))
    frame.loc[30:49, "question"] = frame["question"].iloc[[*range(31, 50), 30]].to_numpy()
    schema = about_the_question("reason", "remark", "headline")
    (finding,) = found(write(tmp_path, {"t.csv": frame, "curate.toml": schema}), "misassigned-text")
    assert (finding.kind, set(finding.cells.columns), rows([finding])) == ("anchor", {"question"}, [*range(31, 51)])


def test_a_block_scores_higher_than_a_swap_and_says_how_badly_it_fits():
    (block,) = found(moved(list(range(10, 25)), list(range(80, 95))), "misassigned-text")
    (swap,) = found(moved([5, 100], [100, 5]), "misassigned-text")
    assert 0 < swap.score < block.score < 1
    assert "of these texts match their question; in the rest of the table 100% do." in block.detail
    assert block.advice.options == ("reference",)


def test_mirrored_pairs_are_no_shift_but_moved_hypotheses_are():
    frame = quiz(400)[["question", "reason", "label"]].set_axis(["premise", "hypothesis", "label"], axis=1)
    shifted, mirrored = frame.copy(), frame.copy()
    shifted.loc[40:59, "hypothesis"] = frame.loc[41:60, "hypothesis"].to_numpy()
    mirrored.loc[40:59, "hypothesis"] = frame.loc[41:60, "premise"].to_numpy()
    # The shifted texts are also the premises of rows far away, as in a set that reuses its sentences.
    shifted.loc[350:369, ["premise", "hypothesis"]] = frame.loc[41:60, ["hypothesis", "premise"]].to_numpy()
    assert [finding.severity for finding in found(shifted, "misassigned-text")] == ["error"]
    assert not found(mirrored, "misassigned-text")


def test_a_turn_that_is_the_next_rows_history_has_not_slipped():
    frame = quiz(120)[["question", "label"]].rename(columns={"question": "text"})
    frame = frame.assign(history=frame["text"].shift(fill_value="Hello there, all of you."), speaker=["A", "B"] * 60)
    assert not found(frame.assign(dialogue_id=[row // 20 for row in range(120)]), "misassigned-text")


def test_a_few_copies_in_a_row_are_chance_in_a_column_that_reuses_its_texts():
    frame = moved(list(range(500, 506)), [520, 590, 540, 570, 530, 560], 600)
    assert [finding.severity for finding in found(frame, "misassigned-text")] == ["error"]
    frame.loc[100:199, "question"] = ("Once more: " + frame["question"][:100]).to_numpy()
    frame.loc[100:199, "reason"] = frame["reason"][:100].to_numpy()
    assert not [finding for finding in found(frame, "misassigned-text") if finding.severity == "error"]
    frame.loc[500:505, "reason"] = frame["reason"][300:306].to_numpy()
    assert rows(found(frame, "misassigned-text")) == list(range(501, 507))


@pytest.mark.parametrize(("fitting_in_seven", "errors"), [(0, 1), (3, 0)])
def test_reused_texts_that_fit_nearly_as_often_as_others_are_no_copied_block(fitting_in_seven, errors):
    frame = quiz(600)[["question", "reason"]].set_axis(["question", "answer"], axis=1)
    frame.loc[200::2, "answer"] = quiz(600, seed=1)["reason"][200::2]
    for row in range(20, 46):
        original = frame.loc[301 + 6 * row]
        frame.loc[row, "answer"] = original["answer"]
        if row % 7 < fitting_in_seven:
            frame.loc[row, "question"] = f"Once more: {original['question']}"
    assert len([one for one in found(frame, "misassigned-text") if one.severity == "error"]) == errors


def test_a_short_shift_among_loosely_related_pairs_is_a_warning():
    frame = quiz(1200)[["question", "reason", "label"]].set_axis(["premise", "hypothesis", "label"], axis=1)
    frame.loc[40:47, "hypothesis"] = frame.loc[41:48, "hypothesis"].to_numpy()
    assert [finding.severity for finding in found(frame, "misassigned-text")] == ["error"]
    frame.loc[500::2, "hypothesis"] = quiz(1200, seed=1)["reason"][500::2]
    assert [finding.severity for finding in found(frame, "misassigned-text")] == ["warning"]


@pytest.mark.parametrize(("references", "findings"), [(1, 1), (4, 0)])
def test_several_references_for_one_input_miss_it_together(references, findings):
    frame = quiz(1200)[["question", "reason"]].set_axis(["question", "answer"], axis=1)
    frame = frame.iloc[[row // references for row in range(1200)]].reset_index(drop=True)
    frame["answer"] += [f" Number {row}." for row in range(1200)]
    frame.loc[400::2, "answer"] = quiz(1200, seed=1)["reason"][400::2]
    frame.loc[40:79, "answer"] = frame.loc[240:279, "answer"].to_numpy()
    assert len([one for one in found(frame, "misassigned-text") if one.kind == "copied"]) == findings


def test_a_relation_that_one_of_many_small_files_shows_is_chance(tmp_path):
    def table(seed, reasons_from, count=60):
        return quiz(count, seed=seed).assign(reason=quiz(count, seed=reasons_from)["reason"].shift(1))

    write(tmp_path / "alone", {"a.csv": table(0, 0)})
    write(tmp_path / "many", {"a.csv": table(0, 0)} | {f"b{seed}.csv": table(seed, seed + 9) for seed in range(1, 6)})
    assert found(tmp_path / "alone", "misassigned-text")
    assert not found(tmp_path / "many", "misassigned-text")
    assert found(write(tmp_path / "many", {"a.csv": table(0, 0, count=200)}), "misassigned-text")


def test_a_shifted_block_is_found_in_a_small_table_of_pairs():
    frame = moved(list(range(20, 45)), list(range(21, 46)), count=80)
    pairs = frame[["question", "reason"]].set_axis(["premise", "hypothesis"], axis=1).assign(label=[0, 1] * 40)
    assert set(rows(found(pairs, "misassigned-text"))) == set(range(21, 46))


def test_a_single_text_that_may_be_input_need_not_fit_its_row():
    chance = random.Random(0)
    frame = moved([5, 100], [100, 5])[["question", "reason"]]
    frame = frame.assign(**{harm: chance.choices(["yes", "no", "unclear"], k=120) for harm in ("pain", "loss", "lie")})
    assert rows(found(frame.rename(columns={"reason": "explanation"}), "misassigned-text")) == [6, 101]
    assert not found(frame.rename(columns={"reason": "action"}), "misassigned-text")


def test_a_single_copy_is_passed_over_where_many_texts_serve_two_rows():
    frame = moved([5], [300], 400)
    assert rows(found(frame, "misassigned-text")) == [6]
    paraphrases = frame[100:160].assign(question=lambda rows: "Say again: " + rows["question"])
    assert not found(pd.concat([frame, paraphrases], ignore_index=True), "misassigned-text")


@pytest.mark.parametrize(("copied", "findings"), [(3, 0), (10, 1)])
def test_a_few_titles_need_not_fit_their_rows(copied, findings):
    frame = quiz(200)[["question", "label"]]
    titles = [" ".join(question.split()[:3]) for question in frame["question"]]
    titles[10 : 10 + copied] = titles[100 : 100 + copied]
    assert len(found(frame.assign(page_title=titles), "misassigned-text")) == findings


def test_a_text_that_its_row_quotes_is_in_place():
    frame = moved([5], [100])
    assert rows(found(frame, "misassigned-text")) == [6]
    frame.loc[5, "question"] += f" {' '.join(quiz(20, seed=7)['question'])} Or: {frame.at[5, 'reason']}"
    assert not found(frame, "misassigned-text")
