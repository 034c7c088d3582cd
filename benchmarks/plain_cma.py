"""Time CMTL beside a plain `cma` loop: `python -m benchmarks.plain_cma [--data DIR]`.

Both sides train the same cascade on the South Indian series, with the same number of evaluations, and
spread their runs over the same number of processes. The plain loop is CMTL as one would first write it:
`cma` as it comes, and one float64 individual at a time.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer
from joblib.externals.loky import get_reusable_executor

from forecasting.cli import output
from forecasting.coevolution.strategy import cma
from forecasting.coevolution.turns import turn_cost
from forecasting.experiments import cmtl
from forecasting.experiments.cmtl.recipes import PAPER
from forecasting.experiments.cmtl.training import DEPTH, EVALUATIONS, HIDDEN, cascade, population_size
from forecasting.experiments.cmtl.windows import TIMESPANS, SeriesWindows
from forecasting.experiments.runs import Runner

NETWORK = cascade(TIMESPANS, HIDDEN)


def sigmoid(sums: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-sums))


def rmse(modules: list[np.ndarray], cases: SeriesWindows) -> float:
    """The error of the subtask that these modules make up."""
    subtask, genome = len(modules) - 1, np.concatenate(modules)
    weights, readout = genome[NETWORK.hidden_genes[subtask]], genome[NETWORK.output_genes[subtask]]
    hidden = sigmoid(cases.history[:, : TIMESPANS[subtask]] @ weights[:, 1:].T + weights[:, 0])
    return cases.rmse(sigmoid(hidden @ readout + modules[0][-1]))


def plain_run(problem: cmtl.Problem, seed: int, evaluations: int) -> float:
    """The mean test RMSE of one run."""
    rng, population = np.random.default_rng(seed), population_size(NETWORK.size)
    best = [rng.uniform(-PAPER.start_range, PAPER.start_range, len(genes)) for genes in NETWORK.modules]
    options = {"popsize": population, "seed": seed + 1, "verbose": -10}
    strategies = [cma.CMAEvolutionStrategy(start, PAPER.step, dict(options)) for start in best]
    for _ in range(evaluations // turn_cost(population, DEPTH)):
        for module, strategy in enumerate(strategies):
            best_error = rmse(best[: module + 1], problem.train)
            for _ in range(DEPTH):
                candidates = strategy.ask()
                errors = [rmse([*best[:module], candidate], problem.train) for candidate in candidates]
                strategy.tell(candidates, errors)
                if min(errors) < best_error:
                    best[module], best_error = candidates[np.argmin(errors)], min(errors)
    return float(np.mean([rmse(best[: module + 1], problem.test) for module in range(len(best))]))


def timed(name: str, work: Callable[[], float]) -> float:
    start = time.perf_counter()
    error = work()
    seconds = time.perf_counter() - start
    # Each side pays for starting its own worker processes.
    get_reusable_executor(reuse=True).shutdown()
    print(f"{name:12}{seconds:7.1f} s   test RMSE {error:.4f}", flush=True)
    return seconds


def main(data: Path | None = None, runs: int = 10, jobs: int = 2, evaluations: int = EVALUATIONS) -> None:
    (problem,) = cmtl.load(data, ["south_indian"])
    runner = Runner(jobs, progress=lambda task, done, total: output.note(f"  run {done} of {total}"))

    def plain() -> float:
        calls = [(problem, seed, evaluations) for seed in range(runs)]
        return float(np.mean(runner.map("Plain", plain_run, calls)))

    def ours() -> float:
        return cmtl.run([problem], ["cmtl"], runs=runs, evaluations=evaluations, runner=runner).table().rmse.mean()

    print(f"{timed('plain cma', plain) / timed('cyclocast', ours):.1f} times faster")


if __name__ == "__main__":
    typer.run(main)
