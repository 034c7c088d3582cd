"""The report of `cyclocast experiment evolearn`."""

import math
from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from forecasting.experiments.evolearn.study import Results, paired_tests

from ..colours import METHOD_COLOURS, SUBTASK_COLOURS
from .document import chart, document, table, text

_METHODS = {"evolearn": ("EvoLearn", METHOD_COLOURS["evolearn"]), "backprop": ("Back-propagation", SUBTASK_COLOURS[7])}
_COLUMNS = 3


def page(results: Results) -> str:
    setting = (
        "One-step forecasts from the last 16 values, scaled to [0, 1]. Each method trains twenty networks "
        "with the same compute, and the one with the least validation error is tested. "
        f"Runs behind each mean: {results.errors['runs'].max()}."
    )
    sections = [part for problem in results.errors["problem"].unique() for part in _section(results, problem)]
    return document("EvoLearn against back-propagation", [text("p", setting), *_tests(results), *sections])


def learning_curves(curves: pd.DataFrame) -> go.Figure:
    """A panel for each architecture on one problem, like the paper's Figure 4."""
    names = curves["architecture"].unique().tolist()
    columns = min(_COLUMNS, len(names))
    rows = math.ceil(len(names) / columns)
    figure = make_subplots(rows, columns, subplot_titles=[name.upper() for name in names], y_title="MSE")
    for place, name in enumerate(names):
        row, column = divmod(place, columns)
        panel = {"row": row + 1, "col": column + 1}
        own = curves[curves["architecture"] == name]
        for method, curve in own.groupby("method", sort=False):
            for line in _lines(curve, str(method), legend=place == 0):
                figure.add_trace(line, **panel)
        figure.update_yaxes(range=_settled(own), **panel)
    figure.update_xaxes(tickformat=".0%").update_xaxes(title="Compute", row=rows)
    return figure.update_layout(
        template="plotly_white",
        height=110 + 250 * rows,
        margin={"l": 80, "r": 10, "t": 70, "b": 50},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1 + 0.12 / rows},
    )


def _lines(curve: pd.DataFrame, method: str, *, legend: bool) -> Iterator[go.Scatter]:
    label, colour = _METHODS[method]
    for part, dash in (("validation", "solid"), ("training", "dot")):
        yield go.Scatter(
            x=curve["compute"],
            y=curve[f"{part}_mse"],
            mode="lines",
            line={"color": colour, "dash": dash, "width": 1.8},
            name=f"{label}, {part}",
            legendgroup=f"{method} {part}",
            showlegend=legend,
        )


def _settled(curves: pd.DataFrame) -> tuple[float, float]:
    """An error axis without the first tenth of training, whose steep fall would flatten all the rest."""
    errors = curves.loc[curves["compute"] >= 0.1, ["training_mse", "validation_mse"]].to_numpy()
    return 0.95 * errors.min(), 1.05 * errors.max()


def _tests(results: Results) -> Iterator[str]:
    tests = paired_tests(results.errors)
    if len(tests):
        yield text("h2", "Is EvoLearn's error lower?")
        yield text(
            "p",
            "One-tailed paired t-test; a pair is one architecture on one problem. "
            "The ratio is the geometric mean of EvoLearn's error over back-propagation's.",
        )
        yield table(_rounded(tests))


def _section(results: Results, problem: str) -> Iterator[str]:
    errors, curves = (rows[rows["problem"] == problem] for rows in (results.errors, results.curves))
    yield text("h2", problem)
    if len(curves):
        yield text("h3", "Learning curves of the network that leads on validation")
        yield chart(learning_curves(curves))
    yield table(_rounded(errors.drop(columns="problem")))


def _rounded(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.map(lambda cell: f"{cell:.3g}" if isinstance(cell, float) else cell, na_action="ignore")
