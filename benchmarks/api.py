"""What `auditcp.api` adds to a step, beyond the user's own losses: `python -m benchmarks.api`."""

import time
from functools import partial

import numpy as np
from torch import nn

from auditcp.api import PanelAudit, SourceAudit

USUAL = {"steps": 5000, "sources": 32, "units": 256}


def microseconds_a_step(kind: type, steps: int, sources: int, units: int) -> float:
    """Each panel is its own losses, so that scoring costs nothing."""
    panel = partial(np.random.default_rng(0).random, units)
    panels = {"sources": range(sources), "panel": panel()}
    if kind is SourceAudit:
        panels = {"slices": {source: panel() for source in range(sources)}}
    start = time.process_time()
    audit = kind(nn.Linear(1, 1), np.asarray, held_back=panel(), max_loss=1, steps=steps, **panels)
    for _ in audit:
        pass
    audit.certify()
    return 1e6 * (time.process_time() - start) / steps


if __name__ == "__main__":
    for kind in (SourceAudit, PanelAudit):
        print(kind.__name__, f"{microseconds_a_step(kind, **USUAL):.0f} µs", end="")
        for name, size in USUAL.items():
            print(
                f"; 10x {name} {microseconds_a_step(kind, **USUAL | {name: 10 * size}):.0f}", end=""
            )
        print()
