from dataclasses import dataclass

from auditcp.settings import flag, number

LARGEST_FLOAT32 = 3.4e38


@dataclass(frozen=True)
class Recipe:
    """How the model is optimised. The defaults are the paper's."""

    lr: float = 1e-3
    beta1: float = 0.9
    beta2: float = 0.999
    warm_up: float = 0.0
    """The share of the run over which the rate rises from zero."""
    decay: float = 0.0
    """The share of the run, at its end, over which the rate falls to zero."""
    clip: float | None = None
    """The largest gradient norm."""
    floored: bool = True
    """Train on the floored loss, which has no gradient where p < 0.01."""

    def __post_init__(self) -> None:
        number("lr", self.lr, 0, LARGEST_FLOAT32, exclusive=True)
        for name in ("beta1", "beta2"):
            number(name, getattr(self, name), 0, 0.999999)
        for name in ("warm_up", "decay"):
            number(name, getattr(self, name), 0, 1)
        if self.clip is not None:
            number("clip", self.clip, 0, exclusive=True)
        flag("floored", self.floored)

    def rate(self, step: int, steps: int) -> float:
        """The learning rate of step 1, 2, … `steps`."""
        rising = step / max(1, self.warm_up * steps)
        falling = (steps - step + 1) / max(1, self.decay * steps)
        return self.lr * min(1, rising, falling)
