"""A copy of the code that a sweep was submitted with. Its jobs run that, whatever is edited."""

import hashlib
import shutil
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path

import auditcp
from auditcp.runs.code import is_installed, source_files

PACKAGE = Path(auditcp.__file__).parent
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parents[1] / "conf"

# Unlike PYTHONPATH, this reaches into any container, and comes before the working directory.
ENTRY = b'''"""`python THIS_FOLDER -m MODULE` runs MODULE with this folder's code first."""

import os
import runpy
import sys

# Thread pools do not survive a fork. Each run sets its own thread count.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
sys.path.append(os.getcwd())
del sys.argv[: sys.argv.index("-m") + 1]
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
'''


def take_snapshot(parent: Path, targets: Iterable[str]) -> Path:
    """Copy the package, its config and the user's modules that `targets` import. The folder is
    named for its content, so an unchanged copy is shared.
    """
    files = {"__main__.py": ENTRY}
    sources = _tree(PACKAGE, "auditcp") | _tree(CONF, "auditcp/conf") | _user_modules(targets)
    files |= {name: path.read_bytes() for name, path in sorted(sources.items())}
    folder = parent / hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    if not folder.exists():
        _write_whole(folder, files)
    return folder


def python_in(snapshot: Path, module: str) -> list[str]:
    return [sys.executable, "-u", str(snapshot), "-m", module]


def _tree(root: Path, name: str) -> dict[str, Path]:
    paths = (path for path in root.rglob("*") if "__pycache__" not in path.parts)
    return {f"{name}/{path.relative_to(root)}": path for path in paths if path.is_file()}


def _user_modules(targets: Iterable[str]) -> dict[str, Path]:
    """Installed libraries are left out: part of one would hide the rest."""
    return {
        module.replace(".", "/") + ("/__init__.py" if path.stem == "__init__" else ".py"): path
        for module, path in source_files(targets).items()
        if not path.is_relative_to(PACKAGE) and not is_installed(path)
    }


def _write_whole(folder: Path, files: dict[str, bytes]) -> None:
    draft = folder.with_name(f".{uuid.uuid4().hex}")
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        draft.rename(folder)
    except OSError:
        if not folder.exists():  # Else another submission has just made the same copy.
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
