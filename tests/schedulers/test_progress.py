"""The progress scheduler, on learning curves whose best use is known."""

import numpy as np
import pytest

from auditcp.schedulers.progress import Progress


def follow(curves, steps, scheduler=None, unit=1.0):
    """Each curve gives a source's level from its number of visits."""
    scheduler = scheduler or Progress(len(curves), np.random.default_rng(0))
    visits, levels, choices = np.zeros(len(curves), int), np.zeros(len(curves)), []
    for _ in range(steps):
        source = scheduler.choose()
        visits[source] += 1
        level = curves[source](visits[source])
        scheduler.update(source, unit * (level - levels[source]))
        levels[source] = level
        choices.append(source)
    return np.array(choices)


def steady(visits):
    return 0.1 * np.sqrt(visits)


def mastered(visits):
    return min(visits / 2, 2)


def test_a_mastered_source_is_left_though_it_gained_most():
    choices = follow([mastered, steady], 200)
    assert (choices[:8] == 0).sum() >= 4
    assert (choices[100:] == 0).mean() < 0.05


def test_forgetting_and_relearning_earn_nothing():
    choices = follow([lambda visits: -0.05 * (visits % 2), steady, steady], 600)
    assert (choices == 0).mean() < 0.05


def test_a_source_that_starts_late_is_found():
    choices = follow([lambda visits: steady(max(0, visits - 5)), steady, steady], 900)
    assert (choices[:150] == 0).mean() < 0.05
    assert (choices[700:] == 0).mean() > 0.2


def test_a_source_charged_for_forgetting_is_visited_until_it_recovers():
    scheduler = Progress(3, np.random.default_rng(0))
    follow([mastered, steady, steady], 300, scheduler)
    before = scheduler.shares()[0]
    scheduler.update(0, -1.5)
    assert scheduler.shares()[0] > 10 * before
    scheduler.update(0, 1.5)
    assert scheduler.shares()[0] == pytest.approx(before)


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
def test_the_unit_of_reward_changes_no_choice(unit):
    curves = [mastered, steady, lambda visits: np.sin(visits)]
    assert (follow(curves, 200, unit=unit) == follow(curves, 200)).all()
