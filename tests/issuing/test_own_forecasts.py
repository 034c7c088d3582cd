import numpy as np
import pytest

import forecasting
from forecasting.api import own_forecast as own
from forecasting.api import preparing
from forecasting.desk import catalogue, stored_tracks
from forecasting.desk.database import Desk
from forecasting.issuing import drafts
from forecasting.own_forecast.forecast import own_forecast
from forecasting.own_forecast.judgement import Judgement, Wind
from forecasting.products import adeck as decks
from forecasting.support.errors import InputError
from tests.desk.helpers import STORM, at, deck, save
from tests.samples import adeck, text, track

KM_H = forecasting.ReadOptions(unit="km/h", ten_minute=True)


@pytest.fixture(autouse=True)
def tessa(home):
    save(deck(track(4)), text(adeck(track(12, wind_kt=20)[3:])))


def drafted(storm=STORM):
    kept = drafts.drafts(Desk(), catalogue.on_desk(Desk(), storm))
    return {time: ([wind.value for wind in each.content.judgement.winds], each.author) for time, each in kept.items()}


def draft(wind_kt, storm=STORM, lead_h=24, author="", **more):
    return own.my_forecast(storm=storm, winds={lead_h: wind_kt}, draft=True, author=author, **more)


def test_a_draft_is_kept_with_its_author_and_can_be_added_to_discarded_and_brought_back():
    draft(185, options=KM_H, author="ana")
    draft(90, lead_h=48, author="ben")
    assert drafted() == {at(3): ([185, 90], "ben")}
    discarded = own.discard_draft(STORM)
    assert drafted() == {}
    forecasting.undo(discarded.number)
    assert own.my_forecast(storm=STORM, draft=True)["given_unit"].dropna().tolist() == ["km/h", "kt"]
    assert drafted() == {at(3): ([185, 90], "ben")}


def test_a_refused_value_leaves_the_draft_as_it_was():
    draft(70)
    with pytest.raises(InputError, match="the most is"):
        draft(700)
    assert drafted() == {at(3): ([70], "")}


def test_two_people_do_not_overwrite_each_other():
    kept, start = (
        catalogue.on_desk(Desk(), STORM),
        preparing.find_starts(stored_tracks.desk_tracks(Desk()), None, False),
    )
    mine = own_forecast(start, Judgement((Wind(24, 60),)), 0.92)
    draft(70, author="ana")
    with pytest.raises(drafts.OvertakenError, match="ana saved") as refusal:
        drafts.save(Desk(), kept.key, mine, None, "ben")
    assert drafted() == {at(3): ([70], "ana")}
    drafts.save(Desk(), kept.key, mine, refusal.value.theirs, "ben")
    assert drafted() == {at(3): ([60], "ben")}


def test_a_new_fix_leaves_the_draft_to_be_carried_forward():
    draft(70)
    save(deck(track(6)))
    own.my_forecast(storm=STORM, start_from="draft", draft=True, author="")
    assert drafted() == {at(3): ([70], ""), at(5): ([70], "")}
    assert own.my_forecast(storm=STORM, draft=True).set_index("lead_h")["wind_kt"][12] == 70


def test_drafts_follow_splits_merges_removal_and_backups(tmp_path):
    draft(50, at=at(1))
    draft(70)
    both = drafted()
    split = forecasting.split(STORM, "Urmil", at=at(2))
    assert (list(drafted()), list(drafted("Urmil"))) == ([at(1)], [at(3)])
    merge = forecasting.merge("Urmil", STORM)
    assert drafted() == both
    forecasting.undo(merge.number)
    forecasting.undo(split.number)
    own.aid_name("VMGD")
    forecasting.back_up(tmp_path / "copy.sqlite")
    forecasting.remove(STORM)
    forecasting.restore(STORM)
    assert drafted() == both
    own.discard_draft(STORM)
    own.aid_name("NCAL")
    forecasting.restore_backup(tmp_path / "copy.sqlite")
    assert (drafted(), own.aid_name()) == (both, "VMGD")


def test_a_merge_loses_neither_of_two_drafts_from_one_start():
    save(track(4, storm="B", lon=160))
    draft(70)
    draft(80, "B")
    forecasting.merge("B", STORM, options=forecasting.ReadOptions(jumps="keep"))
    assert drafted() == {at(3): ([80], "")}
    own.discard_draft(STORM)
    assert drafted() == {at(3): ([70], "")}


def test_a_forecast_can_start_from_an_aid_or_from_the_last_issued():
    own.aid_name("VMGD")
    forecasting.issue(STORM, start_from="hwrf", winds={36: 70})
    table = forecasting.issued_forecast(1).by_lead
    assert table["given_wind"].dropna().tolist() == [45, 55, 70, 75]
    save(deck(track(6)))
    assert own.my_forecast(storm=STORM, start_from="issued")["given_wind"].dropna().tolist()[:3] == [55, 70, 75]


@pytest.mark.parametrize("name", ["", "ABC", "ABCDE", "A,BC", "1234", "ÉTAT", "BEST", "CARQ", "HWRF", "CMTL", "JTWC"])
def test_an_aid_name_must_be_fit_for_an_adeck(name):
    with pytest.raises(InputError, match="aid name"):
        own.aid_name(name)


def test_nothing_is_issued_without_an_aid_name():
    with pytest.raises(InputError, match="no aid name"):
        forecasting.issue(STORM, winds={24: 70})
    assert forecasting.issued().empty


@pytest.mark.parametrize("name", ["vmgd", "NFFN"])
def test_the_offices_adeck_never_guides_its_own_forecast(name):
    own.aid_name(name)
    before, wishes = forecasting.forecast(storm=STORM), {"winds": {24: 120}, "positions": {24: ("15S", "181.8")}}
    forecasting.issue(STORM, **wishes)
    lines = decks.to_adeck(own.my_forecast(storm=STORM, **wishes), {STORM: 7})
    assert f"SH, 07, 2027012418, 03, {name.upper()},  24, 150S, 1782W, 120," in lines
    own.aid_name("NEXT")
    save(text(lines))
    assert forecasting.forecast(storm=STORM).equals(before)
    assert forecasting.explain(storm=STORM).aids.set_index("aid")["left_out"][name.upper()] != ""


def test_an_own_forecast_is_scored_against_the_guidance_that_was_there_when_it_was_issued():
    own.aid_name("VMGD")
    forecasting.issue(STORM)
    model_kt = forecasting.forecast(storm=STORM).set_index("lead_h")["wind_kt"][24]
    [first] = forecasting.issue(STORM, winds={24: 67}, track="extrapolated")
    [second] = forecasting.issue(STORM, winds={24: 65})
    assert (first.amendment, second.amendment) == (False, True)
    save(deck(track(18)), text(adeck(track(12)[3:], "AVNO")))
    scores = forecasting.verify_issued().guidance.set_index(["guidance", "lead_h"])
    assert list(scores.loc["aid HWRF", 24][["cases", "own_mae_kt", "guidance_mae_kt", "gain_kt"]]) == [1, 2, 10, 8]
    assert scores.loc["default forecast", 24]["guidance_mae_kt"] == pytest.approx(abs(model_kt - 65), abs=0.01)
    assert set(scores.index.levels[0]) == {"default forecast", "cascade", "aid HWRF"}
    assert ("cascade", 72) in scores.index and ("aid HWRF", 72) not in scores.index
    assert "67 kt (1-min) at 24 h, the extrapolated track" in forecasting.issued_forecast(2).made_from


def test_the_scenarios_follow_a_drafts_winds_and_positions():
    forecasting.aid_name("VMGD")
    forecasting.my_forecast(storm=STORM, winds={48: 120}, positions={48: ("14S", "172W")}, draft=True)
    threats = forecasting.assess(storm=STORM, draft=True)
    drawn = threats.scenarios
    assert (drawn.centre_lat[8], drawn.centre_lon[8]) == pytest.approx((-14, 188))
    assert np.median(drawn.wind_kt[:, 8]) == pytest.approx(120, abs=8)
    assert '"VMGD"' in threats.geojson()
    mine, models = (forecasting.assess(storm=STORM, places="Apia", draft=each).places for each in (True, False))
    assert mine["p64"].item() > models["p64"].item() + 0.1
