"""The options that every experiment takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecasting.cli import output
from forecasting.support import resources
from forecasting.support.atomic import check_writable, write_whole

if TYPE_CHECKING:
    from forecasting.experiments.runs import Runner

Data = Annotated[
    Path | None, typer.Option("--data", help="A folder of the paper's series, or a file with a series of your own.")
]
Column = Annotated[str | None, typer.Option("--column", help="Which column of your file holds the series.")]
Problems = Annotated[list[str] | None, typer.Option("--problem", help="Only this problem; repeat the option for more.")]
Methods = Annotated[list[str] | None, typer.Option("--method", help="Only this method; repeat the option for more.")]
Runs = Annotated[int, typer.Option("--runs", min=1, help="Independent runs of each method.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same results.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Runs at once.", show_default="one for each core")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Repeat the runs that were kept from an earlier start.")]


@contextmanager
def runner(jobs: int | None, fresh: bool) -> Iterator["Runner"]:
    """A runner that shows its progress and keeps finished runs in the user's data folder."""
    from forecasting.experiments.runs import Runner

    with output.progress_bars() as progress:
        try:
            yield Runner(jobs, resources.home() / "experiments", fresh, progress)
        except KeyboardInterrupt:
            output.note("Interrupted. Finished runs are kept: the same command carries on from here.")
            raise


def report_path(chosen: Path | None, experiment: str) -> Path:
    """Where the report will go, once it is known that it can."""
    check_writable(path := chosen or resources.home() / f"{experiment}-report.html")
    return path


def save_report(page: str, path: Path) -> None:
    write_whole(path, page.encode())
    output.note(f"Report: {path}")
