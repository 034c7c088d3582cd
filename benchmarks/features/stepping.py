"""Starting the dashboard and stepping through a storm in Chromium, beside a bare Streamlit page."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import psutil

import forecasting
from benchmarks.features.pages import BARE, bare_page, until
from benchmarks.inputs import Inputs
from benchmarks.measure import Cost, Result
from tests import browsing, crowded, samples, serving
from tests.ensembles import weather_lab

RUNS, SINGLE_STEPS, PAUSE_S, READING_S = 3, 9, 0.5, 5
CROWDED_FIXES = 32
_IS_WHOLE = """() => !document.querySelector(".cc-map") || document.querySelector(".cc-map .scatterlayer .trace")"""
# A step lasts from when its click is due, though the browser may be busy then, until the headline and every chart
# have changed and have been painted.
_STEPS = """async ([count, pauseMs]) => {
    const lines = plot => [...plot.querySelectorAll(".scatterlayer path")].map(path => path.getAttribute("d")).join();
    const shown = () => [...document.querySelectorAll(".cc-headline, .js-plotly-plot")].map(
        part => part.matches(".cc-headline") ? part.textContent : lines(part));
    const isNew = (now, before) => now.length == before.length && now.every((part, at) => part && part != before[at]);
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    let seconds = 0;
    for (let step = 0; step < count; step++) {
        const later = [...document.querySelectorAll("button")].find(button => button.textContent.includes("Later"));
        const before = shown(), start = performance.now() + pauseMs;
        if (pauseMs) await new Promise(due => setTimeout(due, pauseMs));
        later.click();
        do await painted(); while (!isNew(shown(), before));
        seconds += (performance.now() - start) / 1000;
    }
    return seconds;
}"""


def _save_crowded_storm() -> str:
    """A storm with 30 aids and 50 members at every start. Gives the address of its first."""
    life = samples.track(CROWDED_FIXES + 20, lon=160.0).assign(wind_kt=lambda fixes: 40 + fixes.index)
    decks, members = [], []
    for row, fix in enumerate(life[:CROWDED_FIXES].itertuples()):
        ahead = life[row : row + 21]
        for number, aid in enumerate(crowded.AIDS):
            decks.append(samples.adeck(ahead.assign(wind_kt=ahead["wind_kt"] + number - 15), aid))
        members.append(weather_lab(crowded.MEMBERS, 21, start=f"{fix.time:%F %R}", lat=fix.lat, lon=fix.lon))
    texts = map(samples.text, (samples.bdeck(life[:CROWDED_FIXES]), "".join(decks)))
    [storm] = forecasting.import_files([*texts, samples.csv(pd.concat(members), "FNV3_paired.csv")]).storms
    return f"?storm={storm}&at={life['time'][0]:%Y%m%d%H}"


def _steps(page: Any) -> dict[str, float]:
    """The first ten quick steps find their frames in the browser. The next ten outrun it, and wait for the server."""
    singles = [page.evaluate(_STEPS, [1, 1000 * PAUSE_S]) for _ in range(SINGLE_STEPS)]
    time.sleep(READING_S)
    return {
        "a step, the median": statistics.median(singles),
        "a step, the slowest": max(singles),
        f"ten quick steps, after {READING_S} s of reading": page.evaluate(_STEPS, [10, 0]),
        "ten more at once": page.evaluate(_STEPS, [10, 0]),
    }


def _run(browser: Any, serve: Callable, home: Path, query: str) -> dict[str, Cost]:
    port, page = serving.free_port(), browser.new_page(viewport={"width": 1366, "height": 768})
    start = time.perf_counter()
    with page, serve(home, port) as process:
        until(page, lambda: page.goto(f"http://127.0.0.1:{port}/{query}", wait_until="commit"))
        times_s = {"cold start to the first chart": time.perf_counter() - start}
        page.wait_for_function(_IS_WHOLE, timeout=300_000)
        times_s["cold start to every chart and table"] = time.perf_counter() - start
        times_s |= _steps(page)
        megabytes = psutil.Process(process.pid).memory_info().rss / 1e6
    return {feature: Cost(seconds, megabytes) for feature, seconds in times_s.items()}


def _median(runs: list[dict[str, Cost]], feature: str) -> Cost:
    return sorted((run[feature] for run in runs), key=lambda cost: cost.seconds)[len(runs) // 2]


def start_and_step(inputs: Inputs) -> Iterator[Result]:
    """Every run starts a new server, so no frame is left from the run before."""
    for size, prepare in (("storm", str), ("30 aids, 50 members", _save_crowded_storm)):
        with browsing.chromium() as browser, inputs.empty_desk() as home:
            query, ours, bare = prepare(), [], []
            for _ in range(RUNS):
                ours.append(_run(browser, serving.dashboard, home, query))
                bare.append(_run(browser, bare_page, home, ""))
        for feature in ours[0]:
            yield Result(feature, "dashboard", size, _median(ours, feature), BARE, _median(bare, feature))
