import math

import numpy as np
import pytest

from auditcp.attacks.climbers import boosting
from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import LabelPanel
from auditcp.attacks.trials import ATTACKERS, Lineup, attack
from auditcp.audit.releases import Naive

LABELS = np.random.default_rng(0).integers(10, size=(2, 100))


def verdict(attacker, release, budget=4000, units=100, **settings):
    lineup = Lineup(attackers=[attacker], releases=[release], budgets=[budget], **settings)
    defence = lineup.defences(units, np.random.default_rng(1))[release]
    reused, fresh = (LabelPanel(labels[:units], 10) for labels in LABELS)
    return attack(ATTACKERS[attacker], defence, reused, fresh, budget, np.random.default_rng(2))


def test_boosting_reads_every_label_from_two_probes_of_each_offset():
    feedback = Feedback(LabelPanel(LABELS[0], 10), Naive(None), 2000)
    offsets = boosting(feedback, np.random.default_rng(0))
    assert np.array_equal(offsets, 2 * np.eye(10)[LABELS[0]] - 1)


def test_the_verdict_on_that_is_as_worked_by_hand():
    found = verdict("boosting", "naive", budget=2000)
    hit_loss, agree = math.log(1 + 9 * math.exp(-2)), np.mean(LABELS[0] == LABELS[1])
    assert found.reused_gain == pytest.approx(math.log(10) - hit_loss)
    assert found.gap == pytest.approx(2 * (1 - agree))
    assert found.threshold == pytest.approx(2 * math.log(100) * math.sqrt(math.log(80_000) / 200))
    assert not found.won


@pytest.mark.parametrize("attacker", ATTACKERS)
def test_each_attacker_overfits_a_naive_release_and_learns_nothing_from_one_shot(attacker):
    found = verdict(attacker, "naive")
    assert found.won
    assert found.reused_gain > 1.5
    assert verdict(attacker, "one_shot", budget=2000).gap == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("budget", [1, 2, 3, 21, 22, 23, 40])
@pytest.mark.parametrize("attacker", ATTACKERS)
def test_each_attacker_keeps_to_any_budget_on_a_panel_of_one(attacker, budget):
    found = verdict(attacker, "naive", budget, units=1)
    assert found.queries <= budget
    assert math.isfinite(found.gap)


@pytest.mark.parametrize("release", ["rounded", "two_sided_ladder", "thresholdout"])
def test_a_release_that_hides_one_offset_gives_way_to_many(release):
    assert abs(verdict("boosting", release).gap) < 0.1
    assert verdict("correlation", release).reused_gain > 2.2


@pytest.mark.parametrize("release", ["ladder", "capped_thresholdout"])
@pytest.mark.parametrize("attacker", ["bold_correlation", "enumeration"])
def test_a_release_that_speaks_seldom_holds(attacker, release):
    assert not verdict(attacker, release).won


def test_a_ladder_with_a_step_of_two_labels_is_climbed():
    step = 1.5 * math.log(10) / 100
    assert verdict("enumeration", "ladder", 5000, threshold=step).reused_gain > 2.3
