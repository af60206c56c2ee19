"""Makes a generator begin one task, and finish it with another's random numbers."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

TO_FIRST_INPUT = 128
"""As a number of lines, this stands for however many come before the first input."""


def diverging(create_grids: Callable[[], Any], lines: int, reseed: Callable[[], None]) -> Any:
    """Calls `reseed` when the generator's file reaches that many lines, or its first input."""
    reached, module = 0, None

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal reached, module
        module = module or frame.f_globals
        reached += event == "line"
        if reached == lines < TO_FIRST_INPUT or frame.f_code.co_name == "create_input":
            sys.settrace(None)
            reseed()
        return trace if frame.f_globals is module else None

    sys.settrace(trace)
    try:
        return create_grids()
    finally:
        sys.settrace(None)
