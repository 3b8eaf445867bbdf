"""Run a double-dash command through typer."""

from __future__ import annotations

from collections.abc import Callable

import typer


def run_typer(name: str, command: Callable[..., None] | typer.Typer, args: list[str]) -> int:
    if isinstance(command, typer.Typer):
        app = command
    else:
        app = typer.Typer(add_completion=False)
        app.command()(command)
    try:
        typer.main.get_command(app).main(args, prog_name=f"minihadoop {name}".strip())
    except SystemExit as done:
        return int(done.code or 0)
    return 0
