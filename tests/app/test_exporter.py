import pandas as pd

from tests.browsing import download, expect, press, visit


def test_exports_follow_the_screen_and_keep_a_typed_atcf_number(browser, address):
    with visit(browser, f"{address}/?storm=2016041S14170&at=2016021806&unit=km/h&period=10-min") as page:
        press(page, "Export")
        number = page.get_by_label("ATCF number")
        number.fill("11")
        assert download(page, "A-deck").path().read_text().startswith("SH, 11,")
        page.keyboard.press("Escape")
        expect(number).to_have_count(0)
        press(page, "Export")
        expect(number).to_have_value("11")
        saved = download(page, "CSV")
        assert saved.suggested_filename == "cyclocast-Winston-2016021806-cmtl-kmh-10min.csv"
        assert pd.read_csv(saved.path())["present_wind_kmh_10min"].iloc[0] == 170.38
        page.screenshot(path="/tmp/watch_shot.png")
