"""The built-in families. Each makes fresh pairs whose output is a function of the input."""

from collections.abc import Callable

import numpy as np

from auditcp.data.canvas import Pairs
from auditcp.data.families import (
    counting,
    cropping,
    filling,
    geometry,
    objects,
    recolouring,
    scaling,
    symmetry,
)

# A family's place here is its source id, so the order is part of every result.
FAMILIES: dict[str, Callable[[np.random.Generator, int], Pairs]] = {
    family.__name__: family
    for family in (
        recolouring.permute_colours,
        recolouring.paint_by_corner,
        recolouring.paint_by_row,
        geometry.slide,
        geometry.mirror,
        geometry.rotate,
        geometry.gravity,
        symmetry.unfold,
        symmetry.repair_symmetry,
        symmetry.extend_pattern,
        filling.fill_enclosed,
        filling.connect_dots,
        filling.cast_rays,
        objects.denoise,
        objects.outline,
        objects.hollow,
        objects.keep_largest,
        counting.commonest_colour,
        counting.count_objects,
        scaling.upscale,
        scaling.downscale,
        cropping.crop_object,
        cropping.crop_frame,
        cropping.compare_halves,
    )
}
