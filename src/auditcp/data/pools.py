"""Finite pools of pairs, split into roles by unit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Pairs
from auditcp.data.formats.reading import MAX_FAMILIES, Note, folded
from auditcp.data.sources import PoolSource, Role, Source
from auditcp.data.split import Data, Demand, Supply
from auditcp.seeds import random_stream
from auditcp.settings import SettingError, whole

PANEL_FAMILIES = 24


@dataclass(frozen=True)
class Pool:
    name: str
    pairs: Pairs
    units: NDArray[np.int64]
    """Each pair's unit. Pairs that share an input or a task share a unit, across families too."""

    @cached_property
    def distinct_units(self) -> NDArray[np.int64]:
        ordered = np.sort(self.units)
        return ordered[np.diff(ordered, prepend=-1) > 0]


@dataclass(frozen=True)
class Pools:
    pools: list[Pool]
    notes: list[Note]
    fingerprint: str

    @cached_property
    def sharers(self) -> NDArray[np.int64]:
        """How many families each unit is in."""
        units = [pool.distinct_units for pool in self.pools]
        return np.bincount(np.concatenate(units or [np.empty(0, np.int64)]))

    @cached_property
    def supply(self) -> list[int]:
        """Each family's units, where one that several have is divided among them."""
        return [int((1 / self.sharers[pool.distinct_units]).sum() + 1e-6) for pool in self.pools]

    def smaller_than(self, units: int) -> list[str]:
        return [pool.name for pool, has in zip(self.pools, self.supply, strict=True) if has < units]

    def without(self, names: list[str]) -> "Pools":
        if not names:
            return self
        return replace(self, pools=[pool for pool in self.pools if pool.name not in names])

    def split(self, seed: int, demand: Demand) -> list[Source]:
        """Give each panel its units, one random pair of each. Training gets every other unit."""
        taken = np.zeros(len(self.sharers), dtype=bool)
        candidates = [_one_row_per_unit(pool, seed) for pool in self.pools]
        panel_rows: list[dict[Role, NDArray[np.int64]]] = [{} for _ in self.pools]
        for role, counts in demand.items():
            for pool, rows, chosen, count in zip(
                self.pools, candidates, panel_rows, counts, strict=True
            ):
                chosen[role] = rows[~taken[pool.units[rows]]][:count]
                taken[pool.units[chosen[role]]] = True
        sources: list[Source] = []
        for pool, chosen in zip(self.pools, panel_rows, strict=True):
            training_rows = np.flatnonzero(~taken[pool.units])
            if not training_rows.size:
                raise SettingError(
                    "panels",
                    f"family {pool.name!r} shares so many of its units with others that the "
                    "panels leave it none to train on; lower panels.held_back or leave it out",
                )
            sources.append(PoolSource(pool.name, seed, pool.pairs, training_rows, chosen))
        return sources


class Pooled(Data):
    """Data whose families are the `pools` that a subclass sets."""

    pools: Pools

    def __init__(self, noise_sources: int, noise: str, panel_families: int) -> None:
        super().__init__(noise_sources, noise)
        self.panel_families = whole("panel_families", panel_families, 1, MAX_FAMILIES)

    def names(self) -> list[str]:
        return [pool.name for pool in self.pools.pools]

    def supply(self) -> Supply:
        return Supply(self.pools.supply, self.panel_families)

    def families(self, seed: int, demand: Demand) -> list[Source]:
        return self.pools.split(seed, demand)

    def fingerprint(self) -> str:
        return self.pools.fingerprint


def _one_row_per_unit(pool: Pool, seed: int) -> NDArray[np.int64]:
    """In a random order in which a unit's number of pairs plays no part."""
    rng = random_stream(seed, "units", folded(pool.name))
    shuffled = rng.permutation(len(pool.units))
    _, first = np.unique(pool.units[shuffled], return_index=True)
    return rng.permutation(shuffled[first])
