"""Random scenes for rules to act on: grid shapes, objects, specks, mosaics and pictures."""

from typing import NamedTuple

import numpy as np

from auditcp.data.canvas import CELLS, PAD, SIDE, Grids, rectangles
from auditcp.data.families.boxes import Boxes, Cells, Ints, random_boxes, separate_boxes
from auditcp.data.families.colours import BLACK, random_inks, random_palettes


def random_shapes(
    rng: np.random.Generator, n: int, smallest: int = 7, largest: int = SIDE
) -> tuple[Ints, Ints]:
    """Heights and widths as in ARC: roughly square, mostly small, a few at the limit."""
    span = largest - smallest + 1
    typical = smallest + span * rng.beta(1, 3.4, n)
    sides = (typical + span * rng.uniform(-0.15, 0.15, (2, n))).astype(np.int64)
    sides[:, rng.random(n) < 0.015] = largest
    heights, widths = sides.clip(smallest, largest)
    return heights, widths


def blank(heights: Ints, widths: Ints) -> Grids:
    return ~rectangles(heights, widths) * np.uint8(PAD)


def sprinkle(
    rng: np.random.Generator,
    grids: Grids,
    heights: Ints,
    widths: Ints,
    counts: Ints,
    palettes: Grids,
) -> None:
    """Paint `counts` single cells of each grid, in colours from that grid's palette."""
    grid = np.repeat(np.arange(len(grids)), counts)
    row, column = rng.integers(heights[grid]), rng.integers(widths[grid])
    grids.put(grid * CELLS + row * SIDE + column, pick(rng, palettes, grid))


def pick(rng: np.random.Generator, palettes: Grids, grid: Ints) -> Grids:
    """A random colour from the palette of each listed grid."""
    return palettes[grid, rng.integers(palettes.shape[1], size=len(grid))]


def blobs(rng: np.random.Generator, boxes: Boxes) -> Cells:
    """A connected shape in each box, touching all four of its sides.

    Every row is a run of cells through one upright spine, and one row spans the box.
    """
    spine = np.repeat(rng.integers(boxes.width), boxes.height)
    widths = np.repeat(boxes.width, boxes.height)
    starts, stops = rng.integers(spine + 1), rng.integers(spine, widths)
    first_row = boxes.height.cumsum() - boxes.height
    widest = first_row + rng.integers(boxes.height)
    starts[widest], stops[widest] = 0, boxes.width - 1
    cells = boxes.cells()
    row = first_row[cells.box] + cells.row
    return cells.where((starts[row] <= cells.column) & (cells.column <= stops[row]))


class Objects(NamedTuple):
    """One-coloured shapes on black, none touching another."""

    grids: Grids
    boxes: Boxes
    cells: Cells


def draw_objects(
    rng: np.random.Generator, heights: Ints, widths: Ints, boxes: Boxes, colours: Grids
) -> Objects:
    grids, cells = blank(heights, widths), blobs(rng, boxes)
    cells.paint(grids, colours[cells.box])
    return Objects(grids, boxes, cells)


def random_objects(
    rng: np.random.Generator, heights: Ints, widths: Ints, without: int = BLACK
) -> Objects:
    """A handful of objects in each grid, in any colour but `without`."""
    boxes = separate_boxes(rng, heights, widths, most=rng.integers(3, 7, len(heights)))
    return draw_objects(rng, heights, widths, boxes, random_inks(rng, boxes.size, without))


def blocks_and_bars(rng: np.random.Generator, heights: Ints, widths: Ints) -> Boxes:
    """Separate boxes with an inside, first in each grid, and bars without one.

    A small grid may fit only one block, and without the bars such scenes would repeat.
    """
    return separate_boxes(rng, heights, widths, most=7, smallest=3, reach=0.45, bars=8)


def mosaic(rng: np.random.Generator, heights: Ints, widths: Ints, palettes: Grids) -> Grids:
    """Grids whose every cell is drawn from the grid's palette."""
    grids, cells = blank(heights, widths), Boxes.covering(heights, widths).cells()
    cells.paint(grids, pick(rng, palettes, cells.box))
    return grids


def picture(rng: np.random.Generator, heights: Ints, widths: Ints, without: int = BLACK) -> Grids:
    """Overlapping blocks, frames, lines, checks and specks, in any colour but `without`.

    Most lie on black, some on a colour and some on a mosaic.
    """
    n = len(heights)
    palettes = random_palettes(rng, n, 5, without)
    ground = rng.random(n)
    plain = palettes[:, 0] * (ground < 0.2)
    grids = np.maximum(blank(heights, widths), plain[:, None, None])
    dense = ground > 0.88
    grids[dense] = mosaic(rng, heights[dense], widths[dense], palettes[dense, :3])

    inks = palettes[:, 1:]
    boxes = random_boxes(rng, heights, widths, rng.integers(3, 7, n), reach=0.6)
    cells = boxes.cells()
    style = rng.random(boxes.size)
    framed, checked = (style < 0.25)[cells.box], (style > 0.88)[cells.box]
    gaps = (framed & ~boxes.on_rim(cells)) | (checked & ((cells.row + cells.column) & 1 == 1))
    cells = cells.where(~gaps)
    cells.paint(grids, pick(rng, inks, boxes.grid)[cells.box])
    sprinkle(rng, grids, heights, widths, rng.integers(1, 6, n), inks)
    return grids
