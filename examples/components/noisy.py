import numpy as np

from auditcp.audit.releases import Changes, Release


class Noisy(Release):
    """The mean change in loss, with Gaussian noise that grows as the queries add up."""

    state = ("queries",)

    def __init__(self, rng: np.random.Generator, noise: float) -> None:
        super().__init__(rng)
        self.noise = noise
        self.queries = 0

    def level(self, changes: Changes, final: bool) -> float:
        self.queries += 1
        return float(changes.mean()) + self.rng.normal(0, self.noise * self.queries**0.25)

    def scalars(self) -> dict[str, float]:
        return {"queries": self.queries}
