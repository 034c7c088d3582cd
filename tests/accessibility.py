"""Checks that a page can be used without sight or without a mouse. Each gives the faults that it finds."""

from axe_playwright_python.sync_playwright import Axe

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
