import json
import shutil

import numpy as np
import pytest

from auditcp.api.trained import load_model
from auditcp.data.canvas import PAD
from auditcp.settings import SettingError
from tests.commands import finished, planned


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    return finished(out, "policy=uniform", "precision=float32", "data.only=[mirror,upscale]")


def cropped(canvas):
    return canvas[: (canvas[:, 0] != PAD).sum(), : (canvas[0] != PAD).sum()].tolist()


def test_it_predicts_what_the_run_did(run):
    model = load_model(run.path.parent)
    assert model.sources[:3] == ["mirror", "upscale", "noise/0"]
    with np.load(run.path / "examples.npz") as shown:
        for name, grid, expected in zip(
            shown["names"], shown["inputs"], shown["predictions"], strict=True
        ):
            _, predicted = model.predict([[[1]], cropped(grid)], str(name))
            assert predicted.tolist() == cropped(expected)
    with pytest.raises(SettingError, match="source: must be one of mirror, upscale"):
        model.predict([[[1]]], "rotate")


def altered(run, folder, change):
    shutil.copytree(run.path, folder, dirs_exist_ok=True)
    spec = json.loads(run.spec_file.read_text())
    change(spec)
    (folder / "run.json").write_text(json.dumps(spec))
    return folder


def test_a_stored_config_calls_no_function(run, tmp_path):
    call = {"_target_": "os.mkdir", "path": str(tmp_path / "called")}
    altered(run, tmp_path, lambda spec: spec["config"]["model"].update(channels=call))
    with pytest.raises(SettingError, match=r"os\.mkdir is not an nn\.Module"):
        load_model(tmp_path)
    assert not (tmp_path / "called").exists()


def test_a_change_in_the_models_code_is_pointed_out(run, tmp_path):
    altered(run, tmp_path, lambda spec: spec["identity"]["code"].pop("auditcp.models.base"))
    with pytest.warns(UserWarning, match=r"^auditcp\.models\.base changed"):
        load_model(tmp_path)


def test_it_takes_one_finished_run(tmp_path):
    with pytest.raises(SettingError, match="holds 0 runs"):
        load_model(tmp_path)
    planned(tmp_path)
    with pytest.raises(SettingError, match="is not finished"):
        load_model(tmp_path)
    planned(tmp_path, "seed=1")
    with pytest.raises(SettingError, match="holds 2 runs; name one"):
        load_model(tmp_path)
