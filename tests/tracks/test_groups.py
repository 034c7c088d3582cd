"""The NumPy steps give what pandas gives, for few rows and for many, shuffled or in runs."""

import numpy as np
import pandas as pd
import pytest

from forecasting.tracks import groups

KEYS = ["storm", "unit", "time", "lat", "member"]


@pytest.fixture(params=[(0, 1), (40, 1), (3000, 1), (60, 50)], ids=["none", "few", "many", "runs"])
def table(request):
    rows, repeats = request.param
    generator = np.random.default_rng(0)
    drawn = pd.DataFrame(
        {
            "storm": pd.array(generator.choice(["B", "A", "", None], rows), dtype="str"),
            "unit": pd.array(["kt"] * rows, dtype="str"),
            "time": pd.to_datetime(generator.choice([7, -3, np.nan], rows), unit="h", utc=True),
            "lat": generator.choice([-12.5, -9, np.nan], rows),
            "member": pd.array(generator.choice([2, 0, None], rows), dtype="Int64"),
            "line": generator.integers(-50, 50, rows),
        }
    )
    return drawn.loc[drawn.index.repeat(repeats)].reset_index(drop=True)


@pytest.mark.parametrize("keys", [KEYS, *([key] for key in KEYS)], ids=str)
def test_groups_are_numbered_as_they_appear(table, keys):
    group = groups.by(table, keys)
    assert group.tolist() == table.groupby(keys, sort=False, dropna=False).ngroup().tolist()
    assert groups.firsts(group).tolist() == table.drop_duplicates(keys).index.tolist()
    assert groups.is_last(group).tolist() == (~table.duplicated(keys, keep="last")).tolist()


def test_what_is_found_within_groups(table):
    group = groups.by(table, ["storm", "time"])
    grouped = table.groupby(group)
    assert groups.greatest(group, table["line"].to_numpy()).tolist() == grouped["line"].transform("max").tolist()
    np.testing.assert_array_equal(groups.first_known(group, table["lat"].to_numpy()), grouped["lat"].first())
    np.testing.assert_equal(groups.places(group), grouped.indices)
    assert groups.first_of(table["line"], table["lat"]) == table.groupby("line")["lat"].first().dropna().to_dict()


def test_missing_values_sort_first(table):
    expected = table.sort_values(KEYS, na_position="first").index.tolist()
    assert groups.order(*(table[key] for key in KEYS)).tolist() == expected


def test_too_many_codes_for_one_integer_stay_apart():
    codes = [np.array(each) for each in ([0, 1, 0], [0, 0, 0], [5, 5, 5])]
    assert groups.combined((each, 2**32) for each in codes).tolist() == [0, 1, 0]
