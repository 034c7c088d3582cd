"""Which landmass lies at a place, and where along its shore. `scripts/land_mask.py` draws the mask."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from forecasting.support.resources import DATA

SOUTH, NORTH = -60, 15
CELLS_PER_DEGREE = 20
ROWS, COLUMNS = (NORTH - SOUTH) * CELLS_PER_DEGREE, 360 * CELLS_PER_DEGREE
BLOCK_CELLS = 5
"""The side of a block. Knowing which blocks hold a coast saves looking at the cells of the others."""
SHORE_STEP_KM = 20
SEA = 0


@dataclass(frozen=True)
class _Mask:
    run_start: np.ndarray
    """The cell, counted row by row from the south-west, at which each run of equal cells begins."""
    run_landmass: np.ndarray
    coastal_blocks: np.ndarray
    """(row, column) how many blocks with a coast lie south and west of each corner of a block."""
    names: np.ndarray
    is_group: np.ndarray
    shore_points: np.ndarray
    shore_start: np.ndarray


@cache
def _mask() -> _Mask:
    with np.load(DATA / "geography/landmasses.npz") as file:
        return _Mask(
            run_start=file["run_length"].cumsum() - file["run_length"],
            run_landmass=file["run_landmass"],
            coastal_blocks=np.pad(file["is_coastal"], (1, 0)).cumsum(0, np.int32).cumsum(1, np.int32),
            names=file["names"],
            is_group=file["is_group"],
            shore_points=file["shore_points"],
            shore_start=np.r_[0, file["shore_sizes"].cumsum()],
        )


def _cell(lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    row = ((lat - SOUTH) * CELLS_PER_DEGREE).astype(np.int32).clip(0, ROWS - 1)
    return row, np.floor(lon * CELLS_PER_DEGREE).astype(np.int32) % COLUMNS


def landmass_at(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """The number of the landmass at each place, or `SEA`. An islet close to a mainland has the mainland's."""
    row, column = _cell(lat, lon)
    run = _mask().run_start.searchsorted(row * COLUMNS + column, side="right") - 1
    return _mask().run_landmass[run]


def may_meet_coast(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """For (track, point) positions, whether a coast lies in the box around each (track, step)."""
    row, column = (cell // BLOCK_CELLS for cell in _cell(lat, lon))
    south, north = np.minimum(row[:, :-1], row[:, 1:]), np.maximum(row[:, :-1], row[:, 1:]) + 1
    west, east = np.minimum(column[:, :-1], column[:, 1:]), np.maximum(column[:, :-1], column[:, 1:]) + 1
    total = _mask().coastal_blocks
    return total[north, east] - total[south, east] - total[north, west] + total[south, west] > 0


def name(landmass: int) -> str:
    """The landmass's name, or "" for a lesser island."""
    return str(_mask().names[landmass])


def is_group(landmass: int) -> bool:
    """Whether it is several lesser islands that lie close together."""
    return bool(_mask().is_group[landmass])


def shore(landmass: int) -> np.ndarray:
    """(point, 2) longitudes and latitudes, in order just off the landmass and about `SHORE_STEP_KM` apart."""
    first, end = _mask().shore_start[landmass : landmass + 2]
    return _mask().shore_points[first:end]


def nearest_shore_point(landmass: int, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """For each place, the index of the closest point of `shore`."""
    shore_lon, shore_lat = shore(landmass).T
    return (_directions(lat, lon).T @ _directions(shore_lat, shore_lon)).argmax(axis=1)


def _directions(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Unit vectors from the centre of the Earth."""
    north, east = np.radians(lat, dtype=float), np.radians(lon, dtype=float)
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
