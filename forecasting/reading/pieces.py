"""Cutting what a file says under one id into pieces that could each be one storm.

Names and invest numbers are used again, and a table may have no id at all. A break that looks like a slip of the
hand is left uncut, for `jumps` to ask about.
"""

from collections import Counter

import numpy as np
import pandas as pd

from forecasting.tracks import groups, ids
from forecasting.tracks.course import LEEWAY_KM, Course, courses, reach_km, run_origins
from forecasting.tracks.fixes import distance_km, from_hours, instants
from forecasting.tracks.matching import INVEST_SPAN, NAME_SPAN, Span

_NEXT_H = 24
"""Within this time, one stretch of a table's track reads as the continuation of another."""
_YEAR_H = 8766
_NEARBY_LINES = 3


def _steps(course: Course) -> tuple[np.ndarray, np.ndarray]:
    """Hours and kilometres from each point to the next."""
    return np.diff(course.time_h), distance_km(course.lat[:-1], course.lon[:-1], course.lat[1:], course.lon[1:])


def _threads(course: Course, span: Span) -> list[list[int]]:
    """Each point continues the nearest thread that it can, or else begins another."""
    threads: list[list[int]] = []
    for point in range(len(course)):
        ends = [thread[-1] for thread in threads]
        apart_km = distance_km(course.lat[ends], course.lon[ends], course.lat[point], course.lon[point])
        possible = np.flatnonzero(span.connects(course.time_h[point] - course.time_h[ends], apart_km))
        if len(possible):
            threads[possible[np.nan_to_num(apart_km[possible]).argmin()]].append(point)
        else:
            threads.append([point])
    return threads


def _follows_but_for_the_year(first: Course, second: Course) -> bool:
    end, start = from_hours(first.time_h[-1]), from_hours(second.time_h[0])
    years = round((second.time_h[0] - first.time_h[-1]) / _YEAR_H)
    return pd.Timedelta(0) < start - pd.DateOffset(years=years) - end <= pd.Timedelta(hours=_NEXT_H)


def _is_a_slip(earlier: Course, later: Course, invest: bool) -> bool:
    """Whether two threads are likelier one storm with a mistyped position or date than two storms."""
    approach = earlier.approach(later)
    if approach.gap_h == 0:
        return False
    if invest:
        return approach.gap_h <= _NEXT_H and approach.apart_km > reach_km(approach.gap_h) and approach.concurrent
    if approach.gap_h <= _NEXT_H:
        return True
    lone = min(len(earlier), len(later)) == 1
    misdated = lone or _follows_but_for_the_year(earlier, later) or _follows_but_for_the_year(later, earlier)
    ends_km = distance_km(earlier.lat[[0, -1], None], earlier.lon[[0, -1], None], later.lat, later.lon)
    return misdated and not ends_km.min() > 2 * LEEWAY_KM


def _join_slips(course: Course, threads: list[list[int]], invest: bool) -> list[list[int]]:
    """Each thread joins the latest piece from which only a slip of the hand parts it."""
    pieces: list[list[int]] = []
    for thread in threads:
        for piece in reversed(pieces):
            if _is_a_slip(course.take(piece), course.take(thread), invest):
                piece[:] = sorted(piece + thread)
                break
        else:
            pieces.append(thread)
    return pieces


def _cut(course: Course, storm: str, split: bool) -> np.ndarray | None:
    """The number of each point's piece, or None if the course is all one."""
    invest, placeholder = ids.family(storm) == ids.INVEST, ids.is_placeholder(storm)
    span = INVEST_SPAN if invest or placeholder else NAME_SPAN
    if (ids.family(storm) in ids.LASTING and not split) or span.connects(*_steps(course)).all():
        return None
    threads = _threads(course, span)
    pieces = threads if placeholder or split else _join_slips(course, threads, invest)
    numbers = np.empty(len(course), int)
    for number, piece in enumerate(pieces):
        numbers[piece] = number
    return numbers


def _rival_ids(rows: pd.DataFrame) -> set[str]:
    """The ATCF ids that differ only in their season from another in the same file."""
    first = groups.firsts(groups.by(rows, ["file", "storm"]))
    given = zip(rows["file"].to_numpy()[first].tolist(), rows["storm"].array[first].tolist(), strict=True)
    storms = [(file, storm) for file, storm in given if ids.family(storm) == ids.ATCF]
    seasons = Counter((file, storm[:4]) for file, storm in storms)
    return {storm for file, storm in storms if seasons[file, storm[:4]] > 1}


def _id_beside(row: pd.Series, others: pd.DataFrame) -> str:
    """The id of a neighbouring line with this row's storm number and about its position, or else the row's own."""
    in_file = others["file"].to_numpy() == row["file"]
    beside = others[in_file & (np.abs(others["line"].to_numpy() - row["line"]) <= _NEARBY_LINES)]
    near = distance_km(beside["lat"].to_numpy(), beside["lon"].to_numpy(), row["lat"], row["lon"]) <= LEEWAY_KM
    return next((storm for storm in beside["storm"][near] if storm[:4] == row["storm"][:4]), row["storm"])


def with_misdated_ids_mended(rows: pd.DataFrame) -> pd.DataFrame:
    """A deck's id takes its season from the date, so one line with a wrong year seems a storm of its own."""
    if not (rivals := _rival_ids(rows)):
        return rows
    codes, storms = groups.coded(rows["storm"])
    observed = np.array([storm in rivals for storm in storms.tolist()])[codes] & rows["base_time"].isna().to_numpy()
    doubtful = rows.loc[observed, ["file", "storm", "time", "line", "lat", "lon"]]
    track = groups.by(doubtful, ["file", "storm"])
    time_us = instants(doubtful["time"]).view(np.int64)
    earliest_us, latest_us = -groups.greatest(track, -time_us), groups.greatest(track, time_us)
    if not (is_lone := earliest_us == latest_us).any():
        return rows
    mended, sound = rows["storm"].copy(), doubtful[~is_lone]
    for label, row in doubtful[is_lone].iterrows():
        mended[label] = _id_beside(row, sound)
    return rows.assign(storm=mended)


def marks(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    """The rows that say where a storm was: its observations, and where each cycle of guidance begins."""
    if not (forecast := rows["base_time"].notna().to_numpy()).any():
        return rows
    rows = rows[[by, "time", "base_time", "lat", "lon", "wind"]]
    origins = run_origins(groups.where(rows, forecast), by)
    return origins if forecast.all() else pd.concat([rows[~forecast], origins])


def _parts(rows: pd.DataFrame, doubtful: np.ndarray, storms: list[str], split: bool) -> np.ndarray:
    """Each mark's piece within its `group`, of which `storms` are the ids. Only the `doubtful` rows are cut."""
    points = marks(groups.where(rows, doubtful), "group")
    points = points.take(groups.order(points["group"], points["time"]))
    part = np.zeros(len(rows), np.int64)
    labels = points.index.to_numpy()
    first = 0
    for group, course in courses(points, "group").items():
        if (numbers := _cut(course, storms[group], split)) is not None:
            part[labels[first : first + len(course)]] = numbers
        first += len(course)
    return part


def numbered(rows: pd.DataFrame, *, split: bool = False) -> np.ndarray:
    """The number of each row's piece. With `split`, every break is taken for the start of another storm."""
    group = groups.by(rows, ["file", "sheet", "storm"])
    storms = rows["storm"].array[groups.firsts(group)].tolist()
    doubtful = np.array([split or ids.family(storm) not in ids.LASTING for storm in storms], bool)
    if not doubtful.any():
        return group
    part = _parts(rows.assign(group=group).reset_index(drop=True), doubtful[group], storms, split)
    # A cycle of guidance goes with the one row that stood for it.
    of_cycle = groups.greatest(groups.numbered(group, rows["base_time"]), part)
    return groups.numbered(group, np.where(rows["base_time"].isna(), part, of_cycle))
