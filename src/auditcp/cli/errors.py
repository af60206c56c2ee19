"""Errors that are the user's to mend end a command with one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hydra.errors import HydraException
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from auditcp.cli.config import one_line
from auditcp.cli.exits import fail
from auditcp.launch.submission import LaunchError
from auditcp.runs.files import FormatError
from auditcp.settings import SettingError

_tracebacks = ContextVar("tracebacks", default=False)


def show_tracebacks(wanted: bool) -> None:
    _tracebacks.set(wanted)


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _tracebacks.get():
            raise
        if isinstance(error, HydraException | OmegaConfBaseException):
            fail(one_line(error), status=2)
        if isinstance(error, SettingError | YAMLError):
            fail(str(error), status=2)
        if isinstance(error, LaunchError | FormatError):
            fail(str(error))
        if isinstance(error, OSError) and error.filename:
            fail(f"{error.filename}: {error.strerror}")
        raise
