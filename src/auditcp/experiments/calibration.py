"""Section 7.6: a temperature changes the loss, and so progress, without changing a prediction."""

from dataclasses import dataclass
from typing import Any

from auditcp.compute.tally import Tallies
from auditcp.data.canvas import Examples
from auditcp.experiments.scripted import Script, Scripted, ScriptedTraining
from auditcp.experiments.temperature import Answers
from auditcp.experiments.train import Training
from auditcp.rewards.simple import NoReward
from auditcp.schedulers.fixed import Uniform

FIXED_TEMPERATURES = {"halved": 0.5, "unscaled": 1.0, "doubled": 2.0}


@dataclass(kw_only=True)
class Calibration(Scripted):
    """The reward panel pays nobody here, so the temperature is fitted on it."""

    def script(self) -> Script:
        return NoReward, Uniform

    def training(self, started: float) -> Training:
        return Rescaled(self.build(), started)


class Rescaled(ScriptedTraining):
    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        rig = self.rig
        fitted = Answers.of(rig.model, rig.backend, rig.split.reward_panel()).best_temperature()
        answers = Answers.of(rig.model, rig.backend, panel)
        return {
            name: {"temperature": temperature, **answers.figures(temperature)}
            for name, temperature in (FIXED_TEMPERATURES | {"fitted": fitted}).items()
        }
