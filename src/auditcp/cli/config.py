"""Where Hydra's config ends: from here on it is plain data, and its errors are one line."""

import difflib
import re
from pathlib import Path
from typing import Any, NamedTuple, cast

from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

import auditcp

_PACKAGE = Path(auditcp.__file__).parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


class Request(NamedTuple):
    """One run as the user asked for it."""

    config: dict[str, Any]
    choices: dict[str, str]
    overrides: list[str]


def request(config: DictConfig, hydra: Any) -> Request:
    """`hydra` is the config's own `hydra` node."""
    job = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    plain = cast(dict[str, Any], OmegaConf.to_container(job, resolve=True, throw_on_missing=True))
    choices = {
        group: option
        for group, option in hydra.runtime.choices.items()
        if option is not None and not group.startswith("hydra/")
    }
    return Request(plain, choices, list(hydra.overrides.task))


def one_line(error: HydraException | OmegaConfBaseException) -> str:
    text = str(error)
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key}: is required; add {error.full_key}=VALUE"
    if isinstance(error, OmegaConfBaseException):
        return f"{error.full_key}: {text.splitlines()[0]}"
    if isinstance(error, MissingConfigException) and error.options:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        return f"{group}: must be one of {', '.join(error.options)}, not {option!r}"
    if unknown := re.match(r"Could not override '([^'@]+)", text):
        return f"{unknown[1]}: is not a setting{_suggestion(unknown[1])}"
    return " ".join(text.split("\n\n")[0].split())


def _suggestion(key: str) -> str:
    known = {*_top_level_keys(), *(path.name for path in CONF.iterdir() if path.is_dir())}
    close = difflib.get_close_matches(key, known, n=1) if "." not in key else []
    return f"; did you mean {close[0]}?" if close else "; see auditcp run --cfg job"


def _top_level_keys() -> list[str]:
    return [str(key) for key in OmegaConf.load(CONF / "config.yaml")]
