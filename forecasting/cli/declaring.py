"""Declaring commands with Click, so that a long list of options is shown in sections."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

PATH = click.Path(path_type=Path)
_USUAL_SECTION = "Options"


class Option(click.Option):
    def __init__(self, *names: Any, section: str = _USUAL_SECTION, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.section = section


class Command(click.Command):
    def get_short_help_str(self, limit: int = 45) -> str:
        """The whole summary, which the list of commands wraps. Click would cut it."""
        return inspect.cleandoc(self.help or "").partition("\n")[0]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for each in self.get_params(ctx):
            if isinstance(each, click.Option) and (line := each.get_help_record(ctx)):
                sections[getattr(each, "section", _USUAL_SECTION)].append(line)
        for title, lines in sections.items():
            with formatter.section(title):
                formatter.write_dl(lines)


def command(run: Callable[..., None]) -> Command:
    return click.command(cls=Command)(run)


option = partial(click.option, cls=Option)
flag = partial(option, is_flag=True)


def one_of(literal: Any) -> click.Choice[str]:
    """The values of a `Literal` type."""
    return click.Choice(get_args(literal))
