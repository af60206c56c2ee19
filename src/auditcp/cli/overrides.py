"""What the user typed, made ready for Hydra, whose grammar is stricter than a shell's."""

import re
from collections.abc import Sequence
from contextlib import suppress

from hydra._internal.utils import get_args_parser
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from auditcp.cli.hints import groups, spelling
from auditcp.settings import SettingError

PATHS = ("out", "from", "data.path", "hydra.launcher.python", "hydra.launcher.cache_dir")
HYDRA_SYNTAX = r"""^['"]|^null$|^choice\(|\$\{"""


def for_hydra(arguments: Sequence[str]) -> list[str]:
    """Overrides first, since Hydra takes them only in one unbroken row, and then its flags."""
    known, unknown = get_args_parser().parse_known_intermixed_args(arguments)
    if unknown:
        raise _not_an_override(unknown[0])
    flags = [text for text in arguments if text not in known.overrides]
    return [*map(_as_meant, known.overrides), *flags]


def parsed(text: str) -> Override:
    if text.startswith("-") or ("=" not in text and not text.startswith("~")):
        raise _not_an_override(text)
    try:
        return OverridesParser.create().parse_override(text)
    except HydraException as error:
        if cause := re.search("while evaluating .*?: (.*)", str(error)):  # As of range().
            raise SettingError(text, cause[1]) from error
        advice = "write KEY=VALUE or KEY=A,B with no spaces, and punctuation as 'KEY=\"TEXT\"'"
        raise SettingError(text, f"cannot be read; {advice}") from error


def _as_meant(text: str) -> str:
    """Paths and options are text. Hydra would refuse `~/runs`, and read `1.10` as 1.1."""
    key, equals, value = text.partition("=")
    name = key.lstrip("+")
    if name == "hydra.launcher" and not value.startswith("{"):
        raise SettingError(name, f"is a group; write hydra/launcher={value}")
    if name in PATHS and equals and not re.search(HYDRA_SYNTAX, value):
        return f"{key}={','.join(map(_as_text, value.split(',')))}"
    override = parsed(text)
    if name in groups() and not override.is_sweep_override():
        return f"{key}={_as_text(value)}" if isinstance(override.value(), int | float) else text
    return text


def _as_text(value: str) -> str:
    with suppress(SettingError):
        override = parsed(f"key={value}")
        if not override.is_sweep_override() and override.value() == value:
            return value
    return QuotedString(value, Quote.single).with_quotes()


def _not_an_override(text: str) -> SettingError:
    meant = spelling(text)
    return SettingError(text, "is not KEY=VALUE" + (f"; did you mean {meant}?" if meant else ""))
