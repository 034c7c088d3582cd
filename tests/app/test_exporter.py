import pandas as pd

from tests import serving
from tests.browsing import download, expect, press, visit


def test_exports_follow_the_screen_and_keep_a_typed_atcf_number(browser, home):
    port = serving.free_port()
    address = f"http://127.0.0.1:{port}/?storm=2016041S14170&at=2016021806&unit=km/h&period=10-min"
    with serving.dashboard(home, port), visit(browser, address) as page:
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
