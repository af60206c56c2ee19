"""A training run whose experiment fixes the reward and the schedule."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from auditcp.audit.releases import Naive
from auditcp.compute.tally import Tallies
from auditcp.data.canvas import Examples
from auditcp.experiments.train import Train, Training
from auditcp.rewards.base import Reward, RewardContext
from auditcp.schedulers.base import Scheduler
from auditcp.settings import SettingError

Script = tuple[Callable[[RewardContext], Reward], Callable[[int, np.random.Generator], Scheduler]]


@dataclass(kw_only=True)
class Scripted(Train, ABC):
    """Its config empties these three groups, so any that arrives here was the user's choice."""

    reward: Any = None
    scheduler: Any = None
    release: Any = None

    def __post_init__(self) -> None:
        for group in ("reward", "scheduler", "release"):
            if getattr(self, group) is not None:
                raise SettingError(
                    group,
                    "is fixed by this experiment; set no policy, reward, scheduler or release",
                )
        self.reward, self.scheduler = self.script()
        self.release = Naive
        super().__post_init__()

    @abstractmethod
    def script(self) -> Script:
        """Check the experiment's own settings, and give its reward and scheduler."""

    def training(self, started: float) -> Training:
        return ScriptedTraining(self.build(), started)

    def refuse_noise(self) -> None:
        if self.data.noise_sources:
            raise SettingError("data.noise_sources", "must be 0, as this experiment trains on none")


class ScriptedTraining(Training):
    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        """No baselines, as no policy is being ranked."""
        return {}
