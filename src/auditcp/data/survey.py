"""What a family holds, for `auditcp data check`."""

from typing import Any

import numpy as np

from auditcp.data.canvas import Grids, shapes
from auditcp.data.fitting import FEWEST_UNITS, fewest_units
from auditcp.data.pools import Pool, Pools
from auditcp.data.store import grid_keys

FORMAT = 1


def survey(pools: Pools) -> dict[str, Any]:
    families = [_family(pool, pools) for pool in pools.pools]
    usable = len(families) - len(pools.smaller_than(FEWEST_UNITS))
    return {
        "format": FORMAT,
        "fingerprint": pools.fingerprint,
        "pairs": sum(family["pairs"] for family in families),
        "units": int(np.count_nonzero(pools.sharers)),
        "families": families,
        "too_small": pools.smaller_than(fewest_units(usable)),
        "left_out": [
            {"place": note.place, "kind": note.kind, "count": note.left_out, "why": note.what}
            for note in pools.notes
            if note.left_out
        ],
        "remarks": [
            {"place": note.place, "what": note.what} for note in pools.notes if not note.left_out
        ],
    }


def _family(pool: Pool, pools: Pools) -> dict[str, Any]:
    inputs, outputs = (np.unique(grid_keys(side), return_inverse=True)[1] for side in pool.pairs)
    _, distinct = np.unique(inputs * pool.pairs.size + outputs, return_index=True)
    conflicting = np.flatnonzero(np.bincount(inputs[distinct]) > 1)
    example = distinct[np.isin(inputs[distinct], conflicting[:1])][:2]
    return {
        "name": pool.name,
        "pairs": pool.pairs.size,
        "units": len(pool.distinct_units),
        "shared_units": int((pools.sharers[pool.distinct_units] > 1).sum()),
        "duplicates": pool.pairs.size - len(distinct),
        "conflicts": len(conflicting),
        "conflict_example": sorted(example.tolist()),
        "unchanged": int((pool.pairs.inputs == pool.pairs.outputs).all(axis=(1, 2)).sum()),
        "input_sizes": _sizes(pool.pairs.inputs),
        "output_sizes": _sizes(pool.pairs.outputs),
    }


def _sizes(grids: Grids) -> dict[str, list[int]]:
    ranges = ([int(side.min()), int(side.max())] for side in shapes(grids))
    return dict(zip(("height", "width"), ranges, strict=True))
