import json
from math import nan

import numpy as np
import pytest

from forecasting.reading import cleaning, files
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.recognition import reader_for
from forecasting.tracks import radii
from forecasting.tracks.notes import Code, Notebook
from tests import samples

GALES, STORM, NONE = [120, 100, 80, 90], [60, 50, 0, 40], [nan] * 4
FIX = "SH, 07, 2027013118,   , BEST,   0, 150S, 1790E,  60,  980, TS"
RUN = "SH, 07, 2027013118, 03, HWRF,  12, 160S, 1795W,  75,  970, XX"


def cleaned(file, **options):
    """The rows as they are stored, and the notes of what was skipped."""
    file = samples.text(file) if isinstance(file, str) else file
    notebook, options = Notebook(), ReadOptions(**options)
    rows = cleaning.valid(reader_for(file).read([Job(0, file, options, notebook)]), [file], notebook)
    rows = cleaning.one_per_point(rows, [file], options, notebook)
    return rows, [note for note in notebook.notes() if note.kind == "skipped"]


def assert_radii(rows, *expected):
    np.testing.assert_array_equal(rows.reindex(columns=radii.COLUMNS), expected)


def reunion(*, wrapped, gales, storm):
    sectors = ("NEQ", "SEQ", "SWQ", "NWQ")
    contours = [
        {"wind_speed_kt": wind_kt, "radius": [{"sector": s, "value": v} for s, v in zip(sectors, given, strict=True)]}
        for wind_kt, given in ((28, [400] * 4), (34, gales), (48, storm))
    ]
    document = json.loads(samples.REUNION)
    trajectory = document["cyclone_trajectory"]
    del trajectory["features"][1:]
    trajectory["features"][0]["properties"]["cyclone_data"]["wind_contours"] = contours
    return json.dumps(document if wrapped else trajectory)


def with_columns(table, heading_start, **cells):
    lines = table.splitlines()
    top = next(place for place, line in enumerate(lines) if line.startswith(heading_start))
    body = (line if line.startswith("#") else ",".join([line, *map(str, cells.values())]) for line in lines[top + 1 :])
    return "\n".join([*lines[:top], ",".join([lines[top], *cells]), *body, ""])


def by_quadrant(heading, values):
    return {heading.format(quadrant.upper()): value for quadrant, value in zip(radii.QUADRANTS, values, strict=True)}


DECK = f"{FIX},  34, NEQ,  120,  100,   80,   90,\n{FIX},  50, NEQ,   60,   50,    0,   40,\n"
SAME_RADII = {
    "deck": DECK,
    "deck, spaced unevenly": DECK.replace("   , BEST,   0", ",BEST,0", 1),
    "tcw": "2027013118 07P TESSA 002\nT000 150S 1790E 060 R050 060 NE QD 050 SE QD 000 SW QD 040 NW QD "
    "R034 120 NE QD 100 SE QD 080 SW QD 090 NW QD\nNNNN\n0727013118 150S1790E  60\n",
    "vitals": "JTWC 07P TESSA 20270131 1800 150S 1790E 130 046 0980 1004 0300 31 030 0222 0185 0148 0167 D "
    "0111 0093 0000 0074 -9 -99N -999W -999 -999 -999 -999\n",
    "reunion": reunion(wrapped=False, gales=GALES, storm=STORM),
    "reunion's website, in km": reunion(wrapped=True, gales=[220, 185, 150, 165], storm=[110, 95, 0, 75]),
    "fiji": with_columns(
        samples.fiji(samples.track(1)),
        "Time[",
        GaleRadius=999,
        **by_quadrant("{}GaleRadius", GALES),
        **by_quadrant("{}StrongGaleRadius", [70] * 4),
        **by_quadrant("{}StormRadius", STORM),
    ),
    "bom, in km": with_columns(
        samples.BOM.partition("unnamed")[0],
        "NAME",
        **by_quadrant("MN_RADIUS_GF_SEC{}", [222, 185, 148, 167]),
        **by_quadrant("MN_RADIUS_SF_SEC{}", [111, 93, 0, 74]),
    ),
    "ibtracs": with_columns(
        samples.ibtracs(samples.track(1)),
        "SID",
        **by_quadrant("BOM_R64_{}", [20] * 4),
        **by_quadrant("USA_R34_{}", GALES),
        **by_quadrant("USA_R50_{}", STORM),
    ),
}


@pytest.mark.parametrize("form", SAME_RADII)
@pytest.mark.parametrize("duplicates", ["first", "last"])
def test_every_format_gives_the_same_radii(form, duplicates):
    rows, skipped = cleaned(SAME_RADII[form], duplicates=duplicates)
    assert_radii(rows, GALES + STORM + NONE)
    assert not skipped


def test_a_warnings_radii_stay_with_their_own_time():
    def block(threshold_kt, values):
        quadrants = zip(values, ("NORTHEAST", "SOUTHEAST", "SOUTHWEST", "NORTHWEST"), strict=True)
        return f"RADIUS OF {threshold_kt:03d} KT WINDS - " + "".join(f"{v:03d} NM {q} QUADRANT\n" for v, q in quadrants)

    text = samples.WARNING.replace("080 KT\n", "080 KT\n" + block(34, GALES))
    text = text.replace("090 KT\n", "090 KT\n" + block(64, STORM) + block(50, GALES))
    assert_radii(cleaned(text)[0], GALES + NONE + NONE, NONE + GALES + STORM)


def test_a_decks_lines_for_one_time_need_not_be_together():
    deck = f"{RUN}, 34, NEQ, 120, 100, 80, 90,\n{FIX}, 35, AAA, 75, 0, 0, 0,\n{RUN}, 64, NEQ, 60, 50, 0, 40,\n"
    rows, _ = cleaned(deck)
    assert list(rows["source"]) == ["HWRF", "JTWC"]
    assert_radii(rows, GALES + NONE + STORM, [75] * 4 + NONE + NONE)


@pytest.mark.parametrize("rest", ["", ", 34, NEQ, 0, 0, 0, 0,", ", 34, NNS, 90, 60, 0, 0,", ", 100, AAA, 15, 0, 0, 0,"])
def test_a_deck_without_usable_radii_carries_no_columns_for_them(rest):
    rows, _ = cleaned(f"{FIX}{rest}\n")
    assert len(rows) == 1
    assert not set(radii.COLUMNS) & set(rows)


@pytest.mark.parametrize("wrong", ["1O0", "9999"])
def test_a_wrong_radius_is_reported_and_its_fix_is_kept(wrong):
    rows, [note] = cleaned(DECK.replace("100", wrong))
    assert_radii(rows, [120, nan, 80, 90, *STORM, *NONE])
    assert (note.code, note.lines) == (Code.BAD_LINE, (1,))


def test_a_file_cut_in_the_middle_of_a_radius_does_not_shrink_the_storm():
    assert_radii(cleaned(DECK.removesuffix("0,\n"))[0], [*GALES, 60, 50, 0, nan, *NONE])
    assert_radii(cleaned(SAME_RADII["vitals"].partition("67 D")[0])[0], [120, 100, 80, nan, *NONE, *NONE])


def test_a_whole_circle_serves_where_fiji_gives_no_quadrants():
    rows, _ = cleaned(with_columns(samples.fiji(samples.track(1)), "Time[", HurricaneRadius=20))
    assert_radii(rows, NONE + NONE + [20] * 4)


def test_radii_of_doubtful_unit_are_left_unknown():
    rows, [note] = cleaned(reunion(wrapped=True, gales=GALES, storm=STORM))
    assert_radii(rows, NONE * 3)
    assert note.code == Code.BAD_LINE


@pytest.mark.parametrize(
    "pattern",
    ["syndat*2021*", "IDCK*", "trajectory*", "CMRS*", "*Harold.csv", "bsh252020*", "sh0127web*", "ibtracs*r00*"],
)
def test_real_radii_come_out_in_the_steps_of_five_miles_that_forecasters_use(real_data, pattern):
    [path] = (real_data / "formats").glob(pattern)
    found = cleaned(files.load(path))[0].reindex(columns=radii.COLUMNS).to_numpy()
    assert np.mean(found[found > 0] % 5 == 0) > 0.75
