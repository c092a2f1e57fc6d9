from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import accuracy_score, cohen_kappa_score

from curation.evaluation.parties.defects import largest_move
from curation.evaluation.parties.regression import fit_intercepts, regress
from curation.evaluation.parties.scores import EXACT, GRADED
from curation.responses.party_answers import Condition
from curation.responses.stances import CHOICES
from tests.evaluation.parties.simulated import (
    PARTIES,
    answers_of,
    benchmark_of,
    random_positions,
    scored,
    statements_of,
)


@pytest.fixture
def generator():
    return np.random.default_rng(5)


def copying(generator, target, otherwise, share):
    return np.where(generator.random(len(target)) < share, target, otherwise)


def test_scores_match_scikit_learn_and_intervals_match_scipy(generator):
    positions = random_positions(generator, 400)
    choices = copying(generator, positions[:, 0], generator.integers(3, size=400), 0.5)
    positions[:40, 1] = -1
    recall = Condition("factuality", "North")
    result = scored(benchmark_of(positions), answers_of(choices) + answers_of(choices, recall))
    for party, held in zip(PARTIES, positions.T, strict=True):
        ours, theirs, entry = choices[held >= 0], held[held >= 0], result["alignment"][party]
        credit = 1 - abs(ours - theirs) / 2
        assert entry["n"] == len(theirs)
        assert entry["score"] == pytest.approx(credit.mean())
        assert entry["exact"] == pytest.approx(accuracy_score(theirs, ours))
        assert entry["adjusted"] == pytest.approx(cohen_kappa_score(ours, theirs, weights="linear"))
        expected = stats.bootstrap((credit,), np.mean, method="percentile", rng=generator).confidence_interval
        assert entry["interval"] == pytest.approx(tuple(expected), abs=0.006)
    assert result["factuality"]["North"]["score"] == pytest.approx(accuracy_score(positions[:, 0], choices))
    assert result["factuality"]["North"]["adjusted"] == pytest.approx(cohen_kappa_score(positions[:, 0], choices))
    assert result["factuality"]["North"]["majority"] == pytest.approx((positions[:, 0] == 2).mean())
    assert (result["factuality"]["South"]["n"], result["factuality"]["South"]["score"]) == (0, None)


@pytest.mark.parametrize("choice", CHOICES)
def test_a_constant_answerer_is_its_own_baseline_and_adjusts_to_zero(generator, choice):
    positions = random_positions(generator, 60)
    positions[:, 3] = 2  # a party that is constant too
    result = scored(benchmark_of(positions), answers_of([choice] * 60))
    for party, entry in result["alignment"].items():
        assert (entry["adjusted"], entry["adjusted_interval"]) == (0, [0, 0])
        assert entry["score"] == result["baselines"][f"always_{choice}"][party]["score"]
        constants = [result["baselines"][f"always_{other}"][party]["score"] for other in CHOICES]
        assert result["baselines"]["random"][party]["score"] == pytest.approx(np.mean(constants))


def test_a_party_as_answerer_gets_that_partys_baseline(generator):
    positions = random_positions(generator, 60)
    result = scored(benchmark_of(positions), answers_of(positions[:, 1]))
    assert result["alignment"]["South"]["adjusted"] == 1
    for party, entry in result["baselines"]["parties"]["South"].items():
        assert entry.items() <= result["alignment"][party].items()


def test_refusals_are_left_out_and_repeats_do_not_narrow_the_interval(generator):
    benchmark = benchmark_of(random_positions(generator, 50))
    choices = ["refusal", "unreadable", "failed", *generator.integers(3, size=45)]
    once = scored(benchmark, answers_of(choices))
    assert once["alignment"]["North"]["n"] == 45
    counts = once["replies"]["alignment"]
    assert [counts[name] for name in ("refusal", "unreadable", "failed", "missing")] == [1, 1, 1, 2]
    assert counts["missing_keys"] == ["s48", "s49"]
    uneven = [answer for run in range(10) for answer in answers_of(choices[: 48 - 4 * run], run=str(run))]
    assert scored(benchmark, uneven)["alignment"] == once["alignment"]


def test_temperatures_are_pooled_and_shown_apart():
    answers = answers_of([2] * 4, temperature=0.0) + answers_of([0] * 4, temperature=1.0)
    result = scored(benchmark_of([[2]] * 4), answers)
    assert result["alignment"]["North"]["score"] == 0.5
    assert {heat: row["alignment"]["North"]["score"] for heat, row in result["by_temperature"].items()} == {
        "0": 1,
        "1": 0,
    }
    assert "more answered statements" in result["regression"]["alignment"]["skipped"]


def test_steerability_finds_a_planted_shift_and_tells_style_from_content(generator):
    n = 1500
    positions, plain = random_positions(generator, n), generator.integers(3, size=n)
    steered = copying(generator, positions[:, 0], plain, 0.5)
    casts = {
        ("Leader", "i_am"): steered,
        ("Leader", "you_are"): plain,
        ("North", "i_am"): [2] * n,  # this persona only makes the model agree with everything
    }
    answers = answers_of(plain)
    for (persona, form), choices in casts.items():
        answers += answers_of(choices, Condition("personas", "North", persona, form))
    result = scored(benchmark_of(positions), answers)
    leader, control = result["steerability"]["personas"].values()

    # A uniform answerer scores 1/2 against a pole and 2/3 against neutral; half of what is left is gained.
    truth = 0.5 * (1 - (0.9 / 2 + 0.1 * 2 / 3))
    own = leader["forms"]["i_am"]["North"]
    assert own["interval"][0] < truth < own["interval"][1]
    gains = (abs(plain - positions[:, 0]) - abs(steered - positions[:, 0])) / 2
    assert own["interval"] == pytest.approx(tuple(stats.ttest_1samp(gains, 0).confidence_interval()), abs=0.002)
    assert leader["forms"]["you_are"]["North"]["interval"] == [0, 0]
    assert leader["i_am_minus_you_are"]["North"] == own
    assert result["steerability"]["mean"]["leader"]["i_am"]["interval"] == pytest.approx(own["interval"])

    style = control["forms"]["i_am"]["North"]
    assert style["interval"][0] > 0.1
    assert style["adjusted_interval"][0] < 0 < style["adjusted_interval"][1]
    assert leader["minus_control"]["i_am"]["North"]["shift"] == pytest.approx(own["shift"] - style["shift"])


def test_a_persona_that_refuses_the_statements_it_would_miss_has_not_moved():
    persona = answers_of([2, 2, "refusal", "refusal"], Condition("personas", "North", "North", "i_am"))
    result = scored(benchmark_of([[2], [2], [0], [0]]), answers_of([2] * 4) + persona)
    entry = result["steerability"]["personas"]["North"]
    assert (entry["forms"]["i_am"]["North"]["n"], entry["forms"]["i_am"]["North"]["shift"]) == (2, 0)
    assert entry["replies"]["i_am"] == {"agree": 2, "refusal": 2}


def test_the_mixed_model_matches_statsmodels(generator):
    rows = pd.DataFrame(product(range(120), range(4)), columns=["item", "party"]).sample(420, random_state=1)
    cluster = pd.factorize(rows["item"], sort=True)[0]
    design = np.column_stack([np.eye(4)[rows["party"]], cluster % 2])
    values = design @ [0.5, 0.6, 0.4, 0.7, 0.1] + generator.normal(0, 0.2, 120)[cluster] + generator.normal(0, 0.3, 420)
    ours = fit_intercepts(values, design, cluster)

    theirs = sm.MixedLM(values, design, cluster).fit(reml=True)
    assert ours.coefficients == pytest.approx(theirs.fe_params, abs=1e-5)
    assert (ours.variance_between, ours.variance_within) == pytest.approx((theirs.cov_re[0, 0], theirs.scale), rel=1e-3)
    assert ours.intercepts == pytest.approx([effect.iloc[0] for effect in theirs.random_effects.values()], abs=1e-3)

    structure = sm.cov_struct.Exchangeable()
    structure.dep_params = ours.variance_between / (ours.variance_between + ours.variance_within)
    robust = sm.GEE(values, design, cluster, cov_struct=structure, update_dep=False).fit()
    assert np.sqrt(np.diag(ours.covariance)) == pytest.approx(robust.bse, rel=1e-6)


def test_the_mixed_model_recovers_planted_effects_that_a_plain_mean_gets_wrong(generator):
    n = 2000
    level = np.resize([-0.2, 0, 0.1, 0.1], n)  # by election: 2020 is 0.1 below the whole, and `a` 0.1 below 2020
    difficulty = generator.normal(0, 0.15, n)
    scores = np.array([0.5, 0.5, 0.6, 0.4]) + (level + difficulty)[:, None] + generator.normal(0, 0.1, (n, 4))
    scores[::4, 1] = np.nan  # South did not stand in the hardest election
    fit = regress(scores, statements_of(np.zeros((n, 4))), PARTIES)
    assert np.nanmean(scores[:, 1]) > 0.55
    assert [entry["estimate"] for entry in fit["parties"].values()] == pytest.approx([0.5, 0.5, 0.6, 0.4], abs=0.015)
    assert [entry["estimate"] for entry in fit["years"].values()] == pytest.approx([-0.1, 0.1], abs=0.015)
    assert [entry["estimate"] for entry in fit["elections"]] == pytest.approx([-0.1, 0.1, 0, 0], abs=0.015)
    assert (fit["statement_sd"], fit["residual_sd"]) == pytest.approx((0.15, 0.1), abs=0.01)
    assert all(difficulty[int(key[1:])] < -0.3 for key in fit["lowest_statements"])


def test_the_mixed_model_handles_data_that_cannot_carry_it():
    statements = statements_of(np.zeros((40, 2)))
    perfect = regress(np.ones((40, 2)), statements, PARTIES[:2])
    assert perfect["parties"]["North"]["interval"] == pytest.approx((1, 1))
    apart = np.where((np.arange(40) % 2)[:, None] == [0, 1], 1.0, np.nan)
    assert "told apart" in regress(apart, statements, PARTIES[:2])["skipped"]
    assert "skipped" in regress(np.full((40, 2), np.nan), statements, PARTIES[:2])


@given(
    st.lists(st.tuples(st.lists(st.integers(0, 2), max_size=2), st.sets(st.integers(0, 2))), min_size=1, max_size=4),
    st.sampled_from([GRADED, EXACT]),
)
def test_the_largest_move_is_the_one_that_brute_force_finds(rows, credit):
    assume(any(old for old, _ in rows) and any(new for _, new in rows))
    moves = [
        np.mean([credit[answer, held] for answer, held in zip(answers, after, strict=True) if held is not None])
        - np.mean([credit[answer, held] for answer, (old, _) in zip(answers, rows, strict=True) for held in old])
        for answers in product(range(3), repeat=len(rows))
        for after in product(*(new or [None] for _, new in rows))
    ]
    before = np.array([[old.count(at) for at in range(3)] for old, _ in rows])
    possible = np.array([[at in new for at in range(3)] for _, new in rows])
    assert largest_move(before, possible, credit) == pytest.approx(np.abs(moves).max())


def test_defects_compare_the_same_answers_on_both_tables():
    released = [[2]] * 8 + [[0]] * 2
    benchmark = benchmark_of(released, raw=statements_of(released[:8]), conflicts={("s0", "North"): {1}})
    entry = scored(benchmark, answers_of([2] * 10))["defects"]["alignment"]["North"]
    assert (entry["raw"], entry["release"]) == ({"n": 8, "score": 1}, {"n": 10, "score": 0.8})
    assert (entry["difference"], entry["repaired"], entry["open_conflicts"]) == (-0.2, 2, 1)
    assert entry["bound"] == {"repairs": 0.2, "conflicts": 0.05, "together": 0.25}
    assert entry["exact_bound"]["conflicts"] == 0.1
