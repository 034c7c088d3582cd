"""Which of all the reports on a fix counts. It depends on what was said, and on order only in a tie.

For one agency and time, a hand edit comes first, for the parts that it covers. Then comes the highest `Rank`,
then the file that reaches later, and then the file that was saved last.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecasting.tracks import groups, selection
from forecasting.tracks.fixes import CYCLE, instants
from forecasting.tracks.record import FIX, PARTS, REPORTS, WORKING_TRACK, Action, Rank, Record
from forecasting.tracks.schema import FLAG, Schema
from forecasting.tracks.tables import RADII

IN_FORCE = Schema(
    {name: REPORTS.fields[name] for name in (*FIX, "lat", "lon", *PARTS["wind"], "rank", "final", "file", "line")}
    | RADII
    | {"edited": FLAG, "removed": FLAG}
)
"""One row for each fix of each agency's track, in order."""
_CYCLE_US = int(CYCLE / np.timedelta64(1, "us"))


class _Deck(NamedTuple):
    rows: np.ndarray
    times: list[int]
    """In order."""
    reach: int
    final: bool
    file: int


def _true_reach(deck: _Deck, others: Iterable[_Deck]) -> int:
    """A misdated last line does not make a deck newer.

    It shows as a lone fix after a gap, where another deck lists times inside the gap and stops short of that fix.
    """
    if len(deck.times) > 1 and deck.times[-1] - deck.times[-2] > _CYCLE_US:
        before_gap, lone = deck.times[-2:]
        if any(other.times[-1] > before_gap and lone not in other.times for other in others):
            return before_gap
    return deck.reach


def _still_listed(oldest_first: Iterable[_Deck]) -> set[int]:
    """The times that no newer deck has withdrawn."""
    listed: set[int] = set()
    for deck in oldest_first:
        # A few lines cut from the end of a deck say nothing of its beginning.
        is_extract = 2 * len(listed.intersection(deck.times)) <= len(listed)
        before = {time for time in listed if time < deck.times[0] and is_extract}
        after = {time for time in listed if time > deck.times[-1] and deck.final}
        listed = before | after | set(deck.times)
    return listed


def _rival_decks(reports: pd.DataFrame, among: np.ndarray, time: np.ndarray) -> Iterator[list[_Deck]]:
    """The decks of each track that has more than one in a format."""
    rows = np.flatnonzero(among)
    file = reports["file"].to_numpy()
    if len(pd.unique(file[rows])) < 2:
        return
    final = reports["rank"].to_numpy() == Rank.FINAL
    reach = instants(reports["reach"]).astype(np.int64)
    track = groups.by(reports, ["storm", "agency", "deck"])[rows]
    first_of_deck = groups.firsts(groups.numbered(track, file[rows]))
    rivalled = np.bincount(track[first_of_deck])[track] > 1
    rows, track = rows[rivalled], track[rivalled]
    for places in groups.places(track).values():
        of_track = rows[places]
        decks = {number: of_track[own] for number, own in groups.places(file[of_track]).items()}
        yield [
            _Deck(own, sorted(time[own].tolist()), reach[own[0]], final[own[0]], number)
            for number, own in decks.items()
        ]


def _read_again(reports: pd.DataFrame) -> np.ndarray:
    """The rows of a file that was saved again later, perhaps with other answers to its questions."""
    file = reports["file"].to_numpy()
    kept = ~reports["undone"].to_numpy()
    digest = groups.numbered(reports["digest"])
    if (file[kept] == groups.greatest(digest[kept], file[kept])).all():
        return np.zeros(len(reports), bool)
    last_saved = groups.greatest(groups.numbered(reports["storm"], digest), np.where(kept, file, -1))
    return file < last_saved


def ranked(reports: pd.DataFrame) -> pd.DataFrame:
    """The reports on each fix from worst to best, with two more columns.

    `replaced` marks the files that were undone or saved again, and `withdrawn` those and what newer decks dropped.
    """
    replaced = reports["undone"].to_numpy() | _read_again(reports)
    withdrawn = replaced.copy()
    time, reach = (instants(reports[name]).astype(np.int64) for name in ("time", "reach"))
    for decks in _rival_decks(reports, (reports["deck"] != "").to_numpy() & ~withdrawn, time):
        for deck in decks:
            reach[deck.rows] = _true_reach(deck, decks)
        listed = _still_listed(sorted(decks, key=lambda deck: (deck.final, reach[deck.rows[0]], deck.file)))
        rows = np.concatenate([deck.rows for deck in decks])
        withdrawn[rows] = ~np.isin(time[rows], list(listed))
    storm, agency = (groups.ranks(reports[name]) for name in ("storm", "agency"))
    order = np.lexsort((reports["file"], reach, reports["rank"], ~withdrawn, time, agency, storm))
    return reports.assign(replaced=replaced, withdrawn=withdrawn).take(order)


def _best(reports: pd.DataFrame) -> pd.DataFrame:
    """Of ranked reports, the best on each fix. One that gives no position takes that of the next best."""
    if reports["lat"].isna().any():
        reports = reports.assign(**reports.groupby([*FIX, "withdrawn"], sort=False)[["lat", "lon"]].ffill())
    return groups.where(reports, groups.is_last(groups.by(reports, FIX)))


def rulings(edits: Iterable[Any]) -> dict[str, Any]:
    """Of one fix's edits, the one that decides each part. The files decide the parts that are left out."""
    deciding = {}
    for edit in edits:
        for part in edit.parts.split():
            if edit.action == Action.SET:
                deciding[part] = edit
            elif edit.action == Action.RELEASE:
                deciding.pop(part, None)
    return deciding


def by_fix(table: pd.DataFrame) -> dict[tuple[str, str, pd.Timestamp], list[Any]]:
    rows: dict[tuple[str, str, pd.Timestamp], list[Any]] = {}
    for row in table.itertuples():
        rows.setdefault((row.storm, row.agency, row.time), []).append(row)
    return rows


def on_edited_fixes(reports: pd.DataFrame, edits: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(reports[FIX]).isin(pd.MultiIndex.from_frame(edits[FIX]))


def placed_edits(record: Record, reports: pd.DataFrame) -> pd.DataFrame:
    """The edits, each under the agency whose track it belongs to. `reports` are ranked."""
    edits = record.edits.assign(floating=record.edits["agency"] == WORKING_TRACK)
    if edits["floating"].any():
        working = selection.working_agencies(_best(reports[~reports["withdrawn"]]), record.storms)
        homes = edits["storm"].map(working).astype("str").fillna("")
        edits["agency"] = edits["agency"].mask(edits["floating"], homes)
    return edits


def _edited_fixes(reports: pd.DataFrame, edits: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A fix that someone has corrected outlives the withdrawal of the report that they corrected."""
    reported = by_fix(reports)
    for fix, own in by_fix(edits).items():
        deciding = rulings(own)
        if fix in reported and (deciding or not reported[fix][0].withdrawn):
            values = reported[fix][0]._asdict()
        elif deciding:
            rank = Rank.LEAD_ZERO if own[-1].floating else Rank.TRACK
            values = own[-1]._asdict() | {"rank": rank, "final": False, "file": 0, "line": 0}
        else:
            continue
        values |= {"removed": False, "edited": bool(deciding)}
        yield values | {name: getattr(edit, name) for part, edit in deciding.items() for name in PARTS[part]}


def in_force(record: Record, *, with_removed: bool = False) -> pd.DataFrame:
    """Every agency's track of every storm, as a table of `IN_FORCE`."""
    reports = ranked(record.reports)
    best = _best(reports)
    if record.edits["undone"].all():
        return IN_FORCE.of(groups.where(best, ~best["withdrawn"].to_numpy()))
    edits = placed_edits(record, reports)
    edits = edits[~edits["undone"]]
    edited = on_edited_fixes(best, edits)
    parts = (best[~edited & ~best["withdrawn"]], pd.DataFrame(_edited_fixes(best[edited], edits)))
    fixes = IN_FORCE.joined(IN_FORCE.of(part) for part in parts if len(part))
    return fixes[~fixes["removed"] | with_removed].sort_values(FIX, ignore_index=True)
