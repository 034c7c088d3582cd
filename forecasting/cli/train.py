"""`cyclocast train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from forecasting import methods
from forecasting.api import training
from forecasting.cli.output import note, progress_bars
from forecasting.storage import check_writable


def train(
    out: Annotated[Path, typer.Option(help="Where to write the model (.npz).")],
    method: Annotated[str, typer.Option(help=f"One of {', '.join(methods.TRAINABLE)}.")] = methods.DEFAULT,
    basin: Annotated[
        Literal["SP", "SI", "both"], typer.Option(help="`both` also learns from other basins' storms.")
    ] = "both",
    last_season: Annotated[int | None, typer.Option(help="Leave out all later seasons.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    effort: Annotated[float, typer.Option(min=0.01, max=100, help="Scales the training time.")] = 1.0,
) -> None:
    """Train a model on the archive and the desk's final tracks."""
    check_writable(out)
    with progress_bars() as progress:
        model = training.train(
            method, basin=basin, last_season=last_season, seed=seed, effort=effort, progress=progress
        )
    model.save(out)
    note(f"Wrote {out}: {method}, trained on seasons {model.metadata.seasons[0]}-{model.metadata.seasons[-1]}.")
