"""The built-in families. Each makes fresh pairs whose output is a function of the input."""

from collections.abc import Callable

import numpy as np

from auditcp.data.canvas import Pairs
from auditcp.data.families import geometry

FAMILIES: dict[str, Callable[[np.random.Generator, int], Pairs]] = {
    family.__name__: family
    for family in (geometry.slide, geometry.mirror, geometry.rotate, geometry.gravity)
}
