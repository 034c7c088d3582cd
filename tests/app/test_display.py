"""A wind shows as it was given, in the category that its agency would give it."""

import re
from bisect import bisect_right

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import forecasting
from app.display import Display
from app.markup import headlines
from app.snapshots.case import Case
from app.snapshots.storm import Storm
from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.tracks import units
from tests import samples

# The highest wind of each category but the last, as the agencies print their tables.
AUSTRALIA = {"kt": (33, 47, 63, 85, 107), "km/h": (62, 88, 117, 159, 199)}
LA_REUNION = {"kt": (27, 33, 47, 63, 89, 115), "km/h": (50, 62, 88, 117, 165, 212)}
SAFFIR_SIMPSON = {"kt": (33, 63, 82, 95, 112, 136), "km/h": (62, 118, 153, 177, 208, 251)}
SAFFIR_SIMPSON["mph"] = (38, 73, 95, 110, 129, 156)


def agencys_category(wind, unit, table):
    if unit not in table:
        wind, unit = round(wind / units.PER_KNOT[unit]), "kt"
    return bisect_right([highest + 1 for highest in table[unit]], wind)


def present_wind(storm, display):
    headline = headlines.headline(Case(storm, len(storm.times) - 1), display)
    return re.search(
        r"Present wind([^<]*)</span><b>(\S+) <small>[^<]*</small></b><span>([^·<]*?)( ·|<)", headline
    ).groups()[:3]


@settings(max_examples=120)
@given(st.floats(10, 165), st.sampled_from(list(units.PER_KNOT)), st.booleans(), st.floats(-45, -2), st.floats(11, 289))
@example(199 / 1.852, "km/h", True, -15, 170)
@example(88 / 1.852, "km/h", True, -15, 60)
@example(195 / 1.852, "km/h", True, -15, 89.9)
@example(85, "kt", True, -15, 175)
def test_any_wind_shows_as_it_was_given(knots, unit, ten_minute, lat, lon):
    wind = round(knots * units.PER_KNOT[unit], 1 if unit == "m/s" else None)
    heading = f"Wind ({unit}, {10 if ten_minute else 1}-min)"
    table = pd.DataFrame({"time": ["2027-01-24 06:00"], "lat": lat, "lon": round(lon, 1), heading: wind})
    storm = Storm.of(samples.tracks(samples.csv(table)))
    scale = units.local_scale(storm.observed["lon"].item()) if ten_minute else units.SAFFIR_SIMPSON
    published = (LA_REUNION if round(lon, 1) < 90 else AUSTRALIA) if ten_minute else SAFFIR_SIMPSON
    display = Display(unit, ten_minute, scale, storm.factor, unit)
    category = display.categories[agencys_category(wind, unit, published)]
    assert present_wind(storm, display) == ("", f"{wind:g}", category)
    # Shown in the other period, it keeps that category and says how it was given.
    said, _, shown = present_wind(storm, Display("kt", not ten_minute, scale, storm.factor, unit))
    assert (said, shown) == (f", given as {wind:g} {unit}, {display.minutes}-min", category)


@pytest.mark.parametrize("factor", [None, 0.7, 0.93])
def test_no_factor_changes_an_agencys_own_wind(factor):
    forecasting.import_files(samples.text(samples.REUNION.replace("57.2", "115")))
    storm = Storm.on_desk(catalogue.kept(Desk(), catalogue.on_desk(Desk(), "Tessa").key), factor=factor)
    assert storm.observed["wind_kt"].item() == pytest.approx(115 / (factor or 0.88), abs=0.01)
    assert present_wind(storm, Display("kt", True, units.SOUTH_WEST_INDIAN, storm.factor))[1:] == ("115", "Intense")


def test_a_steady_storm_takes_no_step_at_90_east():
    steady = (
        samples.track(6).assign(lon=[93, 92, 91, 89.9, 89, 88], wind_kt=70).rename(columns={"wind_kt": "10-min wind"})
    )
    assert set(samples.fixes(steady)["wind_kt"]) == {round(70 / 0.92, 2)}
