"""Verifying and training."""

from collections.abc import Iterator

from benchmarks.inputs import Inputs
from benchmarks.measure import THROUGH_PANDAS, Result, command, python, through_pandas
from forecasting import methods

_BRIEF_EFFORT = 0.05


def verifying(inputs: Inputs) -> Iterator[Result]:
    for size in inputs.sizes:
        path = str(inputs.file(size))
        yield Result("verify", "command", size, command("verify", path), THROUGH_PANDAS, through_pandas(path))
        ours, floor = python(f"forecasting.verify({path!r})"), python(f"forecasting.forecast({path!r}, every_fix=True)")
        yield Result("verify", "Python", size, ours, "one forecast of every fix", floor)


def training(inputs: Inputs) -> Iterator[Result]:
    """The models that docs/skill.md scores. Each holds the baselines, so training only those is the floor."""
    costs = {
        method: command("train", "--method", method, "--last-season", "2015", "--out", inputs.folder / f"{method}.npz")
        for method in ("cliper", *methods.NETWORKS)
    }
    for method in methods.NETWORKS:
        yield Result(f"train {method}", "command", "archive", costs[method], "train cliper", costs["cliper"])


def training_on_a_desk(inputs: Inputs) -> Iterator[Result]:
    """Training learns from the desk's final tracks too. A small effort leaves the part that grows with them."""
    call = f"forecasting.train(effort={_BRIEF_EFFORT})"
    floor = python(call, repeats=1)
    for size in inputs.sizes[1:]:
        with inputs.empty_desk():
            command("import", inputs.file(size), "--final")
            yield Result("train briefly", "Python", size, python(call, repeats=1), "with an empty desk", floor)
