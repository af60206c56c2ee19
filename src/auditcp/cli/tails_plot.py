"""The --plot of both tails commands. Only it needs matplotlib, which is slow to import."""

from pathlib import Path

from auditcp.report.content import Figure
from auditcp.report.writers.figures import draw_alone
from auditcp.runs.files import replacing
from auditcp.settings import SettingError


def save(figure: Figure, path: Path) -> None:
    picture = draw_alone(figure, path.suffix[1:].lower())
    try:
        with replacing(path) as file:
            file.write(picture)
    except OSError as error:
        raise SettingError("--plot", f"cannot write {path}: {error.strerror}") from None
