"""A run's identity covers what it computes: settings, precision, data and code."""

from collections.abc import Iterator, Mapping
from typing import Any

from auditcp.experiments.base import Experiment
from auditcp.runs.build import taken_settings
from auditcp.runs.code import digests

HARDWARE_SETTINGS = ("device", "compile")
"""They change rounding at most, as another machine does, and are recorded in the result."""


def identify(config: Mapping[str, Any], experiment: Experiment) -> dict[str, Any]:
    """`config` must have its precision resolved."""
    keys = ["experiment", *taken_settings(config)]
    settings = {key: config[key] for key in keys if key not in HARDWARE_SETTINGS}
    data = experiment.fingerprint()
    if data is not None and "data" in settings:  # What the files hold counts, not where they are.
        settings["data"] = {key: v for key, v in settings["data"].items() if key != "path"}
    return {"settings": settings, "data": data, "code": digests(targets(settings))}


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """What tells two identities apart, in words."""
    found = list(_changed_settings(before["settings"], after["settings"]))
    if before["data"] != after["data"]:
        found.append("the data's content")
    old, new = before["code"], after["code"]
    # A module that only one side has follows from a change that is named already.
    edited = [module for module in old if module in new and old[module] != new[module]]
    if not edited and not found:
        edited = sorted(old.keys() ^ new.keys())
    return found + [f"the code of {module}" for module in edited]


def _changed_settings(before: Any, after: Any, name: str = "") -> Iterator[str]:
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        if before.get("_target_") != after.get("_target_"):
            yield f"{name} (was {before.get('_target_')}, now {after.get('_target_')})"
            return
        for key in {**before, **after}:
            yield from _changed_settings(
                before.get(key), after.get(key), f"{name}.{key}".strip(".")
            )
    elif before != after:
        yield f"{name} (was {before}, now {after})"


def targets(node: object) -> Iterator[str]:
    """Every `_target_` in a config."""
    if isinstance(node, Mapping):
        if "_target_" in node:
            yield node["_target_"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from targets(child)
