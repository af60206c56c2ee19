"""The site file: one person's launcher settings on one cluster, kept out of version control."""

import os
import re
from pathlib import Path

from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf
from yaml import YAMLError

from auditcp.settings import SettingError

SECTIONS = ("local", "slurm")


def load_site() -> None:
    """Offer its sections to Hydra, which puts them between the defaults and the command line."""
    path = _site_file()
    if path is None:
        return
    try:
        site = OmegaConf.load(path)
    except (OSError, ValueError, YAMLError) as error:
        raise SettingError(str(path), f"cannot be read as a site file: {error}") from error
    if not isinstance(site, DictConfig) or not all(
        name in SECTIONS and isinstance(site[name], DictConfig) for name in site
    ):
        raise SettingError(str(path), "a site file holds settings under slurm: and local: only")
    # YAML reads 1:00:00 as 3600, which would ask for sixty hours.
    if clock := re.search(r"^[^#\n]*timeout_min:\s*(\d+:[\d:]+)", path.read_text("utf-8"), re.M):
        raise SettingError(str(path), f"timeout_min is a number of minutes, not {clock[1]}")
    for name, section in site.items():
        ConfigStore.instance().store(str(name), section, "hydra/launcher/site", provider="site")


def _site_file() -> Path | None:
    if chosen := os.environ.get("AUDITCP_SITE"):
        return Path(chosen)
    usual = (Path("auditcp-site.yaml"), Path.home() / ".config/auditcp/site.yaml")
    return next((path for path in usual if path.exists()), None)
