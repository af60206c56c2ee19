"""Attacks on panels of random labels, where any gain is overfitting (section 7.5).

`holdout_attack` varies the release, and `attack_scaling` the panel's size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from auditcp.attacks.panels import LabelPanel
from auditcp.attacks.trials import Lineup, listed
from auditcp.experiments.attacking import Campaign
from auditcp.experiments.base import Workspace
from auditcp.experiments.untrained import numpy_environment
from auditcp.seeds import MAX_SEED, random_stream
from auditcp.settings import number, whole

MAX_UNITS = 200_000
MAX_CLASSES = 100


@dataclass(kw_only=True)
class HoldoutAttack:
    seed: int
    sizes: Sequence[int]
    lineup: Lineup
    classes: int = 10
    delta: float = 0.05

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0, MAX_SEED)
        listed("sizes", self.sizes, lambda size: whole("sizes", size, 1, MAX_UNITS))
        whole("classes", self.classes, 2, MAX_CLASSES)
        number("delta", self.delta, 0, 1, exclusive=True)

    def check(self) -> None:
        """There is nothing to build."""

    def fingerprint(self) -> None:
        return None

    def run(self, workspace: Workspace) -> dict[str, Any]:
        campaign = Campaign(self.seed, self.lineup, self.sizes, self.delta)
        if (saved := workspace.restore()) is not None:
            campaign.load_state_dict(saved)
        campaign.run(workspace, self.panels, campaign.state_dict)
        return campaign.result() | {
            "timing": {"attack_s": campaign.attack_s},
            "environments": [numpy_environment()],
        }

    def panels(self, units: int) -> tuple[LabelPanel, LabelPanel]:
        rng = random_stream(self.seed, "labels", units)
        reused, fresh = rng.integers(self.classes, size=(2, units))
        return LabelPanel(reused, self.classes), LabelPanel(fresh, self.classes)
