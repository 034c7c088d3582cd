"""Importing, and working on a desk that holds what was imported."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import forecasting
from benchmarks.inputs import Inputs
from benchmarks.measure import IMPORT_PANDAS, Result, command, import_pandas, program, python
from tests import samples

_TO_SQL = "import pandas as pd, sqlite3; pd.read_csv({!r}).to_sql('t', sqlite3.connect({!r}), if_exists='append')"
_COMMIT = "import sqlite3; db = sqlite3.connect({!r}); db.execute('INSERT INTO t (lat) VALUES (1)'); db.commit()"
_LATEST = """
[(storm, end)] = forecasting.storms().query("source == 'desk'").tail(1)[["storm", "end"]].to_numpy()
"""
_OTHER_STORMS = """
from tests import samples
fixes = iter([samples.csv(samples.track(2, {start!r}, f"B{{n}}", 150 + 5 * n)) for n in range(20)])
"""


def importing(inputs: Inputs) -> Iterator[Result]:
    for size in inputs.sizes:
        path = str(inputs.file(size))
        with inputs.empty_desk() as home:
            to_sql, commit = _TO_SQL.format(path, str(home / "floor")), _COMMIT.format(str(home / "floor"))
            yield Result("import", "command", size, command("import", path), "pandas to_sql", program("-c", to_sql))
            again = python(f"forecasting.import_files({path!r})")
            yield Result("import again", "Python", size, again, "pandas to_sql", python(to_sql))
            listing = command("storms", repeats=3)
            yield Result("list the desk's storms", "command", size, listing, IMPORT_PANDAS, import_pandas())
            saving = python("forecasting.set_fix(storm, end, wind=50)", _LATEST)
            yield Result("save a fix on that desk", "Python", size, saving, "one SQLite commit", python(commit))


def ensemble_deck(storm: pd.DataFrame, cycles: range, members: int, rng: np.random.Generator) -> str:
    """A run of each member to 120 h, from each of these fixes."""
    return "".join(
        f"SH, 07, {fix.time:%Y%m%d%H}, 03, F{member:03d}, {6 * step:3d}, {round(-10 * fix.lat) + step * south:3d}S, "
        f"{round(10 * fix.lon) - step * west:4d}E, {max(round(fix.wind_kt + step * rise), 15):3d},    0, XX,\n"
        for fix in storm.iloc[list(cycles)].itertuples()
        for member, (south, west, rise) in enumerate(rng.integers((0, 0, -3), (6, 9, 4), (members, 3)).tolist())
        for step in range(21)
    )


def beside_an_ensemble(inputs: Inputs, members: int = 1000, cycles: int = 80) -> Iterator[Result]:
    """A storm's old runs must slow neither another storm's import nor its own forecast."""
    steps = np.arange(cycles)
    storm = samples.track(cycles).assign(lat=-10 - steps / 10, lon=110 - steps / 2, wind_kt=60.0)
    # Each repeat brings two fixes of another storm, in the middle of this one's life.
    importing = "forecasting.import_files(next(fixes))"
    other = _OTHER_STORMS.format(start=str(storm["time"][40]))
    (small := inputs.folder / "two.csv").write_bytes(samples.csv(samples.track(2, str(storm["time"][40]))).data)
    costs = {}
    for size, kept in (("empty", None), ("last day", range(cycles - 5, cycles)), ("all", range(cycles))):
        with inputs.empty_desk():
            if kept:
                deck = ensemble_deck(storm, kept, members, np.random.default_rng(inputs.seed))
                forecasting.import_files([samples.text(samples.bdeck(storm)), samples.text(deck)])
                costs["forecast", "command", size] = command("forecast", "--storm", "Tessa", repeats=5)
                costs["forecast", "Python", size] = python("forecasting.forecast(storm='Tessa')", repeats=8)
            costs["import", "command", size] = command("import", small)
            costs["import", "Python", size] = python(importing, other, repeats=8)
    for feature, floor, peer in (("import", "empty", "an empty desk"), ("forecast", "last day", "its last day's runs")):
        for interface in ("command", "Python"):
            ours, theirs = costs[feature, interface, "all"], costs[feature, interface, floor]
            yield Result(f"{feature} beside an ensemble", interface, f"{members} × {cycles}", ours, peer, theirs)
