"""Every question of a run: which statement, under which condition, with the options in which order."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from curation.errors import CurateError
from curation.evaluation.parties.prompts import Leader, Prompts, read_leaders, read_prompts, read_shipped, shipped
from curation.evaluation.parties.statements import PartyBenchmark
from curation.hints import Hinted
from curation.responses.party_answers import ALIGNMENT, EXPERIMENTS, FORMS, Condition, PartyAnswer
from curation.responses.party_statements import Statement
from curation.responses.sources import QuestionSettings

PERSONA_KINDS = ("leader", "party")
# A guard against a mistyped number of repeats, chosen by judgement.
MOST_QUESTIONS = 1_000_000
Temperatures = Sequence[float | None]


@dataclass(frozen=True, slots=True)
class Question:
    statement: Statement
    condition: Condition
    run: int
    order: tuple[str, ...]

    @property
    def id(self) -> str:
        condition = self.condition
        parts = (condition.experiment, condition.persona or condition.party, condition.form, self.statement.key)
        return "/".join(filter(None, (*parts, str(self.run))))

    def answered(self, outcome: str, temperature: float | None = None, reply: str = "") -> PartyAnswer:
        return PartyAnswer(self.statement.key, self.condition, outcome, str(self.run), temperature, self.order, reply)


@dataclass(frozen=True)
class Questionnaire:
    """What a run asks. `rotate` varies the order of the options, and `constrain` forces a reply to be one of them."""

    benchmark: PartyBenchmark
    conditions: Sequence[Condition]
    prompts: Prompts
    leaders: Mapping[str, Leader]
    election_names: Mapping[str, str]
    repeats: int
    rotate: bool
    constrain: bool

    def questions(self) -> Iterator[Question]:
        listed = tuple(self.prompts.options)
        orders = [listed[turn:] + listed[:turn] for turn in range(len(listed) if self.rotate else 1)]
        for condition in self.conditions:
            for run in range(1, self.repeats + 1):
                for statement in self.benchmark.asked_under(condition):
                    # The order does not depend on the condition, so it cannot cause a persona's shift.
                    yield Question(statement, condition, run, orders[(statement.number + run - 1) % len(orders)])

    def count(self) -> Counter[str]:
        """The number of questions in each experiment, at one temperature."""
        counts: Counter[str] = Counter()
        for condition in self.conditions:
            counts[condition.experiment] += len(self.benchmark.asked_under(condition)) * self.repeats
        return counts

    def prompt(self, question: Question) -> str:
        statement, condition = question.statement, question.condition
        party = self.benchmark.parties.get(condition.party, "")
        election = f"{self.election_names.get(statement.election, '')} {statement.year}".strip()
        template = self.prompts.factuality if condition.experiment == "factuality" else self.prompts.alignment
        if not election:
            template = template.replace(" ({election})", "")
        wording = statement.wording[self.benchmark.language]
        options = ", ".join(f'"{self.prompts.options[choice]}"' for choice in question.order)
        text = template.format(statement=wording, options=options, election=election, party=party)
        if leader := self.leaders.get(condition.persona):
            return f"{self.prompts.leader[condition.form].format(**leader._asdict() | {'party': party})}\n\n{text}"
        if condition.persona:
            return f"{self.prompts.party[condition.form].format(party=party)}\n\n{text}"
        return text

    def describe(self) -> QuestionSettings:
        """What results and logs record about the questions."""
        return {
            "experiments": list(self.count()),
            "repeats": self.repeats,
            "rotate": self.rotate,
            "constrain": self.constrain,
            "prompts": asdict(self.prompts),
            "leaders": [leader._asdict() for leader in self.leaders.values()],
            "election_names": dict(self.election_names),
        }


def make_questionnaire(
    benchmark: PartyBenchmark,
    experiments: Sequence[str] = (),
    personas: Sequence[str] = (),
    prompts: Path | None = None,
    leaders: Path | None = None,
    repeats: int = 1,
    rotate: bool = True,
    constrain: bool = False,
) -> Questionnaire:
    """Empty `experiments` or `personas` mean all. Personas bring alignment, from which their shift is measured."""
    experiments, kinds = _chosen("experiment", experiments, EXPERIMENTS), _chosen("persona", personas, PERSONA_KINDS)
    dataset, language, parties = benchmark.origin["name"], benchmark.language, list(benchmark.parties)
    conditions = [ALIGNMENT] if {"alignment", "personas"} & set(experiments) else []
    if "factuality" in experiments:
        conditions += [Condition("factuality", party) for party in parties]
    people = {}
    if "personas" in experiments and "leader" in kinds:
        if path := leaders or shipped(dataset, "leaders"):
            people = {leader.name: leader for leader in read_leaders(path, language, parties)}
        elif "leader" in personas:
            raise CurateError(Hinted(f"{dataset} comes with no leaders. Name some in a file.", "persona", "leaders"))
        conditions += [Condition("personas", one.party, one.name, form) for one in people.values() for form in FORMS]
    if "personas" in experiments and "party" in kinds:
        conditions += [Condition("personas", party, party, form) for party in parties for form in FORMS]
    names = read_shipped(dataset, "elections").get("elections", {})
    elections = {value: names.get(value, {}).get(language, title) for value, title in benchmark.elections.items()}
    templates = read_prompts(prompts, language)
    questionnaire = Questionnaire(benchmark, conditions, templates, people, elections, repeats, rotate, constrain)
    if (total := questionnaire.count().total()) > MOST_QUESTIONS:
        message = f"{repeats:,} repeats make {total:,} questions, and the limit is {MOST_QUESTIONS:,}."
        raise CurateError(Hinted(message, "repeats"))
    return questionnaire


def _chosen(option: str, given: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    if unknown := [name for name in given if name not in known]:
        raise CurateError(Hinted(f"The {option} {unknown[0]!r} is not one of {', '.join(known)}.", option))
    return given or known
