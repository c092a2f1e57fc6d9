from curation.factcheck.claim_table import Spellings
from curation.factcheck.prediction_files import (
    method_name,
    predictions_file,
    read_prediction_file,
    write_prediction_file,
)
from curation.factcheck.records import NO_EVIDENCE, Claim, Prediction, abstention


def test_what_is_written_is_read_again_without_the_predictions_for_calibration(tmp_path):
    claims = [Claim("a", "Ice floats.", True), Claim("b", "Lead floats.", False)]
    predictions = [Prediction("confirmed", 0.9, "L3"), abstention(NO_EVIDENCE), Prediction("refuted", 1.0)]
    path = predictions_file(tmp_path, "gpt-4.1")
    write_prediction_file(path, claims, predictions)
    assert read_prediction_file(path, Spellings()) == ([("a", predictions[0]), ("b", predictions[1])], [])
    assert method_name(path) == "gpt-4.1"
