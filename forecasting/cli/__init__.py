"""The `cyclocast` command."""

from importlib import import_module

import click

from forecasting.cli import output
from forecasting.support.startup import without_collection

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
    "experiment": "experiment.experiment",
}


def _load(name: str) -> click.Command:
    module, attribute = COMMANDS[name].split(".")
    with without_collection():
        return getattr(import_module(f"forecasting.cli.{module}"), attribute)


class _LazyGroup(click.Group):
    """Imports only the subcommand that is asked for, since importing them all is slow."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None


@click.group(
    cls=_LazyGroup, invoke_without_command=True, context_settings={"show_default": True, "max_content_width": 120}
)
@click.option("--all-notes", is_flag=True, help="Print every note, however many.")
@click.version_option(package_name="cyclocast", message="%(version)s", help="Print the version.")
@click.pass_context
def cyclocast(context: click.Context, all_notes: bool) -> None:
    """Tropical-cyclone intensity guidance. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(_load("serve"))
    elif context.invoked_subcommand == "watch":
        context.with_resource(output.notes(unlimited=True, timed=True))
    elif context.invoked_subcommand != "serve":
        context.with_resource(output.notes(all_notes))
