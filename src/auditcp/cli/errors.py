"""Errors that are the user's to mend end a command with one line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException
from yaml import YAMLError

from auditcp.cli.exits import fail
from auditcp.cli.hints import for_unknown_setting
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
            fail(_one_line(error), status=2)
        if isinstance(error, SettingError | YAMLError):
            fail(str(error), status=2)
        if isinstance(error, LaunchError | FormatError):
            fail(str(error))
        if isinstance(error, OSError) and error.filename:
            fail(f"{error.filename}: {error.strerror}")
        raise


def _one_line(error: HydraException | OmegaConfBaseException) -> str:
    text = str(error)
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key}: is required; add {error.full_key}=VALUE"
    if isinstance(error, OmegaConfBaseException):
        return f"{error.full_key}: {text.splitlines()[0]}"
    if isinstance(error, MissingConfigException) and error.options:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        if Path("conf", group, f"{option}.yaml").is_file():
            return f"{group}: {option!r} is in ./conf, which is read only if you add -cd conf"
        return f"{group}: must be one of {', '.join(error.options)}, not {option!r}"
    if unknown := re.match(r"Could not override '([^'@]+)", text):
        return f"{unknown[1]}: {for_unknown_setting(unknown[1])}"
    if swept := re.match(r"(?:Ambiguous value for argument|Sweep parameters) '(.+)'", text):
        return f"{swept[1]}: has several values; add -m to sweep them, or write a list as [A,B]"
    return " ".join(text.split("\n\n")[0].split())
