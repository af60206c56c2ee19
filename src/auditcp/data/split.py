"""One seed's data in its four roles: the training stream and three panels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Examples
from auditcp.data.fitting import Layout, deal, fewest_units, fit
from auditcp.data.noise import NOISE_KINDS, noise_sources
from auditcp.data.notices import counted, tell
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


class Supply(NamedTuple):
    """What finite data has to offer."""

    units: list[int]
    """Of each family."""
    panel_families: int
    """The reward and monitor panels are as large as this many families make them, at most."""


class Split:
    """`sources` lists the learnable families and then the noise."""

    def __init__(
        self, families: Sequence[Source], noise: Sequence[Source], layout: Layout, panels: Demand
    ) -> None:
        self.sources = [*families, *noise]
        self.families = len(families)
        self.layout = layout
        self._panels = panels

    def batch(self, source: int, draw: int, size: int) -> Examples:
        return Examples.of({source: self.sources[source].stream(draw * size, size)})

    def reward_panel(self) -> Examples:
        return self._panel("reward")

    def reward_slice(self, source: int) -> Examples:
        return Examples.of({source: self.sources[source].panel("reward", self.layout.slice)})

    def monitor_panel(self) -> Examples:
        return self._panel("monitor")

    def held_back_panel(self) -> Examples:
        return self._panel("held_back")

    def _panel(self, role: Role) -> Examples:
        counts = self._panels[role]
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

    def supply(self) -> Supply | None:
        """None if the families never run out."""
        return None

    def layout(self, sizes: PanelSizes) -> Layout:
        """The panels' sizes at every seed, which are less than asked if the data is short."""
        names, supply = self.names(), self.supply()
        count = len(names)
        spread = min(count, supply.panel_families) if supply else count
        asked = Layout(sizes.held_back, sizes.monitor * spread, sizes.reward * spread, sizes.slice)
        layout = _fitted(asked, names, supply.units) if supply else asked
        if self.noise == "shuffled" and self.noise_sources and layout.slice < 2:
            raise SettingError(
                "data.noise", "shuffled needs slices of two units or more, and these have one"
            )
        for name, copies in (("reward", 1), ("monitor", 1), ("slice", count + self.noise_sources)):
            if getattr(layout, name) * copies > MAX_PANEL_UNITS:
                raise SettingError(f"panels.{name}", f"makes over {MAX_PANEL_UNITS:,} units in all")
        return layout

    def split(self, seed: int, sizes: PanelSizes) -> Split:
        layout, count = self.layout(sizes), len(self.names())
        rng = random_stream(seed, "families")
        drawn = rng.multinomial(layout.held_back, np.full(count, 1 / count))
        order = rng.permutation(count)
        panels: Demand = {
            "held_back": deal(layout.held_back, order) if layout.dealt else drawn,
            "monitor": deal(layout.monitor, order[::-1]),  # First those that gave the fewest.
            "reward": deal(layout.reward, rng.permutation(count)),
        }
        # Every policy sets the same units aside, so that all train on the same stream.
        demand = panels.copy()
        demand["reward"] = np.maximum(panels["reward"], layout.slice)
        families = self.families(seed, demand)
        noise = noise_sources(self.noise, self.noise_sources, seed, families)
        return Split(families, noise, layout, panels)


def _fitted(asked: Layout, names: list[str], units: list[int]) -> Layout:
    least, smallest = min(zip(units, names, strict=True))
    scarce = f"{smallest!r} has {counted(least, 'independent unit')}"
    if least < (fewest := fewest_units(len(names))):
        raise SettingError("data", f"family {scarce}, and its roles need {fewest}")
    layout = fit(asked, len(names), least)
    changes = [
        f"{name} from {before:,} to {after:,}"
        for name, before, after in zip(Layout._fields, asked[:-1], layout, strict=False)
        if after < before
    ]
    if changes:
        remedy = " data.min_units leaves small families out." * (max(units) > 4 * least)
        tell(f"Family {scarce}, so the panels shrink: {', '.join(changes)} units.{remedy}")
    return layout
