"""What an office does at each cycle, on the dashboard in Chromium, with operational a-decks on the desk."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.features.pages import BARE, Site, bare_visit
from benchmarks.inputs import Inputs
from benchmarks.measure import Cost, Result
from benchmarks.operational import storm_name
from tests import browsing, serving

_THREATS = ".cc-threats"
_ONE = f"?storm={storm_name(0)}"


def _my_forecast(site: Site) -> Cost:
    """From pressing Apply until the headline gives the wind that was typed."""
    with site.browser.new_page() as page:
        page.goto(f"{site.address}/{_ONE}&mine=1")
        page.get_by_label("+24 h").fill("123")

        def apply() -> None:
            browsing.press(page, "Apply")
            browsing.headline(page).filter(has_text="123").wait_for()

        return site.cost(apply)


def _exports(site: Site) -> Iterator[tuple[str, Cost]]:
    buttons = {"briefing": "Briefing", "GeoJSON": "GeoJSON", "export CSV": "CSV", "export an a-deck": "A-deck"}
    with site.browser.new_page() as page:
        page.goto(f"{site.address}/{_ONE}")
        page.locator(_THREATS).wait_for()
        browsing.press(page, "Export")
        page.get_by_role("button", name="A-deck").wait_for()
        for feature, button in buttons.items():
            yield feature, site.cost(partial(browsing.download, page, button))


def _board(site: Site, storms: int) -> Cost:
    """Until every card has its chance of gales."""
    with site.browser.new_page() as page:

        def visit() -> None:
            page.goto(f"{site.address}/board", wait_until="commit")
            page.locator(".cc-card").filter(has_not_text="Working it out").nth(storms - 1).wait_for(timeout=300_000)

        return site.cost(visit)


def _cycle(site: Site, files: Path, storms: int) -> Iterator[tuple[str, Cost]]:
    site.visit()
    with site.browser.new_page() as page:
        yield "upload and preview guidance", site.upload(page, sorted(files.iterdir()))
        yield "save guidance", site.save(page)
    yield "forecast one storm", site.visit(_ONE)
    yield "places and landfall", site.visit(_ONE, _THREATS)
    yield from _exports(site)
    yield "board", _board(site, storms)
    yield "My forecast", _my_forecast(site)
    yield "season report", site.visit("skill?score=season")


def shift_pages(inputs: Inputs) -> Iterator[Result]:
    """One server takes the upload, and then a new visitor opens each page."""
    with browsing.chromium() as browser:
        floor = bare_visit(browser, inputs.folder)
        for workload in inputs.workloads:
            files, port = inputs.operational_files(workload), serving.free_port()
            with inputs.empty_desk() as home, serving.dashboard(home, port) as server:
                for feature, cost in _cycle(Site(browser, server.pid, port), files, workload.storms):
                    yield Result(feature, "dashboard", workload.size, cost, BARE, floor)
