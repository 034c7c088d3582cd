"""The `cyclocast` command."""

from importlib import import_module
from typing import Annotated

import typer

from forecasting.cli import output

COMMANDS = {
    "serve": "serve.serve",
    "forecast": "forecasts.forecast",
    "explain": "forecasts.explain",
    "places": "places.places",
    "tracks": "stores.tracks",
    "storms": "stores.storms",
    "import": "stores.import_files",
    "fetch": "fetch.fetch",
    "watch": "watch.watch",
    "fix": "desk.fix",
    "remove": "desk.remove",
    "restore": "desk.restore",
    "close": "desk.close",
    "reopen": "desk.reopen",
    "rename": "desk.rename",
    "split": "desk.split",
    "merge": "desk.merge",
    "choose-track": "desk.choose_track",
    "conflicts": "desk.conflicts",
    "settle": "desk.settle",
    "history": "desk.history",
    "changes": "desk.changes",
    "undo": "desk.undo",
    "backup": "desk.backup",
    "issued": "ledger.issued",
    "withdraw": "ledger.withdraw",
    "train": "train.train",
    "verify": "verify.verify",
    "season": "season.season",
    "experiment": "experiment.app",
}


def start(
    context: typer.Context,
    all_notes: Annotated[bool, typer.Option("--all-notes", help="Print every note, however many.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Tropical-cyclone intensity guidance. With no command, open the dashboard."""
    if version:
        print(import_module("importlib.metadata").version("cyclocast"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        import_module("forecasting.cli.serve").serve()
    elif context.invoked_subcommand == "watch":
        context.with_resource(output.notes(unlimited=True, timed=True))
    elif context.invoked_subcommand != "serve":
        context.with_resource(output.notes(all_notes))


def build(wanted: str = "") -> typer.Typer:
    """The command; with only the wanted subcommand if that is one, since loading them all is slow."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(start)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"forecasting.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app
