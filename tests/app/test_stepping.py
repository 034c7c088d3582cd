"""Stepping in the browser, and the server following it."""

import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

import forecasting
from app.snapshots.case import Case
from app.stepping import delivery
from app.stepping.frames import Reel
from forecasting.api.browsing import Recipe, Trial
from forecasting.support.errors import InputError
from forecasting.threats import own_places
from tests import samples, serving
from tests.app.test_pages import KNOTS, case, html, page
from tests.browsing import download, expect, headline, press, visit

STORM = "SH072027"
# All in one task, so the server cannot have heard of the step. It opens the menu, or looks at the one that is open.
STEP_AND_EXPORT = """async () => {
    const button = name => [...document.querySelectorAll("button")].find(each => each.textContent.includes(name));
    const slider = document.querySelector(".cc-controls input");
    slider.stepDown();
    slider.dispatchEvent(new Event("input"));
    if (!button("Issue")) return button("Export").click();
    return getComputedStyle(button("Issue")).visibility;
}"""
# A request takes an id just before it is sent, so a click that is queued then comes before Streamlit's next message.
CLICK_WITH_A_REQUEST = """{
    const random = Math.random;
    Math.random = () => {
        const button = [...document.querySelectorAll("button")].find(each => each.textContent.includes("LABEL"));
        if (button && /at ask /.test(new Error().stack)) {
            Math.random = random;
            queueMicrotask(() => button.click());
        }
        return random();
    };
}"""
SCRUB = """async slider => {
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    const numbers = [...document.querySelectorAll(".cc-tile, .cc-table, .js-plotly-plot")];
    const isShown = each => each.checkVisibility({visibilityProperty: true});
    return [document.querySelector(".cc-loading").textContent, numbers.filter(isShown).length];
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("home"), serving.free_port()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CYCLOCAST_HOME", str(home))
        forecasting.import_files(samples.text(samples.bdeck(samples.track(5))))
    with serving.dashboard(home, port):
        yield home, f"http://127.0.0.1:{port}"


def named_start(tab):
    return parse_qs(urlsplit(tab.url).query)["at"][0]


@pytest.mark.parametrize(
    "written", ["2016-02-19T06:00:00Z", "2016021906", "2016-02-19 06:00", "2016-02-19T18:00:00 12:00"]
)
def test_the_address_takes_a_time_in_any_usual_form(written):
    test = page("forecast", storm="Winston", at=written)
    assert "19 Feb 2016 06Z" in html(test) and not test.toast


@pytest.mark.parametrize(
    ("written", "said", "shown"),
    [("soon", "not understood", "18 Feb 2016 06Z"), ("2016-02-19T08:00Z", "no fix at", "19 Feb 2016 06Z")],
)
def test_a_time_that_is_no_start_is_refused_aloud(written, said, shown):
    test = page("forecast", storm="Winston", at=written)
    assert said in test.toast[0].value and shown in test.toast[0].value and shown in html(test)


def test_a_link_reopens_its_forecast_and_makes_a_newer_fix_plain():
    forecasting.import_files(samples.track(4))
    link = dict((first := page("forecast")).query_params)
    assert not first.warning
    forecasting.import_files(samples.track(5))
    test = page("forecast", **link)
    assert "24 Jan 2027 18Z" in html(test) and "newer fix, at 25 Jan 00Z" in test.warning[0].value
    next(button for button in test.button if button.label == "Go to the latest").click().run()
    assert "25 Jan 2027 00Z" in html(test) and not test.warning


def test_frames_are_shared_until_something_that_they_show_changes():
    shown = case(samples.csv(samples.track(3)))
    reel, stepped = Reel(shown, KNOTS), Reel(Case(shown.storm, 1), KNOTS)
    assert stepped.edition == reel.edition and stepped.frame(2) is reel.frame(2)
    others = [
        Reel(shown, replace(KNOTS, unit="km/h")),
        Reel(replace(shown, recipe=Recipe("cliper")), KNOTS),
        Reel(shown, KNOTS, Trial(90)),
        Reel(case(samples.csv(samples.track(3, wind_kt=50))), KNOTS),
    ]
    assert all(other.frame(2) != reel.frame(2) for other in others)
    assert others[2].frame(1) is reel.frame(1)
    own_places.add_place("Buoy", -13, 178)
    others += [Reel(shown, KNOTS), Reel(shown, KNOTS, drafts="a draft")]
    assert "Buoy" in others[-2].frame(2).html["places"]
    assert len({each.edition for each in (reel, *others)}) == 7


def test_the_first_chart_waits_for_no_threats_and_says_that_they_are_coming():
    forecasting.import_files(samples.track(4))
    test = page("forecast", is_first_chart=True)
    assert "45 <small>kt" in html(test) and "Working out landfall" in html(test) and "Landfall within" not in html(test)
    assert "Landfall within" in html(test.run()) and "Working out" not in html(test)
    assert "Landfall within" in html(page("forecast", is_first_chart=True))


def test_a_neighbour_that_cannot_be_forecast_does_not_break_the_start_on_screen():
    def drafted(neighbour):
        raise InputError("The desk is locked.")

    reel = Reel(case(samples.csv(samples.track(2))), KNOTS, drafted=drafted)
    assert delivery._batch(reel, ["1999-01-01T00:00Z", "2027-01-24T00:00Z"]) == {"2027-01-24T00:00Z": None}


def test_keys_and_play_step_and_leave_the_history_alone(browser, server):
    with visit(browser, f"{server[1]}/?storm={STORM}") as tab:
        expect(tab.locator(".js-plotly-plot")).to_have_count(2)
        assert named_start(tab) == "2027-01-25T00:00Z"
        entries = tab.evaluate("history.length")
        for _ in range(2):
            tab.keyboard.press("ArrowLeft")
        expect(headline(tab)).to_contain_text("24 Jan 2027 12Z")
        expect(tab).to_have_url(re.compile("T12"))
        tab.get_by_role("combobox", name="Storm").fill("Ya")
        expect(tab.get_by_role("option").first).to_be_visible()
        tab.keyboard.press("ArrowLeft")
        tab.keyboard.press("Escape")
        press(tab, "Units")
        for choice in ("km/h", "10-min"):
            tab.get_by_test_id("stPopoverBody").get_by_text(choice, exact=True).click()
            expect(headline(tab)).to_contain_text(choice)
        tab.keyboard.press("ArrowLeft")
        tab.keyboard.press("Escape")
        expect(tab.get_by_role("slider")).to_have_attribute("aria-valuetext", "24 Jan 12Z")
        press(tab, "Play")
        expect(headline(tab)).to_contain_text(re.compile("25 Jan 2027 00Z.*km/h"))
        expect(tab.get_by_role("button", name="Play")).to_be_visible()
        expect(tab).to_have_url(re.compile("25T00"))
        assert tab.evaluate("history.length") == entries


def test_export_and_issue_act_on_the_start_on_screen_however_soon_after_a_step(browser, server, monkeypatch):
    monkeypatch.setenv("CYCLOCAST_HOME", str(server[0]))
    with visit(browser, f"{server[1]}/?storm={STORM}") as tab:
        expect(headline(tab)).to_contain_text("50 kt")
        tab.evaluate(STEP_AND_EXPORT)
        assert set(pd.read_csv(download(tab, "CSV").path())["base_time"]) == {"2027-01-24T18:00:00Z"}
        assert tab.evaluate(STEP_AND_EXPORT) == "hidden"
        press(tab, "Issue to the desk")
        expect(tab.get_by_text("Cascade issued at")).to_be_visible()
        expect(headline(tab)).to_contain_text("24 Jan 2027 12Z")
    assert forecasting.issued(STORM)["base_time"].item() == pd.Timestamp("2027-01-24T12:00Z")


def test_typing_is_kept_through_a_step_and_a_change_of_unit(browser, server):
    with visit(browser, f"{server[1]}/?storm={STORM}&mine=1") as tab:
        tab.get_by_label("+24 h").fill("100")
        press(tab, "Earlier")
        expect(tab.get_by_label("+24 h · 25 Jan 18Z")).to_have_value("")
        press(tab, "Later")
        tab.get_by_label("+48 h · 27 Jan 00Z").fill("50")
        press(tab, "Units")
        tab.get_by_test_id("stPopoverBody").get_by_text("km/h", exact=True).click()
        expect(headline(tab)).to_contain_text("km/h")
        for label, km_h in (("+24 h", "185"), ("+48 h", "93")):
            expect(tab.get_by_label(label).and_(tab.get_by_placeholder("km/h"))).to_have_value(km_h)


@pytest.mark.parametrize(("clicked", "opened"), [("Export", "CSV"), ("Add fix", "Save fix")])
def test_a_click_that_joins_a_request_for_frames_is_not_lost(browser, server, clicked, opened):
    with visit(browser, "about:blank", also=[urlsplit(server[1]).netloc]) as tab:
        tab.add_init_script(CLICK_WITH_A_REQUEST.replace("LABEL", clicked))
        tab.goto(f"{server[1]}/?storm={STORM}")
        expect(tab.get_by_role("button", name=opened)).to_be_visible()


def test_a_start_that_is_not_held_shows_no_numbers_and_play_ends_with_its_storm(browser, server):
    with visit(browser, f"{server[1]}/?storm=Winston") as tab:
        expect(tab.locator(".js-plotly-plot")).to_have_count(2)
        words, numbers_shown = tab.get_by_role("slider").evaluate(SCRUB)
        assert words.startswith("Loading the forecast from") and numbers_shown == 0
        expect(headline(tab)).to_contain_text(words.split("from ")[1].replace(" Feb ", " Feb 2016 ").rstrip("…"))
        press(tab, "Play")
        tab.get_by_role("combobox", name="Storm").fill("Tessa")
        tab.keyboard.press("Enter")
        expect(headline(tab)).to_contain_text(re.compile("Tessa.*25 Jan 2027 00Z"))
        expect(tab.get_by_role("button", name="Play")).to_be_visible()
        tab.keyboard.press("ArrowLeft")  # The list of storms still has the focus.
        expect(headline(tab)).to_contain_text(re.compile("Tessa.*24 Jan 2027 18Z"))
        tab.go_back()
        expect(headline(tab)).to_contain_text("Winston")
        expect(tab.get_by_role("combobox", name="Storm")).to_have_value(re.compile("Winston"))
        tab.go_forward()
        expect(headline(tab)).to_contain_text("Tessa")


def test_the_charts_follow_the_theme(browser, server):
    with visit(browser, f"{server[1]}/?storm={STORM}") as tab:
        tick = tab.locator(".ytick text").first
        expect(tick).to_be_visible()
        on_light = tick.evaluate("tick => getComputedStyle(tick).fill")
        tab.emulate_media(color_scheme="dark")
        expect(tick).not_to_have_css("fill", on_light)
