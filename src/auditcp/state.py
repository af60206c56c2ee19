"""What a component must save to continue exactly where it stopped."""

import copy
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import Any, ClassVar

import numpy as np

from auditcp.settings import SettingError

PLAIN = (type(None), bool, int, float, str, bytes)
SEQUENCES = (list, tuple, deque, set)
DTYPE = "__dtype__"
"""Marks the saved form of a NumPy array or scalar."""


class Stateful:
    """Saves and restores the attributes that this class and its bases name in `state`.

    An attribute may hold plain data, a tensor, an array, a NumPy generator, anything with a
    `state_dict`, or a dict, list, tuple, deque or set of these. Only plain data and tensors are
    saved, so that loading needs no unpickling.
    """

    state: ClassVar[tuple[str, ...]] = ()

    def state_dict(self) -> dict[str, Any]:
        saved = {}
        for name in declared(self):
            try:
                saved[name] = saved_form(getattr(self, name))
            except (AttributeError, TypeError) as error:
                setting = f"{type(self).__name__}.state"
                raise SettingError(setting, f"cannot save {name!r}: {error}") from error
        return saved

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        for name in declared(self):
            setattr(self, name, _restored(getattr(self, name, None), saved[name]))


def declared(component: Stateful) -> list[str]:
    """The names in `state`, its base classes' first."""
    names: list[str] = []
    for kind in reversed(type(component).__mro__):
        own = vars(kind).get("state", ())
        names += [own] if isinstance(own, str) else own
    return list(dict.fromkeys(names))


def parts(value: object) -> Iterator[object]:
    """`value` and everything with a `state_dict` that its declared state holds, at any depth."""
    if hasattr(value, "state_dict"):
        yield value
    if isinstance(value, Stateful):
        value = [getattr(value, name, None) for name in declared(value)]
    if isinstance(value, (Mapping, *SEQUENCES)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from parts(item)


def saved_form(value: Any) -> Any:
    if type(value) in PLAIN:
        return value
    if hasattr(value, "state_dict"):
        return copy.deepcopy(value.state_dict())
    if _is_tensor(value):
        return value.detach().clone()
    if isinstance(value, np.random.Generator):
        return saved_form(value.bit_generator.state)
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        shape = list(value.shape) if isinstance(value, np.ndarray) else None
        return {DTYPE: value.dtype.str, "shape": shape, "values": value.ravel().tolist()}
    if isinstance(value, Mapping):
        return {_key(key): saved_form(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(map(_key, value))
    if isinstance(value, SEQUENCES):
        return (tuple if isinstance(value, tuple) else list)(map(saved_form, value))
    raise TypeError(f"{type(value).__name__} is not plain data, and has no state_dict")


def _key(key: Any) -> Any:
    """A NumPy scalar finds the same entry as its Python value."""
    if isinstance(key, tuple):
        return tuple(map(_key, key))
    return key.item() if isinstance(key, np.generic) else saved_form(key)


def _restored(current: Any, saved: Any) -> Any:
    if hasattr(current, "load_state_dict"):
        current.load_state_dict(saved)
        return current
    if isinstance(current, np.random.Generator):
        current.bit_generator.state = _restored(None, saved)
        return current
    if _is_tensor(saved) and _is_tensor(current):
        if not (current.is_leaf and current.requires_grad):
            return saved.to(current.device, copy=True)
        current.detach().copy_(saved)  # In place, as an optimiser may hold it.
        return current
    if isinstance(saved, dict) and DTYPE in saved:
        values = np.array(saved["values"], saved[DTYPE])
        return values[0] if saved["shape"] is None else values.reshape(saved["shape"])
    if isinstance(saved, dict):
        known = current if isinstance(current, dict) else {}
        mapping = copy.copy(known)  # A defaultdict or a Counter stays one.
        mapping.clear()
        for key, item in saved.items():
            mapping[key] = _restored(known.get(key), item)
        return mapping
    if isinstance(saved, list | tuple):
        alike = isinstance(current, SEQUENCES) and len(current) == len(saved)
        items = map(_restored, current if alike else repeat(None), saved)
        if isinstance(current, deque):
            return deque(items, current.maxlen)
        return getattr(current, "_make", type(saved))(items)
    return copy.deepcopy(saved)


def _is_tensor(value: object) -> bool:
    """Without importing torch."""
    return hasattr(value, "detach")
