"""Time every feature: `python -m benchmarks [GROUP...] [--data DIR] [--seed N] [--sizes N]`."""

import compileall
import os
import tempfile
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from benchmarks import growth
from benchmarks.features import desk, forecasts, models, pages, reading, shift, shift_pages, stepping
from benchmarks.inputs import SIZES, Inputs
from forecasting.cli import output
from forecasting.support import resources

GROUPS = {
    group.__name__: group
    for group in (
        reading.formats,
        reading.real_files,
        forecasts.one_storm,
        forecasts.every_fix,
        forecasts.exporting,
        desk.importing,
        desk.beside_an_ensemble,
        shift.shift,
        shift_pages.shift_pages,
        models.verifying,
        stepping.start_and_step,
        pages.pages,
        models.training,
        models.training_on_a_desk,
    )
}


def _compile() -> None:
    """An installed package has its bytecode, but a checkout may not."""
    for folder in (Path(resources.__file__).parents[1], resources.APP):
        compileall.compile_dir(folder, quiet=1)


def main(
    groups: Annotated[list[str] | None, typer.Argument(help=", ".join(GROUPS))] = None,
    data: Annotated[Path | None, typer.Option(help="The folder of real agency files.")] = None,
    seed: int = 0,
    sizes: Annotated[int, typer.Option(min=1, max=len(SIZES), help="How many sizes, from the smallest.")] = len(SIZES),
    form: Annotated[output.Format, typer.Option("--format")] = output.Format.table,
) -> None:
    if unknown := set(groups or ()) - set(GROUPS):
        raise typer.BadParameter(f"There is no group {', '.join(sorted(unknown))}. Choose from {', '.join(GROUPS)}.")
    _compile()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CYCLOCAST_HOME"] = f"{folder}/home"
        for group in groups or GROUPS:
            for result in GROUPS[group](Inputs(Path(folder), seed, data, sizes)):
                rows.append(result.row())
                output.note(" | ".join(map(str, rows[-1].values())))
    if rows:
        table = growth.with_growth(pd.DataFrame(rows))
        output.print_table(table, form)
        for line in growth.verdict(table):
            output.note(line)


if __name__ == "__main__":
    typer.run(main)
