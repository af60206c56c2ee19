"""Rules that paint black cells: regions, lines and rays."""

import numpy as np

from auditcp.data.canvas import SIDE, Pairs
from auditcp.data.families.boxes import Boxes, Ints, random_boxes
from auditcp.data.families.colours import BLACK, GREY, YELLOW, random_inks, random_palettes
from auditcp.data.families.scenes import blank, blocks_and_bars, random_shapes, sprinkle
from auditcp.data.families.transforms import INDEX, inked, overpainted


def fill_enclosed(rng: np.random.Generator, n: int) -> Pairs:
    """Black cells that are walled off from the grid's edge turn yellow. Some frames leak."""
    heights, widths = random_shapes(rng, n, smallest=10)
    frames = blocks_and_bars(rng, heights, widths)
    cells = frames.cells()
    wall = frames.on_rim(cells)
    sides = np.stack([frames.height, frames.width])
    leaky = ~frames.first_in_grid() & (sides.min(axis=0) > 2) & (rng.random(frames.size) < 0.6)
    # A gap is never at a corner, where it would not open the frame.
    along = rng.integers(1, np.maximum(sides - 1, 2))
    across = rng.integers(2, size=sides.shape) * (sides - 1)
    upright = rng.random(frames.size) < 0.5
    gap_row, gap_column = np.where([upright, ~upright], along, across)
    gap = leaky[cells.box] & (cells.row == gap_row[cells.box])
    gap &= cells.column == gap_column[cells.box]

    inputs, walls = blank(heights, widths), cells.where(wall & ~gap)
    walls.paint(inputs, random_inks(rng, frames.size, without=YELLOW)[walls.box])
    outputs = inputs.copy()
    cells.where(~wall & ~leaky[cells.box]).paint(outputs, YELLOW)
    return Pairs(inputs, outputs)


def connect_dots(rng: np.random.Generator, n: int) -> Pairs:
    """Join dots of one colour that share a row or a column. Upright lines lie on top."""
    couples = 4
    heights, widths = random_shapes(rng, n, smallest=2 * couples)
    # Each couple has rows and columns of its own, so that no line runs over a dot.
    rows = _distinct_lines(rng, heights, 2 * couples).reshape(-1, 2)
    columns = _distinct_lines(rng, widths, 2 * couples).reshape(-1, 2)
    alignment = rng.random(n * couples)
    level, upright = alignment < 0.4, alignment > 0.6
    rows[level, 1], columns[upright, 1] = rows[level, 0], columns[upright, 0]
    grid, colours = np.repeat(np.arange(n), couples), random_palettes(rng, n, couples).ravel()

    inputs = blank(heights, widths)
    inputs[grid[:, None], rows, columns] = colours[:, None]
    outputs = inputs.copy()
    spans = Boxes(grid, rows.min(1), columns.min(1), np.ptp(rows, 1) + 1, np.ptp(columns, 1) + 1)
    for aligned in (level, upright):
        lines = spans.where(aligned).cells()
        lines.paint(outputs, colours[aligned][lines.box])
    return Pairs(inputs, outputs)


def cast_rays(rng: np.random.Generator, n: int) -> Pairs:
    """Every colour but grey runs down its column until it meets a cell that is not black."""
    heights, widths = random_shapes(rng, n)
    inputs = blank(heights, widths)
    ledges = random_boxes(rng, heights - 2, widths, rng.integers(1, 4, n), smallest=2)
    ledges._replace(height=np.ones_like(ledges.height)).moved(3, 0).cells().paint(inputs, GREY)
    palettes = random_palettes(rng, n, 4, without=GREY)
    sprinkle(rng, inputs, heights * 2 // 3, widths, rng.integers(3, widths), palettes)

    outputs = inputs.copy()
    for row in range(1, SIDE):
        above, here = outputs[:, row - 1], outputs[:, row]
        here[:] = overpainted(here, (here == BLACK) & inked(above) & (above != GREY), above)
    return Pairs(inputs, outputs)


def _distinct_lines(rng: np.random.Generator, lengths: Ints, count: int) -> Ints:
    """`count` different indices below each length, in random order."""
    beyond = lengths[:, None] <= INDEX
    return (rng.random(beyond.shape) + beyond).argsort(axis=1)[:, :count]
