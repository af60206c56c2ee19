"""Plans more seeds with a sweep's own code, in a process that is started inside its snapshot."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from auditcp.launch.snapshot import python_in
from auditcp.launch.submission import LaunchError, Submission
from auditcp.runs.folder import Spec
from auditcp.settings import SettingError


def plan_seeds(submission: Submission, like: Sequence[Spec], seeds: Sequence[int]) -> list[Spec]:
    if not submission.any_seed:
        raise SettingError("seed", "other settings are computed from it; use auditcp run -m")
    requests = [
        [
            spec.config | {"seed": seed, "out": str(submission.out), "device": submission.device},
            spec.choices,
            [*(text for text in spec.overrides if not text.startswith("seed=")), f"seed={seed}"],
        ]
        for spec in like
        for seed in seeds
    ]
    with tempfile.NamedTemporaryFile() as answer:  # The user's modules may print.
        done = subprocess.run(
            [*python_in(submission.snapshot, __name__), answer.name],
            input=json.dumps(requests),
            capture_output=True,
            text=True,
            cwd=submission.working_directory,
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise LaunchError(f"the new seeds could not be planned: {cause}")
        specs = [Spec(**fields) for fields in json.load(answer)]
    for index, spec in enumerate(specs):
        for part in ("data", "code"):  # Installed libraries are not in the snapshot.
            if spec.identity[part] != like[index // len(seeds)].identity[part]:
                raise LaunchError(f"the {part} has changed, so new seeds would be unlike the rest")
    return specs


def _plan_from_standard_input(answer: Path) -> None:
    from auditcp.runs.plan import plan

    try:
        answer.write_text(json.dumps([asdict(plan(*asked)) for asked in json.load(sys.stdin)]))
    except SettingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _plan_from_standard_input(Path(sys.argv[1]))
