"""What new rows would change, beside what the desk already has."""

import numpy as np
import pandas as pd

from forecasting.desk.plan import DIFFERENCES, Effect, Tally
from forecasting.tracks import in_force
from forecasting.tracks.conflicts import Version
from forecasting.tracks.record import FIX, Rank
from forecasting.tracks.tables import ENVIRONMENT, ENVIRONMENT_POINT, GUIDANCE, GUIDANCE_POINT, RADII

_WIND = ["wind", "unit", "minutes"]
VALUES = ["lat", "lon", *_WIND]
_ISSUE = ["storm", "agency", "rank", "reach"]
"""Between reports that are alike in these, only the order of saving decides."""


def hashes(rows: pd.DataFrame, columns: list[str]) -> np.ndarray:
    return pd.util.hash_pandas_object(rows[columns], index=False).to_numpy()


def among(rows: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> np.ndarray:
    if rows.empty or others.empty:
        return np.zeros(len(rows), bool)
    return pd.Index(hashes(rows, columns)).isin(hashes(others, columns))


def _issues(reports: pd.DataFrame) -> pd.DataFrame:
    """Each file's part in each issue, with a number that stands for its contents, in the order of saving."""
    content = pd.Series(hashes(reports, ["time", "deck", *VALUES, *RADII]), reports.index, name="content")
    return content.groupby([reports[name] for name in ("file", *_ISSUE)]).sum().reset_index()


def with_news(incoming: pd.DataFrame, kept: pd.DataFrame) -> set[str]:
    """The storms for which saving these reports could make any difference, now or after an undo."""
    if kept.empty or incoming.empty:
        return set(incoming["storm"].unique())
    ranked = in_force.ranked(kept)
    ours, theirs = _issues(incoming), _issues(ranked[~ranked["replaced"]])
    our_last = ours.drop_duplicates(_ISSUE, keep="last")
    their_last = theirs.drop_duplicates(_ISSUE, keep="last")
    same = [*_ISSUE, "content"]
    unknown = ours[~among(ours, theirs, same)]
    reordered = our_last[~among(our_last, their_last, same)]
    return {*unknown["storm"], *reordered["storm"]}


def tallies(rows: pd.DataFrame, added: np.ndarray, revised: np.ndarray) -> dict[str, Tally]:
    kinds = pd.DataFrame({"added": added, "revised": revised, "unchanged": ~added & ~revised})
    totals = kinds.groupby(rows["storm"].array).sum()
    return {storm: Tally(*numbers) for storm, numbers in zip(totals.index, totals.to_numpy().tolist(), strict=True)}


def _new_points(
    incoming: pd.DataFrame, kept: pd.DataFrame, point: list[str], compared: list[str]
) -> tuple[pd.DataFrame, dict[str, Tally]]:
    """The rows that the desk lacks or has otherwise, and how many there are for each storm."""
    if incoming.empty:
        return incoming, {}
    known = among(incoming, kept, compared)
    revised = ~known & among(incoming, kept, point)
    return incoming[~known], tallies(incoming, ~known & ~revised, revised)


def new_guidance(incoming: pd.DataFrame, kept: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Tally]]:
    as_given = [name for name in GUIDANCE.columns if name != "wind_kt"]
    return _new_points(incoming, kept, GUIDANCE_POINT, as_given)


def new_shear(incoming: pd.DataFrame, kept: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Tally]]:
    return _new_points(incoming, kept, ENVIRONMENT_POINT, ENVIRONMENT.columns)


def _in_words(fixes: pd.DataFrame, wanted: pd.DataFrame) -> pd.Series:
    """What `fixes` has at each of the `wanted` fixes."""
    found = fixes[among(fixes, wanted, FIX)]
    texts = pd.Series([str(Version.of(row)) for row in found.itertuples()], hashes(found, FIX), dtype="str")
    return texts.reindex(hashes(wanted, FIX)).fillna("no fix")


_WORDING = {
    Effect.REVISED: "{} becomes {}",
    Effect.WITHDRAWN: "it was {}",
    Effect.OUTRANKED: "{} stands, and the file has {}",
}


def _effects(effect: Effect, rows: pd.DataFrame, was: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    if rows.empty:
        return DIFFERENCES.empty()
    texts = map(_WORDING[effect].format, _in_words(was, rows), _in_words(now, rows))
    return DIFFERENCES.of(rows, effect=effect.value, difference=list(texts))


def of_fixes(
    incoming: pd.DataFrame, before: pd.DataFrame, after: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, Tally]]:
    """`DIFFERENCES` and tallies, from the incoming reports and the fixes in force without and with them."""
    said = incoming[incoming["rank"] > Rank.LEAD_ZERO].sort_values(["rank", "reach", "file"])
    said = said.drop_duplicates(FIX, keep="last")
    if before.empty:
        return DIFFERENCES.empty(), tallies(said, among(said, after, FIX), np.zeros(len(said), bool))
    before = before[(before["rank"] > Rank.LEAD_ZERO) | before["edited"]]
    existed = among(after, before, FIX)
    revised = after[existed & ~among(after, before, FIX + VALUES)]
    # A report without a position is in force with the position of another.
    used = among(said, after, FIX + VALUES) | (said["lat"].isna().to_numpy() & among(said, after, FIX + _WIND))
    effects = (
        _effects(Effect.REVISED, revised, before, after),
        _effects(Effect.WITHDRAWN, before[~among(before, after, FIX) & ~before["edited"]], before, after),
        _effects(Effect.OUTRANKED, said[~used & ~among(said, revised, FIX)], after, said),
    )
    counted = tallies(said, among(said, after[~existed], FIX), among(said, revised, FIX))
    return DIFFERENCES.joined(effects).sort_values(["storm", "time"], ignore_index=True), counted
