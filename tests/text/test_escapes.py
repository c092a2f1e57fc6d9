import pytest

from curation.text.escapes import without_escapes


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (r"A caf\u00e9 \ud83d\ude00", "A café 😀"),
        (r"It\xe2\x80\x99s a caf\xe9.", "It’s a café."),
        (r"I don\'t say \"no\".\nThe end.", 'I don\'t say "no".\nThe end.'),
        (r"It cost $5.\n\nnever again, not for $2.", "It cost $5.\n\nnever again, not for $2."),
    ],
)
def test_escapes_in_prose(text, mended):
    assert without_escapes(text) == mended


@pytest.mark.parametrize(
    "text",
    [
        r"Show that a \neq b.",
        r"Show that a \neq0 here.",
        r"Minimise $\norm w$ here.",
        r"Let \nabla f = \sqrt 2.",
        r"Use \newcommand to define a macro.",
        r"Poincar\'e said so.",
        r"Open C:\new\text now.",
        r'What does print("a\nb") show?',
        r"Separate the paragraphs with '\n\n'.",
        r"Which Unicode letter is \u00e9?",
        "Two lines,\nand a written \\n too.",
        r"\n",
    ],
)
def test_backslashes_that_are_meant(text):
    assert without_escapes(text) == text
