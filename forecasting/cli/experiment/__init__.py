"""`cyclocast experiment`: one subcommand for each paper."""

import click

from forecasting.cli.experiment import cmtl, enn, evolearn, hlnet

experiment = click.Group(
    commands=[cmtl.cmtl, hlnet.hlnet, evolearn.evolearn, enn.enn], help="Rerun the study in one of the methods' papers."
)
