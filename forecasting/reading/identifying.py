"""Which storm each row is about, and what that storm is called."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from forecasting.reading import cleaning, pieces
from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions
from forecasting.tracks import groups, ids, matching
from forecasting.tracks.course import Course, courses
from forecasting.tracks.fixes import from_hours, instants
from forecasting.tracks.identity import Claim, Identity, unique_ids
from forecasting.tracks.notes import Notebook


def _latest(rows: pd.DataFrame, column: str) -> dict[int, str]:
    """Each piece's last text in this column that is not blank. A storm's name changes as it grows."""
    texts, piece = rows[column].array, rows["piece"].to_numpy()
    filled = np.flatnonzero(texts != "")
    filled = filled[np.argsort(instants(rows["time"])[filled], kind="stable")]
    last = filled[groups.is_last(piece[filled])]
    return dict(zip(piece[last].tolist(), texts[last].tolist(), strict=True))


def _identity(storm: str, atcf_id: str, name: str, file: File) -> Identity:
    given = [each for each in (storm, atcf_id) if each and not ids.is_placeholder(each)]
    name = "" if ids.is_placeholder(name) else name
    return Identity(tuple(dict.fromkeys(given)), name, fallback=name or file.stem or "storm")


def _pieces(rows: pd.DataFrame, members: Sequence[File], course_of: dict[int, Course]) -> list[matching.Piece]:
    names, atcf_ids = _latest(rows, "name"), _latest(rows, "atcf_id")
    first = groups.firsts(rows["piece"].to_numpy())
    storms, numbers, sheets = (rows[name].array[first].tolist() for name in ("storm", "file", "sheet"))
    found = []
    for piece, (storm, file, sheet) in enumerate(zip(storms, numbers, sheets, strict=True)):
        identity = _identity(storm, atcf_ids.get(piece, ""), names.get(piece, ""), members[file])
        found.append(matching.Piece(identity, course_of[piece], origin=(file, sheet)))
    return found


def _identified(found: list[matching.Piece], split: bool) -> tuple[list[str], dict[str, Identity]]:
    """The id of each piece's storm, and what else each storm is called."""
    matched = matching.match(found, slips=not split)
    identities, claims = [], []
    for group in matched:
        own = sorted((found[place] for place in group), key=lambda piece: piece.course.time_h[-1])
        identities.append(reduce(Identity.joined, (piece.identity for piece in own)))
        start = from_hours(min(piece.course.time_h[0] for piece in own))
        claims.append(Claim(identities[-1].preferred_id, identities[-1].name, start))
    storms = unique_ids(claims)
    storm_of = {place: storm for storm, group in zip(storms, matched, strict=True) for place in group}
    return [storm_of[place] for place in range(len(found))], dict(zip(storms, identities, strict=True))


def by_storm(
    rows: pd.DataFrame, members: Sequence[File], options: ReadOptions, notebook: Notebook
) -> tuple[pd.DataFrame, dict[str, Identity], dict[str, Course]]:
    """One row for each point, under one id for each storm; and each storm's identity and course."""
    split = options.jumps == "split"
    rows = pieces.with_misdated_ids_mended(rows)
    rows = rows.assign(piece=pieces.numbered(rows, split=split))
    course_of = courses(pieces.marks(rows, "piece"), "piece")
    storms, identities = _identified(_pieces(rows, members, course_of), split)
    rows = rows.assign(storm=pd.array(storms, dtype="str").take(rows["piece"].to_numpy()))
    points = cleaning.one_per_point(rows, members, options, notebook)
    if len(points) == len(rows) and len(identities) == len(storms):  # Each storm is one whole piece.
        return points, identities, {storms[piece]: course for piece, course in course_of.items()}
    return points, identities, courses(pieces.marks(points, "storm"))
