"""Say why a method abstained, from the cause and the steps that its prediction records."""

from dataclasses import replace

from curation.factcheck import records
from curation.factcheck.records import Prediction

_BY_CAUSE = {
    records.UNDECIDED: "The model itself judged that the evidence does not settle the claim.",
    records.NO_EVIDENCE: "The search of the corpus found no passage to judge the claim by.",
    records.TOOLS_FAILED: "The model had no evidence, because no tool returned any and at least one failed.",
    records.OUT_OF_ROUNDS: "The model was still calling tools in its last round, and gave no verdict.",
    records.UNREADABLE: "The model's last reply held no valid verdict with a confidence.",
    records.CONTEXT_FULL: "The conversation outgrew the model's context window before it gave a verdict.",
    records.FILTERED: "The provider's content filter stopped the model's reply.",
    records.MODEL_FAILED: "The request to the model failed.",
    records.EMPTY_CLAIM: "The claim is empty, so it was not checked.",
    records.TOO_LONG: f"The claim has more than {records.LONGEST_CLAIM:,} characters, so it was not checked.",
    records.NO_PREDICTION: "The file of predictions has none for this claim.",
    records.BELOW_THRESHOLD: "The verdict was withheld, because its confidence is not above the calibrated threshold.",
}


def explained(prediction: Prediction) -> Prediction:
    """Give an abstention the explanation of its cause, unless its method has given a more exact one."""
    if prediction.answered or prediction.explanation:
        return prediction
    sentences = [_BY_CAUSE.get(prediction.cause, "The method gave no reason.")]
    if prediction.cause == records.TOOLS_FAILED:
        last_errors = {step.tool: step.error for step in prediction.steps if step.error}
        sentences += [f"The call of {tool} failed: {error.rstrip('.')}." for tool, error in last_errors.items()]
    return replace(prediction, explanation=" ".join(sentences))
