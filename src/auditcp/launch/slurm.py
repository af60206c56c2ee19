"""The `slurm` launcher: packs of runs as job arrays, through submitit."""

import io
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from typing import Any

from auditcp.launch.job import slurm_job
from auditcp.launch.options import SlurmOptions, checked
from auditcp.launch.submission import LaunchError, Submission
from auditcp.runs.folder import Spec
from auditcp.settings import SettingError

CPU_WIDTH = 4
WORTH_A_JOB = 10_000
"""Training pairs. Runs with fewer queue behind each other, or starting jobs would cost most."""

# The script requeues, since a job in a container has no scontrol and a killed one has no say.
# The last task of an array has the array's own SLURM_JOB_ID, which would requeue every task.
EPILOGUE = """\
status=$?
job=${{SLURM_ARRAY_JOB_ID:+${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID}}
job=${{job:-$SLURM_JOB_ID}}
notes={folder}/$job
if [ $status = 140 ]; then echo timeout > "$notes.again"; fi  # USR2, perhaps before Python was up
if [ -e "$notes.again" ]; then
    cat "$notes.again" >> "$notes.requeues" && rm "$notes.again"
    if [ "$(wc -l < "$notes.requeues")" -le {limit} ]; then
        scontrol requeue "$job"
    else
        echo "Not requeued: hydra.launcher.max_num_timeout is {limit}."
    fi
fi
exit $status"""


class Slurm:
    poll_s = 2.0

    def __init__(self, options: dict[str, object]) -> None:
        self.options = checked(SlurmOptions, options)

    def settle(self, device: str, precision: str) -> tuple[str, str]:
        """By what the job asks for, since the login node's hardware says nothing of the job's."""
        if device == "auto":
            device = "cuda" if self.options.gpus_per_node else "cpu"
        if precision == "auto":
            precision = "bfloat16" if device == "cuda" else "float32"
        return device, precision

    def describe(self, specs: Sequence[Spec], device: str) -> str:
        if re.search(r"[%\\\n]", specs[0].config["out"]):
            raise SettingError("out", "Slurm cannot log to a path with %, \\ or a line break")
        width = self._width(device)
        packs = self._packs(specs, width)
        jobs = f"{len(packs):,} Slurm job" + "s" * (len(packs) > 1)
        hardware = "GPU" if device == "cuda" else "CPU"
        return f"in {jobs} ({hardware}), {min(width, len(packs[0]))} at a time in each"

    def submit(self, submission: Submission, specs: Sequence[Spec]) -> None:
        import submitit

        options = self.options
        width = self._width(submission.device)
        packs = self._packs(specs, width)
        size = _largest_array()
        submission.save()
        python = options.python or shlex.quote(sys.executable)
        executor = submitit.SlurmExecutor(
            submission.path, python=f"{python} -u {shlex.quote(str(submission.snapshot))}"
        )
        parameters = self._parameters(submission, min(width, len(packs[0])))
        for start in range(0, len(packs), size):
            array = packs[start : start + size]
            executor.update_parameters(**parameters)
            try:
                # submitit prints sbatch's complaint as well as raising it.
                with _outside_any_job(), redirect_stderr(io.StringIO()), executor.batch():
                    jobs = [
                        executor.submit(slurm_job, str(submission.path), runs, width)
                        for runs in array
                    ]
            except submitit.core.utils.FailedJobError as error:
                raise LaunchError(f"Slurm refused the jobs: {error}") from error
            submission.jobs |= {job.job_id: runs for job, runs in zip(jobs, array, strict=True)}
            submission.save()
            if len(packs) > options.array_parallelism:  # Slurm throttles each array on its own.
                after = f"afterany:{jobs[0].job_id.partition('_')[0]}"
                parameters["additional_parameters"] |= {"dependency": after}

    @staticmethod
    def active_jobs(submissions: Sequence[Submission]) -> dict[tuple[str, str], str]:
        """From `squeue` alone, which every cluster has. By name, since job ids are reused."""
        ids = {_job_name(submission): submission.id for submission in submissions}
        if not ids or not shutil.which("squeue"):
            return {}
        listing = _slurm("squeue", "-har", f"--name={','.join(ids)}", "--format=%j|%i|%T|%r")
        rows = (line.split("|", 3) for line in listing.splitlines())
        return {
            (ids[name], job): f"job {job} is {state.lower()}" + f" ({why})" * (why != "None")
            for name, job, state, why in rows
        }

    @staticmethod
    def cancel(submission: Submission) -> None:
        _slurm("scancel", f"--name={_job_name(submission)}")

    def _width(self, device: str) -> int:
        """How many runs go at once in a job."""
        options = self.options
        places = options.cpus_per_task and options.cpus_per_task // options.threads_per_run
        if device != "cuda":
            return places or CPU_WIDTH
        if not options.gpus_per_node:
            raise SettingError("hydra.launcher.gpus_per_node", "is 0, but the runs need a GPU")
        width = options.gpus_per_node * options.runs_per_gpu
        return min(width, places or width)

    def _packs(self, specs: Sequence[Spec], width: int) -> list[list[str]]:
        size = self.options.runs_per_job
        if size is None:
            pairs = sum(min(_training_pairs(spec), WORTH_A_JOB) for spec in specs)
            jobs = min(math.ceil(pairs / WORTH_A_JOB / width), self.options.array_parallelism)
            size = math.ceil(len(specs) / jobs / width) * width
        return [[spec.name for spec in specs[i : i + size]] for i in range(0, len(specs), size)]

    def _parameters(self, submission: Submission, width: int) -> dict[str, Any]:
        options = self.options
        cpus = options.cpus_per_task or width * options.threads_per_run
        gres = ":".join(str(p) for p in ("gpu", options.gpu_type, options.gpus_per_node) if p)
        folder = shlex.quote(str(submission.path))
        return {
            "job_name": _job_name(submission),
            "partition": options.partition,
            "account": options.account,
            "qos": options.qos,
            "constraint": options.constraint,
            "time": options.timeout_min,
            "mem": options.mem_gb and f"{math.ceil(options.mem_gb * 1024)}M",
            "gres": gres if submission.device == "cuda" else None,
            "ntasks_per_node": 1,
            "cpus_per_task": cpus,
            "srun_args": [f"--cpus-per-task={cpus}"],  # Since 22.05, srun does not inherit it.
            "array_parallelism": options.array_parallelism,
            "signal_delay_s": options.signal_delay_s,
            "wckey": None,
            "stderr_to_stdout": True,
            "setup": ["set -e", *options.setup, "set +e"],
            "teardown": [EPILOGUE.format(folder=folder, limit=options.max_num_timeout)],
            "additional_parameters": {
                "requeue": True,
                "chdir": submission.working_directory,
                **options.sbatch_options,
            },
        }


def _training_pairs(spec: Spec) -> int:
    settings = spec.identity["settings"]
    return settings.get("steps", WORTH_A_JOB) * settings.get("batch_size", WORTH_A_JOB) or 1


def _job_name(submission: Submission) -> str:
    return f"{submission.options['name']}-{submission.id[-11:]}"


@contextmanager
def _outside_any_job() -> Iterator[None]:
    """A job that is submitted from another would inherit its sizes and its place in an array.

    submitit's `clean_env` would also drop the variables that say where the cluster is.
    """
    inherited = r"SLURM_(?!CONF|CLUSTERS|JWT)|SLURMD_|SRUN_|SUBMITIT_|CUDA_VISIBLE_DEVICES"
    names = [name for name in os.environ if re.match(inherited, name)]
    hidden = {name: os.environ.pop(name) for name in names} if "SLURM_JOB_ID" in names else {}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _largest_array() -> int:
    config = _slurm("scontrol", "show", "config")
    limits = re.findall(r"(?:MaxArraySize\s*= |max_array_tasks=)(\d+)", config)
    return max(1, min(map(int, limits), default=1000))


def _slurm(*command: str) -> str:
    # The user's own defaults for these commands would hide jobs from them.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SCANCEL_"))}
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=env)
    except FileNotFoundError as error:
        raise LaunchError(f"{command[0]} was not found; is this a Slurm login node?") from error
    if done.returncode:
        raise LaunchError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout
