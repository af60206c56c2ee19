"""PyTorch's global random state, tied to the run's seed."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor


@contextmanager
def seeded_torch(rng: np.random.Generator) -> Iterator[None]:
    """Draw initial weights from `rng`'s stream, and leave PyTorch's own as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        yield


class TorchStream:
    """Seeds and saves the generator that layers such as dropout draw from."""

    def __init__(self, rng: np.random.Generator, device: torch.device) -> None:
        self.kind = device.type
        self.module = torch.cuda if self.kind == "cuda" else torch.random
        torch.manual_seed(int(rng.integers(2**63)))

    def state_dict(self) -> dict[str, Tensor]:
        return {self.kind: self.module.get_rng_state()}

    def load_state_dict(self, saved: dict[str, Tensor]) -> None:
        if self.kind in saved:
            self.module.set_rng_state(saved[self.kind])
