"""Attacks on a trained model's logits, on a panel of real grids (section 7.5)."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from auditcp.attacks.panels import GridPanel
from auditcp.attacks.trials import Lineup
from auditcp.compute.backend import NonFiniteError
from auditcp.data.canvas import CELLS, PAD, Examples
from auditcp.experiments.attacking import Campaign
from auditcp.experiments.base import Workspace
from auditcp.experiments.train import Train, Training
from auditcp.settings import whole
from auditcp.training.setup import Rig

MAX_UNITS = 50_000
MAX_BLOCKS = 30


@dataclass(kw_only=True)
class GridAttack(Train):
    """The reused and the fresh panel each have `panels.held_back` grids."""

    lineup: Lineup
    blocks: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("blocks", self.blocks, 1, MAX_BLOCKS)
        self.units = whole("panels.held_back", self.panels.held_back, 1, MAX_UNITS)
        self.panels = replace(self.panels, held_back=2 * self.units)

    def run(self, workspace: Workspace) -> dict[str, Any]:
        started = time.perf_counter()
        campaign = Campaign(self.seed, self.lineup, [self.units], self.delta)
        training = _AttackedTraining(self.build(), started, campaign)
        training.run(workspace)
        # The panel is sorted by family, so dealing it out gives both halves one make-up.
        both = training.rig.split.held_back_panel()
        reused, fresh = (
            freeze(training.rig, both.take(slice(first, None, 2)), self.blocks) for first in (0, 1)
        )
        campaign.run(workspace, lambda _: (reused, fresh), training.state_dict, self.steps)
        return campaign.result() | {
            "loss": {"reused": float(reused.initial.mean()), "fresh": float(fresh.initial.mean())},
            "environments": training.environments,
            "timing": {
                "total_s": training.total_s,
                "train_s": training.train_s,
                "attack_s": campaign.attack_s,
            },
        }


class _AttackedTraining(Training):
    state = ("campaign",)  # type: ignore[assignment]

    def __init__(self, rig: Rig, started: float, campaign: Campaign) -> None:
        super().__init__(rig, started)
        self.campaign = campaign


@torch.no_grad()
def freeze(rig: Rig, examples: Examples, blocks: int) -> GridPanel:
    """The model's answers for the content cells. Blocks are bands of the canvas, top to bottom."""
    rig.model.eval()
    parts = []
    for chunk in rig.scorer.chunks(examples):
        log_probs = rig.scorer.answer(chunk.question).log_probs
        parts.append(log_probs[chunk.targets() != PAD].exp().cpu().numpy())
    probabilities = np.concatenate(parts)
    if not np.isfinite(probabilities).all():
        raise NonFiniteError("a logit is not finite; if training diverged, lower recipe.lr")
    canvases = examples.outputs.reshape(-1, CELLS)
    units, places = np.nonzero(canvases != PAD)
    return GridPanel(
        probabilities, canvases[units, places], units, places * blocks // CELLS, blocks
    )
