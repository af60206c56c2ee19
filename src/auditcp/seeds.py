"""Independent random streams, each a pure function of the run's seed and a name."""

import hashlib
import json

import numpy as np

MAX_SEED = 2**63 - 1


def random_stream(seed: int, *name: str | int) -> np.random.Generator:
    digest = hashlib.sha256(json.dumps([seed, *name]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
