"""Which methods help the cascade before 2016: `python -m benchmarks.membership CMTL.npz OTHER.npz...`."""

from pathlib import Path

import numpy as np
import typer

from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import starts
from forecasting.model_files.model import load_model
from forecasting.tracks import archive
from forecasting.tracks.tables import Tracks
from forecasting.verification.cases import outcomes


def main(models: list[Path]) -> None:
    fixes = archive.with_seasons().query("2000 <= season <= 2015")
    found = starts(Tracks(fixes), every_fix=True)
    observed_kt = outcomes(found.fixes, fixes)[0]
    forecasts = [predict(found, model=load_model(path)) for path in models]
    for other in (*forecasts, predict(found, "cliper", model=load_model(models[0]))):
        mean_kt = (forecasts[0].outlook.median_kt + other.outlook.median_kt) / 2
        error_kt = np.nanmean(np.abs(mean_kt - observed_kt), axis=0).mean()
        print(f"{forecasts[0].method} with {other.method}: {error_kt:.2f} kt")


if __name__ == "__main__":
    typer.run(main)
