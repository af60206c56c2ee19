"""`from=DIR steps=N`: a new run that starts where a finished one ended."""

from pathlib import Path
from typing import Any

from auditcp.runs.folder import RunFolder, Spec, find_runs
from auditcp.runs.identity import differences
from auditcp.settings import SettingError

Identity = dict[str, Any]


def extending(identity: Identity, root: Path) -> Identity:
    """`identity` as the continuation of its longest finished, shorter run under `root`.

    `parent` is that run's id. The setting `from` lists the lengths that the run had before, so it
    is the same for every seed of a sweep, and tells them from runs that were never extended.
    """
    parent = _choose_parent(identity, root)
    before = parent.identity["settings"]
    lengths = [*before.get("from", []), before["steps"]]
    return identity | {"settings": identity["settings"] | {"from": lengths}, "parent": parent.id}


def without(identity: Identity, *settings: str) -> Identity:
    kept = {key: value for key, value in identity["settings"].items() if key not in settings}
    return identity | {"settings": kept}


def parent_folder(spec: Spec) -> RunFolder | None:
    if (parent := spec.identity.get("parent")) is None:
        return None
    root = Path(spec.config["from"])
    for folder in find_runs(root, spec.config["seed"]):
        if folder.finished and folder.spec().id == parent:
            return folder
    raise SettingError("from", f"the finished run {parent} is no longer under {root}")


def _choose_parent(identity: Identity, root: Path) -> Spec:
    seed, steps = identity["settings"]["seed"], identity["settings"]["steps"]
    specs = {folder: folder.spec() for folder in find_runs(root, seed)}
    if not specs:
        raise SettingError("from", f"there is no run with seed {seed} under {root}")
    wanted = without(identity, "steps")
    unlike = {
        folder: differences(without(spec.identity, "steps", "from"), wanted)
        for folder, spec in specs.items()
    }
    nearest = min(unlike, key=lambda folder: len(unlike[folder]))
    if unlike[nearest]:
        what = "; ".join(unlike[nearest])
        raise SettingError("from", f"the nearest run, {nearest.path}, differs in {what}")
    lengths = {f: specs[f].config["steps"] for f in specs if not unlike[f] and f.finished}
    if not lengths:
        raise SettingError("from", f"{nearest.path} is not finished; finish it first")
    if steps <= (shortest := min(lengths.values())):
        raise SettingError("steps", f"must be above the {shortest:,} of the run to extend")
    longest = max(length for length in lengths.values() if length < steps)
    parent, *others = (folder for folder, length in lengths.items() if length == longest)
    for other in others:
        if specs[other].id != specs[parent].id:
            raise SettingError("from", f"both {parent.path} and {other.path} fit; name one of them")
    if not parent.checkpoint_file.exists():
        raise SettingError("from", f"{parent.checkpoint_file} is missing")
    return specs[parent]
