import forecasting
from forecasting.downloads import terms
from tests import serving
from tests.browsing import expect, headline, press, visit


def fetch(page, what):
    page.get_by_role("textbox", name="What to fetch").fill(what)
    page.get_by_role("button", name="Fetch", exact=True).click()


def test_fetching_shows_terms_progress_and_outcomes_but_never_a_stale_preview(browser, served, home):
    port = serving.free_port()
    with serving.dashboard(home, port), visit(browser, f"http://127.0.0.1:{port}/add?way=Fetch") as page:
        expect(page.get_by_role("link", name="Read the terms")).to_have_attribute("href", terms.ADDRESS)
        assert not served.asked
        fetch(page, "")
        expect(page.get_by_text("There is no active storm")).to_be_visible()
        fetch(page, "SH012027")
        expect(headline(page)).to_contain_text("Ana")
        assert not any("FNV3" in path for _, path in served.asked)

        served.use("good", adeck=["silent"])
        page.get_by_text("I accept Google's terms").click()
        fetch(page, "SH072027")
        expect(page.get_by_text("6 of 7 feeds done")).to_be_visible()
        expect(headline(page)).to_have_count(0)
        press(page, "Go on with what has come")
        expect(page.get_by_text("SH072027 a-deck: failed").first).to_be_visible()
        press(page, "Save 1 storm")
        page.wait_for_url(lambda url: "/add" not in url)
    assert "FNV3" in set(forecasting.read_tracks(storm="Tessa")["aid"])
