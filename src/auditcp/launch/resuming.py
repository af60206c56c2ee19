"""Which runs a resume concerns, and which submission each one goes by."""

from collections.abc import Sequence
from contextlib import suppress

from auditcp.launch.submission import Submission, configuration, submissions
from auditcp.runs.files import FormatError
from auditcp.runs.folder import RunFolder, Spec


def current_runs(folders: Sequence[RunFolder]) -> list[tuple[Submission, list[Spec]]]:
    """Runs by the latest submission to ask for them, newest first.

    Once a configuration is submitted again with other code or data, its older runs are left out.
    """
    found = []
    unclaimed = set(folders)
    for out in sorted({folder.path.parent for folder in folders}):
        versions: dict[str, object] = {}
        for submission in reversed(submissions(out)):
            specs = []
            for folder in filter(unclaimed.__contains__, map(submission.folder, submission.runs)):
                unclaimed.remove(folder)
                with suppress(FormatError):
                    spec = folder.spec()
                    version = spec.identity["code"], spec.identity["data"]
                    if versions.setdefault(configuration(spec), version) == version:
                        specs.append(spec)
            if specs:
                found.append((submission, specs))
    return found
