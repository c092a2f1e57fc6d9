"""Check a single claim, with a stored calibration if there is one."""

from dataclasses import asdict
from pathlib import Path

from curation import progress
from curation.factcheck import methods
from curation.factcheck.calibration import load_calibration
from curation.factcheck.records import FORMAT_VERSION, Prediction


def check_claim(claim: str, method: methods.Method, stored: Path | None = None) -> tuple[Prediction, dict[str, object]]:
    """Return the prediction, and the record for JSON that also names the claim and the method."""
    calibration = load_calibration(stored, methods.signature(method)) if stored else None
    [prediction] = methods.predict(method, [claim])
    if calibration:
        progress.note(calibration.describe())
        prediction = calibration.apply(prediction)
    record = {"format_version": FORMAT_VERSION, "claim": claim, **asdict(prediction), "source": methods.source(method)}
    return prediction, record
