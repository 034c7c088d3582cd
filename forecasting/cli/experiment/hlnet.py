"""`cyclocast experiment hlnet`."""

from collections.abc import Sequence
from pathlib import Path

import click

from forecasting.cli import output
from forecasting.cli.declaring import command, option
from forecasting.cli.experiment import options


@command
@options.data_option
@options.column_option
@options.problem_option
@options.method_option
@option("--horizon", type=click.IntRange(1), show_default="up to 12", help="Steps to forecast in your series.")
@option("--period", type=click.IntRange(1), show_default="none", help="Steps in your series' seasonal cycle.")
@options.runs_option(default=5)
@options.seed_option
@options.jobs_option
@options.fresh_option
@output.format_option
def hlnet(
    data: Path | None,
    column: str | None,
    problem: Sequence[str],
    method: Sequence[str],
    horizon: int | None,
    period: int | None,
    runs: int,
    seed: int,
    jobs: int | None,
    fresh: bool,
    form: output.Format,
) -> None:
    """Compare HLNet with a plain LSTM and naive forecasts, on the last horizon of every series.

    Without --data it runs on the monthly series of the M3 and Tourism competitions.
    """
    from forecasting.experiments.hlnet import problems, study

    chosen = problems.load(data, problem, column=column, horizon=horizon, period=period)
    with options.runner(jobs, fresh) as runner:
        table = study.run(chosen, method, runs=runs, seed=seed, runner=runner)
    output.print_table(table, form)
