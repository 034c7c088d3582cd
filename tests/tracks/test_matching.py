import pandas as pd

import forecasting
from forecasting.tracks import matching
from tests.samples import adeck, bdeck, csv, fiji, fixes, text, track


def test_an_invest_its_storm_and_its_guidance_come_together():
    storm = track(12)
    found = fixes(text(bdeck(storm[:4], 96, "INVEST")), text(bdeck(storm[4:8])), text(adeck(storm[7:], basin="IO")))
    assert set(zip(found["storm"], found["name"], strict=True)) == {("SH072027", "Tessa")}
    assert len(found) == 8


def test_a_reused_invest_number_is_a_new_system():
    later, elsewhere = track(3, "2027-02-20"), track(3, "2027-02-21", lon=60)
    found = fixes(text("".join(bdeck(each, 96, "INVEST") for each in (track(3), later, elsewhere))))
    assert found.groupby("storm").size().tolist() == [3, 3, 3]


def test_two_numbered_storms_never_merge_however_close():
    assert fixes(text(bdeck(track(), 7)), text(bdeck(track(), 8)))["storm"].nunique() == 2


def test_tables_without_ids_join_by_place_and_not_by_file_name():
    storm = track().drop(columns="storm")
    assert fixes(csv(storm[:4], "a.csv"), csv(storm[4:], "b.csv"))["storm"].nunique() == 1
    assert fixes(csv(storm), csv(track(lon=60).drop(columns="storm")))["storm"].nunique() == 2


def test_agencies_share_a_storm_but_never_a_track():
    files = [text(bdeck(track(6))), text(fiji(track(8)))]
    latest = forecasting.read_tracks(files)
    assert (set(latest["storm"]), set(latest["agency"]), len(latest)) == ({"SH072027"}, {"FMS"}, 8)
    assert list(forecasting.read_tracks(files, agency="jtwc")["wind_kt"]) == list(track(6)["wind_kt"])


def test_lead_zero_stands_in_only_without_observations():
    run = text(adeck(track(12, wind_kt=20)[8:]))
    assert list(fixes(run)["wind_kt"]) == [60]
    both = fixes(text(bdeck(track())), run)
    pd.testing.assert_series_equal(both["wind_kt"], track()["wind_kt"])


def test_storms_that_cannot_join_are_not_compared(monkeypatch):
    """An ensemble's members are all about at once, and comparing each with each would take their number squared."""
    members = pd.concat([track(storm=f"member {number}") for number in range(30)])
    compared, measure = [], matching._evidence

    def recorded(*arguments):
        compared.append(1)
        return measure(*arguments)

    monkeypatch.setattr(matching, "_evidence", recorded)
    forecasting.import_files(members)
    assert forecasting.import_files(members).unchanged == len(members)
    assert sum(compared) == 30


def test_a_name_that_is_used_season_after_season_is_compared_only_with_its_neighbours(monkeypatch):
    compared, evidence = [], matching._evidence
    monkeypatch.setattr(matching, "_evidence", lambda *pair: compared.append(pair) or evidence(*pair))
    decks = [text(bdeck(track(2, f"{year}-01-24"))) for year in range(2030, 2070)]
    ten_days_on = text(bdeck(track(2, "2069-02-03"), 96))
    assert fixes(*decks, ten_days_on)["storm"].nunique() == 40
    assert len(compared) == 1
