"""What the user typed, made ready for Hydra, whose grammar is stricter than a shell's."""

from collections.abc import Sequence

from hydra._internal.utils import get_args_parser
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from auditcp.cli.hints import groups, spelling
from auditcp.settings import SettingError

PATHS = ("out", "from", "data.path")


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
        advice = "write KEY=VALUE or KEY=A,B with no spaces, and punctuation as 'KEY=\"TEXT\"'"
        raise SettingError(text, f"cannot be read; {advice}") from error


def _as_meant(text: str) -> str:
    """Paths and options are text. Hydra would refuse `~/runs`, and read `1.10` as 1.1."""
    key, equals, value = text.partition("=")
    name = key.lstrip("+")
    if name == "hydra.launcher":
        raise SettingError(name, f"is a group; write hydra/launcher={value}")
    quoted = f"{key}={QuotedString(value, Quote.single).with_quotes()}"
    try:
        override = parsed(text)
    except SettingError:
        if name in PATHS and equals:
            return quoted
        raise
    if override.is_sweep_override() or override.is_delete():
        return text
    if name in PATHS:
        return text if isinstance(override.value(), str | None) else quoted
    return quoted if name in groups() and not isinstance(override.value(), str) else text


def _not_an_override(text: str) -> SettingError:
    meant = spelling(text)
    return SettingError(text, "is not KEY=VALUE" + (f"; did you mean {meant}?" if meant else ""))
