"""Draw the coastlines on a fine grid that tells landmasses apart, for `forecasting.threats.coast`."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from forecasting.threats.coast import BLOCK_CELLS, CELLS_PER_DEGREE, COLUMNS, ROWS, SEA, SHORE_STEP_KM, SOUTH
from forecasting.tracks.fixes import KM_PER_DEGREE

NAMES = Path(__file__).with_name("land_names.csv")
"""A point on each landmass that has a name. However small, it is never counted as part of another."""
NAME_WITHIN_DEGREES = 0.08
SEAM_DEGREES = 0.01
ISLET_KM2, ISLET_WITHIN_KM, MAINLAND_TIMES_LARGER = 450, 20, 30
GROUP_WITHIN_KM = 30
INLET_DEGREES = 0.3
"""The shore runs straight across any inlet up to twice as wide."""


def _area_km2(shapes: np.ndarray) -> np.ndarray:
    return shapely.area(shapes) * KM_PER_DEGREE**2 * np.cos(np.radians(shapely.get_y(shapely.centroid(shapes))))


def _joined(rings: list[np.ndarray]) -> np.ndarray:
    """Polygons, largest first. The source cuts islands at 180°, and this joins their halves."""
    shapes = np.array([shapely.Polygon(ring) for ring in rings])
    is_cut = shapely.dwithin(shapes, shapely.LineString([(180, -90), (180, 90)]), SEAM_DEGREES)
    healed = shapely.union_all(shapely.buffer(shapes[is_cut], SEAM_DEGREES))
    shapes = np.r_[shapes[~is_cut], shapely.get_parts(healed)]
    return shapes[np.argsort(-_area_km2(shapes), kind="stable")]


def _mainlands(shapes: np.ndarray, is_islet: np.ndarray) -> np.ndarray:
    """The index of the shape that each counts as: its own, unless it is an islet beside a far larger one."""
    area_km2, mainland = _area_km2(shapes), np.arange(len(shapes))
    tree = shapely.STRtree(shapes)
    for islet in np.flatnonzero(is_islet):
        largest = tree.query(shapes[islet], "dwithin", ISLET_WITHIN_KM / KM_PER_DEGREE).min()
        if not is_islet[largest] and area_km2[largest] > MAINLAND_TIMES_LARGER * area_km2[islet]:
            mainland[islet] = largest
    return mainland


def _grouped(shapes: np.ndarray, is_islet: np.ndarray) -> np.ndarray:
    """The same, but the other islets count as the largest of their group."""
    counts_as = _mainlands(shapes, is_islet)
    loose = np.flatnonzero(is_islet & (counts_as == np.arange(len(shapes))))
    are_close = shapely.dwithin(shapes[loose, None], shapes[loose], GROUP_WITHIN_KM / KM_PER_DEGREE)
    _, group = connected_components(are_close)
    _, largest = np.unique(group, return_index=True)
    counts_as[loose] = loose[largest[group]]
    return counts_as


def _cells(shape: shapely.Polygon, is_small: bool) -> tuple[np.ndarray, np.ndarray]:
    """The cells whose middles are on the shape. A small one takes all that it touches, so that no atoll is lost."""
    in_cells = shapely.transform(shape, lambda points: (points - (0, SOUTH)) * CELLS_PER_DEGREE)
    west, south, east, north = np.floor(in_cells.bounds).astype(int)
    row, column = np.mgrid[max(south, 0) : min(north + 1, ROWS), west : east + 1]
    if is_small:
        is_land = shapely.intersects(in_cells, shapely.box(column, row, column + 1, row + 1))
    else:
        is_land = shapely.contains_xy(in_cells, column + 0.5, row + 0.5)
    return row[is_land], column[is_land]


def _grid(shapes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    grid = np.full((ROWS, COLUMNS), SEA, np.int16)
    is_small = _area_km2(shapes) < ISLET_KM2
    for index in reversed(range(len(shapes))):
        grid[_cells(shapes[index], is_small[index])] = numbers[index]
    # The grid closes the mouths of narrow inlets, and the lakes that this leaves are not sea.
    for number, box in enumerate(ndimage.find_objects(grid), start=1):
        if box:
            grid[box][ndimage.binary_fill_holes(grid[box] == number)] = number
    return grid


def _coastal_blocks(grid: np.ndarray) -> np.ndarray:
    is_edge = ndimage.maximum_filter(grid, 3) != ndimage.minimum_filter(grid, 3)
    return is_edge.reshape(ROWS // BLOCK_CELLS, BLOCK_CELLS, -1, BLOCK_CELLS).any(axis=(1, 3))


def _shore(pieces: np.ndarray) -> np.ndarray:
    outline = shapely.union_all(shapely.buffer(pieces, INLET_DEGREES)).buffer(-INLET_DEGREES / 2)
    ring = max(shapely.get_parts(outline), key=shapely.area).exterior
    count = int(np.ceil(ring.length * KM_PER_DEGREE / SHORE_STEP_KM))
    return shapely.get_coordinates(ring.interpolate(np.arange(count) / count, normalized=True))


def _names(shapes: np.ndarray) -> np.ndarray:
    names = np.full(len(shapes), "", object)
    for name, lat, lon in pd.read_csv(NAMES).itertuples(index=False):
        degrees = shapely.distance(shapes, shapely.Point(lon, lat))
        if degrees.min() > NAME_WITHIN_DEGREES or names[degrees.argmin()]:
            raise ValueError(f"{name} has no landmass of its own at {lat}, {lon}. Correct {NAMES.name}.")
        names[degrees.argmin()] = name
    return names


def land_mask(rings: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The mask as runs of equal cells, with each landmass's name and shore. Landmasses count from 1, largest first."""
    shapes = _joined(rings)
    names = _names(shapes)
    is_islet = (_area_km2(shapes) < ISLET_KM2) & (names == "")
    mainlands, numbers, pieces = np.unique(_grouped(shapes, is_islet), return_inverse=True, return_counts=True)
    grid = _grid(shapes, numbers + 1)
    run_start = np.flatnonzero(np.diff(grid.ravel(), prepend=-1))
    shores = [_shore(shapes[numbers == number]) for number in range(len(mainlands))]
    return {
        "run_length": np.diff(run_start, append=grid.size).astype(np.int32),
        "run_landmass": grid.ravel()[run_start],
        "is_coastal": _coastal_blocks(grid),
        "names": np.array(["", *names[mainlands]]),
        "is_group": np.r_[False, is_islet[mainlands] & (pieces > 1)],
        "shore_points": np.concatenate(shores).astype(np.float32),
        "shore_sizes": np.array([0, *map(len, shores)]),
    }
