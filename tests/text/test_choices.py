import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.text.choices import inline_choices, letter, listed_choices, parse_list, printed_choices
from curation.text.picks import chosen_position

COLOURS = [("A", "red"), ("B", "Dark blue")]


@settings(max_examples=300)
@given(st.text(st.sampled_from("AB(.):-[]{}',\" \nx1"), max_size=30))
def test_choice_parsers_take_any_text(text):
    assert all(
        isinstance(part, str) for choice in inline_choices(text) + (listed_choices(text) or []) for part in choice
    )


@pytest.mark.parametrize(
    "cell",
    [
        '["a", "b c"]',
        "['a', 'b c']",
        "['a' 'b c']",
        "('a', 'b c')",
        '{"text": ["a", "b c"], "label": ["A", "B"]}',
        '{"A": "a", "B": "b c"}',
        '{"a": 0, "b c": 1}',
        '[{"label": "A", "text": "a"}, {"text": "b c"}]',
    ],
)
def test_lists_in_cells(cell):
    assert listed_choices(cell) == [("A", "a"), ("B", "b c")]


@pytest.mark.parametrize("cell", ["", "red", "[red, blue]", "(3)", "{1, 2}", "['a', 'b'"])
def test_other_cells_hold_no_list(cell):
    assert (parse_list(cell), listed_choices(cell)) == (None, None)


def test_printed_choices_keep_their_digits_and_refuse_damaged_latex():
    assert printed_choices("[1.50, 'two', 3]") == ["1.50", "two", "3"]
    assert printed_choices(r"['\frac{1}{2}', 'b']") is None


@pytest.mark.parametrize(
    "text",
    [
        "Which?\n(A) red\n(B) Dark blue",
        "Which?\nA. red\nB. Dark blue",
        "Which? A) red, B) Dark blue",
        "(A) one\n(B) two\nAnd which now?\n(A) red\n(B) Dark blue",
        "Which? Options:\n- red\n- Dark blue",
    ],
)
def test_choices_in_the_question(text):
    assert inline_choices(text) == COLOURS


def test_numbered_lines_are_choices_only_under_a_heading():
    assert inline_choices("Do this:\n1. red\n2. blue") == []
    assert inline_choices("Choices:\n1. red\n2. blue") == [("1", "red"), ("2", "blue")]


@pytest.mark.parametrize(
    ("answer", "form", "position"),
    [
        ("dark  blue.", "text", 1),
        ("green", "text", None),
        ("(b)", "letter", 1),
        ("B) Dark blue", "letter", 1),
        ("C", "letter", None),
        ("1.0", "index0", 1),
        ("2", "index0", None),
        ("1", "index1", 0),
        ("0", "index1", None),
    ],
)
def test_the_choice_that_an_answer_names(answer, form, position):
    assert chosen_position(answer, COLOURS, form) == position


def test_an_exact_answer_wins_over_one_in_another_case():
    assert chosen_position("CO", [("A", "Co"), ("B", "CO")], "text") == 1


def test_numbers_follow_the_last_letter():
    assert [letter(position) for position in (0, 25, 26)] == ["A", "Z", "27"]


def test_choices_that_were_printed_in_two_columns():
    assert inline_choices("Which?\nA. red\nC. green\nB. blue\nD. pink") == [
        ("A", "red"),
        ("B", "blue"),
        ("C", "green"),
        ("D", "pink"),
    ]


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("If P(A) = 0.5, P(B) = 0.5 and P(C) = 0.2, are they independent?\nOptions:\n- Yes\n- No", ["Yes", "No"]),
        ("If P(A)=0.5, P(B)=0.5 and P(C)=0.2, what is left?", []),
        ("遗传物质是(A)DNA(B)RNA(C)ATP", ["DNA", "RNA", "ATP"]),
        ("哪个对？A、红 B、蓝 C、绿 D、A、B、C都不对", ["红", "蓝", "绿", "A、B、C都不对"]),
    ],
)
def test_letters_that_only_look_like_labels_without_spaces(text, choices):
    assert [own for _, own in inline_choices(text)] == choices


@pytest.mark.parametrize("ending", ["", "\n\nPick one.", "\nAnswer with a letter.", "\nYour pick:"])
def test_choices_go_on_over_further_lines_only_where_their_first_lines_are_the_same(ending):
    wrapped = f"Which runs?\nA. SELECT a\nFROM b\nB. SELECT a\nFROM c{ending}"
    assert inline_choices(wrapped) == [("A", "SELECT a\nFROM b"), ("B", "SELECT a\nFROM c")]
    assert inline_choices(f"Which?\nA. red\n  (see p. 3)\nB. blue{ending}") == [("A", "red"), ("B", "blue")]


def test_an_instruction_is_no_part_of_a_last_choice_that_repeats_another():
    assert inline_choices("Which?\nA. 64\nB. 64\nThink step by step.") == [("A", "64"), ("B", "64")]
