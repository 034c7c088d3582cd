"""The checks that rows of every format go through, all files at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import NO_TIME, OUTSIDE
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.tracks import fixes, groups, radii
from forecasting.tracks.notes import Code, Notebook
from forecasting.tracks.record import Rank
from forecasting.tracks.units import MAX_SHEAR_KT, MAX_WIND_KT, OVERALL_FACTOR, to_knots

FIRST_TIME, LAST_TIME = np.datetime64("1840-01-01"), np.datetime64("2500-01-01")
SAME_POINT = ["storm", "source", "member", "base_time", "time"]
_NORTHERN = Code.NORTHERN, "a northern storm"
_OUTSIDE = Code.OUTSIDE, OUTSIDE

Reason = tuple[Code, str]


def _note_rows(
    rows: pd.DataFrame, places: np.ndarray, files: Sequence[File], notebook: Notebook, reason: Reason
) -> None:
    file, line = (rows[name].to_numpy()[places] for name in ("file", "line"))
    for number, own in groups.places(file).items():
        notebook.add(files[number].label, *reason, line[own].tolist())


def _cut_off(rows: pd.DataFrame, files: Sequence[File]) -> np.ndarray:
    """Last rows whose wind lost its final digit when the file was cut: 115 kt read as 11."""
    file, wind, storm = rows["file"].to_numpy(), rows["wind"].to_numpy(), rows["storm"].array
    unended = np.array([each.data[-1:].isdigit() for each in files])
    last = np.flatnonzero(np.diff(file, append=-1))
    last = last[unended[file[last]] & (last > 0)]
    has_id_or_same_file = (storm[last] != "") | (file[last] == file[last - 1])
    cut = np.zeros(len(rows), bool)
    cut[last] = has_id_or_same_file & (storm[last] == storm[last - 1]) & (wind[last] <= wind[last - 1] / 5)
    return cut


def _rough_kt(rows: pd.DataFrame) -> np.ndarray:
    """Near enough to check a wind by, before it is known which storm's factor applies."""
    return to_knots(rows["wind"], rows["unit"], rows["minutes"], OVERALL_FACTOR).to_numpy(float).round(2)


def _faults(rows: pd.DataFrame, wind_kt: np.ndarray) -> dict[Reason, np.ndarray]:
    lat, lon = (rows[name].to_numpy(float) for name in ("lat", "lon"))
    time, base_time = (fixes.instants(rows[name]) for name in ("time", "base_time"))
    untimely = (time < base_time) | (time < FIRST_TIME) | (time > LAST_TIME)
    misplaced = (np.isnan(lat) != np.isnan(lon)) | (np.abs(lat) > 80) | (np.abs(lon) > 360)
    has_shear = rows["shear_kt"].notna().to_numpy() if "shear_kt" in rows else np.False_
    return {
        (Code.BAD_LINE, "the time is out of range"): untimely,
        (Code.BAD_LINE, "the position is incomplete or out of range"): misplaced,
        _NORTHERN: lat > 0,
        _OUTSIDE: ~fixes.in_region(rows).to_numpy(),
        (Code.BAD_LINE, "no wind"): ~(wind_kt >= 1) & (np.isnat(base_time) | np.isnan(lat)) & ~has_shear,
        (Code.BAD_LINE, f"the wind is above {MAX_WIND_KT} kt"): wind_kt > MAX_WIND_KT,
    }


def _tidied(rows: pd.DataFrame, wind_kt: np.ndarray) -> pd.DataFrame:
    """Rounding makes one position the same number however it was written."""
    lat, lon, wind = (rows[name].to_numpy(float) for name in ("lat", "lon", "wind"))
    return rows.assign(lat=lat.round(4), lon=fixes.wrap(lon).round(4), wind=np.where(wind_kt >= 1, wind, np.nan))


def check_fix(fix: pd.DataFrame) -> pd.DataFrame:
    """A typed fix, held to the same rules as a file's."""
    wind_kt = _rough_kt(fix)
    for (code, text), fault in _faults(fix.assign(base_time=NO_TIME), wind_kt).items():
        if fault.any():
            remedy = " Southern latitudes are negative, or end in S." if code == Code.NORTHERN else ""
            raise InputError(f"This fix cannot be used: {text}.{remedy}")
    return _tidied(fix, wind_kt)


def check_shear(shear_kt: float, from_deg: float) -> None:
    """Typed shear. Either may be NaN."""
    if shear_kt < 0 or shear_kt > MAX_SHEAR_KT or from_deg < 0 or from_deg > 360:
        raise InputError(f"Shear must be from 0 to {MAX_SHEAR_KT} kt, and its direction from 0 to 360°.")
    if np.isnan(shear_kt) and not np.isnan(from_deg):
        raise InputError("Give the shear's speed with its direction.")


def _unplaced_outside(rows: pd.DataFrame, outside: np.ndarray) -> np.ndarray:
    """A row without a position goes the way of most of its storm's other rows."""
    storm = groups.by(rows, ["file", "storm"])
    placed = rows["lat"].notna().to_numpy()
    mostly_outside = 2 * np.bincount(storm, outside & placed) > np.bincount(storm, placed)
    return ~placed & mostly_outside[storm]


def valid(rows: pd.DataFrame, files: Sequence[File], notebook: Notebook, worldwide: bool = False) -> pd.DataFrame:
    """The rows that can be used, with the others reported."""
    wind_kt = _rough_kt(rows)
    faults = _faults(rows, wind_kt)
    faults[Code.BAD_LINE, "the file is cut short in the middle of the wind"] = _cut_off(rows, files)
    if worldwide:
        del faults[_NORTHERN], faults[_OUTSIDE]
    elif faults[_OUTSIDE].any():
        faults[_OUTSIDE] |= _unplaced_outside(rows, faults[_OUTSIDE])
    bad = np.zeros(len(rows), bool)
    for reason, fault in faults.items():
        if (new := fault & ~bad).any():
            _note_rows(rows, np.flatnonzero(new), files, notebook, reason)
            bad |= new
    return _tidied(groups.where(rows, ~bad), wind_kt[~bad]).reset_index(drop=True)


def _check_typed_duplicates(repeats: pd.DataFrame, files: Sequence[File]) -> None:
    point = ["file", *SAME_POINT]
    distinct = repeats[repeats["typed"]].assign(wind_kt=_rough_kt).drop_duplicates([*point, "wind_kt"])
    clashes = distinct[distinct.duplicated(point, keep=False)].sort_values([*point, "line"])
    if len(clashes):
        first, second = clashes.iloc[0], clashes.iloc[1]
        raise AmbiguousError(
            f"{files[first['file']].label}, lines {first['line']} and {second['line']}: two different winds, "
            f"{first['wind']:g} and {second['wind']:g} {second['unit']}, for {first['time']:%Y-%m-%d %H:%M} UTC.",
            "duplicates",
            ("first", "last"),
        )


def _with_pooled_radii(rows: pd.DataFrame, repeats: np.ndarray, alike: np.ndarray) -> pd.DataFrame:
    """Lines that agree in all else may each give some of the radii, as a warning's fix and its foot do.

    `repeats` are their places, the best first, and `alike` their groups.
    """
    pooled = {name: rows[name].to_numpy(copy=True) for name in radii.COLUMNS if name in rows}
    for radius_nm in pooled.values():
        radius_nm[repeats] = groups.first_known(alike, radius_nm[repeats])[alike]
    return rows.assign(**pooled)


def _best_first(rows: pd.DataFrame, places: np.ndarray, options: ReadOptions) -> np.ndarray:
    rank, line = (rows[name].to_numpy()[places] for name in ("rank", "line"))
    return places[np.lexsort((-line if options.duplicates == "last" else line, -rank))]


def one_per_point(rows: pd.DataFrame, files: Sequence[File], options: ReadOptions, notebook: Notebook) -> pd.DataFrame:
    """Of one file's rows for one source and time, the best: by rank, and then the first line."""
    point = groups.by(rows, ["file", *SAME_POINT])
    if groups.count(point) == len(rows):
        return rows
    kept = np.bincount(point)[point] == 1
    repeats = _best_first(rows, np.flatnonzero(~kept), options)
    if not options.duplicates and rows["typed"].to_numpy()[repeats].any():
        _check_typed_duplicates(rows.take(repeats), files)
    best = repeats[groups.firsts(groups.numbered(point[repeats]))]
    kept[best] = True
    lat, lon, wind = (rows[name].to_numpy()[repeats] for name in ("lat", "lon", "wind"))
    alike = groups.numbered(point[repeats], lat, lon, wind)
    distinct = repeats[groups.firsts(alike)]
    beaten = distinct[~kept[distinct] & (rows["rank"].to_numpy()[distinct] > Rank.RECALLED)]
    _note_rows(rows, beaten, files, notebook, (Code.DUPLICATE, "another line gives other values for this time"))
    return _with_pooled_radii(rows, repeats, alike)[kept]
