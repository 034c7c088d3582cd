"""The dashboard in Chromium, beside a bare Streamlit page."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil

import forecasting
from benchmarks.inputs import BULK_FORMATS, SINGLE_STORM_FORMATS, Inputs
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


@dataclass(frozen=True)
class Site:
    """A server of ours, and the browser that visits it."""

    browser: Any
    process_id: int
    port: int

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def cost(self, act: Callable[[], object]) -> Cost:
        """The wait, with the server's processor time and the most memory that it held meanwhile."""
        server, done = psutil.Process(self.process_id), threading.Event()
        held = [server.memory_info().rss]

        def watch() -> None:
            while not done.wait(0.02):
                held.append(server.memory_info().rss)

        threading.Thread(target=watch, daemon=True).start()
        start, used_s = time.perf_counter(), _processor_s(server)
        try:
            act()
        finally:
            done.set()
        return Cost(time.perf_counter() - start, max(held) / 1e6, _processor_s(server) - used_s)

    def visit(self, path: str = "", selector: str = _CHART) -> Cost:
        """A new visitor's wait for the first chart, or for something else."""
        with self.browser.new_page() as page:
            go = partial(page.goto, f"{self.address}/{path}", wait_until="commit")
            return self.cost(partial(until, page, go, selector))

    def upload(self, page: Any, paths: list[Path]) -> Cost:
        """Until the preview shows its chart."""
        page.goto(f"{self.address}/add")
        box = page.locator("input[type=file]")
        box.wait_for(state="attached")
        return self.cost(partial(until, page, partial(box.set_input_files, paths)))

    def save(self, page: Any) -> Cost:
        return self.cost(partial(until, page, partial(browsing.press, page, "to the desk"), ".cc-controls"))


def _processor_s(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def bare_visit(browser: Any, home: Path) -> Cost:
    """The best of three."""
    with bare_page(home, port := serving.free_port()) as server:
        visits = [Site(browser, server.pid, port).visit() for _ in range(3)]
    return min(visits, key=lambda cost: cost.seconds)


def _uploads(site: Site, inputs: Inputs, size: str) -> Iterator[tuple[str, Cost]]:
    forms = [*BULK_FORMATS, *SINGLE_STORM_FORMATS] if size == "storm" else [*BULK_FORMATS]
    for form in reversed(forms):  # The plain table comes last, and stays on the desk.
        with site.browser.new_page() as page:
            yield f"upload and preview {form}", site.upload(page, [inputs.file(size, form)])
            if form == "table":
                yield "save table", site.save(page)
                browsing.press(page, "Export")
                yield "export a briefing from table", site.cost(partial(browsing.download, page, "Briefing"))


def _views(site: Site) -> Iterator[tuple[str, Cost]]:
    """The first page is the board if several storms are live, so the others name their storm."""
    yield "first page", site.visit("", f"{_CHART}, .cc-card")
    storm = quote(forecasting.storms().query("source == 'desk'")["storm"].iloc[-1])
    views = {
        "Compare page": f"compare?storm={storm}",
        "Storms page": "storms",
        "Skill page": "skill",
        "Skill page for the desk": "skill?score=desk",
    }
    views |= {f"forecast by {method}": f"?storm={storm}&method={method}" for method in methods.ALL}
    for name, path in views.items():
        yield name, site.visit(path)


def pages(inputs: Inputs) -> Iterator[Result]:
    """Each format is uploaded; then each page is opened, with that much on the desk."""
    with browsing.chromium() as browser:
        floor = bare_visit(browser, inputs.folder)
        for size in inputs.sizes:
            with inputs.empty_desk() as home, serving.dashboard(home, port := serving.free_port()) as server:
                site = Site(browser, server.pid, port)
                site.visit()
                for feature, cost in chain(_uploads(site, inputs, size), _views(site)):
                    yield Result(feature, "dashboard", size, cost, BARE, floor)
