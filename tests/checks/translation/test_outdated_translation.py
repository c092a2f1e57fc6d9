import pytest

import curation
from tests.making import check, write
from tests.models.scripted_chat import translations

RULE = "outdated-translation"


def statuses(source, tmp_path, edit):
    plan = edit(curation.plan_repair(curation.validate(source, models=False)))
    (table,) = curation.write_release(plan, tmp_path / "clean").tables()
    return table.frame.set_index("id")["en_status"]


def test_it_has_nothing_to_check_before_a_repair(tmp_path):
    assert not check(write(tmp_path, translations()), RULE).applies


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("Die Hunde sollen (nachts) im Park bleiben dürfen.", "suspect"),
        ("Die Hunde sollen nicht im Park bleiben dürfen.", "suspect"),
        ("Die Hunde sollen im Park bleiben duerfen!", "unchecked"),
    ],
)
def test_a_translation_is_suspect_once_the_words_of_its_source_have_changed(tmp_path, source, status):
    def edit(plan):
        return plan.drop("s2", reason="Unclear.").set("s1", "de", source, reason="As published.")

    result = statuses(write(tmp_path / "set", translations()), tmp_path, edit)
    assert (result["s1"], set(result.drop("s1"))) == (status, {"unchecked"})


@pytest.mark.parametrize("number", ["1,5", "-15"])
def test_the_signs_in_a_number_count(tmp_path, number):
    files = translations(s1="The 15 dogs should be allowed to stay in the park.")
    files["set.csv"].loc[0, "de"] = old = "Die 15 Hunde sollen im Park bleiben dürfen."
    source, new = write(tmp_path / "set", files), old.replace("15", number)
    assert statuses(source, tmp_path, lambda plan: plan.set("s1", "de", new, reason="As published."))["s1"] == "suspect"


def test_a_translation_that_was_corrected_with_its_source_is_not_outdated(tmp_path):
    def edit(plan):
        plan = plan.set("s1", "de", "Die Hunde sollen nicht im Park bleiben dürfen.", reason="As published.")
        return plan.set("s1", "en", "The dogs should not be allowed to stay in the park.", reason="As published.")

    assert statuses(write(tmp_path / "set", translations()), tmp_path, edit)["s1"] == "corrected"


@pytest.mark.parametrize(("is_source_edited", "status"), [(True, "suspect"), (False, "machine-made")])
def test_a_machine_translation_of_format_1_is_outdated_by_an_edit_of_its_source(tmp_path, is_source_edited, status):
    """That format did not record which source was translated."""

    def edit(plan):
        path = tmp_path / "decisions.toml"
        plan.set("s1", "en", "Dogs should be allowed to stay in the park.", reason="Anew.").save(path)
        as_format_1 = path.read_text().replace('rule = "edit"', 'rule = "new-translation"')
        path.write_text(as_format_1.replace('origin = "edit"', 'origin = "machine:small"'))
        plan = curation.plan_repair(plan.audit, path)
        source = "Die Hunde sollen nicht im Park bleiben dürfen."
        return plan.set("s1", "de", source, reason="As published.") if is_source_edited else plan

    assert statuses(write(tmp_path / "set", translations()), tmp_path, edit)["s1"] == status
