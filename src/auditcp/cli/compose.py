"""Composes a sweep's configs: once for each configuration, where the seed changes nothing else."""

import re
from collections.abc import Sequence

from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from auditcp.cli.config import Request, job_config, request


def compose_sweep(
    loader: ConfigLoader, master: DictConfig, batch: Sequence[Sequence[str]]
) -> tuple[list[Request], bool]:
    """The requests, and whether each becomes another seed's by changing `seed` alone."""
    requests = []
    any_seed = True
    reusable: dict[tuple[str, ...], Request] = {}
    for number, overrides in enumerate(batch):
        seeds = [text for text in overrides if re.fullmatch("seed=(0|[1-9][0-9]*)", text)]
        rest = tuple(text for text in overrides if text not in seeds)
        if seeds and (like := reusable.get(rest)):
            config = like.config | {"seed": int(seeds[-1].removeprefix("seed="))}
            requests.append(Request(config, like.choices, list(overrides)))
            continue
        composed = loader.load_sweep_config(master, list(overrides))
        composed.hydra.job.num = number
        HydraConfig.instance().set_config(composed)
        requests.append(asked := request(composed, composed.hydra))
        if _may_depend_on_seed(composed) or "seed" in asked.choices:
            any_seed = False
        elif seeds and asked.config["seed"] == int(seeds[-1].removeprefix("seed=")):
            reusable[rest] = asked
    return requests, any_seed


def _may_depend_on_seed(config: DictConfig) -> bool:
    """Errs towards yes. Hydra's own values include the job's number and its overrides."""
    unresolved = repr(OmegaConf.to_container(job_config(config)))
    return re.search(r"\$\{[^}]*(seed|hydra|\$\{)", unresolved) is not None
