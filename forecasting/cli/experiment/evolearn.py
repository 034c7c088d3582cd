"""`cyclocast experiment evolearn`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from forecasting.cli import output
from forecasting.cli.experiment import options
from forecasting.support import resources, table_text


class Table(StrEnum):
    errors = "errors"
    t_test = "t-test"
    curves = "curves"


def evolearn(
    data: options.Data = None,
    column: options.Column = None,
    problem: options.Problems = None,
    architecture: Annotated[
        list[str] | None, typer.Option(help="Only mlp, dnn4, dnn7, cnn, rnn or gru; repeat the option for more.")
    ] = None,
    method: options.Methods = None,
    runs: options.Runs = 2,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    fresh: options.Fresh = False,
    report: Annotated[
        Path | None, typer.Option(help="The HTML file for the learning curves.", show_default="in your data folder")
    ] = None,
    show: Annotated[Table, typer.Option(help="Which table to print.")] = Table.errors,
    form: output.FormatOption = output.Format.table,
) -> None:
    """Compare EvoLearn with the best of twenty back-propagation runs, at equal compute.

    Without --data it runs on a series of electricity demand and on the bundled cyclone winds.
    """
    from forecasting.experiments.evolearn import problems, study

    report = options.report_path(report, "evolearn")
    chosen = problems.load(data, problem, column)
    with options.runner(jobs, fresh) as runner:
        results = study.run(chosen, architecture, method, runs=runs, seed=seed, runner=runner)
    tests = study.paired_tests(results.errors)
    tables = {Table.errors: results.errors, Table.t_test: tests, Table.curves: results.curves}
    output.print_table(tables[show], form)
    if show is Table.errors and len(tests):
        output.note(f"\nOne-tailed paired t-test that EvoLearn's error is lower:\n{table_text.to_text(tests)}")
    page = resources.app_module("reports.evolearn").page(results)
    options.save_report(page, report)
