"""Sources with no rule to learn: the output's colours do not depend on the input."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import COLOURS, SIDE, Grids, Pairs
from auditcp.data.families.scenes import picture
from auditcp.data.families.transforms import trimmed
from auditcp.data.sources import GENERATED_BLOCK, GeneratedSource, Role, Source
from auditcp.seeds import random_stream

NOISE_KINDS = ("uniform", "skewed", "shuffled")
SKEW = 0.5  # Each colour is this share as common as the one before: 1.38 nats a cell.


def uniform_noise(rng: np.random.Generator, n: int) -> Pairs:
    """An ordinary picture, and an output of its shape with independent uniform colours."""
    return _beside_pictures(rng, rng.integers(COLOURS, size=(n, SIDE, SIDE), dtype=np.uint8))


def skewed_noise(commonest_first: NDArray[np.integer], rng: np.random.Generator, n: int) -> Pairs:
    """The same, but with colour frequencies that a model gains by learning."""
    weights = SKEW ** np.arange(COLOURS)
    colours = rng.choice(commonest_first, (n, SIDE, SIDE), p=weights / weights.sum())
    return _beside_pictures(rng, colours.astype(np.uint8))


def _beside_pictures(rng: np.random.Generator, colours: Grids) -> Pairs:
    heights, widths = rng.integers(1, SIDE + 1, (2, len(colours)))
    return Pairs(picture(rng, heights, widths), trimmed(colours, heights, widths))


class ShuffledSource(Source):
    """A family's real pairs, each input with another's target. Every pair keeps its role."""

    def __init__(self, name: str, family: Source) -> None:
        super().__init__(name, family.seed, GENERATED_BLOCK)
        self.family = family

    def panel(self, role: Role, count: int) -> Pairs:
        inputs, outputs = self.family.panel(role, count)
        return Pairs(inputs, np.roll(outputs, -1, axis=0))

    def _from_block(self, block: int, rows: slice) -> Pairs:
        first, stop, _ = rows.indices(self.block_size)
        inputs, outputs = self.family.stream(block * self.block_size + first, stop - first + 1)
        return Pairs(inputs[:-1], outputs[1:])


def noise_sources(kind: str, count: int, seed: int, families: Sequence[Source]) -> list[Source]:
    def source(index: int) -> Source:
        # No file's name holds a slash, so no family can share a noise source's name or stream.
        name = f"noise/{index}"
        rng = random_stream(seed, "noise", index)
        if kind == "shuffled":
            return ShuffledSource(name, families[int(rng.integers(len(families)))])
        if kind == "skewed":
            return GeneratedSource(name, seed, partial(skewed_noise, rng.permutation(COLOURS)))
        return GeneratedSource(name, seed, uniform_noise)

    return [source(index) for index in range(count)]
