"""Where Hydra's config ends: from here on it is plain data."""

from pathlib import Path
from typing import Any, NamedTuple, cast

from hydra import compose, initialize_config_dir
from omegaconf import DictConfig, OmegaConf

from auditcp.cli.site import load_site
from auditcp.launch.snapshot import CONF
from auditcp.settings import SettingError


class Request(NamedTuple):
    """One run as the user asked for it."""

    config: dict[str, Any]
    choices: dict[str, str]
    overrides: list[str]


def request(config: DictConfig, hydra: Any) -> Request:
    """`hydra` is the config's own `hydra` node."""
    choices = {
        group: option
        for group, option in hydra.runtime.choices.items()
        if option is not None and not group.startswith("hydra/")
    }
    _refuse_shadowed(hydra)
    return Request(_plain(job_config(config)), choices, list(hydra.overrides.task))


def job_config(config: DictConfig) -> DictConfig:
    return OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])


def launcher_options(config: DictConfig) -> dict[str, Any]:
    return {k: v for k, v in _plain(config.hydra.launcher).items() if k not in ("_target_", "kind")}


def launcher_defaults(launcher: str) -> dict[str, Any]:
    """With the site file's settings."""
    load_site()
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = compose("config", [f"hydra/launcher={launcher}"], return_hydra_config=True)
    return launcher_options(config)


def _plain(node: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(node, resolve=True, throw_on_missing=True))


def _refuse_shadowed(hydra: Any) -> None:
    """Of two files with one name, Hydra takes the built-in and says nothing of the user's."""
    folders = [Path(each.path) for each in hydra.runtime.config_sources if each.schema == "file"]
    chosen = [f"{group.partition('@')[0]}/{name}" for group, name in hydra.runtime.choices.items()]
    for name in [hydra.job.config_name, *chosen]:
        files = (folder / f"{name.removesuffix('.yaml')}.yaml" for folder in folders)
        found = list(dict.fromkeys(file.resolve() for file in files if file.exists()))
        if len(found) > 1:
            raise SettingError(str(found[1]), f"is hidden by {found[0]}; give it another name")
