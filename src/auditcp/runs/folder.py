"""One run's folder. Light to import, so that listing thousands of runs is quick."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from auditcp.runs.files import DamagedError, read_json, write_json
from auditcp.runs.lease import Busy, holder
from auditcp.runs.tables import last_row, read_rows

DISK_FULL = "the disk or quota is full; saved work is intact, so make room and repeat the command"


def run_id(identity: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Spec:
    """What a run is to compute, fixed before it starts."""

    id: str
    config: dict[str, Any]
    """Resolved, precision included."""
    choices: dict[str, str]
    """The option taken from each config group."""
    overrides: list[str]
    identity: dict[str, Any]
    """What `id` is the digest of."""

    @property
    def unseeded(self) -> dict[str, Any]:
        """The identity that a group's seeds share. Each extended seed has a parent of its own."""
        settings = {key: v for key, v in self.identity["settings"].items() if key != "seed"}
        return {key: v for key, v in self.identity.items() if key != "parent"} | {
            "settings": settings
        }

    @property
    def name(self) -> str:
        experiment = self.choices["experiment"]
        words = [] if experiment == "train" else [experiment]
        used = self.identity["settings"]
        words += [self.choices[group] for group in ("reward", "scheduler") if group in used]
        label = re.sub(r"[^\w.]+", "-", "-".join(words))
        return f"{label}-seed{self.config['seed']}-{self.id}"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, spec: Spec) -> "RunFolder":
        return cls(Path(spec.config["out"]) / spec.name)

    @property
    def spec_file(self) -> Path:
        return self.path / "run.json"

    @property
    def result_file(self) -> Path:
        return self.path / "result.json"

    @property
    def failure_file(self) -> Path:
        return self.path / "failure.json"

    @property
    def disk_full_file(self) -> Path:
        """Empty, as it stands in for a failure record that there was no room for."""
        return self.path / "failure.disk-full"

    @property
    def interruption_file(self) -> Path:
        return self.path / "interruption.json"

    @property
    def checkpoint_file(self) -> Path:
        return self.path / "checkpoint.pt"

    @property
    def finished(self) -> bool:
        return self.result_file.exists()

    def table_file(self, table: str) -> Path:
        return self.path / f"{table}.jsonl"

    def table_files(self) -> list[Path]:
        return sorted(self.path.glob(self.table_file("*").name))

    def create(self, spec: Spec) -> None:
        """A finished or live run is left as it is. Any other takes the new way of running it."""

        def unclaimed() -> None:
            if self.finished or holder(self):
                raise Busy

        with suppress(FileNotFoundError, DamagedError):
            if self.finished or self.spec() == spec:
                return
        self.path.mkdir(parents=True, exist_ok=True)
        # A process that claims the run at this moment removes the file that is being written.
        with suppress(Busy, FileNotFoundError):
            write_json(self.spec_file, asdict(spec), unclaimed)

    def spec(self) -> Spec:
        content = read_json(self.spec_file)
        return Spec(**{field.name: content[field.name] for field in fields(Spec)})

    def result(self) -> dict[str, Any]:
        return read_json(self.result_file)

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        return read_rows(self.table_file(table))

    def failure(self) -> dict[str, Any] | None:
        """`cause` and `traceback`, if the last attempt failed."""
        if self.disk_full_file.exists():
            return {"cause": DISK_FULL, "traceback": ""}
        return _record(self.failure_file)

    def interruption(self) -> dict[str, Any] | None:
        """`cause`, a signal's name, and `step`, if the last attempt was told to stop."""
        return _record(self.interruption_file)

    def last_step(self) -> int | None:
        """The furthest step in any table. After a kill, the run resumes at or before it."""
        rows = filter(None, map(last_row, self.table_files()))
        return max((row["step"] for row in rows if "step" in row), default=None)


def find_runs(root: Path, seed: int | None = None) -> list[RunFolder]:
    """Every run at or under `root`. With `seed`, folders named for other seeds are not opened."""

    def skipped(name: str) -> bool:
        named = seed is not None and re.search(r"-seed(\d+)-[0-9a-f]{12}$", name)
        return int(named[1]) != seed if named else name.startswith(".")

    found = []
    for folder, children, files in os.walk(root):
        is_run = RunFolder(Path(folder)).spec_file.name in files
        if is_run:
            found.append(RunFolder(Path(folder)))
        children[:] = [] if is_run else sorted(c for c in children if not skipped(c))
    return found


def _record(path: Path) -> dict[str, Any] | None:
    try:
        return read_json(path)
    except FileNotFoundError:
        return None
