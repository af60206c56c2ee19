"""What a mistyped setting was probably meant to be, judged by the built-in config."""

import difflib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from auditcp.launch.snapshot import CONF

LAUNCHER = "hydra/launcher"


@cache
def groups() -> dict[str, list[Path]]:
    """The file of each option."""
    names = [path.name for path in CONF.iterdir() if path.is_dir() and path.name != "hydra"]
    return {name: sorted((CONF / name).glob("*.yaml")) for name in [*sorted(names), LAUNCHER]}


def for_unknown_setting(key: str) -> str:
    if choices := _settings().get(key):
        return f"is a setting only with {' or '.join(choices)}"
    advice = f"did you mean {meant}?" if (meant := _nearest(key)) else "see auditcp run --help"
    return f"is not a setting; {advice}"


def spelling(word: str) -> str | None:
    """The override that a bare word, such as `smoke`, or a flag, such as `--seed=3`, stands for."""
    for group, files in groups().items():
        if word in (file.stem for file in files):
            return f"{group}={word}"
    key, _, value = word.lstrip("-").partition("=")
    meant = _nearest(key.replace("-", "_"))
    return meant and f"{meant}={value or 'VALUE'}"


def _nearest(key: str) -> str | None:
    known = [*_settings(), *groups()]
    ending = [name for name in known if f".{name}".replace("/", ".").endswith(f".{key}")]
    return next(iter(ending or difflib.get_close_matches(key, known, n=1, cutoff=0.75)), None)


@cache
def _settings() -> dict[str, list[str]]:
    """Each with the choices that bring it, or with none if it is always there."""
    common = yaml.safe_load((CONF / "config.yaml").read_text("utf-8"))
    always = list(_keys(common, ""))
    found: dict[str, list[str]] = {key: [] for key in always}
    for group, files in groups().items():
        for file in files:
            text = file.read_text("utf-8")
            prefix = "" if "@package _global_" in text else group.replace("/", ".") + "."
            for key in _keys(yaml.safe_load(text), prefix):
                if key not in always:
                    found.setdefault(key, []).append(f"{group}={file.stem}")
    return found


def _keys(node: object, prefix: str) -> Iterator[str]:
    for key, value in node.items() if isinstance(node, dict) else ():
        if key not in ("defaults", "hydra", "_target_"):
            yield f"{prefix}{key}"
            yield from _keys(value, f"{prefix}{key}.")
