"""Forecasting by each method, and exporting the result."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import operational
from benchmarks.inputs import Inputs
from benchmarks.measure import IMPORT_PANDAS, THROUGH_PANDAS, Result, command, import_pandas, python, through_pandas
from forecasting import methods

_STARTS = """
from forecasting.model_files.model import shipped
from forecasting.forecasts.predict import predict
from forecasting.forecasts.starts import starts
from forecasting.api.tracks import load_tracks
found = starts(load_tracks({!r}), every_fix=True)
found.batches
"""
# Twenty regressions, one for each lead, at LightGBM's default size.
_LIGHTGBM = """
import lightgbm, numpy as np
values = np.concatenate([batch.inputs.values for batch in found.batches])
target = predict(found).outlook.median_kt[:5000]
trees = [lightgbm.train({"verbose": -1, "max_bin": 31}, lightgbm.Dataset(values[:5000], lead)) for lead in target.T]
"""
_MEDIANS = "[shipped('cmtl').ensemble('cmtl', True).change_kt(batch.inputs, batch.season) for batch in found.batches]"
_TABLE = """
from forecasting.products.adeck import to_adeck
from forecasting.support import table_text
table = forecasting.forecast({!r})
"""
_EXPORTS = {
    "CSV": "table_text.to_csv(table)",
    "JSON": "table_text.to_json(table)",
    "text": "table_text.to_text(table)",
    "a-deck": "to_adeck(table, dict.fromkeys(table.storm.unique(), 1))",
}


def _beside_pandas(feature: str, size: str, *arguments: str | Path) -> Result:
    ours = command("forecast", *arguments, repeats=5)
    return Result(feature, "command", size, ours, IMPORT_PANDAS, import_pandas())


def one_storm(inputs: Inputs) -> Iterator[Result]:
    table = inputs.file("storm")
    runs = {"a deck": [inputs.file("storm", "ATCF deck")], "a bundled storm": ["--storm", "Yasi"]}
    runs |= {f"by {method}": [table, "--method", method] for method in methods.ALL}
    for name, arguments in runs.items():
        yield _beside_pandas(f"forecast {name}", "storm", *arguments)
    for workload in operational.WORKLOADS[:2]:
        with inputs.empty_desk():
            command("import", inputs.operational_files(workload))
            yield _beside_pandas("forecast a desk storm", workload.size, "--storm", operational.storm_name(0))


def every_fix(inputs: Inputs) -> Iterator[Result]:
    for size in inputs.sizes:
        path = inputs.file(size)
        ours = command("forecast", path, "--every-fix", "--format", "csv")
        yield Result("forecast every fix", "command", size, ours, THROUGH_PANDAS, through_pandas(path))
        setup = _STARTS.format(str(path))
        trees = python("[tree.predict(values) for tree in trees]", setup + _LIGHTGBM)
        calls = {"cmtl medians": _MEDIANS} | {f"{name} with bands": f"predict(found, {name!r})" for name in methods.ALL}
        for name, call in calls.items():
            yield Result(f"{name}, given predictors", "Python", size, python(call, setup), "LightGBM medians", trees)


def exporting(inputs: Inputs) -> Iterator[Result]:
    for size in inputs.sizes:
        setup = _TABLE.format(str(inputs.file(size)))
        floor = python("table.to_csv()", setup)
        for form, statement in _EXPORTS.items():
            yield Result(f"export {form}", "Python", size, python(statement, setup), "DataFrame.to_csv", floor)
