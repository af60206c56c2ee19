"""What W&B is told about a run: names, settings and numbers. Paths and messages stay here."""

from collections.abc import Mapping
from typing import Any

from auditcp.runs.folder import Spec, run_id
from auditcp.runs.trees import leaves

NOT_FIGURES = ("format", "id", "config", "environments")


def group(spec: Spec) -> str:
    """The same for runs that differ only in their seed, however their commands were spelled."""
    model = [spec.choices["model"]] if "model" in spec.identity["settings"] else []
    return "-".join(filter(None, [_label(spec), *model, run_id(spec.unseeded)[:8]]))


def display_name(spec: Spec) -> str:
    """Spells out the single settings that were overridden, as `recipe.lr=0.003`."""
    settings = {".".join(key): v for key, v in leaves(spec.identity["settings"], _is_numeric)}
    asked = {text.lstrip("+").partition("=")[0] for text in spec.overrides} | {"seed"}
    shown = sorted(asked.intersection(settings), key=lambda key: (key == "seed", key))
    return " ".join([_label(spec), *(f"{key}={settings[key]}" for key in shown)])


def config(spec: Spec) -> dict[str, Any]:
    choices = {group: option for group, option in spec.choices.items() if group != "logger"}
    return spec.identity["settings"] | {"choices": choices}


def point(table: str, row: dict[str, Any], previous: dict[str, Any] | None) -> dict[str, Any]:
    """A table's row as a point on W&B's curves. `previous` is the row above it."""
    figures = {key: value for key, value in row.items() if key != "step"}
    if isinstance(draws := figures.get("allocation"), Mapping):
        del figures["allocation"]
        if total := sum(draws.values()):
            figures["share"] = {source: count / total for source, count in draws.items()}
    if previous and (seconds := row.get("train_s", 0) - previous.get("train_s", 0)) > 0:
        figures["steps_per_s"] = (row["step"] - previous["step"]) / seconds
    return {"step": row["step"], **_numbers({table: figures})}


def summary(result: dict[str, Any]) -> dict[str, Any]:
    return _numbers({key: value for key, value in result.items() if key not in NOT_FIGURES})


def _label(spec: Spec) -> str:
    return spec.name.rpartition("-seed")[0]


def _numbers(tree: dict[str, Any]) -> dict[str, Any]:
    return {"/".join(key): v for key, v in leaves(tree, _is_numeric) if _is_numeric(v)}


def _is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, int | float) for item in value)
    return isinstance(value, int | float)
