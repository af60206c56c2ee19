"""Every experiment in `conf/`, so that a new one is tested as soon as it is listed."""

import json

import pytest

from auditcp.cli.config import CONF
from auditcp.report.build import build_report
from auditcp.report.sections import generic, section_for
from auditcp.runs.build import build_experiment
from tests.commands import SMALLER, finished, numbers
from tests.samples import trained

EXPERIMENTS = sorted(file.stem for file in (CONF / "experiment").glob("*.yaml"))
SLIGHT = ["steps=3", "batch_size=2", "model.channels=8", "data.only=[mirror,slide,upscale]"]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_resumes_to_the_same_result_and_has_a_report(tmp_path, name):
    choice = f"experiment={name}"
    folder = finished(tmp_path, choice, *SLIGHT, *SMALLER.get(choice, []))
    spec, stored = folder.spec(), numbers(folder.result())
    del stored["format"], stored["id"]

    _, whole = trained(build_experiment(spec.config))
    for checkpoint in whole.checkpoints[:1] + whole.checkpoints[-2:-1] or [None]:
        result, _ = trained(build_experiment(spec.config), checkpoint)
        assert as_json(numbers(result)) == stored

    assert section_for(spec) is not generic.section
    assert all(table.rows for table in build_report(tmp_path).sections[name].tables)


def as_json(value):
    return json.loads(json.dumps(value))
