"""Checks on settings. A failed one names the setting, in one line."""

import math
from collections.abc import Collection


class SettingError(ValueError):
    def __init__(self, setting: str, problem: str) -> None:
        super().__init__(setting, problem)
        self.setting = setting
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.setting}: {self.problem}"


def whole(setting: str, value: object, low: int, high: int) -> int:
    if isinstance(value, float) and value.is_integer() and low <= value <= high:
        raise SettingError(setting, f"must be written in digits alone, as {int(value)}")
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise SettingError(setting, f"must be a whole number from {low} to {high:,}, not {value!r}")
    return value


def number(
    setting: str, value: object, low: float, high: float = math.inf, *, exclusive: bool = False
) -> float:
    """A finite number in [low, high], or in (low, high) if `exclusive`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not math.isfinite(value)
        or not (low < value < high if exclusive else low <= value <= high)
    ):
        limits = f"above {low:g}" if exclusive else f"at least {low:g}"
        if math.isfinite(high):
            limits += f" and below {high:g}" if exclusive else f" and at most {high:g}"
        raise SettingError(setting, f"must be a number {limits}, not {value!r}")
    return float(value)


def flag(setting: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise SettingError(setting, f"must be true or false, not {value!r}")
    return value


def one_of(setting: str, value: object, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise SettingError(setting, f"must be one of {', '.join(options)}, not {value!r}")
    return value
