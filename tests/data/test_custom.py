import numpy as np
import pytest

from auditcp.data.builtin import Builtin
from auditcp.data.canvas import PAD
from auditcp.data.custom import CustomFamily
from auditcp.data.split import PanelSizes
from auditcp.settings import SettingError


class Given(CustomFamily):
    def __init__(self, make):
        self.make = make

    def pair(self, rng):
        return [[1, 2, 3]], self.make(rng)


FINE = Given(lambda rng: [[rng.integers(10)], [0.0]])


def test_extra_families_follow_the_kept_ones_and_change_none_of_their_pairs():
    sizes = PanelSizes(1, 1, 1, 1)
    mine = Builtin(1, only=["rotate", "mirror"], extra={"z": FINE, "a": FINE}).split(0, sizes)
    assert [source.name for source in mine.sources] == ["mirror", "rotate", "a", "z", "noise/0"]
    usual = {source.name: source for source in Builtin(0).split(0, sizes).sources}
    assert np.array_equal(mine.sources[1].stream(0, 4), usual["rotate"].stream(0, 4))
    inputs, outputs = mine.sources[2].stream(0, 1)
    assert inputs[0, :2, :4].tolist() == [[1, 2, 3, PAD], [PAD] * 4]
    assert np.argwhere(outputs[0] != PAD).tolist() == [[0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[10]], "is 10, not a colour"),
        ([[-1]], "is -1,"),
        (np.array([[0.5]]), "is 0.5,"),
        ([[1], [1, 2]], "ragged"),
        ([[0] * 31], "1×31, and the limit"),
        ([[]], "list of rows"),
        ([["1"]], "not a colour"),
    ],
)
def test_a_bad_grid_names_its_family(grid, message):
    with pytest.raises(SettingError, match=rf"Given\.pair: .*{message}"):
        Builtin(0, extra={"mine": Given(lambda rng: grid)})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"extra": {"mirror": FINE}}, "no built-in's name"),
        ({"extra": {"noise/0": FINE}}, "no slash"),
        ({"extra": FINE}, "give each family a name"),
        (
            {"extra": {"a": Given(lambda _: np.random.default_rng().integers(9, size=(5, 5)))}},
            "rng",
        ),
        ({"only": []}, "no family"),
        ({"only": ["miror"]}, "must be one of"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Builtin(0, **settings)
