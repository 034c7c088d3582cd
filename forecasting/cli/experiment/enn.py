"""`cyclocast experiment enn`."""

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
@option("--delay", type=click.IntRange(1), default=5, help="Steps between the inputs, and to the target.")
@options.runs_option(default=10)
@options.seed_option
@options.jobs_option
@options.fresh_option
@output.format_option
def enn(
    data: Path | None,
    column: str | None,
    problem: Sequence[str],
    method: Sequence[str],
    delay: int,
    runs: int,
    seed: int,
    jobs: int | None,
    fresh: bool,
    form: output.Format,
) -> None:
    """Evolve networks from DNA, with and without the adaptive learning interval.

    Methods: enn, enn-fixed, enn-4-inputs, enn-paper, enn-paper-fixed, persistence, autoregression.

    Unless --data names a file, it generates the paper's Mackey-Glass series.
    """
    from forecasting.experiments import enn as experiment

    chosen = experiment.load(data, problem, column, delay)
    if data and data.is_dir():
        output.note("Generating the paper's series (tau 30). For a series of your own, give --data its file.")
    with options.runner(jobs, fresh) as runner:
        table = experiment.run(chosen, method, runs=runs, seed=seed, runner=runner)
    output.print_table(table, form)
