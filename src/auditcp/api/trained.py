"""A finished run's model, loaded for prediction."""

import warnings
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from torch import nn

from auditcp.compute.backend import Backend, pick_device
from auditcp.compute.randomness import seeded_torch
from auditcp.compute.scorer import Scorer
from auditcp.data.canvas import Examples, shapes
from auditcp.data.custom import canvases
from auditcp.models.base import Model
from auditcp.runs.build import factory, locate
from auditcp.runs.checkpoints import read_checkpoint
from auditcp.runs.code import digests
from auditcp.runs.folder import RunFolder, Spec, find_runs
from auditcp.runs.identity import targets
from auditcp.seeds import random_stream
from auditcp.settings import SettingError, one_of


class TrainedModel:
    def __init__(self, network: Model, sources: list[str], backend: Backend) -> None:
        self.network = backend.place(network).eval()
        self.sources = sources
        """The names of the run's sources, in the order of their ids."""
        self._scorer = Scorer(self.network, backend)

    def predict(self, grids: Sequence[ArrayLike], source: str) -> list[NDArray[np.uint8]]:
        """The likeliest output for each input grid, under the rule of the family `source`."""
        index = self.sources.index(one_of("source", source, self.sources))
        inputs = canvases("grids", grids)
        if not len(inputs):
            return []
        outputs = self._scorer.predict(Examples(inputs, inputs, np.full(len(inputs), index)))
        return [grid[:h, :w] for grid, h, w in zip(outputs, *shapes(outputs), strict=True)]


def load_model(
    run: str | PathLike[str], device: str = "cpu", build: Callable[[int], Model] | None = None
) -> TrainedModel:
    """`run` is a finished run's folder, or one that holds just one run. Needs none of its data.

    `build` makes the untrained model from the number of sources, in place of the run's config.
    """
    folder = _only_run(Path(run).expanduser())
    spec, result = folder.spec(), folder.result()
    if "allocation" not in result:
        raise SettingError(str(folder.path), "is not a run of experiment=train")
    sources = list(result["allocation"])
    state = read_checkpoint(folder.checkpoint_file)["state"]
    build = build or _builder(spec)
    with seeded_torch(random_stream(spec.config["seed"], "weights")):
        network = build(len(sources))
    network.load_state_dict(state["curriculum"]["learner"]["network"])
    return TrainedModel(network, sources, Backend(pick_device(device), "float32"))


def _only_run(path: Path) -> RunFolder:
    runs = find_runs(path)
    if len(runs) != 1:
        advice = f"; name one, such as {runs[0].path}" if runs else ""
        raise SettingError(str(path), f"holds {len(runs):,} runs{advice}")
    if not runs[0].finished:
        raise SettingError(str(runs[0].path), "is not finished")
    return runs[0]


def _builder(spec: Spec) -> Callable[..., Any]:
    """A stored config could name any function, so only networks are built from it."""
    names = list(targets(spec.config["model"]))
    for name in names:
        target = locate("model", name)
        if not (isinstance(target, type) and issubclass(target, nn.Module)):
            raise SettingError("model._target_", f"{name} is not an nn.Module class; pass build=")
    trained_with = spec.identity["code"]
    if edited := [m for m, digest in digests(names).items() if trained_with.get(m) != digest]:
        warnings.warn(f"{', '.join(edited)} changed after this model was trained", stacklevel=3)
    return factory("model", spec.config["model"])
