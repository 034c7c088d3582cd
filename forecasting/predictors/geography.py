"""The mean climate, land and terrain at any place and date."""

from functools import cache
from typing import Literal

import numpy as np

from forecasting.support.resources import DATA

LAT_LIMIT = 60
CLIMATE_STEP = 2.0
LAND_STEP = 0.25
BLUR_KM = (30, 60, 120, 240, 480)
"""The bundled land fraction is smoothed by a Gaussian of each of these widths."""

Field = Literal["sea_c", "deep_c", "humidity_g_kg", "eastward_m_s", "northward_m_s"]
"""Sea temperature at the surface and at 75 m, which a cyclone stirs up; surface humidity and wind."""


@cache
def _grid(folder: str, name: str) -> np.ndarray:
    """The file is mapped into memory, so one storm's forecast reads only the cells along its path."""
    grid = np.asarray(np.load(DATA / "geography" / folder / f"{name}.npy", mmap_mode="r"))
    return grid.astype(np.float32) if grid.dtype == np.float16 else grid


def _bilinear(grid: np.ndarray, layer: np.ndarray | int, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Interpolate in one layer of a (layer, lat, lon) grid that wraps around in longitude."""
    rows, columns = grid.shape[-2:]
    cells_per_degree = columns / 360
    y = np.clip((lat + LAT_LIMIT) * cells_per_degree, 0, rows - 1.001)
    x = lon * cells_per_degree
    floor_y, floor_x = np.floor(y), np.floor(x)
    up, right = y - floor_y, x - floor_x

    # One index into the flattened grid is quicker than three into the grid.
    south = (layer * rows + floor_y.astype(np.int32)) * columns
    north = south + columns
    west = floor_x.astype(np.int32) % columns
    east = (west + 1) % columns
    flat = grid.ravel()
    lower = flat[south + west] * (1 - right) + flat[south + east] * right
    upper = flat[north + west] * (1 - right) + flat[north + east] * right
    return lower * (1 - up) + upper * up


def _between_layers(grid: np.ndarray, layer: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    below = np.floor(layer)
    share, index = layer - below, below.astype(np.int32)
    first = _bilinear(grid, index % len(grid), lat, lon)
    second = _bilinear(grid, (index + 1) % len(grid), lat, lon)
    return first * (1 - share) + second * share


def climate(field: Field, lat: np.ndarray, lon: np.ndarray, year_fraction: np.ndarray) -> np.ndarray:
    """A long-term mean, interpolated between the middles of months."""
    return _between_layers(_grid("climate", field), 12 * year_fraction - 0.5, lat, lon)


def land_fraction(lat: np.ndarray, lon: np.ndarray, radius_km: np.ndarray | np.float32) -> np.ndarray:
    """The share of land around a place: also the chance of being ashore, given that error in position."""
    layer = np.clip(np.log2(radius_km / BLUR_KM[0]), 0, len(BLUR_KM) - 1)
    return _between_layers(_grid("land", "land_percent"), layer, lat, lon) / 100


def terrain_km(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """The mean height of the ground within about 100 km."""
    return _bilinear(_grid("land", "height_dam"), 0, lat, lon) / 100


@cache
def coastlines() -> list[np.ndarray]:
    """Closed rings of (lon, lat), with longitude from 0 to 360 so that none breaks at 180°."""
    with np.load(DATA / "geography/coastlines.npz") as stored:
        points, ring_ends = stored["points"], np.cumsum(stored["sizes"])
    return np.split(points, ring_ends[:-1])
