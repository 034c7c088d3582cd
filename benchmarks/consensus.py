"""Fit and cross-validate the consensus on FNV3's runs: `python -m benchmarks.consensus DATA`."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import forecasting
from forecasting.prediction.consensus import Blend, blended
from forecasting.prediction.predict import predict
from forecasting.prediction.starts import starts
from forecasting.predictors.inputs import LEADS_H, lead_index
from forecasting.tracks import fixes as tracks
from forecasting.verification.cases import outcomes

CANDIDATES = [Blend(*pair) for pair in product((6, 12, 24, 48, 96), (3, 6, 9, 12, 18, 24, 36))]
SHOWN = lead_index((6, 12, 24, 36, 48, 72, 96, 120))


def late(fixes: pd.DataFrame) -> list[pd.DataFrame]:
    """Copies of each storm that hold only the runs of one hour of the day, for starts 6 hours after them."""
    return [
        fixes[(fixes["kind"] == "observed") | (fixes["base_time"].dt.hour == hour)].assign(
            storm=fixes["storm"] + f" {hour}"
        )
        for hour in (0, 6, 12, 18)
    ]


def errors(fixes: pd.DataFrame, age_h: int) -> tuple[np.ndarray, dict[object, np.ndarray]]:
    """Each start's storm, and absolute errors on the cases that a run of this age covers."""
    found = starts(fixes, every_fix=True)
    observed_kt, own_kt = outcomes(found.fixes, fixes)[0], predict(found).outlook.median_kt
    runs, raw_kt = found.runs, np.full(observed_kt.shape, np.nan)
    raw_kt[runs.start[runs.age_h == age_h]] = runs.wind_kt[runs.age_h == age_h, 1:]
    forecasts = {"FNV3": raw_kt, "persistence": found.wind_kt[:, None], "cascade": own_kt}
    forecasts |= {blend: blended(own_kt, found.wind_kt, runs, blend)[0] for blend in (*CANDIDATES, Blend())}
    return found.fixes["storm"].str[:8].to_numpy(), {
        name: np.abs(wind_kt - observed_kt + 0 * raw_kt)[:, SHOWN] for name, wind_kt in forecasts.items()
    }


def best(found: dict[object, np.ndarray], rows: np.ndarray) -> Blend:
    return min(
        CANDIDATES,
        key=lambda blend: np.nanmean(np.nansum(found[blend][rows], axis=0) / np.nansum(found["FNV3"][rows], axis=0)),
    )


def main(data: Path) -> None:
    fixes = forecasting.read_tracks(sorted((data / "guidance").iterdir()))
    storms, fresh = errors(fixes, 0)
    left_out = {storm: best(fresh, storms != storm) for storm in np.unique(storms)}
    print(f"Best on all {len(left_out)} storms: {best(fresh, storms != '')}; shipped: {Blend()}")
    for title, (names, found) in {
        "On time": (storms, fresh),
        "Six hours old": errors(tracks.ordered(pd.concat(late(fixes))), 6),
    }.items():
        rows = {name: found[name] for name in ("FNV3", "persistence", "cascade")} | {
            "consensus, as shipped": found[Blend()]
        }
        rows["consensus, cross-validated"] = np.array([found[left_out[storm]][row] for row, storm in enumerate(names)])
        table = pd.DataFrame({name: np.nanmean(each, axis=0) for name, each in rows.items()}, LEADS_H[SHOWN])
        for name in table.columns[-2:]:
            table[f"{name} / FNV3"] = table[name] / table["FNV3"]
        print(title, table.assign(cases=np.isfinite(found["FNV3"]).sum(axis=0)).T.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    typer.run(main)
