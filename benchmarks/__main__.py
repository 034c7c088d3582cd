"""Time every feature: `python -m benchmarks [GROUP...] [--data DIR] [--seed N]`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from benchmarks.features import desk, forecasts, models, pages, reading, stepping
from benchmarks.inputs import SIZES, Inputs
from forecasting.cli import output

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
        models.verifying,
        stepping.start_and_step,
        pages.pages,
        models.training,
        models.training_on_a_desk,
    )
}


def with_growth(table: pd.DataFrame) -> pd.DataFrame:
    """Beside each row for ten archives, its time and memory over those for one."""
    same = ["feature", "interface", "peer"]
    smaller = table[same].merge(table[table["size"] == SIZES[-2]], how="left", on=same)
    growth = (table[["seconds", "megabytes"]] / smaller[["seconds", "megabytes"]])[table["size"] == SIZES[-1]].round(1)
    return table.assign(time_growth=growth["seconds"], memory_growth=growth["megabytes"])


def main(
    groups: Annotated[list[str] | None, typer.Argument(help=", ".join(GROUPS))] = None,
    data: Path | None = None,
    seed: int = 0,
    form: output.FormatOption = output.Format.table,
) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CYCLOCAST_HOME"] = f"{folder}/home"
        for group in groups or GROUPS:
            for result in GROUPS[group](Inputs(Path(folder), seed, data)):
                rows.append(result.row())
                output.note(" | ".join(map(str, rows[-1].values())))
    output.print_table(with_growth(pd.DataFrame(rows)), form)


if __name__ == "__main__":
    typer.run(main)
