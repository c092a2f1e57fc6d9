"""Read what a model answered, and tell whether it is right: for choices, labels and short open answers.

A *reading* is a response in one spelling, so that responses which say the same are equal. It is "" for no answer.
Rows go by their position in the table, from 0.
"""

from curation.shapes.grading.choices import ChoiceGrader, choices_as_reading
from curation.shapes.grading.classes import ClassGrader
from curation.shapes.grading.grader import Grader
from curation.shapes.grading.label_lists import LabelListGrader, labels_as_reading
from curation.shapes.grading.short_answers import ShortAnswerGrader

__all__ = [
    "ChoiceGrader",
    "ClassGrader",
    "Grader",
    "LabelListGrader",
    "ShortAnswerGrader",
    "choices_as_reading",
    "labels_as_reading",
]
