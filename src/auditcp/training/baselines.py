"""The baselines' figures on a panel, through the same tallies as a model's."""

import numpy as np

from auditcp.data.canvas import Examples
from auditcp.data.split import Split
from auditcp.models.baselines import FIT_PAIRS, FrequencyTable, copy_input
from auditcp.models.packing import pack
from auditcp.training.tally import Column, Tallies, tallies

CHUNK_GRIDS = 256


def score_baselines(split: Split, panel: Examples) -> dict[str, Tallies]:
    """Each table is fitted on the start of its family's training stream."""
    copied, looked_up = (np.empty((panel.size, len(Column))) for _ in range(2))
    for source in np.unique(panel.sources):
        rows = np.flatnonzero(panel.sources == source)
        table = FrequencyTable(split.sources[source].stream(0, FIT_PAIRS))
        chunks = list(pack(panel.take(rows), CHUNK_GRIDS, static=False))
        for units, answer in ((copied, copy_input), (looked_up, table)):
            units[rows] = np.concatenate([tallies(answer(c.question), c).numpy() for c in chunks])
    return {"copy": copied, "frequency": looked_up}
