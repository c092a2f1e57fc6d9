"""Get a chat model's opinion on translations and on flagged items.

verdicts.py    how a question is put, and when a reply counts as a verdict
questions.py   the questions: on a translation, on two answers, on two items, on a text and its row
"""
