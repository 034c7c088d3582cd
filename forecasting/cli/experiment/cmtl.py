"""`cyclocast experiment cmtl`."""

from pathlib import Path
from typing import Annotated

import typer

from forecasting.cli import output
from forecasting.cli.experiment import options
from forecasting.support import resources


def cmtl(
    data: options.Data = None,
    column: options.Column = None,
    problem: options.Problems = None,
    method: options.Methods = None,
    runs: options.Runs = 30,
    evaluations: Annotated[int, typer.Option(min=100, help="The budget for each subtask.")] = 30_000,
    report: Annotated[
        Path | None, typer.Option(help="Where to write the HTML report.", show_default="in your data folder")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    fresh: options.Fresh = False,
    form: output.FormatOption = output.Format.table,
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
