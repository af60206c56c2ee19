"""`auditcp dashboard`."""

from auditcp.cli.exits import fail
from auditcp.cli.uploading import uploading


def build_dashboard(project: str | None, entity: str | None) -> None:
    with uploading(project, entity) as asked:
        from auditcp.runs.wandb import client
        from auditcp.runs.wandb.dashboard import save_dashboard

        destination = asked.completed(None, client.greet())
        if destination.entity is None or destination.project is None:
            fail("your W&B account has no default entity; add --entity", status=2)
        print(save_dashboard(destination.entity, destination.project))
