"""Time every feature: `python -m benchmarks [GROUP...] [--data DIR] [--seed N] [--sizes N]`."""

import compileall
import os
import tempfile
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from benchmarks.features import desk, forecasts, models, pages, reading, shift, shift_pages, stepping
from benchmarks.inputs import SIZES, Inputs
from benchmarks.operational import WORKLOADS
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
MOST_GROWTH = 12
"""For ten times the input, in time and in memory."""
_A_TENTH_OF = {SIZES[-1]: SIZES[-2], WORKLOADS[-1].size: WORKLOADS[-2].size}


def with_growth(table: pd.DataFrame) -> pd.DataFrame:
    """Beside each row for a tenfold input, its time and memory over those for a tenth of it."""
    same = ["feature", "interface", "peer", "size"]
    wanted = table[same].assign(size=table["size"].map(_A_TENTH_OF).fillna(""))
    tenth = wanted.merge(table, how="left", on=same)
    return table.assign(
        time_growth=(table["seconds"] / tenth["seconds"]).round(1),
        memory_growth=(table["megabytes"] / tenth["megabytes"]).round(1),
    )


def growth_verdict(table: pd.DataFrame) -> list[str]:
    """A line for each row of `with_growth` that grew too much; or else one that says how much the worst grew."""
    grown = table.dropna(subset="time_growth")
    if grown.empty:
        return ["Growth was not measured."]
    excessive = grown[(grown["time_growth"] > MOST_GROWTH) | (grown["memory_growth"] > MOST_GROWTH)]
    if excessive.empty:
        most_time, most_memory = grown["time_growth"].max(), grown["memory_growth"].max()
        return [f"Ten times the input took at most {most_time} times as long, and {most_memory} times the memory."]
    return [
        f"GROWTH ABOVE {MOST_GROWTH}: {row.feature} ({row.interface}) took {row.time_growth} times as long, "
        f"and {row.memory_growth} times the memory."
        for row in excessive.itertuples()
    ]


def _compile() -> None:
    """An installed package has its bytecode, but a checkout may not."""
    for folder in (Path(resources.__file__).parents[1], resources.APP):
        compileall.compile_dir(folder, quiet=1)


def main(
    groups: Annotated[list[str] | None, typer.Argument(help=", ".join(GROUPS))] = None,
    data: Annotated[Path | None, typer.Option(help="The folder of real agency files.")] = None,
    seed: int = 0,
    sizes: Annotated[int, typer.Option(min=1, max=len(SIZES), help="How many sizes, from the smallest.")] = len(SIZES),
    form: output.FormatOption = output.Format.table,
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
        table = with_growth(pd.DataFrame(rows))
        output.print_table(table, form)
        for line in growth_verdict(table):
            output.note(line)


if __name__ == "__main__":
    typer.run(main)
