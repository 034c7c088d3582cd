"""`cyclocast train`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from forecasting import methods
from forecasting.api import training
from forecasting.cli.declaring import PATH, command, one_of, option
from forecasting.cli.options import reading_options
from forecasting.cli.output import note, progress_bars
from forecasting.reading.options import ReadOptions
from forecasting.support.atomic import check_writable
from forecasting.support.errors import InputError

Module = Literal["shear", "guidance"]
Basin = Literal["SP", "SI", "both"]


@command
@click.argument(
    "files", nargs=-1, type=PATH, help="With --module: tracks with shear or guidance (otherwise the desk's)."
)
@option("--out", type=PATH, required=True, help="Where to write the model (.npz).")
@option("--module", type=one_of(Module), help="Refit only this module.")
@option("--model", type=PATH, help="With --module: the model to put it on (otherwise the shipped one).")
@option("--method", default=methods.DEFAULT, help=f"One of {', '.join(methods.TRAINABLE)}.")
@option("--basin", type=one_of(Basin), default="both", help="`both` also learns from other basins' storms.")
@option("--last-season", type=int, help="Leave out all later seasons.")
@option("--seed", type=click.IntRange(0), default=0, help="The same seed gives the same model.")
@option("--effort", type=click.FloatRange(0.01, 100), default=1.0, help="Scales the training time.")
@reading_options
def train(
    files: Sequence[Path],
    out: Path,
    module: Module | None,
    model: Path | None,
    method: str,
    basin: Basin,
    last_season: int | None,
    seed: int,
    effort: float,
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
