"""Choosing the storms, and the one agency's winds, that a forecast uses."""

from dataclasses import dataclass

import pandas as pd

from forecasting.errors import InputError
from forecasting.tracks import fixes as tracks
from forecasting.wording import iso


@dataclass(frozen=True)
class Selected:
    fixes: pd.DataFrame
    notes: list[str]


def agency_label(agency: str) -> str:
    return agency or "own"


def one_track(fixes: pd.DataFrame, agency: str | None = None) -> Selected:
    """Keep all guidance, but for each storm the observations of one agency.

    That is `agency` where it has any, or else whoever has the latest fix, and JTWC in a tie. An aid's
    lead 0 stands in only where there is no observation, and never within another source's track.
    """
    initial = fixes["base_time"] == fixes["time"]
    observations = tracks.observed(fixes)
    if not initial.any() and observations["agency"].nunique() <= 1:
        return Selected(fixes, [])
    stand_ins = fixes[initial & fixes["wind_kt"].notna()]
    stand_ins = stand_ins.assign(
        kind="observed", agency=stand_ins["aid"], aid="", base_time=stand_ins["base_time"].mask(initial)
    )
    candidates = pd.concat([observations.assign(real=True), stand_ins.assign(real=False)])
    sources = candidates.groupby(["storm", "agency"], as_index=False).agg(
        real=("real", "any"), end=("time", "max"), size=("time", "size")
    )
    sources["asked"] = sources["agency"].map(agency_label).str.lower() == (agency or "").lower()
    sources["jtwc"] = sources["agency"] == tracks.JTWC
    sources = sources.sort_values(["asked", "real", "end", "jtwc", "size"], ascending=False)
    passed_over = sources.duplicated("storm")
    chosen = sources[~passed_over].set_index("storm")
    kept = candidates[candidates["agency"] == candidates["storm"].map(chosen["agency"])].drop_duplicates(
        ["storm", "time"]
    )
    notes = [
        f"{storm}: the track is {agency_label(chosen.loc[storm, 'agency'])}'s. The fixes of {agency_label(other)}, "
        f"which end at {iso(end)}, are not mixed in; choose them with --agency {agency_label(other)}."
        for storm, other, end in sources.loc[passed_over & sources["real"], ["storm", "agency", "end"]].itertuples(
            index=False
        )
    ]
    notes += [
        f"{storm}: there is no observation, so lead 0 of {aid} stands in."
        for storm, aid in chosen.loc[~chosen["real"], "agency"].items()
    ]
    return Selected(tracks.ordered(pd.concat([kept.drop(columns="real"), tracks.guidance(fixes)])), notes)


def matches(storms: pd.DataFrame, wanted: str) -> list[str]:
    """The storms with this id or, failing that, this ATCF id or name, in any case."""
    plain = wanted.strip().lower() or None
    tests = [storms["storm"] == wanted, *(storms[name].str.lower() == plain for name in ("storm", "atcf_id", "name"))]
    return next((list(storms.loc[test, "storm"].unique()) for test in tests if test.any()), [])


def find(storms: pd.DataFrame, wanted: str) -> str:
    found = matches(storms, wanted)
    if len(found) > 1:
        raise InputError(f"{wanted!r} could be any of {', '.join(found[:8])}. Give one of these ids.")
    if not found:
        raise InputError(f"There is no storm {wanted!r}. See `cyclocast storms`, or `cyclocast tracks FILE`.")
    return found[0]
