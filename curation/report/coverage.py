"""How much of a dataset an audit checked."""

from dataclasses import dataclass

from curation.analysis.repeats.uncompared_splits import why_splits_were_not_compared
from curation.audit import DatasetAudit
from curation.checks import reference_rules, response_rules, rules_lacking_judge
from curation.dataset import Sheet
from curation.hints import Hinted
from curation.report.summary import unselected
from curation.shapes.column_naming import is_named
from curation.shapes.names import MAIN_ANSWER
from curation.spec.model import TARGET_ROLES
from curation.wording import count, listing

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class AuditCoverage:
    """What an audit could not see. Rules for which the data has nothing to check are in none of the lists."""

    tables: int
    """The number of tables with rows, and of files that should hold one and could not be read."""
    without_item: list[str]
    """The files in which no column is known to be shown to a model."""
    unreadable: list[str]
    lacks_answers: bool
    """True if there are items, but no table says what is right."""
    unchecked_answers: list[str]
    """The columns without a role that hold the answers of some rows, as `answer` may beside `answerKey`."""
    uncompared_splits: str
    """A clause on two splits in which no leak could be found, or ""."""
    ran: list[str]
    left_out: list[str]
    """The rules that were not selected, were ignored, or are turned off."""
    unable: list[str]
    """The rules that had something to check and could not, as for want of a model."""
    rules: int
    """The number of all rules, with those that had nothing to check."""

    @property
    def not_run(self) -> list[str]:
        return self.left_out + self.unable

    @property
    def tables_understood(self) -> int:
        return self.tables - len(self.without_item) - len(self.unreadable)

    @property
    def has_few_rules(self) -> bool:
        return len(self.not_run) > len(self.ran)

    @property
    def is_slight(self) -> bool:
        """True if so little was checked that an audit without findings says nothing about the data."""
        return self.has_few_rules or not self.tables_understood

    def gaps(self) -> list[str]:
        """The gaps that change what the verdict means, each as a clause. The largest comes first."""
        gaps = []
        if self.has_few_rules:
            gaps.append(self._few_rules_ran())
        if self.without_item:
            files = f" in {listing(self.without_item, _NAMES_SHOWN)}" if self.tables > 1 else ""
            gaps.append(
                f"no column{files} was recognised as the item that a model is shown, "
                f"so repeated items, conflicting labels and leaks were not looked for{' there' if files else ''}"
            )
        if self.unreadable:
            gaps.append(f"no rows could be read from {listing(self.unreadable, _NAMES_SHOWN)}")
        if self.uncompared_splits:
            gaps.append(self.uncompared_splits)
        if self.unchecked_answers:
            gaps.append(
                f"some rows have their answers in the column {self.unchecked_answers[0]}, which was not checked"
            )
        if self.lacks_answers:
            gaps.append("no column was recognised as an answer or a label, so none was checked")
        return gaps

    def _few_rules_ran(self) -> str:
        clause = f"only {len(self.ran)} of the {count(self.rules, 'rule')} ran" if self.ran else "no rule ran"
        if 0 < len(self.ran) <= _NAMES_SHOWN:
            clause += f" ({listing(self.ran)})"
        causes = [f"{len(self.left_out)} left out"] if self.left_out else []
        causes += [f"{len(self.unable)} unable to run"] if self.unable else []
        return f"{clause}, with {' and '.join(causes)}"

    @property
    def remedy(self) -> str:
        """What to do if columns were not recognised. Empty if all were."""
        if not (self.without_item or self.lacks_answers):
            same_items = "If the splits show a model the same columns, name their roles."
            return Hinted(same_items, "roles") if self.uncompared_splits else ""
        wanted = "the item or the answer" if self.without_item else "the answer"
        return Hinted(f"If a column holds {wanted}, name its role.", "roles")

    def sentences(self) -> list[str]:
        """The gaps as sentences. The name of a file, with which the one on splits begins, keeps its case."""
        return [f"{gap}." if gap == self.uncompared_splits else f"{gap[0].upper()}{gap[1:]}." for gap in self.gaps()]


def coverage_of(audit: DatasetAudit) -> AuditCoverage:
    sheets = [sheet for sheet in audit.dataset.sheets if sheet.rows]
    unreadable = [unread.file for unread in audit.dataset.unread if unread.failed]
    # A table that others refer to, such as a list of databases, needs no item of its own.
    referred_to = {column.refers_to for sheet in sheets for column in sheet.spec.columns.values()}
    without_item = [sheet.file for sheet in sheets if not _is_understood(sheet) and sheet.file not in referred_to]
    turned_off = [configured.rule.name for configured in audit.rules if configured.is_off]
    not_selected = unselected(audit)
    skipped = [check for check in audit.checks if check.status == "skipped" and check.rule not in turned_off]
    # Most data comes with no reference, no responses and no judge, and is checked well without them.
    optional = frozenset() if any(sheet.reference for sheet in sheets) else reference_rules()
    optional |= frozenset() if audit.name in audit.resources.responses else response_rules()
    optional |= rules_lacking_judge(audit.resources)
    return AuditCoverage(
        tables=len(sheets) + len(unreadable),
        without_item=without_item,
        unreadable=unreadable,
        lacks_answers=len(without_item) < len(sheets) and not any(map(_has_answers, sheets)),
        unchecked_answers=list(dict.fromkeys(name for sheet in sheets for name in _answers_without_role(sheet))),
        uncompared_splits=audit.dataset.shared(why_splits_were_not_compared, audit.dataset),
        ran=[check.rule for check in audit.checks if check.status != "skipped"],
        left_out=turned_off + not_selected,
        unable=[check.rule for check in skipped if check.applies and check.rule not in optional],
        rules=len(audit.checks) + len(not_selected),
    )


def _is_understood(sheet: Sheet) -> bool:
    """True if a table has items, or belongs to the items of another table."""
    refers_to_others = any(column.refers_to for column in sheet.spec.columns.values())
    return refers_to_others or bool(sheet.spec.answers_to or sheet.head.item_columns or sheet.head.choice_columns)


def _answers_without_role(sheet: Sheet) -> list[str]:
    """The columns that are named as answers, and are filled only in rows that have no other answer."""
    head, answers = sheet.head, sheet.head.shape.with_role("answer")[:1]
    named = [name for name in head.shape.with_role("meta") if answers and is_named(name, MAIN_ANSWER)]
    filled = {name: head.is_filled(name) for name in named}
    return [name for name, rows in filled.items() if rows.any() and not (rows & head.is_filled(answers[0])).any()]


def _has_answers(sheet: Sheet) -> bool:
    """True if a table says what is right, also by the turns of a conversation, by tests, or by a translation."""
    spec = sheet.spec
    return bool(
        spec.with_role(*TARGET_ROLES, "solution", "tests")
        or spec.answer_form == "marked"
        or spec.holding("turns")
        or (spec.holding("tokens") and sheet.head.shape.answer_columns)
        or spec.parallel
        or any(column.translates for column in spec.columns.values())
    )
