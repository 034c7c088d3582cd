"""Run every method on every problem, and score it as the paper's Table 3 does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.experiments.choices import choose
from forecasting.experiments.hlnet.panel import Panel
from forecasting.experiments.hlnet.problems import HLNetProblem
from forecasting.experiments.hlnet.training import PanelForecast, train_and_forecast
from forecasting.experiments.runs import Runner, ci95

NETWORKS = ("hlnet", "lstm")
METHODS = (*NETWORKS, "naive", "seasonal_naive")


def run(
    problems: Sequence[HLNetProblem],
    methods: Sequence[str] | None = None,
    *,
    runs: int = 5,
    seed: int = 0,
    effort: float = 1,
    runner: Runner | None = None,
) -> pd.DataFrame:
    """One row for each problem and method: the mean of its runs, and a 95% interval for WAPE."""
    chosen = choose("method", methods, METHODS)
    rows = []
    for problem in problems:
        for method in chosen:
            if method in NETWORKS:
                calls = [(problem, method, (seed, number), effort) for number in range(runs)]
                outcomes = (runner or Runner()).map(f"{problem.name}, {method}", train_and_forecast, calls)
            elif method == "seasonal_naive" and problem.period == 1 and not methods:
                continue
            else:
                outcomes = [naive(problem, problem.period if method == "seasonal_naive" else 1)]
            rows.append({"problem": problem.name, "method": method, **_summary(problem, outcomes)})
    return pd.DataFrame(rows)


def naive(problem: HLNetProblem, period: int) -> PanelForecast:
    """Repeat the last `period` values."""
    past = Panel.of([values[: -problem.horizon] for values in problem.series]).latest(period, 0).past
    return PanelForecast(past[:, np.arange(problem.horizon) % period])


def score(forecast: np.ndarray, observed: np.ndarray) -> dict[str, float]:
    """The measures of section 4.3 for each (series, horizon) row, and then their means.

    Gaps are not scored, and a series whose test values are all zero has no WAPE.
    """
    errors = pd.DataFrame(np.abs(forecast - observed))
    sizes = pd.DataFrame(np.abs(observed)).sum(axis=1)
    return {
        "mae": errors.mean(axis=1).mean(),
        "mse": (errors**2).mean(axis=1).mean(),
        "wape": (errors.sum(axis=1) / sizes.where(sizes > 0)).mean(),
    }


def _summary(problem: HLNetProblem, outcomes: Sequence[PanelForecast]) -> dict[str, float]:
    observed = np.stack([values[-problem.horizon :] for values in problem.series])
    scores = pd.DataFrame(score(outcome.forecast, observed) for outcome in outcomes)
    return {
        "series": len(observed),
        "horizon": problem.horizon,
        "runs": len(outcomes),
        **{str(name): float(values.mean()) for name, values in scores.items()},
        "ci95": ci95(scores["wape"].to_numpy()),
        "epochs": float(np.mean([outcome.epochs for outcome in outcomes])),
        "cpu_s": float(np.mean([outcome.cpu_s for outcome in outcomes])),
    }
