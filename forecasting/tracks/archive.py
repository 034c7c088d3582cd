"""The bundled best tracks."""

from functools import cache, lru_cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.support.resources import DATA
from forecasting.tracks import fixes, units
from forecasting.tracks.tables import FIXES


@cache
def names() -> dict[str, str]:
    """The southern storms' names, by id. A storm that was renamed on its way has both, as in Leon/Eline."""
    return dict(line.split(",") for line in (DATA / "jtwc/names.csv").read_text().splitlines()[1:])


@cache
def _stored() -> pa.Table:
    from pyarrow import parquet  # Slow to import, and a forecast from a file has no use for it.

    return parquet.ParquetFile(DATA / "jtwc/best_tracks.parquet").read()


def _as_fixes(rows: pd.DataFrame) -> pd.DataFrame:
    codes, storms = pd.factorize(rows["storm"])
    formed_lon = rows["lon"].groupby(codes).first().to_numpy()
    return FIXES.of(
        rows,
        name=pd.array([names().get(storm, "") for storm in storms], dtype="str").take(codes),
        wind=rows["wind_kt"],
        factor=units.usual_factor(formed_lon)[codes],
        agency=fixes.JTWC,
        final=True,
    )


@cache
def worldwide() -> pd.DataFrame:
    """Every basin's storms, which only training needs."""
    return _as_fixes(_stored().to_pandas())


def _southern(stored: pa.Table) -> pd.DataFrame:
    rows = stored.to_pandas()
    return _as_fixes(rows[fixes.in_region(rows)])


@cache
def southern() -> pd.DataFrame:
    """The fixes in the South Pacific and South Indian Ocean."""
    return _southern(_stored())


@lru_cache(maxsize=64)
def southern_among(storms: frozenset[str]) -> pd.DataFrame:
    """Those of a few storms, which is quicker than picking them out of all. Unknown ids are passed over."""
    stored = _stored()
    return _southern(stored.filter(pc.is_in(stored["storm"], pa.array(storms, pa.string()))))


def with_seasons() -> pd.DataFrame:
    """The southern fixes, each with its own season and basin."""
    rows = southern()
    return rows.assign(season=fixes.season(fixes.instants(rows["time"])), basin=fixes.basin(rows["lon"].to_numpy()))
