"""Where the storm may go: an ensemble's tracks, or tracks that scatter about the one in use."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from forecasting.forecasts.starts import Starts
from forecasting.guidance.aids import AidKind
from forecasting.guidance.members import MemberTracks, member_tracks
from forecasting.guidance.paths import MEASURED_ERRORS
from forecasting.predictors import path
from forecasting.predictors.inputs import LEADS_H
from forecasting.support.wording import count
from forecasting.threats.constants import Constants
from forecasting.threats.error_terms import ErrorTerms
from forecasting.tracks.fixes import KM_PER_DEGREE

FITTED_AID = "FNV3"
"""The aid whose errors give every forecast track's their shape."""
LEAST_BLUR = 0.5
"""Each member is blurred by at least this share of a forecast track's error: members are few, and too sure."""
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


def _in_degrees(offset_km: np.ndarray, lat: np.ndarray) -> np.ndarray:
    """Offsets of (..., axis, lead), at these latitudes."""
    return offset_km / (KM_PER_DEGREE * np.stack([np.cos(np.radians(lat)), np.ones_like(lat)]))


def _from_zero(by_lead: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros_like(by_lead[..., :1]), by_lead], axis=-1)


def _is_followed(start: Starts) -> np.ndarray:
    """Which of the start's runs gave the track in use."""
    return start.runs.name == start.track_source[0]


def _spread_km(start: Starts, terms: ErrorTerms, own_kind: TrackKind, constants: Constants) -> np.ndarray:
    """(axis, lead). It grows as a forecast track's does while there is one, and then as an extrapolation's."""
    age_h = start.runs.age_h[_is_followed(start)].max(initial=0, keepdims=True)
    spread_km = np.exp(np.einsum("t,ktal->kal", terms.of_spread(age_h)[0], constants.log_spread_km))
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


def _centre(start: Starts, terms: ErrorTerms, kind: TrackKind, constants: Constants) -> np.ndarray:
    """(axis, point) the track in use. One that is only extrapolated is corrected for its usual drift."""
    expected = path.expected(start.windows, start.given, moving=True)
    first_lon = expected.lon[0, 0]
    lon_from_0_to_360 = expected.lon - first_lon + first_lon % 360
    centre = np.concatenate([lon_from_0_to_360, expected.lat])
    if kind == TrackKind.FORECAST:
        return centre
    drift_km = np.einsum("t,tal->al", terms.of_drift()[0], constants.drift_km[kind])
    return centre + _from_zero(_in_degrees(drift_km, centre[LAT, 1:]))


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
    terms = ErrorTerms(start.windows)
    centre = _centre(start, terms, kind, constants)
    spread = _in_degrees(_spread_km(start, terms, own_kind, constants), centre[LAT, 1:])
    position = centre + _from_zero(spread * _unit_errors(kind, constants, scenarios, rng))
    none_ended = np.zeros_like(position[:, LON], bool)
    about_centre = DrawnTracks(position, centre, none_ended, members=0, basis=_basis(start, own_kind))
    ensemble = _ensembles(start, here=centre[:, 0])
    if ensemble is None:
        return about_centre
    on_members = _on_members(ensemble, about_centre, spread)
    is_official = start.runs.are(AidKind.OFFICIAL, AidKind.TRACK)[_is_followed(start)].any()
    return _half_and_half(on_members, about_centre, rng) if is_official else on_members
