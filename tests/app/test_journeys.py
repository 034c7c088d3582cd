import re

import pandas as pd
import pytest

import forecasting
from tests import samples, serving
from tests.browsing import download, expect, headline, press, save_fix, turn_to, upload, visit

HOSTILE = "![x](http://127.0.0.1:9/x)"
CLIPPED_TABLES = "all => all.filter(box => box.scrollWidth > box.clientWidth).length"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    port = serving.free_port()
    with serving.dashboard(tmp_path_factory.mktemp("home"), port):
        yield f"http://127.0.0.1:{port}"


def test_browse_and_replay_a_storm(browser, address):
    with visit(browser, f"{address}/storms?search=yasi 2011") as page:
        expect(page.get_by_text("1 storm. Click")).to_be_visible()
        page.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 50}, delay=100)
        expect(headline(page)).to_contain_text("Yasi")
        page.get_by_role("slider").press("Home")
        expect(headline(page)).to_contain_text("the 2-fix cascade starts")
        press(page, "Later")
        expect(headline(page)).to_contain_text("2 fixes")
        press(page, "Play")
        expect(headline(page)).to_contain_text("5 fixes")
        press(page, "Pause")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        turn_to(page, "Compare")
        expect(page.get_by_text("Every subtask from")).to_contain_text("2011")
        expect(page.locator(".js-plotly-plot")).to_have_count(3)


def test_a_phone_stacks_the_tables(browser, address):
    with visit(browser, f"{address}/?storm=Winston") as page:
        page.set_viewport_size({"width": 390, "height": 800})
        page.reload()
        expect(page.locator(".js-plotly-plot")).to_have_count(2)
        drivers, similar = (table.bounding_box() for table in page.locator(".cc-pair > *").all())
        assert similar["y"] >= drivers["y"] + drivers["height"]


def test_a_briefing_cuts_off_no_digit(browser, address):
    with visit(browser, f"{address}/?storm=Helinda&unit=km/h&period=10-min") as page:
        press(page, "Export")
        html = download(page, "Briefing").path().read_bytes()
    with serving.web_server(lambda _: html) as elsewhere, visit(browser, elsewhere) as page:
        expect(page.locator(".js-plotly-plot")).to_have_count(2)
        assert page.locator(".cc-scroll").evaluate_all(CLIPPED_TABLES) == 0


def test_exports_follow_the_screen_and_keep_a_typed_atcf_number(browser, address):
    link = f"{address}/?storm=2016041S14170&at=2016021806&unit=km/h&period=10-min"
    with visit(browser, link) as page:
        press(page, "Export")
        number = page.get_by_label("ATCF number")
        for typed in ("12", "11", "11"):
            number.fill(typed)
            assert download(page, "A-deck").path().read_text().startswith(f"SH, {typed},")
        page.keyboard.press("Escape")
        expect(number).to_have_count(0)
        press(page, "Export")
        expect(number).to_have_value("11")
        saved = download(page, "CSV")
        assert saved.suggested_filename == "cyclocast-Winston-2016021806-cmtl-kmh-10min.csv"
        assert pd.read_csv(saved.path())["present_wind_kmh_10min"].iloc[0] == 170.38


def test_upload_a_bdeck_and_see_its_forecast(browser, address):
    deck = samples.bdeck(samples.track(5, lon=70))
    peak_kt = forecasting.forecast(samples.text(deck))["wind_kt"].max()
    with visit(browser, f"{address}/add") as page:
        upload(page, "bsh072027.dat", deck)
        expect(headline(page)).to_contain_text("the 7-fix cascade starts at 12Z")
        expect(headline(page).locator("b").nth(2)).to_have_text(f"{peak_kt:.0f} kt, 1-min")
        expect(page.locator(".js-plotly-plot text", has_text=re.compile(r"Cascade\s*median"))).to_be_visible()


def test_upload_a_fiji_file_add_a_fix_export_and_find_it_again(browser, address):
    with visit(browser, f"{address}/add") as page:
        upload(page, "fiji.csv", samples.fiji(samples.track(6), name=HOSTILE))
        expect(page.get_by_text("dividing by 0.92")).to_be_visible()
        press(page, "to the desk")
        press(page, "Add fix")
        save_fix(page, Latitude="14.4S", Longitude="179.2W", Wind=72, **{"Shear (kt)": 12, "Shear blows from": "NW"})
        expect(page.get_by_text("Added the fix")).to_contain_text("Shear: 12 kt from 315°.")
        expect(headline(page)).to_contain_text(re.compile(f"{re.escape(HOSTILE)}.*72 kt.*7 fixes"))
        press(page, "Export")
        table = pd.read_csv(download(page, "CSV").path())
        assert (len(table), set(table["base_time"])) == (20, {"2027-01-25T12:00:00Z"})
        briefing = download(page, "Briefing")
        assert re.fullmatch(r"[\w-]+\.html", briefing.suggested_filename)
        html = briefing.path().read_bytes()
        press(page, "Issue to the desk")
        expect(page.get_by_text("Cascade issued at")).to_be_visible()
        page.reload()
        expect(headline(page)).to_contain_text("72 kt")
        for name in ("Compare", "Storms"):
            turn_to(page, name)
            expect(page.get_by_text("Every subtask" if name == "Compare" else "Click a row")).to_be_visible()

    with visit(browser, address) as page:
        expect(headline(page)).to_contain_text(HOSTILE)
    with serving.web_server(lambda _: html) as elsewhere, visit(browser, elsewhere) as page:
        expect(page.locator("h1")).to_contain_text(HOSTILE)
        expect(page.locator(".js-plotly-plot")).to_have_count(2)


def test_a_bad_file_with_a_hostile_heading_gets_a_plain_message(browser, address):
    with visit(browser, f"{address}/add") as page:
        upload(page, "a_b_c.csv", f"time,lat,{HOSTILE},<b>x</b>\n1,2,3,4")
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text(
            re.compile(r"a_b_c\.csv.*no wind column.*!\[x\].*<b>x</b>")
        )


class SlowLink:
    """Between a page and its server. While it is stalled, what the server sends is held back."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/stream", self._connect)
        page.reload()

    def _connect(self, browser_end):
        self.send = browser_end.send
        browser_end.connect_to_server().on_message(
            lambda message: self.send(message) if self.held is None else self.held.append(message)
        )

    def stall(self):
        self.held = []

    def wait_for(self, text):
        for _ in range(600):
            if any(text.encode() in message for message in self.held):
                return
            self.page.wait_for_timeout(50)
        pytest.fail(f"The server never sent {text!r}.")

    def recover(self):
        held, self.held = self.held, None
        for message in held:
            self.send(message)


def test_a_second_click_over_a_slow_link_does_not_undo_the_first(browser, address):
    with visit(browser, f"{address}/?storm=Winston") as page:
        link = SlowLink(page)
        expect(headline(page)).to_contain_text("Winston")
        page.get_by_role("combobox", name="Storm").fill("Yasi 2011")
        link.stall()
        page.get_by_role("option").first.click()
        link.wait_for("storm=2011")
        press(page, "Export")
        link.wait_for("Briefing")
        link.recover()
        expect(page.get_by_role("button", name="Briefing")).to_be_visible()
        expect(headline(page)).to_contain_text("Yasi", timeout=10_000)
        assert "storm=2011" in page.url
