"""From a resolved config, as plain data, to the objects that it names."""

import inspect
import logging
from collections.abc import Callable, Mapping
from typing import Any

from hydra.utils import get_object

from auditcp.experiments.base import Experiment
from auditcp.settings import SettingError

FACTORIES = ("model", "reward", "scheduler", "release")
"""Groups that are built later, by the experiment, with arguments that only it has."""
COMPONENTS = ("data", "panels", "recipe")

logging.getLogger("hydra.utils").disabled = True  # It logs each error before it raises it.


def factory(group: str, node: Mapping[str, Any]) -> Callable[..., Any]:
    """A callable that builds `node`'s `_target_`. Its errors name settings as `group.key`."""
    if not isinstance(node, Mapping) or "_target_" not in node:
        raise SettingError(group, f"must be a component with a _target_, not {node!r}")
    target = locate(group, node["_target_"])
    if inspect.isabstract(target):
        missing = ", ".join(sorted(target.__abstractmethods__))
        raise SettingError(f"{group}._target_", f"{node['_target_']} does not define {missing}")
    signature = inspect.signature(target)
    accepted = signature.parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in accepted.values())
    settings = {key: value for key, value in node.items() if key != "_target_"}
    for key in settings:
        if key not in accepted and not takes_any:
            raise SettingError(f"{group}.{key}", f"is not a setting of {node['_target_']}")

    def make(*args: Any, **given: Any) -> Any:
        arguments = {key: _built(f"{group}.{key}", v) for key, v in settings.items()} | given
        try:
            signature.bind(*args, **arguments)
        except TypeError as error:
            raise SettingError(group, f"does not fit {node['_target_']}: {error}") from error
        try:
            return target(*args, **arguments)
        except SettingError as error:
            if error.setting in settings:
                raise SettingError(f"{group}.{error.setting}", error.problem) from error
            raise

    return make


def _built(name: str, value: Any) -> Any:
    """`value`, with each node that has a `_target_` built, at any depth."""
    if isinstance(value, list):
        return [_built(f"{name}.{place}", item) for place, item in enumerate(value)]
    if not isinstance(value, Mapping):
        return value
    if "_target_" in value:
        return factory(name, value)()
    return {key: _built(f"{name}.{key}", item) for key, item in value.items()}


def taken_settings(config: Mapping[str, Any]) -> list[str]:
    """The top-level settings that the experiment's constructor names."""
    accepted = inspect.signature(locate("experiment", config["experiment"]["_target_"])).parameters
    return [key for key in config if key in accepted and key not in config["experiment"]]


def build_experiment(config: Mapping[str, Any]) -> Experiment:
    def built(key: str) -> Any:
        value = config[key]
        if key in FACTORIES:
            return factory(key, value)
        return factory(key, value)() if key in COMPONENTS or isinstance(value, Mapping) else value

    given = {key: built(key) for key in taken_settings(config)}
    return factory("experiment", config["experiment"])(**given)


def locate(group: str, name: str) -> Any:
    try:
        target = get_object(str(name))
    except (ImportError, ValueError) as error:
        cause = error.__cause__ or str(error).splitlines()[0]
        if isinstance(cause, ModuleNotFoundError) and cause.name == str(name).partition(".")[0]:
            cause = f"{cause} is installed or in the working directory"
        raise SettingError(f"{group}._target_", f"cannot load {name}: {cause}") from error
    if not callable(target):
        raise SettingError(f"{group}._target_", f"must name a class or function, not {name}")
    return target
