"""`cyclocast experiment evolearn`."""

from collections.abc import Sequence
from pathlib import Path

import click

from forecasting.cli import output
from forecasting.cli.declaring import command, option
from forecasting.cli.experiment import options
from forecasting.support import resources, table_text


@command
@options.data_option
@options.column_option
@options.problem_option
@options.method_option
@option("--architecture", multiple=True, help="Only mlp, dnn4, dnn7, cnn, rnn or gru; repeat the option for more.")
@options.report_option(help="The HTML file for the learning curves.")
@option("--show", type=click.Choice(["errors", "t-test", "curves"]), default="errors", help="Which table to print.")
@options.runs_option(default=2)
@options.seed_option
@options.jobs_option
@options.fresh_option
@output.format_option
def evolearn(
    data: Path | None,
    column: str | None,
    problem: Sequence[str],
    method: Sequence[str],
    architecture: Sequence[str],
    report: Path | None,
    show: str,
    runs: int,
    seed: int,
    jobs: int | None,
    fresh: bool,
    form: output.Format,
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
    tables = {"errors": results.errors, "t-test": tests, "curves": results.curves}
    output.print_table(tables[show], form)
    if show == "errors" and len(tests):
        output.note(f"\nOne-tailed paired t-test that EvoLearn's error is lower:\n{table_text.to_text(tests)}")
    page = resources.app_module("reports.evolearn").page(results)
    options.save_report(page, report)
