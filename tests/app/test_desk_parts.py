"""The controls that change the desk, without a browser."""

import pandas as pd

from app.parts.desk import editor
from app.shell import state
from app.views import storms
from forecasting.desk import live
from forecasting.desk.database import Desk
from tests.desk.helpers import at, save
from tests.samples import track


def test_a_mistyped_year_does_not_fill_the_menu_of_times():
    mistyped = pd.Timestamp("2072-01-25", tz="UTC")
    offered = editor._offered_times([at(0), at(2), mistyped], mistyped + pd.Timedelta(hours=6))
    assert len(offered) < 20
    assert [offered[time].split()[-1] for time in (at(1), at(2), at(3), mistyped)] == ["new", "correct"] * 2


def test_a_row_that_stands_for_a_desk_track_opens_that_track(monkeypatch):
    save(track())
    opened = []
    monkeypatch.setattr(state, "open_storm", opened.append)
    rows = live.storms(Desk()).assign(storm="its bundled id", from_desk=True)
    storms._open(rows.iloc[0])
    assert opened == ["A"]
