"""Which rows of a plain table are forecasts, when each began, and when it is valid."""

import numpy as np
import pandas as pd

from forecasting.reading.parsing import quantities
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import NO_TIME, Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.reading.plain_tables.layout import Layout
from forecasting.tracks.notes import Code

MAX_LEAD_H = 1000
_FORECAST = r"(?i)forecast|fcst|pr[eé]v|predict|^fc?$"
_NO_START = "a forecast, with no base_time to say when it began"


def _lead(text: str) -> float:
    """12, +12 h or T+12."""
    lead, suffix = quantities.quantity(text.lstrip("TtHh"))
    if suffix not in ("", "h", "hr", "hrs", "hour", "hours"):
        raise ValueError(f"{quantities.quoted(text)} is not a lead in hours")
    return lead


def _leads(sieve: Sieve, column: CellColumn, table: Layout, among: np.ndarray) -> np.ndarray:
    """NaT where none is given."""
    numbers = sieve.parse(column, _lead, among=among) if column.values is None else column.values
    lead_h = table.lead_unit_h * numbers
    sieve.skip(f"the lead is beyond {MAX_LEAD_H:,} hours", among & (np.abs(lead_h) > MAX_LEAD_H))
    return np.round(60 * np.where(among & sieve.good, lead_h, np.nan)).astype("timedelta64[m]")


def _times_are_starts(time: np.ndarray, lead: np.ndarray, storm: np.ndarray) -> bool | None:
    """Whether the times beside these leads are when the runs began, or when they are valid. None if nothing shows it.

    A run has one start, so the right reading is the one that gives fewer.
    """

    def count_starts(start: np.ndarray) -> tuple[int, int]:
        starts = pd.DataFrame({"storm": storm, "start": start})
        return len(starts[lead.astype(bool)].drop_duplicates()), len(starts.drop_duplicates())

    if_starts, if_valid = count_starts(time), count_starts(time - lead)
    return None if if_starts == if_valid else if_starts < if_valid


def _by_lead(
    job: Job, sieve: Sieve, table: Layout, time: np.ndarray, lead: np.ndarray, storm: CellColumn
) -> tuple[np.ndarray, np.ndarray]:
    """The valid time and the start of each row that has a lead."""
    given = ~np.isnat(lead)
    lead = np.where(given, lead, np.timedelta64(0))
    are_starts = table.times_are_starts
    if are_starts is None and lead.any():
        are_starts = _times_are_starts(time[given], lead[given], storm.words()[given])
        if are_starts is None:
            sieve.skip("a row with a lead, whose time may be its start or its end. Add a base_time", lead.astype(bool))
        else:
            job.note(
                Code.BASE_TIME, f"a time beside a lead is when the forecast {'began' if are_starts else 'is valid'}"
            )
    return (time + lead, time) if are_starts else (time, time - lead)


def _last_fix_times(time: np.ndarray, observed: np.ndarray, storm: CellColumn) -> np.ndarray:
    """For each row, the time of its storm's last observation."""
    return pd.Series(time).where(observed).groupby(storm.words()).transform("max").to_numpy("datetime64[us]")


def _is_in_a_run(lead: np.ndarray, aid: CellColumn, called_forecast: np.ndarray) -> np.ndarray:
    """A row at lead 0 is an observation, unless it is called a forecast or its aid has later leads."""
    ahead = lead > np.timedelta64(0)
    of_forecasting_aid = np.isin(aid.codes, aid.codes[ahead]) & ~aid.equals("")
    return ahead | ((lead == np.timedelta64(0)) & (called_forecast | of_forecasting_aid))


def valid_and_base_times(
    job: Job, sieve: Sieve, cells: Cells, table: Layout, style: TimeStyle, time: np.ndarray, storm: CellColumn
) -> tuple[np.ndarray, np.ndarray]:
    """The base time is NaT for an observation. A forecast is skipped if the table does not show when it began."""
    stated = ~cells["base_time"].equals("")
    called_forecast = cells["kind"].matches(_FORECAST)
    base_time = style.read(cells["base_time"], sieve, stated)
    if table.places["lead"] >= 0:
        lead = _leads(sieve, cells["lead"], table, ~stated | bool(table.times_are_starts))
        time, start = _by_lead(job, sieve, table, time, lead, storm)
        run_start = np.where(_is_in_a_run(lead, cells["aid"], called_forecast), start, NO_TIME)
        base_time = np.where(stated, base_time, run_start)
    if (undated := called_forecast & np.isnat(base_time) & sieve.good).any():
        last_fix = _last_fix_times(time, sieve.good & ~undated & np.isnat(base_time), storm)
        sieve.skip(_NO_START, undated & ~(time >= last_fix))
        if (undated & sieve.good).any():
            job.note(Code.BASE_TIME, "forecast rows began at their storm's last observation")
        base_time = np.where(undated, last_fix, base_time)
    return time, base_time
