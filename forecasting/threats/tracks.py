"""Where the storm may go: an ensemble's tracks, or tracks that scatter about the one in use."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from forecasting.forecasts.starts import Starts
from forecasting.guidance.aids import AidKind
from forecasting.guidance.members import MemberTracks, member_tracks
from forecasting.guidance.paths import MEASURED_ERRORS
from forecasting.predictors import path
from forecasting.predictors.build import year_fraction
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.windows import Windows
from forecasting.support.wording import count
from forecasting.threats.constants import Constants
from forecasting.tracks.fixes import KM_PER_DEGREE

FITTED_AID = "FNV3"
"""The aid whose errors give every forecast track's their shape."""
LEAST_BLUR = 0.5
"""Each member is blurred by at least this share of a forecast track's error: members are few, and too sure."""
_REGIONS_LON, _REGION_WIDTH = (45, 70, 95, 120, 145, 170, 195), 20
LON, LAT = 0, 1
"""The places on an `axis`."""


class TrackKind(IntEnum):
    CLIMATOLOGICAL = 0
    """From one fix, with no motion."""
    EXTRAPOLATED = 1
    FORECAST = 2


@dataclass(frozen=True)
class DrawnTracks:
    position: np.ndarray
    """(scenario, axis, point) longitude and latitude."""
    centre: np.ndarray
    """(axis, point)."""
    has_ended: np.ndarray
    """(scenario, point) whether the member that a scenario follows has lost the storm."""
    members: int
    basis: str
    """What they rest on, as the end of a sentence."""


def _recent_motions(windows: Windows) -> list[np.ndarray]:
    """Over 6, 12, 24 and 36 hours. Where the fixes do not reach so far back, the longest that they give."""
    motions = [np.nan_to_num(path.motion(windows, 1))]
    for steps in (2, 4, 6):
        motion = path.motion(windows, steps)
        motions.append(np.where(np.isnan(motion), motions[-1], motion).clip(-4, 4))
    return motions


def _latitude(windows: Windows) -> np.ndarray:
    return (np.abs(windows.lat[:, 0]).clip(5, 35) - 17) / 7


def _region_terms(windows: Windows) -> list[np.ndarray]:
    """How near each start is to each of a few longitudes, alone and by latitude."""
    lon = windows.lon[:, 0] % 360
    nearness = [np.exp(-(((lon - middle) / _REGION_WIDTH) ** 2)) for middle in _REGIONS_LON]
    return nearness + [each * _latitude(windows) for each in nearness]


def drift_terms(windows: Windows) -> np.ndarray:
    """(start, term) what tells how an extrapolated track will go astray."""
    latitude = _latitude(windows)
    wind = (windows.wind_kt[:, 0] - 55) / 30
    date = 2 * np.pi * year_fraction(windows.time)
    state = [np.ones(len(windows)), latitude, latitude**2, wind, wind * latitude, np.cos(date), np.sin(date)]
    over_6h, over_12h, over_24h, over_36h = _recent_motions(windows)
    motions = [over_6h, over_12h, over_24h, over_36h, over_12h * latitude, over_12h * wind]
    components = [component for motion in motions for component in motion]
    return np.stack(state + components + _region_terms(windows), axis=1)


def spread_terms(windows: Windows, age_h: np.ndarray) -> np.ndarray:
    """(start, term) what tells how large a track's error will be. Weak storms are hard to place."""
    _, (northward_12h, eastward_12h), _, _ = _recent_motions(windows)
    speed = np.hypot(northward_12h, eastward_12h).clip(max=2.5)
    log_wind = np.log(windows.wind_kt[:, 0] / 50)
    return np.stack([np.ones(len(windows)), log_wind, _latitude(windows), speed - 0.9, age_h / 24], axis=1)


def in_degrees(offset_km: np.ndarray, lat: np.ndarray) -> np.ndarray:
    """Offsets of (..., axis, lead), at these latitudes."""
    return offset_km / (KM_PER_DEGREE * np.stack([np.cos(np.radians(lat)), np.ones_like(lat)]))


def _from_zero(by_lead: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros_like(by_lead[..., :1]), by_lead], axis=-1)


def _is_followed(start: Starts) -> np.ndarray:
    """Which of the start's runs gave the track in use."""
    return start.runs.name == start.track_source[0]


def _spread_km(start: Starts, own_kind: TrackKind, constants: Constants) -> np.ndarray:
    """(axis, lead). It grows as a forecast track's does while there is one, and then as an extrapolation's."""
    age_h = start.runs.age_h[_is_followed(start)].max(initial=0, keepdims=True)
    [terms] = spread_terms(start.windows, age_h)
    spread_km = np.exp(np.einsum("t,ktal->kal", terms, constants.log_spread_km))
    growth_km = np.diff(spread_km, prepend=0).clip(min=0)
    relative_error = start.given.error_rate[0] / MEASURED_ERRORS[FITTED_AID]
    forecast_growth_km = relative_error * growth_km[TrackKind.FORECAST]
    return np.where(np.isnan(relative_error), growth_km[own_kind], forecast_growth_km).cumsum(axis=1)


def _unit_errors(kind: TrackKind, constants: Constants, scenarios: int, rng: np.random.Generator) -> np.ndarray:
    """(scenario, axis, lead) errors of unit variance, correlated in time. Each has its mirror image beside it."""
    pairs, tail = scenarios // 2, constants.track_tail[kind]
    normal = rng.standard_normal((pairs, 2 * len(LEADS_H))) @ np.linalg.cholesky(constants.track_correlation[kind]).T
    heavy_tailed_scale = np.exp(tail * rng.standard_normal((pairs, 1)) - tail**2)
    errors = normal * heavy_tailed_scale
    return np.stack([errors, -errors], axis=1).reshape(scenarios, 2, len(LEADS_H))


def _continued(members: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Members' tracks, of which any that stops goes on as the rest do, or else as `centre` does."""
    steps = np.diff(members)
    running = np.isfinite(steps).sum(axis=0)
    usual_step = np.where(running > 0, np.nansum(steps, axis=0) / np.maximum(running, 1), np.diff(centre))
    filled_steps = np.where(np.isnan(steps), usual_step, steps)
    return centre[:, :1] + _from_zero(filled_steps.cumsum(axis=-1))


def _basis(start: Starts, own_kind: TrackKind) -> str:
    if not (source := start.track_source[0]):
        made_from = "one fix and the usual motion" if own_kind == TrackKind.CLIMATOLOGICAL else "the recent motion"
        return f"a track extrapolated from {made_from}, so the chances are widely spread"
    reach_h = LEADS_H[np.isfinite(start.given.lat[0])].max(initial=0)
    beyond = f" to {reach_h} h (extrapolated after that)" if reach_h < LEADS_H[-1] else ""
    return f"the {source} track{beyond}"


def _centre(start: Starts, kind: TrackKind, constants: Constants) -> np.ndarray:
    """(axis, point) the track in use. One that is only extrapolated is corrected for its usual drift."""
    expected = path.expected(start.windows, start.given, moving=True)
    first_lon = expected.lon[0, 0]
    lon_from_0_to_360 = expected.lon - first_lon + first_lon % 360
    centre = np.concatenate([lon_from_0_to_360, expected.lat])
    drift_km = np.einsum("t,tal->al", drift_terms(start.windows)[0], constants.drift_km[kind])
    return centre + _from_zero(in_degrees(drift_km, centre[LAT, 1:]))


def _ensembles(start: Starts, here: np.ndarray) -> MemberTracks | None:
    """The members to follow. On a track that a forecaster chose there are none, unless it is an ensemble's own."""
    is_wanted = _is_followed(start) if start.is_track_chosen else ~start.unwanted
    return member_tracks(start.runs.take(is_wanted), here) if start.track_source[0] else None


def _on_members(ensemble: MemberTracks, about_centre: DrawnTracks, spread: np.ndarray) -> DrawnTracks:
    """Each scenario on a member's track, with a part of the error that it had about the centre."""
    members = _continued(ensemble.position, about_centre.centre)
    followed = ensemble.shared_out(len(about_centre.position))
    share_of_variance = members[followed, :, 1:].var(axis=0) / spread**2
    lacking_share = np.sqrt(np.maximum(1 - share_of_variance, 0))
    blur = _from_zero(np.maximum(lacking_share, LEAST_BLUR)) * (about_centre.position - about_centre.centre)
    return DrawnTracks(
        position=members[followed] + blur,
        centre=about_centre.centre,
        has_ended=np.isnan(ensemble.position[followed, LON]),
        members=len(members),
        basis=f"the tracks of {count(len(members), 'member')} of {' and '.join(ensemble.families)}",
    )


def _half_and_half(on_members: DrawnTracks, about_centre: DrawnTracks, rng: np.random.Generator) -> DrawnTracks:
    """The first few stay on their members, for a map to draw. The rest are mixed evenly."""
    scenarios = len(on_members.position)
    shown = min(on_members.members, scenarios // 20)
    rest_follow = rng.permutation(scenarios - shown) < scenarios // 2 - shown
    follows_member = np.r_[np.ones(shown, bool), rest_follow]
    return DrawnTracks(
        position=np.where(follows_member[:, None, None], on_members.position, about_centre.position),
        centre=about_centre.centre,
        has_ended=on_members.has_ended & follows_member[:, None],
        members=shown,
        basis=f"{about_centre.basis} and, in equal part, on {on_members.basis}",
    )


def draw_tracks(start: Starts, constants: Constants, scenarios: int, rng: np.random.Generator) -> DrawnTracks:
    """The tracks of one start. An official track, or a consensus of tracks, counts as much as all the ensembles."""
    own_kind = TrackKind.EXTRAPOLATED if start.windows.depth[0] > 1 else TrackKind.CLIMATOLOGICAL
    kind = TrackKind.FORECAST if np.isfinite(start.given.lat).any() else own_kind
    centre = _centre(start, kind, constants)
    spread = in_degrees(_spread_km(start, own_kind, constants), centre[LAT, 1:])
    position = centre + _from_zero(spread * _unit_errors(kind, constants, scenarios, rng))
    none_ended = np.zeros_like(position[:, LON], bool)
    about_centre = DrawnTracks(position, centre, none_ended, members=0, basis=_basis(start, own_kind))
    ensemble = _ensembles(start, here=centre[:, 0])
    if ensemble is None:
        return about_centre
    on_members = _on_members(ensemble, about_centre, spread)
    is_official = start.runs.are(AidKind.OFFICIAL, AidKind.TRACK)[_is_followed(start)].any()
    return _half_and_half(on_members, about_centre, rng) if is_official else on_members
