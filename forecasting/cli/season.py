"""`cyclocast season`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
import pandas as pd

from forecasting.api.season import season_report
from forecasting.cli.declaring import command, option
from forecasting.cli.options import files_argument, out_ten_minute_option, out_unit_option, reading_options
from forecasting.cli.output import Format, format_option, note, print_line, print_table
from forecasting.products.units import ExportUnits, Unit
from forecasting.reading.options import ReadOptions
from forecasting.support import table_text
from forecasting.support.errors import InputError
from forecasting.verification import rapid
from forecasting.verification.availability import USUAL_DELAY_H
from forecasting.verification.season import TABLES, SeasonReport, rounded


def _pivoted(table: pd.DataFrame, score: str, rows: list[str], columns: str) -> pd.DataFrame:
    wide = table.pivot(index=rows, columns=columns, values=score).round(1)
    return wide.reindex(columns=table[columns].unique()).rename(columns=str).reset_index()


def _by_lead(errors: pd.DataFrame, score: str) -> pd.DataFrame:
    wide = _pivoted(errors.sort_values("lead_h"), score, ["forecast"], "lead_h")
    return wide.set_index("forecast").loc[errors["forecast"].unique()].add_suffix(" h").reset_index()


def _tables(report: SeasonReport, units: ExportUnits) -> dict[str, pd.DataFrame]:
    return {name: units.of_scores(table) for name, table in report.tables().items()}


def _opening(report: SeasonReport, units: ExportUnits) -> list[str]:
    heading = f"Season {report.season}. Winds are {units.minutes}-minute means, in {units.unit}."
    return [heading, *report.warnings, *report.notes]


def _for_the_eye(report: SeasonReport, lead_h: int, units: ExportUnits) -> dict[str, pd.DataFrame]:
    tables, error = _tables(report, units), units.column("mae_kt")
    storms, worst = (tables[name][tables[name]["lead_h"] == lead_h] for name in ("storms", "worst"))
    calls = f"by the forecast wind or by a chance of {rapid.ALERT_CHANCE:.0%}"
    return {
        "Mean error": _by_lead(tables["errors"], error),
        "Bias": _by_lead(tables["errors"], units.column("bias_kt")),
        "Cases dropped to share the sample": report.sample,
        "Aids too sparse to share it, on their own cases": rounded(
            tables["apart"].drop(columns="ten_minute_factor", errors="ignore"), 1
        ),
        f"Mean error by storm at {lead_h} h": _pivoted(storms, error, ["storm", "name", "cases"], "forecast"),
        f"Worst cases at {lead_h} h": rounded(
            worst.drop(columns="ten_minute_factor").dropna(axis="columns", how="all"), 1
        ),
        f"A rise of {rapid.RISE_KT} kt (1-minute) in {rapid.LEAD_H} h, called {calls}": rounded(report.rapid, 2),
    }


def _print_text(report: SeasonReport, lead_h: int | None, units: ExportUnits) -> None:
    leads_h = sorted(set(report.errors["lead_h"]))
    if lead_h is not None and lead_h not in leads_h:
        raise InputError(f"No case has a lead of {lead_h} h. Choose from {', '.join(map(str, leads_h))}.")
    for line in _opening(report, units):
        print_line(line)
    for title, table in _for_the_eye(report, lead_h or report.usual_lead_h, units).items():
        if len(table):
            print(f"\n{title}")
            print_table(table, Format.table)


def _print_json(report: SeasonReport, units: ExportUnits) -> None:
    heading = {"season": report.season, "unit": units.unit, "averaging_minutes": units.minutes}
    remarks = {"warnings": report.warnings, "notes": report.notes}
    tables = {name: json.loads(table_text.to_json(table)) for name, table in _tables(report, units).items()}
    print(json.dumps(heading | remarks | tables))


@command
@files_argument
@option("--season", type=int, help="The year in which it ends (otherwise the latest).")
@option("--issued/--no-issued", default=True, help="Score the issued forecasts, and only their starts.")
@option("--delay", type=float, default=USUAL_DELAY_H, help="Hours that a model's run takes to arrive.")
@option("--lead", type=int, help="The lead of the text's storms and worst cases.")
@option("--table", type=click.Choice(TABLES), help="Print only this table; as CSV, otherwise errors.")
@format_option
@out_unit_option
@out_ten_minute_option
@reading_options
def season(
    files: Sequence[Path],
    season: int | None,
    issued: bool,
    delay: float,
    lead: int | None,
    table: str | None,
    form: Format,
    out_unit: Unit,
    out_ten_minute: bool,
    options: ReadOptions,
) -> None:
    """Compare the office's forecasts, the models and each aid over a season, on the cases that they share."""
    units = ExportUnits(out_unit, out_ten_minute, factor=options.factor)
    report = season_report(files or None, season=season, issued=issued, delay_h=delay, options=options)
    if table or form == Format.csv:
        note(" ".join(_opening(report, units)))
        print_table(_tables(report, units)[table or "errors"], form)
    elif form == Format.json:
        _print_json(report, units)
    else:
        _print_text(report, lead, units)
