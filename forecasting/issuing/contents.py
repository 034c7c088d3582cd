"""What the ledger keeps of a forecast, as JSON: its outlook, its baselines and all that it was made from."""

import json
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.bands.outlook import Outlook
from forecasting.forecasts import ingredients
from forecasting.forecasts.predict import Forecast, predict
from forecasting.forecasts.starts import Starts
from forecasting.guidance import aids
from forecasting.own_forecast.carrying import Earlier
from forecasting.own_forecast.forecast import UNNAMED, OwnForecast
from forecasting.predictors.windows import LONGEST
from forecasting.support import table_text
from forecasting.support.errors import InputError
from forecasting.tracks.fixes import CYCLE

_INPUT_COLUMNS = ["time", "lat", "lon", "wind_kt", "wind", "unit", "minutes", "edited"]


def _encoded(outlook: Outlook) -> dict[str, list]:
    return {field.name: getattr(outlook, field.name)[0].astype(float).round(4).tolist() for field in fields(outlook)}


def decoded_outlook(outlooks: list[dict[str, list]]) -> Outlook:
    return Outlook(*(np.array([each[field.name] for each in outlooks], np.float32) for field in fields(Outlook)))


def _with_nulls(winds_kt: np.ndarray) -> list[list[float | None]]:
    return json.loads(pd.DataFrame(winds_kt).to_json(orient="values", double_precision=2))


def _guidance_kt(start: Starts) -> dict[str, list[float | None]]:
    """The winds by lead that a forecaster had: the default forecast's, the cascade's and each aid's."""
    models = {"default forecast": None, "cascade": methods.DEFAULT}
    medians_kt = [predict(start, method).outlook.median_kt for method in models.values()]
    runs = start.runs.take(~start.runs.are(aids.AidKind.OWN, aids.AidKind.CHANCE, aids.AidKind.TRACK))
    names = [*models, *(f"aid {name}" for name in runs.name)]
    return dict(zip(names, _with_nulls(np.vstack([*medians_kt, runs.wind_kt[:, 1:]])), strict=True))


def _inputs(forecast: Forecast, track: pd.DataFrame) -> dict[str, Any]:
    starts = forecast.starts
    time = starts.fixes["time"].iloc[0]
    used = track[track["time"].between(time - (LONGEST - 1) * CYCLE, time)]
    winds_of = dict(zip(starts.runs.name, _with_nulls(starts.runs.wind_kt.round(1)), strict=True))
    loaded = json.loads(table_text.to_json(ingredients.aids(forecast).drop(columns=["storm", "base_time"])))
    return {
        "fixes": json.loads(table_text.to_json(used[_INPUT_COLUMNS])),
        "track": str(starts.track(forecast.subtask)[0]),
        "aids": [aid | {"wind_kt": winds_of[aid["aid"]]} for aid in loaded],
        "shear": ingredients.shear(forecast, 0),
        "model": ", ".join(model.label for _, model in forecast.sources),
        "forecast": Earlier.encode(forecast),
    }


def _own_inputs(forecast: OwnForecast) -> dict[str, Any]:
    if forecast.aid == UNNAMED:
        raise InputError("The office has no aid name yet, so nothing was issued. Give it one, of four characters.")
    return {"follows": str(forecast.method[0]), "guidance_kt": _guidance_kt(forecast.usual_start)}


def encode(forecast: Forecast, track: pd.DataFrame) -> dict[str, str]:
    """By column of the ledger. `track` holds the fixes that the forecast was made from."""
    baselines = {name: _encoded(predict(forecast.starts, name).outlook) for name in methods.BASELINES}
    inputs = _inputs(forecast, track)
    if isinstance(forecast, OwnForecast):
        inputs |= _own_inputs(forecast)
    columns = {"inputs": inputs, "outlook": _encoded(forecast.outlook), "baselines": baselines}
    return {name: json.dumps(content) for name, content in columns.items()}
