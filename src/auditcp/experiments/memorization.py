"""Proposition 3: a model that trains on the reward panel is paid for progress that it never made.

This breaks the seal on purpose. The held-back panel stays sealed, and alone certifies anything.
"""

from dataclasses import dataclass, field
from typing import Any

from auditcp.compute.stream import Batch, Stream
from auditcp.compute.tally import Tallies
from auditcp.data.canvas import Examples
from auditcp.experiments.scripted import Script, Scripted, ScriptedTraining
from auditcp.experiments.train import Training
from auditcp.rewards.audit_cp import AuditCp
from auditcp.schedulers.fixed import Fixed
from auditcp.settings import SettingError
from auditcp.training.loop import Outcome
from auditcp.training.setup import MAX_BATCH_SIZE, Rig


class NoChoice(Fixed):
    def choose(self) -> int:
        return 0


class PanelStream(Stream):
    """Every batch is the whole reward panel."""

    def __init__(self, rig: Rig) -> None:
        panel, prepare = rig.split.reward_panel(), rig.curriculum.learner.prepare
        super().__init__(rig.split, panel.size, prepare)
        self._batch = Batch(0, panel, prepare(panel))

    def next(self, source: int) -> Batch:
        return self._batch


@dataclass(kw_only=True)
class Memorization(Scripted):
    batch_size: int = field(init=False)

    def script(self) -> Script:
        self.refuse_noise()
        self.batch_size = len(self.data.names()) * self.panels.reward
        if self.batch_size > MAX_BATCH_SIZE:
            raise SettingError(
                "panels.reward", f"makes a full batch of over {MAX_BATCH_SIZE:,} grids"
            )
        return AuditCp, NoChoice

    def training(self, started: float) -> Training:
        rig = self.build()
        rig.curriculum.stream = PanelStream(rig)
        return OnThePanel(rig, started)


class OnThePanel(ScriptedTraining):
    def step_row(self, outcome: Outcome) -> dict[str, Any]:
        return super().step_row(outcome) | {"source": "reward panel"}

    def allocation(self) -> dict[str, Any]:
        return {}

    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        return {"seal_broken": True, "memorized_units": self.rig.split.reward_panel().size}
