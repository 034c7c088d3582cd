"""In words and tables: what a forecast is made of, and along which track."""

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.forecasts.predict import Forecast
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, lead_index
from forecasting.support.wording import count
from forecasting.tracks.fixes import CYCLE
from forecasting.tracks.schema import COUNT, KEY, NUMBER, TEXT, TIME, Schema

WEIGHT_LEADS_H = (12, 24, 48, 120)
AIDS = Schema(
    {"storm": KEY, "base_time": TIME, "aid": KEY, "family": KEY, "kind": KEY, "members": COUNT, "age_h": NUMBER}
    | {f"weight_{lead_h}h": NUMBER for lead_h in WEIGHT_LEADS_H}
    | {"left_out": TEXT}
)


def cascade(forecast: Forecast, row: int) -> tuple[str, str]:
    """Such as "5 fixes" and "the 7-fix cascade starts at 12Z"."""
    window = forecast.starts.windows.take(np.array([row]))
    subtask, depth = int(forecast.subtask[row]), int(window.depth[0])
    used = count(subtask, "fix")
    if depth > subtask:
        used += f" of the {depth} in a row"
    if subtask < window.subtask[0]:
        return used, "as asked"
    if subtask == SUBTASKS[-1]:
        return used, "the most that it uses"
    larger = SUBTASKS[SUBTASKS.index(subtask) + 1]
    enough_fixes_at = (window.time[0] + (larger - depth) * CYCLE).item()
    return used, f"the {larger}-fix cascade starts at {enough_fixes_at:%H}Z"


def voters(forecast: Forecast, row: int) -> list[str]:
    """The aids in the consensus, the weightiest first."""
    runs = forecast.starts.runs
    own = np.flatnonzero((runs.start == row) & (forecast.starts.votes.weight > 0) & forecast.has_guidance[row])
    return list(runs.name[own[np.argsort(-forecast.weights[own].sum(axis=1), kind="stable")]])


def in_words(forecast: Forecast, row: int) -> list[str]:
    """Such as ["7 fixes", "shear", "3 aids"]."""
    if forecast.method[row] == methods.PERSISTENCE:
        return ["the present wind"]
    used = min(forecast.subtask[row], methods.METHODS[forecast.method[row]].most_fixes)
    words = [count(used, "fix")]
    if forecast.has_shear[row]:
        words.append("shear")
    if aids := voters(forecast, row):
        words.append(count(len(aids), "aid"))
    return words


def _present_shear(present_kt: float, from_deg: float) -> str:
    if np.isnan(present_kt):
        return ""
    direction = f" from {from_deg % 360:03.0f}°" if np.isfinite(from_deg) else ""
    return f"{present_kt:.0f} kt{direction} now"


def _shear_ahead(ahead_kt: np.ndarray) -> str:
    is_known = np.isfinite(ahead_kt)
    if not is_known.any():
        return ""
    least, most = f"{np.nanmin(ahead_kt):.0f}", f"{np.nanmax(ahead_kt):.0f}"
    span = least if least == most else f"{least}–{most}"
    return f"{span} kt to +{LEADS_H[is_known][-1]} h"


def shear(forecast: Forecast, row: int) -> str:
    """The shear that was used, or that it was not; "" if none was given."""
    given = forecast.starts.shear
    if not forecast.has_shear[row]:
        return "This method does not use the shear." if given.known[row] else ""
    parts = _present_shear(given.present_kt[row], given.from_deg[row]), _shear_ahead(given.ahead_kt[row])
    return f"Shear: {', '.join(filter(None, parts))}."


def track(forecast: Forecast, row: int) -> str:
    starts = forecast.starts
    if not starts.windows.located[row]:
        return "Wind-only cascade: with no position, it cannot see land or sea temperature."
    moving = forecast.subtask[row] > 1
    if reach := int(np.isfinite(starts.given.lat[row]).sum()):
        rest = f" to +{LEADS_H[reach - 1]} h, then extrapolated" if reach < len(LEADS_H) else ""
        return f"Land and sea are taken along the {starts.track_source[row]} forecast track{rest}."
    return f"Land and sea are taken along the {'extrapolated' if moving else 'climatological'} track."


def aids(forecast: Forecast) -> pd.DataFrame:
    """Each loaded aid at each start: its age, and its share of the median or why it has none."""
    starts, runs = forecast.starts, forecast.starts.runs
    if not len(runs):
        return AIDS.empty()
    unused = (starts.votes.reason == "") & ~forecast.has_guidance[runs.start]
    table = AIDS.of(
        starts.fixes[["storm"]].iloc[runs.start],
        base_time=starts.fixes["time"].iloc[runs.start],
        aid=runs.name,
        family=runs.facts("family"),
        kind=[aid.kind.value for aid in runs.aid],
        members=runs.members,
        age_h=runs.age_h,
        left_out=np.where(unused, "this method reads no guidance", starts.votes.reason),
        **{f"weight_{lead_h}h": forecast.weights[:, lead_index(lead_h)].round(3) for lead_h in WEIGHT_LEADS_H},
    )
    order = np.lexsort((runs.name.astype(str), -forecast.weights.sum(axis=1), table["left_out"] != "", runs.start))
    return table.take(order).reset_index(drop=True)
