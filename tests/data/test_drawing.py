import numpy as np

from auditcp.data.canvas import PAD, Pairs
from auditcp.data.drawing import draw

WHITE, BLACK, BLUE, RED = (255, 255, 255), (0, 0, 0), (0, 116, 217), (255, 65, 54)


def padding(n):
    return np.full((n, 30, 30), PAD, np.uint8)


def test_pairs_are_drawn_side_by_side_one_to_a_row():
    pairs = Pairs(padding(3), padding(3))
    pairs.inputs[0, 0, :2] = 1, 0
    pairs.outputs[2, 29, 0] = 2

    expected = np.full((3 * 32, 2 * 32, 3), WHITE)
    expected[1, 1:3] = BLUE, BLACK
    expected[2 * 32 + 30, 32 + 1] = RED
    image = draw(pairs, cell_pixels=1)
    assert image.dtype == np.uint8
    assert np.array_equal(image, expected)


def test_a_cell_is_a_square_of_pixels():
    grids = padding(1)
    grids[0, 0, 0] = 2
    image = draw([grids, padding(1), padding(1)], cell_pixels=4)
    assert image.shape == (4 * 32, 3 * 4 * 32, 3)
    assert (image[4:8, 4:8] == RED).all()
    assert (image != WHITE).any(axis=2).sum() == 16


def test_the_ten_colours_and_padding_all_differ():
    grids = padding(1)
    grids[0, 0, :10] = range(10)
    assert len(np.unique(draw([grids]).reshape(-1, 3), axis=0)) == 11
