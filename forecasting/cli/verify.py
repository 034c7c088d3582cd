"""`cyclocast verify`."""

import re
from collections.abc import Sequence
from pathlib import Path

import click
import pandas as pd

from forecasting import methods
from forecasting.api import skill
from forecasting.cli.declaring import PATH, command, flag, option
from forecasting.cli.options import files_argument, model_option, reading_options
from forecasting.cli.output import Format, format_option, print_tables
from forecasting.reading.options import ReadOptions
from forecasting.support.errors import InputError

_FOR_PROGRAMS_ONLY = r"^(?!mae_kt|brier_skill).*_(low|high)$|coverage_[59]0|cmtl_mae_kt"
"""The intervals of all but the two main scores, the other bands' coverage, and the cascade as a yardstick."""


def _seasons(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{4})(?:[-–:](\d{4}))?", text.strip())):
        raise InputError(f"{text!r} is not a season or a range of them. Write it as 2016-2024.")
    first, last = match.groups()
    return int(first), int(last or first)


def _abridged(table: pd.DataFrame) -> pd.DataFrame:
    """The baselines stand beside each row, so they need none of their own unless one is the method being scored."""
    is_baseline = table["method"].isin(methods.BASELINES)
    is_being_scored = table["method"] == table["method"].iloc[0]
    hidden = table.filter(regex=_FOR_PROGRAMS_ONLY).columns
    return table[is_being_scored | ~is_baseline].drop(columns=hidden)


def _for_the_eye(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    shown = {}
    for name, table in tables.items():
        if table.empty:
            continue
        if name == "guidance":
            shown["against the guidance"] = table.round(1)
        else:
            shown[name] = _abridged(table).round(2 if name == "errors" else 3)
    return shown


@command
@files_argument
@option("--truth", type=PATH, multiple=True, help="Final tracks to score against (otherwise the later fixes).")
@option("--seasons", help="Such as 2016-2024; without files, 2016 onward.")
@option("--method", multiple=True, help="The method to score; repeat it for several.")
@model_option
@option("--lead", type=int, multiple=True, help="A lead in hours; repeat it for several.")
@flag("--issued", help="Score the forecasts issued to the desk.")
@flag("--true-track", help="Give each forecast the real future track.")
@option("--table", type=click.Choice(["errors", "events", "reliability", "guidance"]), help="Print only this table.")
@format_option
@reading_options
def verify(
    files: Sequence[Path],
    truth: Sequence[Path],
    seasons: str | None,
    method: Sequence[str],
    model: Path | None,
    lead: Sequence[int],
    issued: bool,
    true_track: bool,
    table: str | None,
    form: Format,
    options: ReadOptions,
) -> None:
    """Score forecasts beside persistence and CLIPER, on identical cases."""
    leads_h = lead or skill.USUAL_LEADS_H
    if issued:
        found = skill.verify_issued(leads_h)
    else:
        span = _seasons(seasons) if seasons else None
        found = skill.verify(
            files or None,
            truth=truth or None,
            seasons=span,
            method=method or None,
            model=model,
            leads_h=leads_h,
            true_track=true_track,
            options=options,
        )
    tables = {name: each.round(4) for name, each in found.tables().items()}
    print_tables(_for_the_eye(tables) if form == Format.table and not table else tables, table, form)
