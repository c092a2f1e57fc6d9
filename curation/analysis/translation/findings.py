"""The form of finding that all translation rules use for one translation."""

from typing import Any

from curation.analysis.translation.pairs import TranslationPairs
from curation.findings import BesideText, Finding
from curation.hints import Hinted
from curation.wording import excerpt

_ADVICE = Hinted(
    "Correct it with a decision, or have a model propose a new translation.", "translate", command="repair"
)


def translation_finding(
    pairs: TranslationPairs, position: int, message: str, evidence: dict[str, Any], score: float | None, kind: str = ""
) -> Finding:
    """A warning on one translation, which quotes it with its source. The score is held between 0 and 1."""
    source, translation = pairs.source_and_translation(position)
    return Finding(
        "warning",
        f"{pairs.name}: {message}",
        *pairs.cells_at([position]),
        evidence={"source": source, "translation": translation, "languages": list(pairs.languages)} | evidence,
        detail=f"“{excerpt(translation, 50)}” for “{excerpt(source, 50)}”",
        advice=_ADVICE,
        kind=kind,
        score=None if score is None else round(min(max(float(score), 0.0), 1.0), 3),
        display=BesideText("source", source, evidence.get("words", ())),
    )
