"""The baselines' figures on a panel, through the same tallies as a model's."""

import numpy as np

from auditcp.compute.tally import Column, Tallies, tallies
from auditcp.data.canvas import Examples
from auditcp.data.split import Split
from auditcp.models.base import bare_chunk
from auditcp.models.baselines import FIT_PAIRS, FrequencyTable, copy_input

CHUNK_GRIDS = 256


def score_baselines(split: Split, panel: Examples) -> dict[str, Tallies]:
    """Each table is fitted on the start of its family's training stream."""
    copied, looked_up = (np.empty((panel.size, len(Column))) for _ in range(2))
    for source in np.unique(panel.sources):
        rows = np.flatnonzero(panel.sources == source)
        table = FrequencyTable(split.sources[source].stream(0, FIT_PAIRS))
        for part in np.split(rows, range(CHUNK_GRIDS, len(rows), CHUNK_GRIDS)):
            chunk = bare_chunk(panel.take(part))
            for units, answer in ((copied, copy_input), (looked_up, table)):
                units[part] = tallies(answer(chunk.question), chunk).numpy()
    return {"copy": copied, "frequency": looked_up}
