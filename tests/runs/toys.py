"""An experiment that trains nothing, for quick tests of what surrounds an experiment."""

import copy
import functools
from dataclasses import dataclass

import numpy as np
import torch

from auditcp.runs.folder import RunFolder
from auditcp.runs.observers import Observer
from auditcp.runs.plan import plan
from tests.commands import TINY, composed

SLIGHT = ("model.channels=8", "model.blocks=1", "batch_size=2", "panels.held_back=8")
"""The least that a real training can cost."""

STEPS = 6
SQUARES = [{"step": step, "total": total} for step, total in enumerate([1, 5, 14, 30, 55, 91], 1)]


@dataclass
class Squares:
    """Sums squares. The ballast gives its checkpoints a size."""

    steps: int
    ballast: int = 8
    score: str = "0.5"

    def check(self):
        pass

    def fingerprint(self):
        return None

    def run(self, workspace):
        state = workspace.restore() or {"step": 0, "total": 0, "ballast": torch.ones(self.ballast)}
        while state["step"] < self.steps:
            state["step"] += 1
            state["total"] += state["step"] ** 2
            workspace.record("sums", {"step": state["step"], "total": state["total"]})
            workspace.checkpoint(lambda: state, now=state["step"] == self.steps)
        workspace.record("end", {"step": self.steps})
        workspace.store("arrays", {"steps": np.arange(self.steps)})
        return {"total": state["total"], "figures": {"scores": [float(self.score)]}}


class Watcher(Observer):
    """Notes the steps that it sees in one table, and calls `action` at step `at`."""

    def __init__(self, at=None, action=None, table="sums"):
        self.at, self.action, self.table = at, action, table
        self.steps = []
        self.closed = False

    def row(self, table, row):
        if table == self.table:
            self.steps.append(row["step"])
            if row["step"] == self.at:
                self.action()

    def close(self):
        self.closed = True


@functools.cache
def _request():
    return composed(*TINY, f"steps={STEPS}", "checkpoint_every_s=0")


def toy_spec(out, every_s=0, **settings):
    config, choices, overrides = copy.deepcopy(_request())
    config["experiment"] = {"_target_": f"{__name__}.Squares", **settings}
    return plan(config | {"out": str(out), "checkpoint_every_s": every_s}, choices, overrides)


def toy(out, **settings):
    spec = toy_spec(out, **settings)
    folder = RunFolder.of(spec)
    folder.create(spec)
    return folder


def contents(folder):
    """Every file of a run but its lease."""
    return {p.name: p.read_bytes() for p in folder.path.iterdir() if ".lease." not in p.name}


def assert_summed(folder):
    assert folder.result()["total"] == 91
    assert list(folder.rows("sums")) == SQUARES
    assert list(folder.rows("end")) == [{"step": STEPS}]
    assert folder.failure() is None and folder.interruption() is None
    assert contents(folder).keys() == {
        *("run.json", "result.json", "checkpoint.pt", "sums.jsonl", "end.jsonl", "arrays.npz")
    }
