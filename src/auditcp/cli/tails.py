"""`auditcp tails`"""

import typer

app = typer.Typer(help="How hard a proxy can be optimised before it harms.", no_args_is_help=True)
