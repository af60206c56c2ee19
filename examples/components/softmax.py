import numpy as np
from scipy.special import entr, softmax

from auditcp.schedulers.base import Scheduler


class Softmax(Scheduler):
    """Prefers the sources whose recent rewards are high, and gives none up."""

    state = ("values",)

    def __init__(self, sources: int, rng: np.random.Generator, temperature: float) -> None:
        super().__init__(sources, rng)
        self.temperature = temperature
        self.values = np.zeros(sources)

    def chances(self) -> np.ndarray:
        return 0.7 * softmax(self.values / self.temperature) + 0.3 / self.sources

    def choose(self) -> int:
        return int(self.rng.choice(self.sources, p=self.chances()))

    def update(self, source: int, reward: float) -> None:
        self.values[source] += 0.2 * (reward - self.values[source])

    def scalars(self) -> dict[str, float]:
        return {"entropy": entr(self.chances()).sum()}
