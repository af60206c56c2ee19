"""One run's folder. Light to import, so that listing thousands of runs is quick."""

import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from auditcp.runs.files import read_json, write_json
from auditcp.runs.tables import read_rows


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
    def finished(self) -> bool:
        return self.result_file.exists()

    def table_file(self, table: str) -> Path:
        return self.path / f"{table}.jsonl"

    def create(self, spec: Spec) -> None:
        """A finished run is left as it is. An unfinished one takes the new way of running it."""
        if not self.finished:
            self.path.mkdir(parents=True, exist_ok=True)
            write_json(self.spec_file, asdict(spec))

    def spec(self) -> Spec:
        content = read_json(self.spec_file)
        return Spec(**{field.name: content[field.name] for field in fields(Spec)})

    def result(self) -> dict[str, Any]:
        return read_json(self.result_file)

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        return read_rows(self.table_file(table))


def find_runs(root: Path) -> list[RunFolder]:
    """Every run at or under `root`."""
    found = []
    for folder, children, files in os.walk(root):
        is_run = RunFolder(Path(folder)).spec_file.name in files
        if is_run:
            found.append(RunFolder(Path(folder)))
        children[:] = [] if is_run else sorted(c for c in children if not c.startswith("."))
    return found
