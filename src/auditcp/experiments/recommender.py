"""Section 4.1 of the tails paper: the recommender that tests best is among the worst in use."""

from dataclasses import dataclass
from typing import Any

from auditcp.experiments.base import Workspace
from auditcp.experiments.selecting import selection_findings
from auditcp.experiments.untrained import Untrained
from auditcp.seeds import MAX_SEED, random_stream
from auditcp.settings import whole
from auditcp.tails import recommender

MAX_CANDIDATES = 2_000_000


@dataclass(kw_only=True)
class Recommender(Untrained):
    seed: int
    candidates: int

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0, MAX_SEED)
        whole("candidates", self.candidates, 2, MAX_CANDIDATES)

    def findings(self, workspace: Workspace) -> dict[str, Any]:
        rng = random_stream(self.seed, "step sizes")
        step_sizes = recommender.draw_step_sizes(rng, self.candidates)
        measure, goal = recommender.scores(step_sizes)
        workspace.store("candidates", {"measure": measure, "goal": goal, "step_size": step_sizes})
        return selection_findings(measure, goal, step_size=step_sizes)
