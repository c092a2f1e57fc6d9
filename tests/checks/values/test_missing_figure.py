import pandas as pd

from tests.making import found, quiz, rows

REFERENCES = [
    "For the triangle as shown in the figure, find the length of side AC.",
    "Find the perimeter of the shaded region in Figure 2.7.",
    "What causes the finding in Figure A?",
    "According to the table below, which town is largest?",
    "What is the area of the figure below?\n(A) 1\n(B) 2\n(C) 3",
    "如图所示，求三角形的面积。",
    "Berechne den Winkel in der folgenden Skizze.",
    "Quelle est l'aire de la figure ci-dessous ?",
    "¿Cuál es el área de la siguiente figura?",
]
SOUND = [
    "Can you figure out which metal comes first in the periodic table?",
    "What is the following figure of speech called?",
    "Which of the following figures has four sides?",
    "A cat sits on the table below a lamp. Where is the cat?",
    "Find x in the figure below. [asy]draw((0,0)--(1,1));[/asy]",
    "Which is largest in the table below?\n| a | b |\n| 1 | 2 |",
    "Who is oldest in the following table: Ann is ten, Bob is nine?",
    "The cells grew, as shown in Figure 2. " + "They were then washed and counted. " * 30 + "What grew?",
    "The trend is plain, as shown in the figure.",
    "以下表述不正确的是（ ）",
    "心电图示：窦性心律。元素周期表中有多少元素？",
]


def problems(texts, count=60):
    questions = [*texts, *quiz(count)["question"][len(texts) :]]
    return pd.DataFrame({"question": questions, "answer": [str(7 * n) for n in range(count)]})


def test_references_but_not_other_uses_of_the_words():
    (finding,) = found(problems(REFERENCES + SOUND), "missing-figure")
    assert (finding.severity, finding.fix, rows([finding])) == (
        "warning",
        "unsafe",
        list(range(1, len(REFERENCES) + 1)),
    )


def test_a_row_that_has_its_picture_or_table():
    frame = problems(REFERENCES[:4])
    frame.loc[0, "file"] = "pictures/1.png"
    frame.loc[1, "image_id"] = "17"
    frame.loc[2, "data"] = "| town | size |\n| Ulm | 3 |"
    assert rows(found(frame, "missing-figure")) == [4]
    assert not found(frame.assign(data=b"\x89PNG"), "missing-figure")


def test_a_benchmark_about_pictures_gets_information():
    assert [f.severity for f in found(problems(REFERENCES, 16), "missing-figure")] == ["info"]


def test_a_row_may_name_the_file_of_its_table():
    frame = problems(REFERENCES)
    assert not found(frame.assign(context=[f"tables/{row}.csv" for row in frame.index]), "missing-figure")
    assert found(frame.assign(source_file=[f"exam_{row % 2}.csv" for row in frame.index]), "missing-figure")
