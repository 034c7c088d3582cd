"""The board of live storms, the page that the dashboard opens on, and the picker's list."""

import pandas as pd
from playwright.sync_api import expect

import forecasting
from app.parts.choosing import storm_list
from tests import serving
from tests.app.test_pages import html, page
from tests.browsing import headline, press, visit
from tests.desk.helpers import save
from tests.samples import bdeck, text, track

HOUR = pd.Timedelta(hours=1)


def recent(storm, lon, wind_kt=30, cycles_ago=0):
    last = pd.Timestamp.now("UTC").floor("6h") - 6 * cycles_ago * HOUR
    return track(4, last - 18 * HOUR, storm, lon, wind_kt)


def test_cards_are_in_the_viewers_units_keep_names_as_text_and_mark_a_stale_fix():
    save(recent("<i>Oma</i>", 80, 85), recent("Late", 60, cycles_ago=2))
    shown = html(page("board", unit="km/h"))
    assert "<b>185 <small>km/h, 1-min" in shown and "▲ Up 18 km/h in 12 h" in shown
    assert "&lt;i&gt;Oma" in shown and "<i>" not in shown
    assert shown.count("· stale") == 1 and shown.index("· stale") > shown.index("Late")
    assert "Working it out" not in shown and "Replay" not in shown


def test_a_replay_counts_ages_from_its_newest_fix():
    save(track(4, "2026-01-10", "A", 80), track(3, "2026-01-10", "B", 60))
    shown = html(page("board"))
    assert "Replay: ages count from the newest fix, 10 Jan 2026 18Z" in shown
    assert "10 Jan 12Z · 6 h old" in shown and "· stale" not in shown


def test_a_card_marks_a_fix_in_the_future_and_the_others_keep_their_ages():
    save(recent("A", 80), recent("Misdated", 60, cycles_ago=-8))
    shown = html(page("board"))
    assert shown.count("in the future: check the date</strong>") == 1 and " h ago" in shown


def test_a_card_follows_the_offices_places_and_a_draft():
    save(recent("A", 80, 85))
    assert "at every listed place" in html(page("board"))
    forecasting.add_place("Rig", -13.6, 83.2)
    assert "at Rig" in html(page("board"))
    forecasting.my_forecast(storm="A", winds={24: 110}, draft=True)
    assert ">Drafted<" in html(page("board"))


def test_the_list_has_every_storm_with_the_live_ones_first():
    save(text(bdeck(track(4, "2025-03-01")), "bsh072025.dat"), recent("Oma", 80))
    labels, season = storm_list.current().labels, forecasting.live_storms()["season"].item()
    assert list(labels.values())[:2] == [f"Oma {season} · live", "Tessa 2025 · desk · SH072025"]
    assert set(labels) == set(forecasting.storms()["storm"])


def test_with_no_live_storm_the_latest_real_time_one_opens_and_never_an_old_best_track():
    save(track(4, "1987-02-01", "Old", 100), final=True)
    assert storm_list.current().default == storm_list.FAMOUS
    save(track(4, "2025-03-01", "Last"), track(4, "2023-03-01", "Earlier"))
    forecasting.close("Last")
    assert (storm_list.current().default, storm_list.current().live_count) == ("Last", 0)


def test_a_shift_begins_on_the_board_which_follows_the_desk(browser, home):
    save(recent("Oma", 80, 85), recent("Pola", 90))
    port = serving.free_port()
    with serving.dashboard(home, port), visit(browser, f"http://127.0.0.1:{port}") as tab:
        names = tab.locator(".cc-card h2")
        expect(names).to_have_text(["Oma", "Pola"])
        save(recent("Rita", 70, 120))
        expect(names).to_have_text(["Rita", "Oma", "Pola"])
        tab.keyboard.press("2")
        expect(headline(tab)).to_contain_text("Oma")
        press(tab, "Manage")
        press(tab, "Close this storm")
        expect(tab.get_by_text("This storm is closed")).to_be_visible()
        press(tab, "‹ Board")
        expect(names).to_have_text(["Rita", "Pola"])
        tab.locator("[class*=st-key-card-]").last.click()
        expect(headline(tab)).to_contain_text("Pola")
        tab.reload()
        expect(headline(tab)).to_contain_text("Pola")
