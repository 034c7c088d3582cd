"""A tour of every page: no label is cut off or overprinted, nothing scrolls sideways, and all is accessible."""

from pathlib import Path

import pytest
from plotly.offline import get_plotlyjs

from tests import crowded, touring
from tests.accessibility import charts_without_words, serious, unreached
from tests.browsing import expect, headline

WIDTHS_PX = (390, 820, 1366, 1920)
A4_PX = 733
"""Within the briefing's margins."""
FAULTS = (Path(touring.__file__).parent / "legibility.js").read_text()


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with touring.crowded_dashboard(browser, tmp_path_factory.mktemp("crowded")) as page:
        yield page


def faults_by_width(page, widths_px=WIDTHS_PX):
    found = {}
    for width_px in widths_px:
        touring.resize(page, width_px)
        found[width_px] = page.evaluate(FAULTS)
    return [f"{width_px} px, {fault}" for width_px, faults in found.items() for fault in faults]


def access_faults_by_theme(page):
    faults = []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        touring.settle(page)
        faults += [f"{theme}, {fault}" for fault in serious(page)]
    return faults


@pytest.mark.parametrize("title", touring.LANDMARKS)
def test_a_page_is_accessible_in_both_themes_and_legible_at_every_width(page, title):
    touring.open_page(page, title)
    assert access_faults_by_theme(page) == []
    assert charts_without_words(page) == []
    assert unreached(page) == []
    page.evaluate("document.activeElement.blur()")  # A control with the focus may show a tooltip.
    page.locator(".cc-places details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert faults_by_width(page) == []


def test_the_keyboard_opens_a_storm_from_the_storms_page(page):
    touring.open_page(page, "Storms")
    page.get_by_role("combobox", name="Open").press_sequentially("Tessa (")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("Tessa")


def test_the_briefing_is_accessible_and_legible_on_screen_and_on_paper_in_a_wide_font(browser, page):
    with touring.briefing(browser, page) as paper:
        assert serious(paper) == charts_without_words(paper) == unreached(paper) == []
        paper.add_style_tag(content="* { font-family: 'DejaVu Sans', Verdana !important; }")
        expect(paper.locator(".annotation-text", has_text="JTWC")).to_be_visible()
        assert faults_by_width(paper) == []
        touring.resize(paper, 1366)
        paper.emulate_media(media="print")
        assert faults_by_width(paper, (A4_PX, *WIDTHS_PX[1:])) == []


def test_pointing_at_a_quiet_line_names_it(page):
    touring.open_page(page, "Forecast")
    plot = page.locator(".js-plotly-plot").first
    extreme = """(plot, name) => {
      const trace = plot._fullData.find((each) => each.name === name), { xaxis, yaxis } = plot._fullLayout;
      const at = trace.y.indexOf(Math.min(...trace.y.filter((y, at) => y && trace.x[at] === trace.x[6])));
      const point = { x: xaxis._offset + xaxis.d2p(trace.x[at]), y: yaxis._offset + yaxis.d2p(trace.y[at]) };
      return [point, trace.meta[0] + trace.hovertext[at], new Set(trace.hovertext).size];
    }"""
    for trace, lines in (("Members", crowded.MEMBERS), ("Other aids", len(crowded.AIDS) + 1 - 5)):
        point, name, named = plot.evaluate(extreme, trace)
        plot.hover(position=point)
        expect(plot.locator(".hovertext")).to_contain_text(name)
        assert named == lines


def test_the_maps_key_takes_one_row_on_a_laptop(page):
    touring.open_page(page, "Forecast")
    assert len({entry.bounding_box()["y"] for entry in page.locator(".cc-map .cc-key span").all()}) == 1


def test_a_swipe_on_a_chart_scrolls_a_phone(page):
    touring.open_page(page, "Forecast")
    touring.resize(page, 390)
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for plot in page.locator(".js-plotly-plot").all():
        plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
        top = plot.bounding_box()["y"]
        for kind, y in (("touchStart", 300), *(("touchMove", y) for y in range(280, 100, -20)), ("touchEnd", None)):
            points = [{"x": 150, "y": top + y}] if y else []
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touring.settle(page)
        assert plot.bounding_box()["y"] < top - 100
    device.detach()


NARROW = "<p style='width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis'>Vanua Levu</p>"
CUT_BY_AXES = "Plotly.newPlot(plot, [{x: [1], y: [1], mode: 'text', text: ['Vanua Levu']}], {xaxis: {range: [0, 1]}})"
UNDER_A_STORM = """Plotly.newPlot(plot, [
  {x: [1, 2, 3], y: [1, 2, 1], mode: 'text', text: ['Cat 1', 'Cat 2', 'Cat 3']},
  {x: [1], y: [1], mode: 'markers'}, {x: [1, 3], y: [2, 2], mode: 'lines'}], {xaxis: {range: [0, 4]}})"""
PLOT = f"<div id=plot></div><script>{get_plotlyjs()}</script>"
PLANTED = {
    "sound": ("<p>Suva</p><svg><text y=20>Nadi</text><text y=40>Apia</text></svg>", []),
    "html cut short": (NARROW, ["clipped: Vanua Levu"]),
    "in a shadow root": (f"<div><template shadowrootmode=open>{NARROW}</template></div>", ["clipped: Vanua Levu"]),
    "svg cut off": ("<svg width=40><text y=20>Vanua Levu</text></svg>", ["clipped: Vanua Levu"]),
    "cut by axes": (f"{PLOT}<script>{CUT_BY_AXES}</script>", ["clipped: Vanua Levu"]),
    "under a storm": (f"{PLOT}<script>{UNDER_A_STORM}</script>", ["overprinted: Cat 1", "overprinted: Cat 2"]),
    "svg overprinted": ("<svg><text y=20>Nadi</text><text y=25>Apia</text></svg>", ["overlapping: Nadi | Apia"]),
    "html overprinted": ("<p>Nadi</p><p style='margin-top: -30px'>Apia</p>", ["overlapping: Nadi | Apia"]),
    "wide page": ("<p style='width: 2000px'>Suva</p>", ["sideways: html with Suva"]),
    "wide box": ("<div style='overflow: auto'><p style='width: 2000px'>Suva</p></div>", ["sideways: div with Suva"]),
}


@pytest.mark.parametrize("name", PLANTED)
def test_each_check_of_legibility_finds_a_planted_fault(browser, name):
    html, expected = PLANTED[name]
    with browser.new_page() as page:
        page.set_content(f"<!doctype html>{html}")
        assert page.evaluate(FAULTS) == expected


def test_each_check_of_access_finds_a_planted_fault(browser):
    with browser.new_page() as page:
        page.set_content(
            "<html lang=en><title>Planted</title>"
            "<button>Save</button><span role=button>Issue</span><p class=cc-note style='color: #ccc'>Faint</p>"
            "<div class=js-plotly-plot role=figure aria-label=Chart></div>"
        )
        assert [fault.split(":")[0] for fault in serious(page)] == ["color-contrast"]
        assert unreached(page) == ['<span role="button">Issue</span>']
        assert charts_without_words(page) == ["Chart"]
