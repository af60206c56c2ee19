import io
from collections import Counter, defaultdict, deque, namedtuple

import numpy as np
import pytest
import torch

from auditcp.settings import SettingError
from auditcp.state import Stateful

Point = namedtuple("Point", "x y")


class Box(Stateful):
    state = ("value",)

    def __init__(self, value):
        self.value = value


def reloaded(live, fresh):
    file = io.BytesIO()
    torch.save(live.state_dict(), file)
    file.seek(0)
    fresh.load_state_dict(torch.load(file, weights_only=True))
    return fresh


@pytest.mark.parametrize(
    ("live", "fresh"),
    [
        (np.float32([[0.1, 2]]), None),
        (np.zeros((0, 3), np.int8), None),
        (np.float32(0.1), 0.0),
        ([np.arange(2), np.arange(3.0)], []),
        (deque([np.float64(1), 2], maxlen=2), deque(maxlen=2)),
        (defaultdict(list, {3: [np.ones(2)]}), defaultdict(list)),
        (Counter({(1, 2): 3}), Counter(gone=1)),
        ({1, 2}, set()),
        (Point(1, np.ones(1)), Point(0, None)),
        ({"a": torch.ones(2)}, {}),
    ],
    ids=repr,
)
def test_a_value_comes_back_with_its_type(live, fresh):
    assert repr(reloaded(Box(live), Box(fresh)).value) == repr(live)


def test_a_saved_state_does_not_follow_later_changes():
    box = Box({"tensor": torch.zeros(1), "list": [0]})
    saved = box.state_dict()
    box.value["tensor"] += 1
    box.value["list"].append(1)
    assert saved["value"] == {"tensor": torch.zeros(1), "list": [0]}


def test_an_optimiser_keeps_hold_of_a_restored_parameter():
    def learner(start):
        weight = torch.nn.Parameter(torch.tensor([start]))
        return Box([weight, torch.optim.SGD([weight], lr=1)])

    weight, optimiser = reloaded(learner(5.0), learner(0.0)).value
    weight.sum().backward()
    optimiser.step()
    assert weight.item() == 4


def test_a_subclass_adds_to_its_bases_state():
    class Wider(Box):
        state = "other"
        other = 2

    assert Wider(1).state_dict() == {"value": 1, "other": 2}


def test_what_could_not_be_loaded_is_refused_when_saving():
    with pytest.raises(SettingError, match=r"Box\.state: cannot save 'value': object is not"):
        Box({"a": [object()]}).state_dict()
