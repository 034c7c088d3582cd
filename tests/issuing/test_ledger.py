import pandas as pd
import pytest

import forecasting
from forecasting.api import issuing, preparing
from forecasting.support.errors import InputError
from tests.desk.helpers import at, save, warning
from tests.samples import adeck, text, track


def scores():
    return forecasting.verify_issued().errors


@pytest.fixture
def first():
    """The scores of one forecast, two fixes later."""
    save(track(4))
    forecasting.issue("A")
    save(track(6))
    return scores()


def test_scores_outlive_a_warning_and_a_change_of_track(first):
    save(warning(track(6, wind_kt=50)))
    pd.testing.assert_frame_equal(scores(), first)
    forecasting.choose_track("A", "JTWC")
    pd.testing.assert_frame_equal(scores(), first)


def test_a_second_issue_is_an_amendment_and_the_first_stays_scored(first):
    forecasting.set_fix("A", at(2), wind=25)
    forecasting.issue("A", at=at(3))
    forecasting.issue("A", at=at(3), method="persistence")
    assert list(forecasting.issued()["amendment"]) == list(forecasting.issued()["hindsight"]) == [False, True, True]
    pd.testing.assert_frame_equal(scores(), first)


def test_a_withdrawn_forecast_is_listed_but_not_scored(first):
    withdrawal = forecasting.withdraw(1)
    assert list(forecasting.issued()["withdrawn"]) == [True]
    with pytest.raises(InputError, match="withdrawn"):
        scores()
    forecasting.undo(withdrawal.number)
    pd.testing.assert_frame_equal(scores(), first)


def test_an_issue_cannot_be_undone():
    save(track())
    with pytest.raises(InputError, match="Withdraw it instead"):
        forecasting.undo(forecasting.issue("A")[0].change)


def test_a_forecast_issued_beside_guidance_is_scored():
    save(track(storm="SH072027"), text(adeck(track(12)[3:])))
    forecasting.issue(at=at(3))
    assert forecasting.verify_issued().hindsight
    assert list(forecasting.issued_forecast(1).by_lead["observed_kt"][:4]) == [50, 55, 60, 65]


def test_nothing_is_issued_on_a_bundled_storm():
    with pytest.raises(InputError, match="bundled"):
        forecasting.issue("Winston")
    assert forecasting.issued().empty


def test_what_was_seen_is_issued_though_a_colleague_has_added_a_fix():
    save(track(4))
    prepared = preparing.prepare(may_keep=True)
    save(track(5))
    [issued] = issuing.issue_each(prepared, "ana")
    assert (issued.base_time, issued.outdated) == (at(3), True)
    assert [fix["wind_kt"] for fix in forecasting.issued_forecast(1).inputs["fixes"]] == [30, 35, 40, 45]


def test_a_real_season_with_its_guidance_is_issued_and_scored(real_data):
    forecasting.import_files(
        [real_data / "guidance" / name for name in ("observed.csv", "fnv3_sh2026_storms_01-15.txt")]
    )
    assert forecasting.issue(at="2026-01-01T00:00Z")
    assert scores()["cases"].max() > 0


def test_a_number_from_the_table_of_issued_forecasts_can_be_withdrawn(first):
    forecasting.withdraw(forecasting.issued()["number"].iloc[0])
    assert forecasting.issued()["withdrawn"].item()


def test_a_forecast_amends_none_of_an_undone_storm_that_had_the_same_id():
    save(track(4))
    forecasting.issue("A")
    forecasting.undo(1)
    save(track(4))
    [again] = forecasting.issue("A")
    assert not again.amendment and not forecasting.issued()["amendment"].any()
    save(track(6))
    assert scores()["cases"].max() > 0
    assert forecasting.season_report().errors.query("forecast == 'issued'")["cases"].max() == 1
