"""`cyclocast experiment cmtl`."""

from collections.abc import Sequence
from pathlib import Path

import click

from forecasting.cli import output
from forecasting.cli.declaring import command, option
from forecasting.cli.experiment import options
from forecasting.support import resources


@command
@options.data_option
@options.column_option
@options.problem_option
@options.method_option
@option("--evaluations", type=click.IntRange(100), default=30_000, help="The budget for each subtask.")
@options.report_option(help="Where to write the HTML report.")
@options.runs_option(default=30)
@options.seed_option
@options.jobs_option
@options.fresh_option
@output.format_option
def cmtl(
    data: Path | None,
    column: str | None,
    problem: Sequence[str],
    method: Sequence[str],
    evaluations: int,
    report: Path | None,
    runs: int,
    seed: int,
    jobs: int | None,
    fresh: bool,
    form: output.Format,
) -> None:
    """Predict one step ahead from 3, 5 and 7 values, by CMTL and its rivals.

    Methods: cmtl, ea, cne, cmtl-paper, ea-paper, cne-paper, persistence, autoregression.

    Without --data: four generated chaotic series and the two bundled basins. RMSE is on a scale of 0 to 1.
    """
    from forecasting.experiments import cmtl as experiment

    report = options.report_path(report, "cmtl")
    problems = experiment.load(data, problem, column)
    with options.runner(jobs, fresh) as runner:
        study = experiment.run(problems, method, runs=runs, seed=seed, evaluations=evaluations, runner=runner)
    output.print_table(study.table(), form)
    options.save_report(resources.app_module("reports.cmtl").page(study), report)
