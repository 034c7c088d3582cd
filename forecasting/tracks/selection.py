"""Choosing a storm by what people call it, and the one agency whose fixes make its track."""

import re
from collections.abc import Mapping

import pandas as pd

from forecasting.support.errors import InputError
from forecasting.tracks import groups
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code, Note
from forecasting.tracks.record import Rank

_TRAILING_SEASON = re.compile(r"\s+\(?\d{4}\)?$")


def agency_label(agency: str) -> str:
    return agency or "own"


def agency_tracks(fixes: pd.DataFrame, storms: pd.DataFrame, asked: str | None = None) -> pd.DataFrame:
    """A row for each agency's track of each storm, with each storm's working track first.

    That is the one `asked` for; or else the storm's settled one; or else whoever has the latest fix, and JTWC in
    a tie. An aid's lead 0 yields to any real observation.
    """
    by_track = fixes.groupby(["storm", "agency"], as_index=False, sort=False)
    tracks = by_track.agg(rank=("rank", "max"), end=("time", "max"), size=("time", "size"))
    settled = dict(zip(storms["storm"], storms["track"], strict=True))
    asked_label = (asked or "").lower()
    tracks["asked"] = [agency_label(agency).lower() == asked_label for agency in tracks["agency"]]
    tracks["real"] = tracks["rank"] > Rank.LEAD_ZERO
    tracks["settled"] = [
        settled[storm] == agency for storm, agency in zip(tracks["storm"], tracks["agency"], strict=True)
    ]
    tracks["jtwc"] = tracks["agency"] == JTWC
    return tracks.sort_values(["asked", "real", "settled", "end", "jtwc", "size"], ascending=False, kind="stable")


def has_rival_tracks(fixes: pd.DataFrame) -> bool:
    """Whether some storm has fixes by more than one agency."""
    storm = groups.numbered(fixes["storm"])
    track = groups.numbered(storm, fixes["agency"])
    return groups.count(track) > groups.count(storm)


def working_agencies(fixes: pd.DataFrame, storms: pd.DataFrame, asked: str | None = None) -> dict[str, str]:
    """The agency of each storm's working track."""
    tracks = agency_tracks(fixes, storms, asked) if has_rival_tracks(fixes) else fixes
    return groups.first_of(tracks["storm"], tracks["agency"])


def _bears(name: str, wanted: str) -> bool:
    """A storm with two names, such as leon/eline, bears each, and both however they are joined."""
    if "/" in name or ":" in name:
        return set(re.split("[/:-]", wanted)) <= set(re.split("[/:-]", name))
    return name == wanted


def answers_to(name: str, season: int, wanted: str) -> bool:
    """Whether `wanted` is a storm's name in any case, alone or with its season, as in "Ana 2021" or "Ana (2021)"."""
    name, wanted = name.casefold(), wanted.strip().casefold()
    undated = wanted.removesuffix(f" {season}").removesuffix(f" ({season})").rstrip()
    return bool(name) and (name == wanted or _bears(name, undated))


def without_season(wanted: str) -> str:
    return _TRAILING_SEASON.sub("", wanted.strip())


def named_in_any_season(names: Mapping[str, str], wanted: str) -> set[str]:
    """The ids, among those of `names`, whose name is `wanted`, whatever season may follow it."""
    spellings = {wanted.strip().casefold(), without_season(wanted).casefold()}
    folded = {storm: name.casefold() for storm, name in names.items() if name}
    return {storm for spelling in spellings for storm, name in folded.items() if _bears(name, spelling)}


def matches(storms: pd.DataFrame, wanted: str) -> list[str]:
    """The storm with this id or, failing that, those with this ATCF id or name in any case, the latest first."""
    ids = storms["storm"].tolist()
    if wanted in ids:
        return [wanted]
    plain = wanted.strip().lower() or None
    labels = zip(ids, storms["atcf_id"].tolist(), storms["name"].tolist(), storms["season"].tolist(), strict=True)
    rows = [
        row
        for row, (storm, atcf_id, name, season) in enumerate(labels)
        if plain in (storm.lower(), atcf_id.lower()) or answers_to(name, season, wanted)
    ]
    latest_first = sorted(rows, key=storms["end"].array.__getitem__, reverse=True)
    return [ids[row] for row in latest_first]


def namesakes(storms: pd.DataFrame, wanted: str, chosen: str) -> list[Note]:
    """A note of the storms, other than the `chosen` one, that `wanted` could have meant. Empty if there are none."""
    others = [storm for storm in matches(storms, wanted) if storm != chosen]
    if not others:
        return []
    season_of = dict(zip(storms["storm"], storms["season"], strict=True))
    listed = ", ".join(f"{storm} in season {season_of[storm]}" for storm in others)
    text = f"{wanted.strip()} is also the name of {listed}. Ask for another storm by its id, or by name and season."
    return [Note(chosen, Code.NAMESAKES, text, choice=others[0])]


def _not_found(storms: pd.DataFrame, wanted: str) -> InputError:
    name = without_season(wanted)
    seasons = storms.loc[storms["storm"].isin(matches(storms, name)), "season"]
    if seasons.empty:
        return InputError(f"There is no storm {wanted!r}. Check its name or id in the list of storms.")
    listed = " and ".join(map(str, sorted(seasons)))
    return InputError(f"There is no storm {wanted!r}. {name} is in {listed}: a season runs from the July before.")


def find(storms: pd.DataFrame, wanted: str) -> str:
    """The id of the latest storm that `wanted` matches."""
    if found := matches(storms, wanted):
        return found[0]
    raise _not_found(storms, wanted)
