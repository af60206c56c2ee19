"""Finite pools of pairs, split into roles by unit."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Pairs
from auditcp.data.sources import PoolSource, Role, Source
from auditcp.data.split import Demand
from auditcp.seeds import random_stream
from auditcp.settings import SettingError


@dataclass(frozen=True)
class Pool:
    name: str
    pairs: Pairs
    units: NDArray[np.int64]
    """Each pair's unit. Pairs that share an input share a unit, across families too."""


class Pools:
    def __init__(self, families: dict[str, Pairs]) -> None:
        unit_of: dict[bytes, int] = {}
        digest = hashlib.sha256()
        self.pools = []
        for name, pairs in families.items():
            keys = (hashlib.sha256(grid).digest() for grid in pairs.inputs)
            units = np.array([unit_of.setdefault(key, len(unit_of)) for key in keys])
            self.pools.append(Pool(name, pairs, units))
            digest.update(repr((name, pairs.size)).encode())
            digest.update(pairs.inputs.data)
            digest.update(pairs.outputs.data)
        self.unit_count = len(unit_of)
        self.fingerprint = digest.hexdigest()

    def split(self, seed: int, demand: Demand) -> list[Source]:
        """Give each panel its units, one random pair of each. Training gets every other unit."""
        taken = np.zeros(self.unit_count, dtype=bool)
        candidates = [_one_row_per_unit(pool, seed) for pool in self.pools]
        panel_rows: list[dict[Role, NDArray[np.int64]]] = [{} for _ in self.pools]
        for role, counts in demand.items():
            for pool, rows, chosen, count in zip(
                self.pools, candidates, panel_rows, counts, strict=True
            ):
                chosen[role] = rows[~taken[pool.units[rows]]][:count]
                taken[pool.units[chosen[role]]] = True
        sources: list[Source] = []
        for index, pool in enumerate(self.pools):
            training_rows = np.flatnonzero(~taken[pool.units])
            if not training_rows.size:
                wanted = sum(counts[index] for counts in demand.values())
                raise SettingError(
                    "panels",
                    f"family {pool.name!r} has {len(candidates[index])} distinct inputs, too few "
                    f"to give {wanted} to the panels and train on the rest; lower "
                    "panels.held_back, panels.monitor, panels.reward or panels.slice",
                )
            sources.append(
                PoolSource(pool.name, seed, pool.pairs, training_rows, panel_rows[index])
            )
        return sources


def _one_row_per_unit(pool: Pool, seed: int) -> NDArray[np.int64]:
    """In a random order in which a unit's number of pairs plays no part."""
    rng = random_stream(seed, "units", pool.name)
    shuffled = rng.permutation(len(pool.units))
    _, first = np.unique(pool.units[shuffled], return_index=True)
    return rng.permutation(shuffled[first])
