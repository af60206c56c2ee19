"""Names groups by the settings that tell them apart."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

from auditcp.runs.folder import Spec, run_id
from auditcp.runs.trees import leaves

Settings = dict[str, str]
"""By the name that a user would type, such as `policy` or `recipe.lr`."""

ALWAYS_NAMED = ("precision", "code")
"""They can differ though nobody typed them, and would pass for the effect of what was typed."""


def describe(specs: Sequence[Spec]) -> list[Settings]:
    """The settings of each group, given one run of each."""
    edited = edited_modules(specs)
    return [_settings(spec, edited) for spec in specs]


def edited_modules(specs: Sequence[Spec]) -> list[str]:
    """Those that ran in more than one version. Merely using another component is no edit."""
    return sorted(varying(spec.identity["code"] for spec in specs))


def varying(described: Iterable[Settings]) -> list[str]:
    """The keys with more than one value among the groups that have them."""
    values = defaultdict(set)
    for settings in described:
        for key, value in settings.items():
            values[key].add(value)
    return [key for key in values if len(values[key]) > 1]


def typed(specs: Sequence[Spec], keys: Iterable[str]) -> list[str]:
    """Those of `keys` that a command line set, in the order of typing."""
    keys = list(keys)
    found = []
    for text in dict.fromkeys(text for spec in specs for text in spec.overrides):
        name, _, value = text.lstrip("+~").partition("=")
        whole_node = value.startswith("{")
        found += [key for key in keys if key == name or (whole_node and key.startswith(f"{name}."))]
    return list(dict.fromkeys(found))


def distinguish(specs: Sequence[Spec], described: Sequence[Settings]) -> list[Settings]:
    """Each group's label: what was swept, and as few other settings as make it unique."""

    def classes(keys: list[str]) -> int:
        return len({tuple(map(settings.get, keys)) for settings in described})

    differing = varying(described)
    if "data.digest" not in differing and "data.path" in differing:
        differing.remove("data.path")  # The same files, moved.
    keys = typed(specs, differing)
    keys += [key for key in ALWAYS_NAMED if key in differing and key not in keys]
    places = [key for key in keys if key in ("data", "data.path")]
    if "data.digest" in differing and classes([*places, "data.digest"]) > classes(places):
        keys.append("data.digest")
    candidates = [key for settings in described for key in settings if key != "data.path"]
    candidates = list(dict.fromkeys(candidates))
    while candidates and classes(keys) < len(described):
        best = max(candidates, key=lambda key: classes([*keys, key]))
        if classes([*keys, best]) == classes(keys):
            break
        keys.append(best)
    labels = [
        {key: settings[key] for key in keys if key in settings} or _plain_label(spec, settings)
        for spec, settings in zip(specs, described, strict=True)
    ]
    return [
        label if labels.count(label) == 1 else label | {"id": _short(spec.unseeded)}
        for spec, label in zip(specs, labels, strict=True)
    ]


def words(settings: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in settings.items())


def reading_order(label: Settings) -> list[tuple[str, float, str]]:
    """Sorts 200 before 1000, and 1e-05 before 0.001."""
    return [
        (key, float(value) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", value) else -1e300, value)
        for key, value in label.items()
    ]


def _settings(spec: Spec, edited: list[str]) -> Settings:
    identity = spec.unseeded
    used, code, data = identity.pop("settings"), identity.pop("code"), identity.pop("data", None)
    # A group with no node of its own, such as `policy`, is a preset for other settings.
    presets = {name: option for name, option in spec.choices.items() if name not in spec.config}
    chosen = {name: option for name, option in spec.choices.items() if name in used}
    settings = dict(sorted(presets.items())) | chosen
    for key, value in leaves(used | identity):
        settings.setdefault(".".join(key), value if isinstance(value, str) else _json(value))
    if "steps" in used:
        settings.setdefault("from", "null")
    if data is not None:
        settings["data.digest"] = str(data)[:8]
        if path := spec.config.get("data", {}).get("path"):
            settings["data.path"] = PurePath(path).name
    if versions := {module: code[module] for module in edited if module in code}:
        settings["code"] = _short(versions)
    return settings


def _plain_label(spec: Spec, settings: Settings) -> Settings:
    policy: Settings = {key: settings[key] for key in ("reward", "scheduler") if key in settings}
    return policy or {"experiment": spec.choices["experiment"]}


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _short(content: dict[str, Any]) -> str:
    return run_id(content)[:8]
