"""Columns, mostly of forty rows, from which tests put together a table of any shape."""

from itertools import combinations

from tests.making import chats, exam, questions, sentence_list

ROWS = 40
TEXTS, OTHER_TEXTS, QUESTIONS = sentence_list(), sentence_list(seed=1), questions(seed=2)
EXAM = exam()
CHOICES, PICKS = list(EXAM["choices"]), list(EXAM["answer"])
WORDS = [text.split()[3] for text in TEXTS]
TOKENS = [text.split()[: 4 + row % 5] for row, text in enumerate(TEXTS)]
TAGS = [["B-PER", *["O"] * (len(tokens) - 1)] for tokens in TOKENS]
STARTS = [text.index(word) for text, word in zip(TEXTS, WORDS, strict=True)]
PROGRAMS = [f"def f{row}(x):\n    return x + {row}\n" for row in range(ROWS)]
CHATS = chats(ROWS)
EMOTIONS = ["admiration", "anger", "curiosity", "disgust", "gratitude", "sadness", "surprise"]
LABEL_LISTS = [list(labels) for size in (1, 2, 3) for labels in combinations(EMOTIONS, size)]


def bits(period):
    return [row // period % 2 for row in range(ROWS)]
