"""`cyclocast train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from forecasting import methods
from forecasting.api import training
from forecasting.cli.options import with_reading_options
from forecasting.cli.output import note, progress_bars
from forecasting.reading.options import ReadOptions
from forecasting.support.atomic import check_writable
from forecasting.support.errors import InputError


@with_reading_options
def train(
    out: Annotated[Path, typer.Option(help="Where to write the model (.npz).")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="With --module: tracks with shear or guidance (otherwise the desk's).")
    ] = None,
    module: Annotated[Literal["shear", "guidance"] | None, typer.Option(help="Refit only this module.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="With --module: the model to put it on (otherwise the shipped one).")
    ] = None,
    method: Annotated[str, typer.Option(help=f"One of {', '.join(methods.TRAINABLE)}.")] = methods.DEFAULT,
    basin: Annotated[
        Literal["SP", "SI", "both"], typer.Option(help="`both` also learns from other basins' storms.")
    ] = "both",
    last_season: Annotated[int | None, typer.Option(help="Leave out all later seasons.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    effort: Annotated[float, typer.Option(min=0.01, max=100, help="Scales the training time.")] = 1.0,
    *,
    options: ReadOptions,
) -> None:
    """Train a model on the archive and the desk's final tracks, or refit a module."""
    check_writable(out)
    has_whole_model_options = (method, basin, last_season, effort) != (methods.DEFAULT, "both", None, 1)
    if module and has_whole_model_options:
        raise InputError("--method, --basin, --last-season and --effort are for training a whole model, not a module.")
    if not module and (files or model):
        raise InputError("Files and --model go with --module. To train on your own tracks, import them with --final.")

    with progress_bars() as progress:
        if module:
            trained = training.train_module(
                module, files or None, model=model, options=options, seed=seed, progress=progress
            )
        else:
            trained = training.train(
                method, basin=basin, last_season=last_season, seed=seed, effort=effort, progress=progress
            )
    trained.save(out)

    if module:
        note(f"Wrote {out}, with the {module} module refitted. Forecast with --model {out}.")
    else:
        seasons = trained.metadata.seasons
        note(f"Wrote {out}: {method}, trained on seasons {seasons[0]}-{seasons[-1]}.")
