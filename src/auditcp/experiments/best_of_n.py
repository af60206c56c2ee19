"""Both papers at once: how much of the best candidate's gain on the reward panel is real?"""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from auditcp.compute.backend import read
from auditcp.compute.tally import Tallies
from auditcp.data.canvas import Examples
from auditcp.experiments.base import Workspace
from auditcp.experiments.scripted import Script, Scripted
from auditcp.experiments.selecting import selection_findings
from auditcp.experiments.train import Training
from auditcp.rewards.simple import NoReward
from auditcp.schedulers.fixed import Uniform
from auditcp.seeds import random_stream
from auditcp.settings import whole
from auditcp.tails.pieces import Floats

MAX_CANDIDATES = 100_000


@dataclass(kw_only=True)
class BestOfN(Scripted):
    """Trains a base model. Each candidate is that model after one more step, on a random source.

    The reward panel chooses. The monitor panel, which has no say, gives every candidate's true
    gain, and the held-back panel certifies the chosen one's.
    """

    candidates: int

    def script(self) -> Script:
        whole("candidates", self.candidates, 2, MAX_CANDIDATES)
        return NoReward, Uniform

    def training(self, started: float) -> Training:
        return Branching(self, started)


class Branching(Training):
    state = ("measures", "goals", "chosen_weights")  # type: ignore[assignment]

    def __init__(self, setup: BestOfN, started: float) -> None:
        super().__init__(setup.build(), started)
        self.setup = setup
        self.measures: list[float] = []
        self.goals: list[float] = []
        self.chosen_weights: dict[str, Tensor] = {}
        panels = self.rig.split.reward_panel(), self.rig.split.monitor_panel()
        self._panels = [self.rig.scorer.seal_losses(panel) for panel in panels]

    def run(self, workspace: Workspace) -> None:
        """Leaves the base as the first model and the chosen candidate as the last, to be judged."""
        super().run(workspace)
        model, base, count = self.rig.model, self._losses(), self.setup.candidates
        for index in range(len(self.measures), count):
            with self.curriculum.learner.rolled_back():
                source = self._branch(index)
                measure, goal = (base - self._losses()).tolist()
                if measure > max(self.measures, default=-np.inf):
                    self.chosen_weights = copy.deepcopy(model.state_dict())
            self.measures.append(measure)
            self.goals.append(goal)
            row = {"source": self.names[source], "measure": measure, "goal": goal}
            workspace.record("candidates", {"step": self.setup.steps + index + 1, **row})
            workspace.checkpoint(self.state_dict, now=index + 1 == count)
        self.initial_weights = copy.deepcopy(model.state_dict())
        model.load_state_dict(self.chosen_weights)

    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        return selection_findings(np.array(self.measures), np.array(self.goals))

    def _branch(self, index: int) -> int:
        """Its batch lies past any that the base, or another candidate, has trained on."""
        setup, learner = self.setup, self.curriculum.learner
        source = int(random_stream(setup.seed, "candidate", index).integers(len(self.names)))
        batch = self.rig.split.batch(source, setup.steps + index, setup.batch_size)
        learner.step(learner.prepare(batch), self.curriculum.rate)
        return source

    def _losses(self) -> Floats:
        return np.array([units.mean() for units in read(*(panel() for panel in self._panels))])
