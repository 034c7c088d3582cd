"""The dashboard in Chromium, beside a bare Streamlit page."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.inputs import BULK_FORMATS, SINGLE_STORM_FORMATS, SIZES, Inputs
from benchmarks.measure import Cost, Result
from forecasting import methods
from tests import browsing, serving

BARE = "a bare page"
_CHART = ".js-plotly-plot .scatterlayer .trace"


def bare_page(home: Path, port: int) -> AbstractContextManager:
    flags = [
        "--server.address=127.0.0.1",
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--server.fileWatcherType=none",
    ]
    return serving.listening(
        [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py")), *flags], port
    )


def until(page: Any, act: Callable[[], object], selector: str = _CHART) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, timeout=300_000)
    return time.perf_counter() - start


def _with_peak(server: int, timed: Callable[[], float]) -> Cost:
    """With the most memory that the server's process held meanwhile."""
    process, done, seen = psutil.Process(server), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.02):
            seen.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds = timed()
    done.set()
    return Cost(seconds, max([*seen, process.memory_info().rss]) / 1e6)


def _visit(browser: Any, server: int, address: str) -> Cost:
    """A new visitor's wait for the first chart."""
    with browser.new_page() as page:
        return _with_peak(server, lambda: until(page, lambda: page.goto(address, wait_until="commit")))


def _upload(browser: Any, server: int, address: str, path: Path, *, save: bool) -> Iterator[tuple[str, Cost]]:
    def step(act: Callable[[], object], selector: str = _CHART) -> Cost:
        return _with_peak(server, lambda: until(page, act, selector))

    with browser.new_page() as page:
        page.goto(f"{address}/add")
        page.locator("input[type=file]").wait_for(state="attached")
        yield "upload and preview", step(lambda: page.locator("input[type=file]").set_input_files(path))
        if save:
            yield "save", step(lambda: browsing.press(page, "to the desk"), ".cc-controls")
            browsing.press(page, "Export")
            yield "export a briefing from", step(lambda: browsing.download(page, "Briefing").path())


def _tour(browser: Any, server: int, address: str, inputs: Inputs, size: str) -> Iterator[tuple[str, Cost]]:
    _visit(browser, server, address)
    forms = [*BULK_FORMATS, *SINGLE_STORM_FORMATS * (size == "storm")]
    for form in reversed(forms):  # The plain table comes last, and stays on the desk.
        for act, cost in _upload(browser, server, address, inputs.file(size, form), save=form == "table"):
            yield f"{act} {form}", cost
    views = {"first page": "", "Compare page": "compare", "Storms page": "storms", "Skill page": "skill"}
    views |= {"Skill page for the desk": "skill?score=desk"}
    views |= {f"forecast by {method}": f"?method={method}" for method in methods.ALL[1:]}
    for name, path in views.items():
        yield name, _visit(browser, server, f"{address}/{path}")


def pages(inputs: Inputs) -> Iterator[Result]:
    """Each format is uploaded; then each page is opened, with that much on the desk."""
    with browsing.chromium() as browser:
        with bare_page(inputs.folder, port := serving.free_port()) as server:
            visits = [_visit(browser, server.pid, f"http://127.0.0.1:{port}") for _ in range(3)]
        floor = min(visits, key=lambda cost: cost.seconds)
        for size in SIZES:
            with inputs.empty_desk() as home, serving.dashboard(home, port := serving.free_port()) as server:
                for feature, cost in _tour(browser, server.pid, f"http://127.0.0.1:{port}", inputs, size):
                    yield Result(feature, "dashboard", size, cost, BARE, floor)
