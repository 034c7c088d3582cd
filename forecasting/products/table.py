"""A forecast as a table that says what it is: its units, where the storm now stands, and the model."""

from typing import Any

import numpy as np
import pandas as pd

from forecasting.forecasts.predict import QUANTILE_COLUMNS, Forecast
from forecasting.predictors.inputs import LEADS_H
from forecasting.products.categories import category_columns
from forecasting.products.units import ExportUnits


def present_state(fixes: pd.DataFrame, units: ExportUnits) -> dict[str, np.ndarray]:
    """Each start's wind and position. The wind is in 1-minute knots, and also in any other units that are chosen."""
    wind_kt = fixes["wind_kt"].to_numpy(float)
    return {
        "present_wind_kt": wind_kt.round(2),
        units.column("present_wind_kt"): units.converted(wind_kt, units.factors(fixes)),
        "present_lat": fixes["lat"].to_numpy(float).round(4),
        "present_lon": fixes["lon"].to_numpy(float).round(4),
    }


def _about(forecast: Forecast, units: ExportUnits) -> dict[str, Any]:
    """The columns that are the same at every lead, with a value for each start."""
    fixes = forecast.starts.fixes
    _, examples, kinds = np.unique(forecast.starts.is_guided, return_index=True, return_inverse=True)
    return {
        "unit": pd.array([units.unit] * len(fixes), dtype="str"),
        "averaging_minutes": np.full(len(fixes), units.minutes),
        "ten_minute_factor": units.factors(fixes),
        **present_state(fixes, units),
        "model": pd.array([forecast.model_label(row) for row in examples], dtype="str").take(kinds),
    }


def _in_other_units(table: pd.DataFrame, forecast: Forecast, units: ExportUnits) -> pd.DataFrame:
    """`wind_kt` stays, as its name says its unit. The quantiles in knots go, as theirs do not."""
    factors = units.factors(forecast.starts.fixes)[:, None, None]
    winds = units.converted(forecast.outlook.quantiles_kt.astype(float), factors).reshape(len(table), -1)
    converted = table.assign(**dict(zip(QUANTILE_COLUMNS, winds.T, strict=True)))
    renamed = converted.rename(columns={name: units.column(name) for name in QUANTILE_COLUMNS})
    return renamed.assign(wind_kt=table["wind_kt"])


def export_table(forecast: Forecast, units: ExportUnits) -> pd.DataFrame:
    """A row for each start and lead, with the columns that docs/commands.md lists."""
    table = _in_other_units(forecast.table(), forecast, units) if units.suffix else forecast.table()
    start_of_row = np.repeat(np.arange(len(forecast.starts)), len(LEADS_H))
    added = {name: values.take(start_of_row) for name, values in _about(forecast, units).items()}
    if units.scale:
        added |= category_columns(forecast, units)
    return pd.concat([table, pd.DataFrame(added, copy=False)], axis=1)
