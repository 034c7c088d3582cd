"""Every control can be reached by keyboard, every chart has words, and axe finds nothing serious."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests import touring
from tests.browsing import expect, headline

CONTROLS = "a[href], button, input, select, textarea, summary, canvas[tabindex='0'], [role=button], [role=slider]"
MOST_TABS = 150

# The arrow keys move within a group, so one stop in it is enough. Some buttons only repeat what a field's keys do.
UNREACHED = """controls => {
  const GROUP = "[role=radiogroup], [role=toolbar], [role=tablist], .stSelectbox, .stNumberInput, .stFileUploader";
  const isReached = (each) => window.reached.some((stop) => (each.closest(GROUP) ?? each).contains(stop));
  const isOffered = (each) => each.checkVisibility({ visibilityProperty: true }) && !each.disabled
    && !each.closest("[aria-hidden=true], [inert]");
  return controls.filter((each) => isOffered(each) && !isReached(each)).map((each) => each.outerHTML.slice(0, 200));
}"""
IS_BACK_AT_A_STOP = """() => {
  const stop = document.activeElement;
  const isBack = stop !== document.body && window.reached.slice(0, -1).includes(stop);
  window.reached.push(stop);
  return isBack;
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with touring.crowded_dashboard(browser, tmp_path_factory.mktemp("crowded")) as page:
        yield page


def serious(page):
    violations = Axe().run(page).response["violations"]
    grave = (each for each in violations if each["impact"] in ("serious", "critical"))
    return [f"{each['id']}: {node['html'][:150]} {node['failureSummary']}" for each in grave for node in each["nodes"]]


def unreached(page):
    page.evaluate("window.reached = []")
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if page.evaluate(IS_BACK_AT_A_STOP):
            break
    return page.locator(CONTROLS).evaluate_all(UNREACHED)


def charts_without_words(page):
    words = """plots => plots.map((plot) => plot.closest("[role=figure]")?.ariaLabel
      ?? plot.closest(".stElementContainer").previousElementSibling?.querySelector(".cc-unseen")?.textContent ?? "")"""
    return [each for each in page.locator(".js-plotly-plot").evaluate_all(words) if len(each.split()) < 5]


@pytest.mark.parametrize("title", touring.LANDMARKS)
def test_a_page_is_accessible_in_both_themes(page, title):
    touring.open_page(page, title)
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        touring.settle(page)
        assert serious(page) == [], theme
    assert charts_without_words(page) == []
    assert unreached(page) == []


def test_the_keyboard_opens_a_storm_from_the_storms_page(page):
    touring.open_page(page, "Storms")
    page.get_by_role("combobox", name="Open").press_sequentially("Tessa (")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("Tessa")


def test_the_briefing_is_accessible(browser, page):
    with touring.briefing(browser, page) as paper:
        assert serious(paper) == charts_without_words(paper) == unreached(paper) == []


def test_each_check_finds_a_planted_fault(browser):
    with browser.new_page() as page:
        page.set_content(
            "<html lang=en><title>Planted</title>"
            "<button>Save</button><span role=button>Issue</span><p class=cc-note style='color: #ccc'>Faint</p>"
            "<div class=js-plotly-plot role=figure aria-label=Chart></div>"
        )
        assert [fault.split(":")[0] for fault in serious(page)] == ["color-contrast"]
        assert unreached(page) == ['<span role="button">Issue</span>']
        assert charts_without_words(page) == ["Chart"]
