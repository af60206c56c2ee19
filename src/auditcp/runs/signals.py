"""USR2, TERM and Ctrl-C ask a run to save at its next step boundary and stop."""

import signal
from types import FrameType
from typing import Any, NoReturn, Self

STOP_SIGNALS = (signal.SIGUSR2, signal.SIGTERM, signal.SIGINT)


class Interrupted(BaseException):
    """The run was saved and stopped; running it again resumes it."""

    def __init__(self, cause: signal.Signals) -> None:
        super().__init__(cause)
        self.cause = cause


class StopRequest:
    """While entered, notes a stop signal instead of dying of it. A second Ctrl-C stops at once.

    Nested requests share what they note, so a signal just before or after a run is not lost.
    """

    def __init__(self) -> None:
        self.received: list[signal.Signals] = []
        self._handlers: dict[signal.Signals, Any] = {}

    @property
    def requested(self) -> bool:
        return bool(self.received)

    def interrupt(self) -> NoReturn:
        """The first signal is the cause: a TERM that follows a time limit's USR2 adds nothing."""
        raise Interrupted(self.received[0])

    def check(self) -> None:
        if self.requested:
            self.interrupt()

    def __enter__(self) -> Self:
        outer = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
        if isinstance(outer, StopRequest):
            self.received = outer.received
        self._handlers = {number: signal.signal(number, self._note) for number in STOP_SIGNALS}
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if number == signal.SIGINT and signal.SIGINT in self.received:
            raise KeyboardInterrupt
        self.received.append(signal.Signals(number))
