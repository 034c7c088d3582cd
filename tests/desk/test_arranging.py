"""Renaming, splitting, merging and choosing a track, and undoing each."""

import pytest

import forecasting
from forecasting.desk import catalogue, editing
from forecasting.desk.database import Desk
from forecasting.support.errors import AmbiguousError, InputError
from forecasting.tracks.conflicts import Version
from tests.desk.helpers import STORM, at, changed, deck, dump, kept, observed, save, winds
from tests.samples import adeck, fiji, text, track


def test_a_name_given_by_hand_outlives_later_files_until_undone():
    save(deck(track(3)))
    renamed = forecasting.rename(STORM, "Oma")
    save(deck(track(4)))
    assert set(observed("oma")["name"]) == {"Oma"}
    forecasting.undo(renamed.number)
    assert set(observed(STORM)["name"]) == {"Tessa"}


def test_a_renamed_table_is_still_joined_by_its_old_id():
    save(track(3))
    renamed = forecasting.rename("A", "Oma")
    save(track(4))
    assert (kept(), len(winds("Oma"))) == ({"Oma"}, 4)
    forecasting.undo(renamed.number)
    assert kept() == {"A"}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: forecasting.rename("A", "INVEST"), "cannot be a name"),
        (lambda: forecasting.split("A", "B", at=at(0)), "no fix"),
        (lambda: forecasting.split("A", "B"), "where to split"),
        (lambda: forecasting.merge("A", "A"), "itself"),
        (lambda: forecasting.choose_track("A", "FMS"), "no FMS track"),
        (lambda: forecasting.undo(9), "no change 9"),
    ],
)
def test_what_makes_no_sense_changes_nothing(call, reason):
    save(track(3))
    before = dump()
    with pytest.raises(InputError, match=reason):
        call()
    assert dump() == before


def test_a_split_takes_edits_guidance_and_issues_and_holds_against_later_decks():
    save(deck(track(4)), text(adeck(track(8)[3:])))
    forecasting.set_fix(STORM, at(3), wind=47)
    forecasting.issue(STORM)
    split = forecasting.split(STORM, "Oma", at=at(2))
    save(deck(track(5)))
    assert (winds(STORM), winds("Oma")) == ([30, 35], [40, 47, 50])
    assert ("HWRF" in set(forecasting.read_tracks(storm="Oma")["aid"]), len(forecasting.issued("Oma"))) == (True, 1)
    forecasting.undo(split.number)
    assert (kept(), winds(STORM), len(forecasting.issued(STORM))) == ({STORM}, [30, 35, 40, 47, 50], 1)


@pytest.mark.parametrize(("first", "step"), [(1, 3), (3, 0)])
def test_undoing_a_split_loses_no_fix_after_a_deck_revised_only_one_part(first, step):
    save(deck(track(4)))
    split, revised = forecasting.split(STORM, "Oma", at=at(first)), changed(track(4), step, wind_kt=42)
    save(deck(revised))
    forecasting.undo(split.number)
    assert winds(STORM) == list(revised["wind_kt"])


def test_an_agencys_track_can_be_split_off():
    save(deck(track(3)), text(fiji(track(4))))
    forecasting.split(STORM, "Oma", agency="fms")
    assert (set(observed(STORM)["agency"]), set(observed("Oma")["agency"])) == ({"JTWC"}, {"FMS"})


def test_a_merged_storm_answers_to_both_ids_until_undone():
    save(track(2), track(4, storm="B")[2:])
    merged = forecasting.merge("B", "A")
    assert (kept(), winds("B")) == ({"A"}, [30, 35, 40, 45])
    forecasting.undo(merged.number)
    assert (winds("A"), winds("B")) == ([30, 35], [40, 45])


def test_undoing_a_merge_leaves_later_work_with_the_fixes_that_it_was_about():
    save(track(2), track(5, storm="B")[2:])
    merged = forecasting.merge("B", "A")
    forecasting.set_fix("A", at(0), wind=32)
    forecasting.remove("A", at(2))
    forecasting.set_fix("A", at(4), wind=52)
    forecasting.issue("A")
    forecasting.undo(merged.number)
    assert (winds("A"), winds("B"), list(forecasting.issued()["storm"])) == ([32, 35], [45, 52], ["B"])


def test_hand_edits_that_clash_in_a_merge_are_in_conflict():
    save(track(2), track(2, storm="B"))
    forecasting.set_fix("A", at(1), wind=50)
    forecasting.set_fix("B", at(1), wind=60)
    merged = forecasting.merge("B", "A")
    [conflict] = forecasting.conflicts().itertuples()
    assert (conflict.in_force[:5], conflict.rival[:5]) == ("60 kt", "50 kt")
    forecasting.settle("A", at(1), accept=True)
    assert winds() == [30, 50]
    forecasting.undo(merged.number)
    assert (winds("A"), winds("B"), len(forecasting.conflicts())) == ([30, 50], [30, 60], 0)


def test_merging_distant_storms_is_asked_about():
    save(track(2), track(4, storm="B", lon=60)[2:])
    with pytest.raises(AmbiguousError, match="may be two storms"):
        forecasting.merge("B", "A")
    assert kept() == {"A", "B"}
    forecasting.merge("B", "A", options=forecasting.ReadOptions(jumps="keep"))
    assert kept() == {"A"}


def test_splits_and_merges_are_undone_from_the_last():
    save(track(4))
    split, merged = forecasting.split("A", "B", at=at(2)), forecasting.merge("A", "B")
    with pytest.raises(InputError, match="undo it first"):
        forecasting.undo(split.number)
    forecasting.undo(merged.number)
    forecasting.undo(split.number)
    assert (kept(), len(winds())) == ({"A"}, 4)


def test_a_chosen_track_outlives_later_files_until_undone():
    save(deck(track(3)), text(fiji(track(4))))
    chosen = forecasting.choose_track(STORM, "fms")
    save(deck(track(5)))
    assert set(observed(STORM)["agency"]) == {"FMS"}
    forecasting.undo(chosen.number)
    assert set(observed(STORM)["agency"]) == {"JTWC"}


def test_a_save_can_be_undone_and_later_ones_stand():
    save(deck(track(3)), deck(track(4, wind_kt=40)))
    forecasting.undo(1)
    assert winds("Tessa") == [40, 45, 50, 55]
    forecasting.undo(2)
    assert kept() == set()


def test_two_storms_of_one_time_cannot_share_a_name():
    save(track(3), track(3, storm="B", lon=60), track(3, "2029-01-24", storm="C"))
    forecasting.rename("A", "Oma")
    with pytest.raises(InputError, match="Another storm of that time"):
        forecasting.rename("B", "oma")
    forecasting.rename("C", "Oma")


def test_a_fix_typed_without_seeing_a_split_is_refused():
    save(track(4))
    seen = catalogue.on_desk(Desk(), "A")
    forecasting.split("A", "Oma", at=at(2))
    with pytest.raises(InputError, match="has changed"):
        editing.set_fix(Desk(), seen.key, at(4), Version(-13.6, 179.2, 50, "kt", 1), seen=seen.change)
    assert winds("A") == [30, 35]


def test_a_named_storm_typed_with_the_wrong_hemisphere_is_asked_about():
    save(track(3, lon=170))
    with pytest.raises(AmbiguousError, match="line 2"):
        save(track(5, lon=170)[3:].assign(lon=lambda rows: -rows["lon"]))


def test_a_number_from_the_table_of_changes_can_be_undone():
    save(track())
    forecasting.remove("A")
    forecasting.undo(forecasting.changes()["change"].iloc[0])
    assert kept() == {"A"}


def test_naming_an_agency_without_a_time_does_not_remove_the_whole_storm():
    save(track())
    with pytest.raises(InputError, match="time"):
        forecasting.remove("A", agency="own")
    assert kept() == {"A"}
