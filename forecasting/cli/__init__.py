"""The `cyclocast` command."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer

from forecasting.cli import output, plain_options

COMMANDS = {
    "serve": "serve.serve",
    "forecast": "forecasts.forecast",
    "explain": "forecasts.explain",
    "places": "places.places",
    "tracks": "tracks.tracks",
    "storms": "tracks.storms",
    "import": "tracks.import_files",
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


def _load(name: str) -> Any:
    module, attribute = COMMANDS[name].split(".")
    return getattr(import_module(f"forecasting.cli.{module}"), attribute)


def build(wanted: str = "") -> typer.Typer:
    """The command; with only the wanted subcommand if that is one, since loading them all is slow."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(start)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = _load(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _run_directly(command: Callable[..., None], arguments: dict[str, Any]) -> None:
    with output.notes(unlimited=False):
        command(**arguments)
    sys.exit(0)


def chosen(line: Sequence[str]) -> Callable[[], object]:
    """What this process's command line asks for, loaded and ready to run. It ends by exiting."""
    wanted = line[0] if line else ""
    if wanted == "forecast":  # The one that a forecaster waits for, cycle after cycle.
        command = _load(wanted)
        if arguments := plain_options.arguments(command, line[1:]):
            return partial(_run_directly, command, arguments)
    return partial(build(wanted), prog_name="cyclocast")
