"""A large a-deck with wind radii, beside `pandas.read_csv`: `python -m benchmarks.adeck`."""

import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, islice
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.growth import MOST_GROWTH
from benchmarks.measure import processor_s
from forecasting.reading.read import read
from forecasting.tracks import radii

MOST_TIMES_PANDAS = 3
_AIDS = ("JTWC", "AVNO", "HWRF", "CTCX", "NVGM", *(f"{stem}{n:02d}" for stem in ("AP", "EE") for n in range(1, 31)))
_CYCLES_A_STORM = 60


def _run(generator: np.random.Generator, storm: int, cycle: int, aid: str) -> Iterator[str]:
    """One line for each lead and each threshold that the wind reaches."""
    start = datetime(2026, 11, 1) + timedelta(days=5 * storm, hours=6 * cycle)
    for lead_h in range(0, 126, 6):
        lat, lon = 100 + 2 * cycle + lead_h // 3 + generator.integers(5), 600 + 15 * storm + cycle + lead_h // 2
        wind_kt = generator.integers(25, 100)
        point = f"SH, {storm + 1:02d}, {start:%Y%m%d%H}, 03, {aid}, {lead_h:3d}, {lat:3d}S, {lon:4d}E, {wind_kt:3d}"
        for threshold_kt in (each for each in radii.THRESHOLDS_KT if each <= max(wind_kt, 34)):
            quadrants = generator.integers(10, 7000 // threshold_kt, 4) * (wind_kt >= threshold_kt)
            yield f"{point},  985, XX, {threshold_kt:3d}, NEQ, {', '.join(f'{nm:4d}' for nm in quadrants)},\n"


def write(path: Path, lines: int) -> Path:
    generator = np.random.default_rng(0)
    runs = (_run(generator, *divmod(cycle, _CYCLES_A_STORM), aid) for cycle in count() for aid in _AIDS)
    with path.open("w") as file:
        file.writelines(islice((line for run in runs for line in run), lines))
    return path


def main(lines: int = 400_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small = write(Path(folder, "small.dat"), lines // 10)
        large = write(Path(folder, "large.dat"), lines)
        tenth = processor_s(lambda: read([small]))
        ours = processor_s(lambda: read([large]))
        theirs = processor_s(lambda: pd.read_csv(large, header=None))
    print(f"{lines:,} lines: {ours:.2f} s, {ours / theirs:.1f} times pandas.read_csv (at most {MOST_TIMES_PANDAS})")
    print(f"{ours / tenth:.1f} times the cost of a tenth as many (at most {MOST_GROWTH})")
    if ours > MOST_TIMES_PANDAS * theirs or ours > MOST_GROWTH * tenth:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
