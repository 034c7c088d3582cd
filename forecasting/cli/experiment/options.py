"""The options that every experiment takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from forecasting.cli import output
from forecasting.cli.declaring import PATH, flag, option
from forecasting.support import resources
from forecasting.support.atomic import check_writable, write_whole

if TYPE_CHECKING:
    from forecasting.experiments.runs import Runner

data_option = option("--data", type=PATH, help="A folder of the paper's series, or a file with a series of your own.")
column_option = option("--column", help="Which column of your file holds the series.")
problem_option = option("--problem", multiple=True, help="Only this problem; repeat the option for more.")
method_option = option("--method", multiple=True, help="Only this method; repeat the option for more.")
seed_option = option("--seed", type=click.IntRange(0), default=0, help="The same seed gives the same results.")
jobs_option = option("--jobs", type=click.IntRange(1), show_default="one for each core", help="Runs at once.")
fresh_option = flag("--fresh", help="Repeat the runs that were kept from an earlier start.")
runs_option = partial(option, "--runs", type=click.IntRange(1), help="Independent runs of each method.")
report_option = partial(option, "--report", type=PATH, show_default="in your data folder")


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
