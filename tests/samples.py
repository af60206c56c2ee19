"""Small data and set-ups for tests, built without Hydra."""

import io
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from auditcp.data.canvas import Examples
from auditcp.data.split import PanelSizes
from auditcp.models.compact import Compact
from auditcp.models.paper import PaperCnn, PaperConvGru
from benchmarks.setups import SMALL

MODELS = {
    "compact": partial(Compact, channels=8, blocks=1),
    "paper_cnn": partial(PaperCnn, channels=16, blocks=1),
    "paper_convgru": partial(PaperConvGru, channels=8, iterations=2),
}


def tiny(**changes):
    sizes = PanelSizes(reward=1, slice=2, monitor=1, held_back=24)
    defaults = {"steps": 8, "batch_size": 4, "panels": sizes, "model": MODELS["compact"]}
    hardware = {"device": "cpu", "precision": "float32"}
    return replace(SMALL, **defaults | hardware | {"curve_points": 2} | changes)


def random_grids(rng, count, longest=30):
    grids = np.full((count, 30, 30), 10, dtype=np.uint8)
    for grid in grids:
        height, width = rng.integers(1, longest + 1, 2)
        grid[:height, :width] = rng.integers(0, 10, (height, width))
    return grids


def random_examples(seed, count, sources=3):
    rng = np.random.default_rng(seed)
    return Examples(
        random_grids(rng, count), random_grids(rng, count), rng.integers(sources, size=count)
    )


def shaken(model):
    """With no weight left at zero, so that every path shows in the output."""
    generator = torch.Generator().manual_seed(0)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(0.05 * torch.randn(parameter.shape, generator=generator))
    return model


class MemoryWorkspace:
    """Passes each checkpoint through `torch.save` and a safe load."""

    def __init__(self, start_from=None):
        self.start_from = start_from
        self.tables, self.arrays, self.checkpoints = {}, {}, []

    def restore(self):
        return self.start_from

    def record(self, table, row):
        self.tables.setdefault(table, []).append(row)

    def checkpoint(self, state, now=False):
        file = io.BytesIO()
        torch.save(state(), file)
        file.seek(0)
        self.checkpoints.append(torch.load(file, map_location="cpu", weights_only=True))

    def store(self, name, arrays):
        self.arrays[name] = arrays

    def column(self, key, table="metrics"):
        return [row[key] for row in self.tables[table]]


def trained(setup, start_from=None):
    workspace = MemoryWorkspace(start_from)
    return setup.run(workspace), workspace
