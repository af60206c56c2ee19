"""Checks on canvases that the data tests share."""

import numpy as np


def unpadded(canvas):
    """The grid on a canvas, which must be a full rectangle of colours at the top left."""
    rows, columns = np.nonzero(canvas != 10)
    grid = canvas[: rows.max() + 1, : columns.max() + 1]
    assert grid.max() <= 9
    return grid


def assert_well_formed(pairs, n):
    for canvases in pairs:
        assert canvases.shape == (n, 30, 30)
        assert canvases.dtype == np.uint8
        assert canvases.flags.c_contiguous
        assert canvases.max() <= 10
        content = canvases != 10
        heights, widths = content.any(axis=2).sum(axis=1), content.any(axis=1).sum(axis=1)
        assert min(heights.min(), widths.min()) >= 1
        assert (content.sum(axis=(1, 2)) == heights * widths).all()
        assert (content[:, :, 0] == (np.arange(30) < heights[:, None])).all()
        assert (content[:, 0, :] == (np.arange(30) < widths[:, None])).all()
    assert not np.shares_memory(*pairs)


def assert_seed_decides(source):
    first, again, other = (source(np.random.default_rng(seed), 16) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first.inputs, other.inputs)
