"""Which rows, from several files or stores, describe one storm.

A piece is what one origin says under one id. Pieces join if they share a lasting id, or if they were
in the same place at the same time; but two ids from one numbering are never one storm.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations_with_replacement, pairwise

import numpy as np
import pandas as pd

from forecasting.tracks import fixes, ids
from forecasting.tracks.proximity import SAME_PLACE_KM, anchors, separations

NEW_SYSTEM_GAP, NEW_SYSTEM_JUMP_KM = timedelta(hours=48), 1000
OWN_ID_GAP = timedelta(days=30)
STORED = "stored"
_PREFERRED = (STORED, ids.OWN, ids.SID, ids.ATCF, "bom", "fms", "mfr", ids.INVEST)


@dataclass
class _Storm:
    labels: dict[str, str]
    """Its id in each numbering."""
    fallback: str
    start: datetime
    end: datetime
    origin: int

    def could_be(self, other: "_Storm") -> bool:
        """One origin's two ids are two storms, unless one is the invest that the other grew from."""
        return self.origin != other.origin or ids.INVEST in self.labels | other.labels


def _pieces(rows: pd.DataFrame, reusable: np.ndarray) -> np.ndarray:
    """A number for each row's piece. A reused invest number starts a new one after a gap or a jump."""
    piece = rows.groupby(["origin", "storm"], sort=False).ngroup().to_numpy().copy()
    if reusable.any():
        invests = rows.assign(piece=piece, issued=rows["base_time"].fillna(rows["time"]))[reusable]
        invests = invests.sort_values(["piece", "issued"], kind="stable")
        fresh = (invests["piece"].diff() != 0) | (invests["issued"].diff() > NEW_SYSTEM_GAP)
        seen = anchors(invests)
        jump_km = fixes.distance_km(
            *(each[name].to_numpy() for each in (seen, seen.shift()) for name in ("lat", "lon"))
        )
        fresh[seen.index[(jump_km > NEW_SYSTEM_JUMP_KM) & (seen["piece"].diff() == 0)]] = True
        piece[invests.index] = piece.max() + fresh.cumsum()
    return pd.factorize(piece)[0]


def _storms(rows: pd.DataFrame) -> list[_Storm]:
    """Each piece as a storm of its own."""
    pieces = rows.assign(issued=rows["base_time"].fillna(rows["time"])).groupby("piece")
    facts = pieces[["storm", "atcf_id", "unnamed", "stored", "origin"]].last()
    spans = (fixes.instants(pieces["issued"].agg(end)).tolist() for end in ("min", "max"))
    storms = []
    for storm, atcf_id, unnamed, stored, origin, start, end in zip(
        *(facts[name].tolist() for name in facts), *spans, strict=True
    ):
        labels = {
            ids.family(each): each for each in (atcf_id, "" if unnamed else storm) if isinstance(each, str) and each
        }
        if ids.INVEST in labels:
            labels[ids.INVEST] = labels[ids.INVEST].partition("-")[0]
        storms.append(_Storm(labels | ({STORED: storm} if stored else {}), storm, start, end, origin))
    return storms


def _apart_km(rows: pd.DataFrame, storms: list[_Storm]) -> dict[tuple[int, int], float]:
    """The separation of each two pieces whose ids let them be one storm, the nearest first.

    Comparing every piece with every other would take the square of the number of storms about at once.
    """
    by_numberings = defaultdict(list)
    for piece, storm in enumerate(storms):
        by_numberings[frozenset(storm.labels)].append(piece)
    placed, found = anchors(rows)[["piece", "time", "lat", "lon"]], []
    for ours, theirs in combinations_with_replacement(by_numberings, 2):
        shared_ids: dict[tuple, int] = {}
        sides = [
            {
                piece: shared_ids.setdefault(
                    tuple(map(storms[piece].labels.get, sorted(ours & theirs))), len(shared_ids)
                )
                for piece in by_numberings[numberings]
            }
            for numberings in (ours, theirs)
        ]
        if ours != theirs or len(shared_ids) < len(sides[0]):
            left, right = (placed.assign(group=placed["piece"].map(side)).dropna(subset="group") for side in sides)
            found += separations(left, right, "piece").items()
    return {(min(pair), max(pair)): km for pair, km in sorted(found, key=lambda item: item[1])}


def _same_id(storms: list[_Storm], apart_km: dict[tuple[int, int], float]) -> Iterator[tuple[int, int]]:
    sharing = defaultdict(list)
    for piece, storm in enumerate(storms):
        for label in {*storm.labels.values(), storm.fallback}:
            sharing[label].append(piece)
    for label, pieces in sharing.items():
        if len(pieces) == 1:
            continue
        family = ids.family(label)
        for first, second in pairwise(sorted(pieces, key=lambda piece: storms[piece].start)):
            gap = storms[second].start - storms[first].end
            near = apart_km.get((min(first, second), max(first, second)), 0) <= NEW_SYSTEM_JUMP_KM
            chosen = family == ids.OWN and all(ids.OWN in storms[piece].labels for piece in (first, second))
            if family not in (ids.OWN, ids.INVEST) or (near and gap <= (OWN_ID_GAP if chosen else NEW_SYSTEM_GAP)):
                yield first, second


def _join(storms: list[_Storm], pairs: list[tuple[int, int]]) -> list[int]:
    """Join the pairs in turn where their ids allow it, and give the piece that heads each piece's storm."""
    parent = list(range(len(storms)))

    def head(piece: int) -> int:
        while parent[piece] != piece:
            parent[piece] = parent[parent[piece]]
            piece = parent[piece]
        return piece

    for pair in pairs:
        first, second = sorted(map(head, pair))
        ours, theirs = storms[first].labels, storms[second].labels
        if all(theirs.get(family, label) == label for family, label in ours.items()):
            ours |= theirs
            parent[second] = first
    return [head(piece) for piece in range(len(storms))]


def _unique_ids(storms: list[_Storm], heads: list[int], taken: set[str]) -> dict[int, str]:
    chosen = {}
    for head in sorted(set(heads), key=lambda head: (STORED not in storms[head].labels, storms[head].start)):
        labels = storms[head].labels
        storm = next((labels[family] for family in _PREFERRED if family in labels), storms[head].fallback)
        while storm in taken and STORED not in labels:
            storm += f"-{storms[head].start:%Y%m%d}"
        taken.add(storm)
        chosen[head] = storm
    return chosen


def identify(rows: pd.DataFrame, taken: Iterable[str] = ()) -> pd.DataFrame:
    """Give rows on one storm one `storm` and `atcf_id`, and different storms different ids, none of them `taken`.

    Besides the columns of fixes, rows have an `origin`; `unnamed` where their id was made up from a
    file's name; and `stored` where they are on the desk already, whose ids never change.
    """
    rows = rows.reset_index(drop=True)
    codes, names = pd.factorize(rows["storm"])
    reusable = np.array([ids.family(name) == ids.INVEST for name in names])[codes] & ~rows["stored"].to_numpy()
    rows = rows.assign(piece=_pieces(rows, reusable), atcf_id=rows["atcf_id"].replace("", None))
    storms = _storms(rows)
    apart_km = {}
    # Storms that all have ATCF numbers, or one origin, can only join by id, which spares comparing their places.
    if reusable.any() or (rows["origin"].nunique() > 1 and not all(ids.ATCF in storm.labels for storm in storms)):
        apart_km = _apart_km(rows, storms)
    together = [(a, b) for (a, b), km in apart_km.items() if km <= SAME_PLACE_KM and storms[a].could_be(storms[b])]
    heads = _join(storms, [*_same_id(storms, apart_km), *together])
    chosen = _unique_ids(storms, heads, set(taken))
    labels = [storms[head].labels for head in heads]
    per_piece = {
        "storm": [chosen[head] for head in heads],
        "atcf_id": [each.get(ids.ATCF) or each.get(ids.INVEST, "") for each in labels],
    }
    piece = rows.pop("piece").to_numpy()
    return rows.assign(**{name: pd.array(values, dtype="str").take(piece) for name, values in per_piece.items()})
