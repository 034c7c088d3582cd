"""Release 1.0.1 made this desk from made-up storms, and listed its tracks in the table beside it."""

import io
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import forecasting
from forecasting.desk import listing
from forecasting.desk.database import Desk
from forecasting.issuing import ledger
from tests.desk.helpers import STORM, deck, kept, killed_after, observed, save, winds
from tests.samples import track

OLD = Path(__file__).parents[1] / "fixtures" / "desk-1-busy.sqlite"


@pytest.fixture(autouse=True)
def old_desk(home):
    home.mkdir()
    shutil.copy(OLD, Desk().path)


def rows(sql, path=OLD):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute(sql).fetchall()


def check_values_in_force():
    shown = pd.concat([forecasting.read_tracks(), observed(STORM, "FMS")]).to_csv(index=False)
    expected = pd.read_csv(OLD.with_suffix(".csv"))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(shown))[expected.columns], expected, atol=0.01)


def test_the_same_values_are_in_force():
    check_values_in_force()
    assert forecasting.conflicts().empty
    assert "Gone" not in kept()


def test_every_revision_survives():
    forecasting.restore("Gone")
    columns = "storm, source, time, lat, lon, round(wind_kt, 2), removed, author"
    old = set(rows(f"SELECT {columns} FROM revisions WHERE base_time IS NULL"))
    assert old <= {
        (storm, row.agency, row.time.timestamp(), row.lat, row.lon, row.wind_kt, row.removed, row.author)
        for storm in kept()
        for row in forecasting.history(storm).itertuples()
    }


def test_revised_guidance_keeps_its_earlier_run():
    def first_kt():
        return forecasting.read_tracks(storm=STORM).query("aid == 'HWRF'")["wind_kt"].iloc[0]

    assert first_kt() == 65
    forecasting.undo(forecasting.changes(STORM).query("text == 'Saved 5 points.'")["change"].max().item())
    assert first_kt() == 60


def test_every_issued_forecast_survives():
    forecasting.restore("Gone")
    issues, columns = ledger.issues(Desk()), ["number", "storm", "method", "author", "outlook", "baselines"]
    assert list(map(tuple, issues[columns].to_numpy())) == rows(f"SELECT {', '.join(columns)} FROM issued")
    assert list(issues["amendment"]) == [False, True, False, False]
    assert list(issues["hindsight"]) == [False, False, False, True]
    assert all(forecasting.issued_forecast(number).by_lead["observed_kt"].notna().any() for number in (1, 4))


def test_a_removal_and_a_correction_stand_against_a_later_deck():
    assert len(save(deck(track(8))).conflicts) == 2
    assert winds(STORM) == [35, 40, 49, 50, 55, 60, 65]


def test_a_deck_takes_over_from_a_fix_typed_onto_lead_zero():
    save(deck(track(2, lon=100, wind_kt=20), 9, "OMA"))
    assert winds("SH092027") == [20, 25, 43]


def test_the_old_file_is_kept(home):
    kept()
    copy = home / "desk-format-1.sqlite"
    assert rows("PRAGMA user_version", copy) == [(1,)]
    for table in ("storms", "revisions", "labels", "issued"):
        assert rows(f"SELECT * FROM {table}", copy) == rows(f"SELECT * FROM {table}")


def test_an_old_backup_can_be_restored():
    forecasting.remove(STORM)
    forecasting.restore_backup(OLD)
    check_values_in_force()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_kill_during_the_upgrade_loses_nothing():
    killed_after("listing.refresh", "forecasting.storms()")
    assert Desk().path.read_bytes() != OLD.read_bytes()
    check_values_in_force()
    assert len(forecasting.issued()) == 3


def test_upgrades_that_are_cut_short_leave_one_copy_and_no_draft(home, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(listing, "refresh", interrupt)
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                forecasting.changes()
    (home / ".desk-upgrade").mkdir()
    (home / ".desk-upgrade" / "desk.sqlite").write_bytes(OLD.read_bytes()[:5000])
    check_values_in_force()
    assert sorted(path.name for path in home.iterdir()) == ["desk-format-1.sqlite", "desk.sqlite"]


def test_another_old_desk_gets_a_copy_of_its_own(home):
    kept()
    forecasting.restore_backup(other := OLD.with_name("desk-1.sqlite"))
    kept()
    for copy, original in (("desk-format-1.sqlite", OLD), ("desk-format-1-2.sqlite", other)):
        assert rows("SELECT * FROM revisions", home / copy) == rows("SELECT * FROM revisions", original)
