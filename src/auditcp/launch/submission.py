"""The record of one submission, kept in a dot-folder beside its runs."""

import json
import secrets
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from auditcp.runs.files import read_json, write_json
from auditcp.runs.folder import RunFolder, Spec

HOME = ".auditcp"


class LaunchError(Exception):
    """Jobs could not be started, stopped or asked about."""


@dataclass
class Submission:
    out: Path
    launcher: str
    options: dict[str, Any]
    device: str
    cwd: str
    runs: list[str]
    """The folder of every run that the command asked for, finished or not."""
    any_seed: bool
    """Whether a run's config becomes another seed's by changing `seed` alone."""
    code: str = ""
    jobs: dict[str, list[str]] = field(default_factory=dict)
    """The runs that each job was given."""
    id: str = field(
        default_factory=lambda: f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        """Paths follow from where the record lies, so a sweep can be moved."""
        content: dict[str, Any] = read_json(path / "submission.json") | {"out": path.parents[2]}
        return cls(**{field.name: content[field.name] for field in fields(cls)})

    def save(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        content = {key: value for key, value in asdict(self).items() if key != "out"}
        write_json(self.path / "submission.json", content)

    @property
    def path(self) -> Path:
        return self.out / HOME / "submissions" / self.id

    @property
    def snapshot(self) -> Path:
        return self.out / HOME / "code" / self.code

    @property
    def working_directory(self) -> Path:
        return Path(self.cwd) if Path(self.cwd).is_dir() else self.out

    @property
    def cancelled_file(self) -> Path:
        return self.path / "cancelled"

    def log(self, job: str) -> Path:
        return self.path / f"{job}_0_log.out"  # As submitit names it.

    def started_file(self, job: str) -> Path:
        return self.path / f"{job}.started"

    def folder(self, run: str) -> RunFolder:
        return RunFolder(self.out / run)


def submissions(out: Path) -> list[Submission]:
    """Oldest first."""
    records = sorted((out / HOME / "submissions").glob("*/submission.json"))
    return [Submission.load(record.parent) for record in records]


def run_log(folder: RunFolder) -> Path:
    return folder.path / "run.log"


def configuration(spec: Spec) -> str:
    """Equal for runs whose settings differ in the seed at most."""
    settings = spec.identity["settings"] | {"seed": None, "from": spec.config["from"]}
    return json.dumps(settings, sort_keys=True)
