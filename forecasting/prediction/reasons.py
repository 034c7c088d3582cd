"""In words: which cascade answered, and along which track."""

import numpy as np

from forecasting.prediction.starts import Starts
from forecasting.predictors.inputs import LEADS_H, SUBTASKS
from forecasting.tracks.fixes import CYCLE
from forecasting.wording import count


def cascade(starts: Starts, row: int) -> tuple[str, str]:
    """Such as "5 fixes" and "the 7-fix cascade starts at 12Z"."""
    window = starts.windows.take(np.array([row]))
    depth, subtask = int(window.depth[0]), int(window.subtask[0])
    used = count(subtask, "fix") + (f" of the {depth} in a row" if depth > subtask else "")
    if subtask == SUBTASKS[-1]:
        return used, "the largest cascade"
    larger = SUBTASKS[SUBTASKS.index(subtask) + 1]
    return used, f"the {larger}-fix cascade starts at {(window.time[0] + (larger - depth) * CYCLE).item():%H}Z"


def track(starts: Starts, row: int) -> str:
    if not starts.windows.located[row]:
        return "Wind-only cascade: with no position, it cannot see land or sea temperature."
    if reach := int(np.isfinite(starts.given.lat[row]).sum()):
        rest = f" to +{LEADS_H[reach - 1]} h, then extrapolated" if reach < len(LEADS_H) else ""
        return f"Land and sea are taken along the {starts.track_source[row]} forecast track{rest}."
    moving = np.isfinite(starts.windows.lat[row, 1])
    return f"Land and sea are taken along the {'extrapolated' if moving else 'climatological'} track."
