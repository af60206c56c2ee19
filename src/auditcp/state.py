"""What a component must save to continue exactly where it stopped."""

import copy
from typing import Any, ClassVar

import numpy as np


class Stateful:
    """Saves and restores the attributes that are named in `state`.

    An attribute may hold plain data, a tensor, an array, a NumPy generator, anything with a
    `state_dict`, or a list of these. Only plain data and tensors are saved, so that loading
    needs no unpickling.
    """

    state: ClassVar[tuple[str, ...]] = ()

    def state_dict(self) -> dict[str, Any]:
        return {name: _saved(getattr(self, name)) for name in self.state}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        for name in self.state:
            setattr(self, name, _restored(getattr(self, name), saved[name]))


def _saved(value: Any) -> Any:
    if hasattr(value, "state_dict"):
        return copy.deepcopy(value.state_dict())
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list):
        return [_saved(item) for item in value]
    return copy.deepcopy(value)


def _restored(current: Any, saved: Any) -> Any:
    if hasattr(current, "load_state_dict"):
        current.load_state_dict(saved)
        return current
    if isinstance(current, np.random.Generator):
        current.bit_generator.state = saved
        return current
    if isinstance(current, np.ndarray):
        return np.array(saved, dtype=current.dtype)
    if isinstance(current, list) and len(current) == len(saved):
        return [_restored(*both) for both in zip(current, saved, strict=True)]
    return copy.deepcopy(saved)
