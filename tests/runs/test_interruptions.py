"""A real training, stopped again and again, ends as if it had never been."""

import random
import signal

import numpy as np
import pytest

from auditcp.compute import scorer
from auditcp.runs.execute import execute
from auditcp.runs.signals import Interrupted, StopRequest
from tests.commands import finished, numbers, planned
from tests.runs.children import Tripwire, child, status
from tests.runs.toys import SLIGHT, Watcher, assert_summed, toy

FEW = ("data.only=[mirror,slide]", "data.noise_sources=1")  # So that the run has a settlement.
RUN = (*SLIGHT, *FEW, "steps=30", "curve_points=3")


def rows(folder, table):
    return [{k: v for k, v in row.items() if k != "train_s"} for row in folder.rows(table)]


def moments(number):
    """Twenty: in start-up, in a step, in a save, and lastly in the final scoring."""
    rng = random.Random(int(number))
    places = [("leased", 1, 120)] * 4 + [("Curriculum.advance", 2, 40)] * 7
    places += [("Checkpoints.save", 1, 45)] * 8
    rng.shuffle(places)
    for function, call, lines in [*places, ("Training.judge", 1, 20)]:
        yield Tripwire(number, function, call, rng.randrange(lines))


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("whole"), *RUN)


@pytest.mark.parametrize("name", ["SIGUSR2", "SIGTERM", "SIGINT", "SIGKILL"])
def test_twenty_stops_change_nothing(name, uninterrupted, tmp_path):
    number = signal.Signals[name]
    folder = planned(tmp_path, *RUN, "checkpoint_every_s=0")
    statuses = []
    for tripwire in moments(number):
        with child(folder, tripwire) as process:
            statuses.append(status(process))
        if statuses[-1] == 128 + number:
            assert folder.interruption()["cause"] == name
    if name == "SIGKILL":
        assert statuses == [-number] * 20
        execute(folder)
    else:
        assert statuses == [128 + number] * 19 + [0]

    assert numbers(folder.result()) == numbers(uninterrupted.result())
    assert [row["step"] for row in folder.rows("metrics")] == list(range(1, 31))
    for table in ("metrics", "monitor"):
        assert rows(folder, table) == rows(uninterrupted, table)
    shown = [np.load(run.path / "examples.npz")["predictions"] for run in (folder, uninterrupted)]
    np.testing.assert_array_equal(*shown)
    assert [path.name for path in folder.path.glob("*checkpoint*")] == ["checkpoint.pt"]


def test_a_kill_during_a_save_costs_one_step_at_most(tmp_path):
    torn = 0
    for line in range(0, 61, 10):
        folder = toy(tmp_path / str(line))
        with child(folder, Tripwire(signal.SIGKILL, "Checkpoints.save", 3, line)) as process:
            assert status(process) == -signal.SIGKILL
        torn += any(folder.path.glob(".checkpoint.pt.*"))
        execute(folder, [watcher := Watcher()])
        assert watcher.steps in ([3, 4, 5, 6], [4, 5, 6])
        assert_summed(folder)
    assert torn and watcher.steps == [4, 5, 6]  # So the lines spanned the whole save.


def send(*numbers):
    return lambda: [signal.raise_signal(number) for number in numbers]


def test_usr2_then_term_saves_and_keeps_the_first_cause(tmp_path):
    folder = toy(tmp_path, every_s=3600)
    with pytest.raises(Interrupted) as stop:
        execute(folder, [Watcher(3, send(signal.SIGUSR2, signal.SIGTERM))])
    assert stop.value.cause == signal.SIGUSR2
    assert folder.interruption() == {"format": 1, "cause": "SIGUSR2", "step": 3}
    assert folder.last_step() == 3 and folder.failure() is None
    execute(folder, [watcher := Watcher()])
    assert watcher.steps == [4, 5, 6]
    assert_summed(folder)


def test_a_second_ctrl_c_stops_without_saving(tmp_path):
    folder = toy(tmp_path, every_s=3600)
    with pytest.raises(KeyboardInterrupt):
        execute(folder, [Watcher(3, send(signal.SIGINT, signal.SIGINT))])
    assert folder.interruption()["cause"] == "SIGINT" and not folder.checkpoint_file.exists()
    execute(folder)
    assert_summed(folder)


def test_a_signal_too_late_for_one_run_stops_the_next_before_it_starts(tmp_path):
    first, second = toy(tmp_path / "first"), toy(tmp_path / "second")
    with StopRequest() as stop:
        execute(first, [Watcher(6, send(signal.SIGTERM), table="end")])
        assert stop.requested
        with pytest.raises(Interrupted):
            execute(second)
    assert_summed(first)
    assert second.interruption() == {"format": 1, "cause": "SIGTERM", "step": None}


def test_an_error_that_follows_a_stop_signal_is_an_interruption(tmp_path):
    folder = toy(tmp_path, score="no number")
    with pytest.raises(Interrupted):
        execute(folder, [Watcher(6, send(signal.SIGUSR2), table="end")])
    assert folder.failure() is None
    with pytest.raises(ValueError, match="no number"):
        execute(folder)


def test_other_hardwares_scores_are_booked_as_drift(tmp_path, monkeypatch):
    uninterrupted = finished(tmp_path / "whole", *RUN, "policy=audit_cp")
    folder = planned(tmp_path, *RUN, "policy=audit_cp")
    with pytest.raises(Interrupted):
        execute(folder, [Watcher(10, send(signal.SIGUSR2), table="metrics")])
    exact, lower_by = scorer.unit_losses, 1 / 64
    monkeypatch.setattr(scorer, "unit_losses", lambda *given: exact(*given).double() - lower_by)
    execute(folder)

    books, plain = folder.result()["accounting"], uninterrupted.result()["accounting"]
    assert plain["drift"] == 0 and books["drift"] == pytest.approx(lower_by, abs=1e-9)
    assert books["reward_total"] + books["drift"] == pytest.approx(books["panel_gain"], abs=1e-9)
    for row, same in zip(folder.rows("metrics"), uninterrupted.rows("metrics"), strict=True):
        assert row["source"] == same["source"]
        assert row["reward"] == pytest.approx(same["reward"], abs=1e-9)
        assert row["released"] == pytest.approx(same["released"], abs=1e-9)
