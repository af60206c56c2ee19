"""A pack on its own, where GPUs can be named without being there."""

import sys
from itertools import pairwise

from tests.launch.project import WARM, command, succeeded


def _pack(seeds, width, gpus):
    from auditcp.launch.pack import Pack
    from auditcp.runs.signals import StopRequest
    from tests.commands import planned

    sys.path.append(".")
    probe = "experiment._target_=probe.Probe"
    folders = [planned("the runs", probe, f"seed={seed}") for seed in seeds]
    with StopRequest() as stop:
        Pack(folders, width, 1, gpus).run(stop)


def start_pack(seeds, width, gpus=()):
    process = WARM.Process(target=_pack, args=(seeds, width, gpus))
    process.start()
    return process


def test_a_freed_gpu_gets_the_next_run(project):
    project.befall(dict.fromkeys(range(6), "waits"))
    pack = start_pack(range(6), 4, ["3", "GPU-abc"])
    project.await_files("waiting-*", 4)
    assert sorted(project.attempts()) == [0, 1, 2, 3]
    (project.path / "fate-1").unlink()
    project.await_files("waiting-*", 5)
    project.let_all_go()
    pack.join()
    gpus = [project.results()[seed]["env"]["CUDA_VISIBLE_DEVICES"] for seed in range(5)]
    assert gpus == ["3", "GPU-abc", "3", "GPU-abc", "GPU-abc"]


def test_out_of_memory_narrows_the_pack_until_a_run_fails_alone(project):
    project.befall({0: "once_out_of_memory", 1: "once_killed", 2: "never_fits"})
    start_pack(range(5), 3).join()
    assert project.states() == ["finished", "finished", "failed", "finished", "finished"]
    assert "CUDA out of memory" in succeeded(command("status", project.out))
    assert project.attempts() == {0: 2, 1: 2, 2: 2, 3: 1, 4: 1}
    spans = sorted(result["span"] for result in project.results().values())
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
