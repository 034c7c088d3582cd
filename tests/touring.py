"""A visit to every page of a dashboard whose desk holds a crowded storm."""

from contextlib import contextmanager

import pytest

import forecasting
from app.shell.pages import PAGES
from tests import crowded, serving
from tests.browsing import download, expect, press, visit

# The longest unit, with 10-minute winds, and the scale with the longest names.
ADDRESS = "?storm=Tessa&unit=km/h&period=10-min&scale=South-West+Indian&with=hlnet,enn,cliper,levels"
LANDMARKS = {
    "Board": "text=Marie-Claire",
    "Forecast": ".cc-places",
    "Compare": "text=Error at +24 h",
    "Storms": ".cc-key",
    "Add a storm": "text=Several files on one storm",
    "Skill": ".main-svg",
}
"""What shows that each page has come."""
assert list(LANDMARKS) == list(PAGES.values())

# Resolves once the server is idle, every plot fills its place, and nothing has moved or faded for a few frames.
_SETTLED = """async () => {
  const shape = () => JSON.stringify([...document.querySelectorAll(".main-svg, text, .stElementContainer")].map(
    (each) => each.getBoundingClientRect()));
  const isSized = (plot) => !plot.checkVisibility() || Math.abs(plot._fullLayout?.width - plot.clientWidth) < 2;
  const isBusy = () => document.querySelector("[data-test-script-state=running], [data-testid=stSkeleton], .cc-waiting")
    || ![...document.querySelectorAll(".js-plotly-plot")].every(isSized)
    || [...document.querySelectorAll(".stPlotlyChart")].some((chart) => !chart.querySelector(".main-svg"))
    || document.getAnimations().some((each) => each instanceof CSSTransition);
  const deadline = performance.now() + 30000;
  for (let calm = 0, last = ""; calm < 3; ) {
    if (performance.now() > deadline) throw new Error("The page did not settle.");
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 50));
    const now = shape();
    [calm, last] = [now === last && !isBusy() ? calm + 1 : 0, now];
  }
}"""


def settle(page):
    page.evaluate(_SETTLED)


def resize(page, width_px):
    page.set_viewport_size({"width": width_px, "height": 900})
    page.get_by_test_id("stMain").evaluate_all("all => all.forEach((each) => each.scrollTo(0, 0))")
    settle(page)


@contextmanager
def crowded_dashboard(browser, home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CYCLOCAST_HOME", str(home))
        forecasting.import_files([*crowded.files(), crowded.neighbour()])
    port = serving.free_port()
    with serving.dashboard(home, port), visit(browser, f"http://127.0.0.1:{port}/{ADDRESS}") as page:
        expect(page.locator(LANDMARKS["Forecast"])).to_be_visible()
        yield page


def open_page(page, title):
    resize(page, 1366)
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.locator(LANDMARKS[title]).first).to_be_visible()
    page.mouse.move(0, 0)
    settle(page)


@contextmanager
def briefing(browser, page):
    """The crowded storm's briefing, as it is exported, in a page of its own."""
    open_page(page, "Forecast")
    press(page, "Export")
    html = download(page, "Briefing").path().read_bytes()
    page.keyboard.press("Escape")
    with serving.web_server(lambda _: html) as address, visit(browser, address) as paper:
        expect(paper.locator(".js-plotly-plot")).to_have_count(2)
        settle(paper)
        yield paper
