import json

import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.claims_risk import POPULATIONS, simulate
from curation.errors import CurateError
from curation.evaluation.claims.metrics import Outcomes, metrics
from curation.factcheck.calibration import calibrate, choose_threshold, load_calibration, save_calibration
from curation.factcheck.records import BELOW_THRESHOLD, Prediction


def answers(outcomes):
    return outcomes.confidence, outcomes.correct


def overconfident(seed, n=3000):
    generator = np.random.default_rng(seed)
    chance = generator.uniform(0.5, 1, n)
    right = generator.random(n) < chance
    return Outcomes(np.where(right, 1, -1), np.ones(n), chance**0.2)


@pytest.mark.parametrize("name", POPULATIONS)
@pytest.mark.parametrize("answers", [100, 1000])
def test_the_guarantee_holds_in_simulation(name, answers):
    assert simulate(POPULATIONS[name], answers, 500).broken <= 0.05


def test_the_guarantee_is_of_use_and_the_simulation_can_tell_a_broken_one():
    tally = simulate(POPULATIONS["errors fall with confidence"], 2000, 200)
    assert tally.supported > 0.95
    assert tally.coverage > 0.3
    assert tally.naive_broken > 0.3


def test_59_right_answers_are_the_fewest_for_five_percent():
    few, enough = (choose_threshold(np.full(n, 0.9), np.ones(n, bool), 0.05) for n in (58, 59))
    assert not few.supported
    assert "at least 59" in few.describe()
    assert (enough.supported, enough.above) == (True, None)
    assert enough.bound == pytest.approx(binomtest(0, 59, alternative="less").proportion_ci().high)


def test_many_errors_support_no_threshold():
    guarantee = choose_threshold(np.linspace(0, 1, 1000), np.arange(1000) % 5 > 0, 0.05)
    assert (guarantee.supported, guarantee.above) == (False, None)
    assert "cannot support" in guarantee.describe()


def test_calibration_mends_confidence_on_other_claims_and_keeps_its_order():
    scale, fresh = calibrate("m", *answers(overconfident(0))), overconfident(1)
    mended = np.array([scale.apply(Prediction("confirmed", p)).confidence for p in fresh.confidence])
    assert metrics(fresh)["ece"] > 0.15
    assert metrics(Outcomes(fresh.truth, fresh.verdict, mended))["ece"] < 0.04
    assert (np.argsort(mended) == np.argsort(fresh.confidence)).all()


def test_a_few_answers_leave_confidence_alone():
    scale = calibrate("m", *answers(overconfident(0, 9)))
    assert scale.apply(Prediction("refuted", 0.7)).confidence == 0.7
    assert "left as it was" in scale.describe()


def test_a_stored_calibration_abstains_as_before_and_only_for_its_method(tmp_path):
    made = calibrate("local m", *answers(overconfident(0)), max_risk=0.15)
    save_calibration(made, path := tmp_path / "c.json")
    stored = load_calibration(path, "local m")
    assert stored == made
    assert stored.apply(Prediction("refuted", made.guarantee.above)).cause == BELOW_THRESHOLD
    assert stored.apply(Prediction("refuted", 1.0)).verdict == "refuted"
    with pytest.raises(CurateError, match="made for local m"):
        load_calibration(path, "ece other")
    fields = json.loads(path.read_text())
    for text in ("{", "[]", json.dumps(fields | {"slope": "steep"}), json.dumps(fields | {"format_version": 9})):
        path.write_text(text)
        with pytest.raises(CurateError, match=r"c\.json"):
            load_calibration(path)
