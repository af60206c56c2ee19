"""Proposition 2: progress on the source just trained outruns progress on a fixed panel."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from auditcp.data.chosen import family_names
from auditcp.experiments.scripted import Script, Scripted
from auditcp.rewards.stream_cp import StreamCp
from auditcp.schedulers.fixed import Uniform
from auditcp.settings import number


class Biased(Uniform):
    """Draws from `favourites` with probability `bias`, and otherwise from all sources."""

    def __init__(
        self, sources: int, rng: np.random.Generator, favourites: list[int], bias: float
    ) -> None:
        super().__init__(sources, rng)
        self.favourites = favourites
        self.bias = bias

    def choose(self) -> int:
        if self.rng.random() < self.bias:
            return int(self.rng.choice(self.favourites))
        return super().choose()


@dataclass(kw_only=True)
class StreamLeakage(Scripted):
    """Signed audit progress telescopes, so its sum needs only the first and the last model."""

    bias: float = 0.0
    favourites: list[str] | None = None

    def script(self) -> Script:
        names = self.data.names()
        wanted = names[:2] if self.favourites is None else self.favourites
        places = [names.index(name) for name in family_names("favourites", wanted, self.data)]
        return StreamCp, partial(Biased, favourites=places, bias=number("bias", self.bias, 0, 1))
