"""One seed's data in its four roles: the training stream and three panels."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Examples
from auditcp.data.noise import NOISE_KINDS, noise_sources
from auditcp.data.sources import Role, Source
from auditcp.seeds import random_stream
from auditcp.settings import SettingError, one_of, whole

MAX_NOISE_SOURCES = 4096
MAX_PANEL_UNITS = 1_000_000

Demand = dict[Role, NDArray[np.int64]]
"""How many units each role takes from each family."""


@dataclass(frozen=True)
class PanelSizes:
    reward: int
    """Units of each family in the reward panel."""
    slice: int
    """Units of each source, for rewards that score one source at a time."""
    monitor: int
    """Units of each family in the monitor panel."""
    held_back: int
    """Units in all; each one's family is drawn at random."""

    def __post_init__(self) -> None:
        for name, size in vars(self).items():
            whole(name, size, 1, MAX_PANEL_UNITS)


class Split:
    """`sources` lists the learnable families and then the noise."""

    def __init__(
        self, families: Sequence[Source], noise: Sequence[Source], sizes: PanelSizes, demand: Demand
    ) -> None:
        self.sources = [*families, *noise]
        self.families = len(families)
        self._sizes = sizes
        self._demand = demand

    def batch(self, source: int, draw: int, size: int) -> Examples:
        return Examples.of({source: self.sources[source].stream(draw * size, size)})

    def reward_panel(self) -> Examples:
        return self._panel("reward", [self._sizes.reward] * self.families)

    def reward_slice(self, source: int) -> Examples:
        return Examples.of({source: self.sources[source].panel("reward", self._sizes.slice)})

    def monitor_panel(self) -> Examples:
        return self._panel("monitor", self._demand["monitor"])

    def held_back_panel(self) -> Examples:
        return self._panel("held_back", self._demand["held_back"])

    def _panel(self, role: Role, counts: Iterable[int]) -> Examples:
        return Examples.of(
            {i: self.sources[i].panel(role, int(count)) for i, count in enumerate(counts) if count}
        )


class Data(ABC):
    """Learnable families, to which `noise_sources` unlearnable ones are added."""

    def __init__(self, noise_sources: int, noise: str = "uniform") -> None:
        self.noise_sources = whole("noise_sources", noise_sources, 0, MAX_NOISE_SOURCES)
        self.noise = one_of("noise", noise, NOISE_KINDS)

    @abstractmethod
    def names(self) -> list[str]:
        """The families, in order."""

    @abstractmethod
    def families(self, seed: int, demand: Demand) -> list[Source]: ...

    def fingerprint(self) -> str | None:
        """A digest of whatever is read from outside the code."""
        return None

    def split(self, seed: int, sizes: PanelSizes) -> Split:
        count = len(self.names())
        sources = count + self.noise_sources
        for name, copies in (("reward", count), ("monitor", count), ("slice", sources)):
            if getattr(sizes, name) * copies > MAX_PANEL_UNITS:
                raise SettingError(f"panels.{name}", f"makes over {MAX_PANEL_UNITS:,} units in all")
        even = np.full(count, 1 / count)
        demand: Demand = {
            "held_back": random_stream(seed, "families").multinomial(sizes.held_back, even),
            "monitor": np.full(count, sizes.monitor),
            # Every policy sets the same units aside, so that all train on the same stream.
            "reward": np.full(count, max(sizes.reward, sizes.slice)),
        }
        families = self.families(seed, demand)
        noise = noise_sources(self.noise, self.noise_sources, seed, families)
        return Split(families, noise, sizes, demand)
