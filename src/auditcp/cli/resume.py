"""`auditcp resume`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from omegaconf import OmegaConf

from auditcp.cli.config import launcher_defaults
from auditcp.cli.exits import fail
from auditcp.cli.overrides import parsed
from auditcp.cli.status import runs_under
from auditcp.cli.sweep import submit_missing
from auditcp.cli.watch import watch
from auditcp.launch.launchers import LAUNCHERS, launcher_of
from auditcp.launch.resuming import current_runs
from auditcp.launch.seeds import plan_seeds
from auditcp.launch.submission import Submission, configuration
from auditcp.runs.folder import Spec
from auditcp.seeds import MAX_SEED
from auditcp.settings import SettingError, flag, one_of, whole


@dataclass
class Wishes:
    """All that a resume may change. Anything else would make other runs."""

    seeds: list[int] = field(default_factory=list)
    launcher: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    dry_run: bool = False


def resume_sweep(directory: Path, overrides: list[str]) -> None:
    wishes = _parse(overrides)
    folders = runs_under(directory)
    current = current_runs(folders)
    if not current:
        fail(f"no sweep was submitted to {directory}; repeat a run's command to resume it", 2)
    covered = {submission.folder(spec.name) for submission, specs in current for spec in specs}
    if left := sum(folder not in covered and not folder.finished for folder in folders):
        print(f"Leaving {left:,} unfinished that no sweep started, or that a later one replaced.")
    work = []
    seen: set[tuple[Path, str]] = set()
    for earlier, specs in current:
        kinds = {(earlier.out, configuration(spec)): spec for spec in specs}
        like = [spec for kind, spec in kinds.items() if kind not in seen]
        seen.update(kinds)
        if wishes.seeds and like:
            added = plan_seeds(earlier, like, wishes.seeds)
            specs += [spec for spec in added if earlier.folder(spec.name) not in covered]
        work.append((_successor(earlier, specs, wishes), specs))
    for submission, specs in work:
        submit_missing(submission, specs, wishes.dry_run)
    if not wishes.dry_run:
        watch([submission for submission, _ in work], directory)


def _successor(earlier: Submission, specs: list[Spec], wishes: Wishes) -> Submission:
    launcher = wishes.launcher or earlier.launcher
    options = earlier.options if launcher == earlier.launcher else launcher_defaults(launcher)
    merged = OmegaConf.create({})
    for key, value in wishes.options.items():
        OmegaConf.update(merged, key, value, force_add=True)
    changed = cast(dict[str, Any], OmegaConf.to_container(merged, resolve=True))
    for key, value in changed.items():
        if isinstance(value, dict) and isinstance(options.get(key), dict):
            changed[key] = options[key] | value
    submission = Submission(
        earlier.out,
        launcher,
        options | changed,
        earlier.device,
        earlier.cwd,
        [spec.name for spec in specs],
        earlier.any_seed,
        earlier.code,
    )
    launcher_of(submission)  # Checks the options before anything is submitted.
    return submission


def _parse(overrides: list[str]) -> Wishes:
    wishes = Wishes()
    for override in map(parsed, overrides):
        key = override.key_or_group
        values = list(override.sweep_iterator()) if override.is_discrete_sweep() else None
        if key == "seed":
            seeds = [override.value()] if values is None else values
            wishes.seeds = list(dict.fromkeys(whole(key, seed, 0, MAX_SEED) for seed in seeds))
        elif override.is_sweep_override():
            raise SettingError(key, "cannot be swept in a resume")
        elif key == "dry_run":
            wishes.dry_run = flag(key, override.value())
        elif key == "hydra/launcher":
            wishes.launcher = one_of(key, override.value(), LAUNCHERS)
        elif key.startswith("hydra.launcher."):
            wishes.options[key.removeprefix("hydra.launcher.")] = override.value()
        else:
            takes = "a resume takes seed, dry_run and launcher settings only"
            raise SettingError(key, f"{takes}; add it to the sweep's own auditcp run -m")
    return wishes
