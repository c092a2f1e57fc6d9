"""Classification: a text has one label or several from a fixed set, or a score."""

from functools import cached_property
from itertools import chain

import pandas as pd

from curation.shapes import names
from curation.shapes.columns import Content, Layout
from curation.shapes.grading import Grader, LabelListGrader, labels_as_reading
from curation.shapes.label_lists import label_separator, usual_spellings
from curation.shapes.profile import Profile
from curation.shapes.shape import Agreement, Certainty, Recognition, Shape, TableEvidence, entries_of
from curation.tables import texts
from curation.text.cells import label_key, whole_number
from curation.text.picks import NO_LABEL_MARKS

# The label of the whole data, or of one of two compared replies, is not that of the item.
_LABEL_OF_SOMETHING_ELSE = r"(.* )?(dataset|subset|split) label|(answer|response) ?[12ab] label"

_PLACE_IN_DOCUMENT = r"(doc|document|passage|paragraph|section|page) ?(idx|index)"
_LABEL_CODE = r"(label|intent|emotion|sentiment|stance) ?id"
_EARLIER_LABEL = r"(original|orig|old|previous) .*"
_USUAL_CLASSES = (
    *({"fake", "real"}, {"fake", "true"}, {"false", "true"}, {"spam", "ham"}),
    *({"positive", "negative"}, {"positive", "negative", "neutral"}, {"entailment", "contradiction", "neutral"}),
)
_MEAN = r"(.* )?(average|avg|mean|median)( .*)?"

# For a label whose name gives no hint
_MAX_CLASSES = 20
_MIN_FILLED_SHARE_OF_CLASSES = 0.3
_MIN_FILLED_SHARE_OF_LABEL = 0.9
_MIN_COLUMNS_ON_ONE_SCALE = 3
_MIN_VALUES_OF_SHARES = 5
# Beside other columns, one in blocks may be the label that the table is sorted by only if it has so few values.
_MAX_CLASSES_IF_SORTED = 3
_MAX_CERTAIN_CLASSES_IN_BLOCKS = 200  # Sets of intents have up to about 150.
# Beside 0 and 1, -1 is a class unless each of those is more than this many times as frequent.
_CLASS_TO_MARK_RATIO = 3
# How far apart two scores are, as a share of the range of all scores.
_MAX_DISTANCE_OF_AGREEING_SCORES = 0.2
_MIN_DISTANCE_OF_CONTRADICTING_SCORES = 0.5


class Classification(Shape):
    name = "classification"
    title = "classification"
    rank = 80
    may_grade = may_judge_form = True

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        if named := named_labels(evidence):
            return Recognition(Certainty.BY_NAMES, dict.fromkeys(named, "label"))
        if len(usual := [name for name, one in evidence.profiles.items() if _has_usual_classes(one)]) == 1:
            return Recognition(Certainty.BY_ELIMINATION, {usual[0]: "label"})
        candidates = class_columns(evidence)
        labels = on_one_scale(candidates) or _with_fewest_classes(candidates) or _group_as_label(evidence)
        if not labels:
            return _code_as_label(evidence) or _level_as_label(evidence)
        # Of several columns of classes, any may be the label. Marks of 0 and 1 are clearly labels together,
        # unless they are numbered, as the votes of several annotators are.
        are_marks = len(labels) > 1 and all(len(evidence.profiles[name].categories) == 2 for name in labels)
        are_votes = all(name[-1:].isdigit() and not evidence.profiles[name].named(names.NAMELESS) for name in labels)
        # Beside several other columns, a "type" may only sort the items.
        may_be_no_label = len(evidence.profiles) > 2 and evidence.profiles[labels[0]].named("(.* )?type")
        # A "label_id" with another number of classes is not this column's code, and may be the label itself.
        classes = len(evidence.profiles[labels[0]].categories)
        may_be_no_label |= any(len(code.categories) != classes for code in _codes(evidence))
        # Hundreds of blocks are as likely the stories or the clips that the rows ask about.
        label = evidence.profiles[labels[0]]
        may_be_no_label |= label.distinct > _MAX_CERTAIN_CLASSES_IN_BLOCKS and not label.named(names.CLASS_OR_GROUP)
        guessed = labels if may_be_no_label or (len(candidates) > 1 and (are_votes or not are_marks)) else ()
        is_score = len(labels) == 1 and bool(candidates) and _holds_scores(evidence.profiles[labels[0]])
        holds: dict[str, Content] = {labels[0]: "score"} if is_score else {}
        return Recognition(Certainty.BY_ELIMINATION, dict.fromkeys(labels, "label"), holds, guessed=guessed)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.with_role("label"))

    def comparable_answer(self, column: str) -> pd.Series:
        """Several labels in one cell are the same in any order."""
        spec = self.layout.columns[column]
        if spec.separator:
            keys = ([label_key(whole_number(label)) for label in labels] for labels in self.entries(column))
            labels = self.series([labels_as_reading(own, spec.separator) for own in keys])
        elif spec.type == "json":
            labels = self.series([", ".join(sorted(map(label_key, labels))) for labels in self.entries(column)])
        else:
            labels = super().comparable_answer(column)
        return labels.mask(labels.isin(self.marks_for_no_label(column)), "")

    def shown_answers(self) -> pd.Series:
        """Several columns of 0 and 1 are shown as the names of those that have 1."""
        labels = self.frame[self.answer_columns].fillna("")
        if len(labels.columns) < 2 or not labels.isin(["0", "1"]).all(axis=None):
            return super().shown_answers()
        return self.series([", ".join(labels.columns[marks]) or "none" for marks in (labels == "1").to_numpy(bool)])

    def compare(self, answer: str, other: str) -> Agreement:
        """Scores are judgements, so those near each other agree. "4,27" and "27,4" may list the same two codes."""
        if not self.holding("score"):
            is_reordered = sorted(entries_of(answer, ",")) == sorted(entries_of(other, ","))
            return Agreement.DOUBTFUL if is_reordered else Agreement.CONTRADICTION
        first, second = pd.to_numeric(pd.Series([answer, other]), errors="coerce")
        distance = abs(first - second)
        if distance <= _MAX_DISTANCE_OF_AGREEING_SCORES * self._range_of_scores:
            return Agreement.SAME
        is_far = distance >= _MIN_DISTANCE_OF_CONTRADICTING_SCORES * self._range_of_scores
        return Agreement.CONTRADICTION if is_far else Agreement.DOUBTFUL

    @cached_property
    def grader(self) -> Grader | None:
        """Only for one column, whose cells hold one label each, or several between separators."""
        specs = [self.layout.columns[name] for name in self.answer_columns]
        if len(specs) != 1 or specs[0].holds or specs[0].type == "json":
            return None
        column = self.answer_columns[0]
        return self._label_list_grader(column) if specs[0].separator else self.class_grader(column)

    def _label_list_grader(self, column: str) -> Grader:
        spec, readings = self.layout.columns[column], texts(self.comparable_answer(column))
        labelled = (labels for labels, reading in zip(self.entries(column), readings, strict=True) if reading)
        spellings = usual_spellings(map(whole_number, chain(*labelled)))
        meanings = {label_key(code): meaning for code, meaning in spec.meanings.items() if label_key(code) in spellings}
        right = [frozenset([reading] if reading else []) for reading in readings]
        return LabelListGrader(column, texts(self.frame[column].fillna("")), right, spellings, meanings, spec.separator)

    @cached_property
    def _range_of_scores(self) -> float:
        """From 0, or from the lowest score if that is negative, to the highest."""
        scores = pd.to_numeric(self.frame[self.holding("score")[0]], errors="coerce").dropna()
        return float(scores.max() - min(scores.min(), 0)) if len(scores) else 0.0

    @property
    def columns_that_may_lack_labels(self) -> list[str]:
        """With several columns of labels, a mark more likely says that one of them does not apply."""
        labels = self.with_role("label")
        return labels if len(labels) == 1 and not self.holding("score") else []

    def marks_for_no_label(self, column: str, counts: pd.Series | None = None) -> list[str]:
        """Those of `NO_LABEL_MARKS` that mean "no label" in a column, and are not one of its classes.

        A mark is a class if it is about as frequent as the rarest other class, or if it has an opposite and no more:
        -1 beside 1, or "-" beside "+".
        """
        if column not in self.columns_that_may_lack_labels:
            return []
        counts = super().comparable_answer(column).value_counts() if counts is None else counts
        counts = counts.drop("", errors="ignore")
        classes = counts.drop(list(NO_LABEL_MARKS), errors="ignore")
        if set(classes.index) in ({"1"}, {"+"}) or "-2" in classes or self.layout.columns[column].meanings:
            return []
        is_scale = set(classes.index) in ({"0", "1"}, {"0", "+"})
        marks = [mark for mark in NO_LABEL_MARKS if mark in counts]
        return [mark for mark in marks if not is_scale or _CLASS_TO_MARK_RATIO * counts[mark] < classes.min()]


def named_labels(evidence: TableEvidence) -> list[str]:
    """The column that is named as the label. One called just that wins, and a single value wins over a list."""
    named = [one for one in evidence.profiles.values() if _is_named_as_label(one) or _holds_verdicts(one)]
    if main := [profile.name for profile in named if profile.named(names.MAIN_LABEL)]:
        return main
    named = [profile for profile in named if not profile.named(names.ANSWER)]
    return [min(named, key=_rank_as_label).name] if named else []


def _rank_as_label(profile: Profile) -> tuple[bool, bool, int, str]:
    """A label such as "original_sentiment" has been replaced by the one beside it."""
    return profile.type == "json", profile.named(_EARLIER_LABEL), -profile.filled_count, profile.name


def _is_named_as_label(profile: Profile) -> bool:
    is_named = profile.named(names.LABEL) and not profile.named(_LABEL_OF_SOMETHING_ELSE)
    return is_named and (profile.type != "text" or bool(label_separator([profile])))


def _holds_scores(profile: Profile) -> bool:
    """True for numbers such as 4.33 that are named as scores. Under another name, 1.2 may be the code of a class.

    Without a name, several values from 0 to 1 are scores too, such as the share of raters who agreed.
    """
    has_fractions = profile.type == "number" and any("." in value for value in profile.categories)
    if has_fractions and profile.named(names.NAMELESS) and len(profile.categories) >= _MIN_VALUES_OF_SHARES:
        return profile.holds_shares
    return has_fractions and profile.named(names.SCORE, _MEAN)


def _has_usual_classes(profile: Profile) -> bool:
    """True for a column such as "category" that holds the classes of a well-known task, such as "fake" and "real"."""
    return profile.named(names.CLASS_OR_GROUP) and {value.lower() for value in profile.categories} in _USUAL_CLASSES


def _holds_verdicts(profile: Profile) -> bool:
    return {value.lower() for value in profile.categories} == {"chosen", "rejected"}


def class_columns(evidence: TableEvidence) -> list[Profile]:
    """The columns of a few classes that vary within a group, and are not named as something else."""
    groups = evidence.profiles[evidence.group].cells if evidence.group else None
    return [
        profile
        for profile in evidence.profiles.values()
        if 2 <= len(profile.categories) <= _MAX_CLASSES
        and not profile.named(names.BOOKKEEPING, names.GROUP, names.ENDS_IN_ID, names.ITEM, names.SPEAKER)
        and not profile.named(names.COUNT, names.ORIGIN, _PLACE_IN_DOCUMENT)
        and profile.is_filled_to(_MIN_FILLED_SHARE_OF_CLASSES)
        and (groups is None or profile.cells.groupby(groups).nunique().max() > 1)
    ]


def on_one_scale(profiles: list[Profile]) -> list[str]:
    """The largest set of three or more columns that share all their values, or all but one."""
    sets = []
    for scale in map(set, dict.fromkeys(profile.categories for profile in profiles)):
        min_shared = max(2, len(scale) - 1)
        sets.append([other.name for other in profiles if len(scale.intersection(other.categories)) >= min_shared])
    largest = max(sets, key=len, default=[])
    return largest if len(largest) >= _MIN_COLUMNS_ON_ONE_SCALE else []


def _with_fewest_classes(profiles: list[Profile]) -> list[str]:
    complete = [profile for profile in profiles if profile.is_filled_to(_MIN_FILLED_SHARE_OF_LABEL)]
    return [min(complete, key=lambda profile: (len(profile.categories), profile.name)).name] if complete else []


def _code_as_label(evidence: TableEvidence) -> Recognition | None:
    """Where nothing else can be the label, a column such as "label_id" is, though it is named like an id."""
    codes = _codes(evidence)
    return Recognition(Certainty.BY_ELIMINATION, {codes[0].name: "label"}) if len(codes) == 1 else None


def _codes(evidence: TableEvidence) -> list[Profile]:
    return [one for one in evidence.profiles.values() if one.named(_LABEL_CODE) and len(one.categories) > 1]


def _level_as_label(evidence: TableEvidence) -> Recognition | None:
    """Where nothing else can be the label, guess that a numbered "level" is. That of a question is its difficulty."""
    if any(one.named("question|problem|prompt|instruction") for one in evidence.profiles.values()):
        return None
    numbers = (one for one in evidence.profiles.values() if one.type == "integer" and len(one.categories) > 1)
    levels = [profile for profile in numbers if profile.named(names.LEVEL)]
    labels = _with_fewest_classes(levels)
    return Recognition(Certainty.BY_ELIMINATION, dict.fromkeys(labels, "label"), guessed=labels) if labels else None


def _group_as_label(evidence: TableEvidence) -> list[str]:
    """A table that is sorted by its label looks grouped by it, and a "category" may be either."""
    if not evidence.group:
        return []
    group = evidence.profiles[evidence.group]
    others = [one for one in evidence.profiles.values() if one is not group and not one.named("(.* )?url")]
    # Beside a constant such as a book's title, numbers in blocks are more likely its pages.
    others = [one for one in others if not (one.holds_hashes if group.type == "integer" else one.is_incidental)]
    is_beside_texts_only = all(profile.type == "text" for profile in others) and len(others) <= 2
    if group.named(names.GROUP, names.ENDS_IN_ID, names.BOOKKEEPING, names.ORIGIN, _PLACE_IN_DOCUMENT):
        is_label = group.named(names.CLASS_OR_GROUP) and is_beside_texts_only
    elif group.named(names.MEDIA) and group.distinct > _MAX_CLASSES:
        is_label = False
    else:
        is_label = is_beside_texts_only or group.distinct <= _MAX_CLASSES_IF_SORTED
    return [group.name] if is_label else []
