"""An item is shown as its shape would show it."""

import pandas as pd

import curation
from curation.repair import make_plan
from curation.repair.cells import TableRow
from curation.review.page.item_view import item_view, with_differences_from
from tests.making import chats, exam, questions, sentence_list, write


def view_of(source, row=1, file="dataframe", **options):
    audit = curation.validate(source, models=False, select="empty-table", **options).datasets[0]
    return {field.name: field for field in item_view(make_plan(audit, []), TableRow(file, row))}


def marked_in(field):
    return [text for piece in field.pieces for is_marked, text in piece.text if is_marked]


def test_a_question_comes_before_its_choices_and_the_right_one_is_ticked():
    frame = exam()[["answer", "choices", "question"]]
    view = view_of(frame)
    assert list(view) == ["question", "choices", "answer"]
    assert [piece.plain_text for piece in view["choices"].pieces] == frame.choices[0]
    assert [piece.is_right for piece in view["choices"].pieces].index(True) == frame.answer[0]


def test_a_conversation_is_shown_as_turns():
    pieces = view_of(pd.DataFrame({"messages": chats()}))["messages"].pieces
    assert [(piece.label, piece.plain_text) for piece in pieces] == [tuple(turn.values()) for turn in chats()[0]]


def test_a_span_is_marked_where_its_offset_points():
    passages = sentence_list(words=40)
    answers = [{"text": [text[20:32]], "answer_start": [20]} for text in passages]
    view = view_of(pd.DataFrame({"context": passages, "question": questions(seed=1), "answers": answers}))
    assert marked_in(view["context"]) == [passages[0][20:32]]


def test_a_translation_stands_beside_its_source(tmp_path):
    sources, translations = sentence_list(), sentence_list(seed=1)
    write(tmp_path, {"t.csv": pd.DataFrame({"text_de": sources, "text_en": translations})})
    (field,) = (one for one in view_of(tmp_path / "t.csv", file="t.csv").values() if one.kind == "translation")
    assert {piece.plain_text for piece in field.pieces} == {sources[0], translations[0]}


def test_only_the_words_that_differ_from_the_other_side_are_marked():
    frame = exam()
    frame.loc[[0, 1], "question"] = ["Which river is the longest?", "Which river is the shortest?"]
    first, second = (list(view_of(frame, row).values()) for row in (1, 2))
    assert marked_in(with_differences_from(first, second)[0]) == ["longest"]
