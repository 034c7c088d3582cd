"""What the headings of a plain table mean."""

import re
import unicodedata
from functools import lru_cache

from forecasting.tracks import radii

_UNITS = {
    "km/h": r"km ?(/|per)? ?h(r|our)?( ?1)?|kph|kmph",
    "mph": r"mph|miles (per )?hour",
    "m/s": r"m ?(/|per)? ?s(ec)?( ?1)?|mps|met(re|er)s per second",
    "kt": r"kts?|kns?|knots?|n(oe|œ)uds?|nds?",
}
_PERIOD = r"(10|ten|1|one) ?(min(ute)?s?|mn)"
_ASIDE = re.compile(rf"\([^)]*\)|\[[^\]]*\]|\b({'|'.join(_UNITS.values())}|{_PERIOD}|in|en|deg(rees?)?)\b|°")
_ZONE = r"( (utc|gmt|z|tu|local|[a-z]{2,3}t)[ +\d:]*)?"
_LAT, _LON, _AND = "lat(itude)?", "(lon|long|lng|longitude)", " ?(/|,|&|and)? ?"
_ROLES = {
    "storm": r"(storm|cyclone|tc|track|system|disturbance)( ?id)?|s?id",
    "name": r"((storm|cyclone|tc) ?)?name|nom",
    "atcf_id": r"atcf( id)?",
    "base_time": r"(base|init(ial)?|issue|run) ?time|init",
    "lead": r"((forecast )?lead( time)?|tau|echeance)( (h|hrs?|hours?|days?))?|(forecast|fcst) (hours?|hr|period)|fhr",
    "datetime": rf"(date ?(/|and|et|&)? ?(time|heure)|(iso|valid|fix|obs|observation|analysis|synoptic) ?(time|date)"
    rf"|time ?stamp|dtg|valid|yyyymmddhh(mm)?){_ZONE}|utc",
    "date": rf"date{_ZONE}",
    "time": rf"((local|utc) )?(time|heure){_ZONE}",
    "year": r"year|yr|yyyy|annee",
    "month": r"month|mon|mois",
    "day": r"day|dd|jour",
    "hour": rf"(hour|hr|hh){_ZONE}",
    "minute": r"minute|min",
    "lat": rf"((usa|cent(re|er)) )?{_LAT}( ?(n|s|north|south|sud))?",
    "lon": rf"((usa|cent(re|er)) )?{_LON}( ?(e|w|east|west))?",
    "position": r"((storm|cent(re|er)) )?(position|pos|posn|location|coord(inate)?s)"
    rf"|(position )?({_LAT}{_AND}{_LON}|{_LON}{_AND}{_LAT})",
    "wind": r"((max(imum)?|mean|sustained|surface|peak|usa) ?)*(winds?( ?(speed|spd))?|vent( (max(imal)?|moyen))*"
    r"|intensity|intensite|v ?max|msw|wspd)( ?(max|speed))?",
    "shear": r"((deep( layer)?|vertical|850 200( ?hpa)?) )*(wind )?(shear|cisaillement)"
    r"( (mag(nitude)?|speed))?|vws|shrd",
    "shear_from": r"(wind )?(shear|cisaillement|vws) (from|dir(ection)?( from)?)",
    "member": r"(ensemble )?member|sample",
    "kind": r"kind|(fix |data |record )?type|obs(erved)?( ?/ ?| or )(fc(st)?|forecast)",
    "aid": r"aid|method|model|tech",
    "agency": r"agency",
}
_WIND_WORDS = (
    "max(imum|imal)?|mean|average|avg|sustained|surface|speed|strength|force|near|(the )?cent(re|er)|moyen|du|sur"
)
_DESCRIBED_WIND = rf"(({_WIND_WORDS}) )*(winds?|vents?)( ({_WIND_WORDS}))*"
"""A longer heading, which is taken for the wind only if it also names a unit of speed."""
_RADIUS = re.compile(r"\b(radius|radii|rayons?|extent|rmw|r ?max|r ?(34|50|64)(?!\d))")
_THRESHOLD = re.compile(r"(?<!\d)(34|50|64)(?!\d| ?(km ?/? ?h|kph|mph|m ?/ ?s))|\b(gale|storm(?= force)|hurricane)")
_FORCES_KT = {"gale": 34, "storm": 50, "hurricane": 64}
_QUADRANT = re.compile(r"(?<![a-z])(n|s)(?:orth ?|outh ?)?(e|w)(?:ast|est)?q?(?![a-z])")
_PER_NAUTICAL_MILE = {
    r"nmi?|n (mi|miles?)|nautical": 1.0,
    r"km(?! ?/? ?h)|kilomet(re|er)s?": radii.KM_PER_NM,
    r"mi|miles?": radii.KM_PER_NM / 1.609344,
}


def _words(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", heading)
    plain = unicodedata.normalize("NFKD", spaced.replace("º", "°")).lower()
    return " ".join(re.sub(r"[\u0300-\u036f]", "", re.sub(r"[_.#*^−-]", " ", plain)).split())


def units(text: str) -> list[str]:
    """Each unit of speed that a text names."""
    words = _words(text)
    return [name for name, pattern in _UNITS.items() if re.search(rf"\b({pattern})\b", words)]


def unit(text: str) -> str | None:
    return next(iter(units(text)), None)


def averaging_minutes(text: str) -> int | None:
    if not (match := re.search(rf"\b{_PERIOD}\b", _words(text))):
        return None
    return 10 if match[1] in ("10", "ten") else 1


def hemisphere_signs(lat_heading: str, lon_heading: str) -> tuple[int, int]:
    """-1 under a heading such as "Lat (°S)" or "lon_west"."""
    lat, lon = (set(re.findall(r"[a-z]+", _words(heading))) for heading in (lat_heading, lon_heading))
    south = lat & {"s", "south", "sud"} and not lat & {"n", "north"}
    west = lon & {"w", "west"} and not lon & {"e", "east"}
    return -1 if south else 1, -1 if west else 1


def radius_fields(heading: str) -> list[str]:
    """The fields of `radii.COLUMNS` under a heading: one for "R34 NE (km)", and all four for "gale radius"."""
    words = _words(heading)
    threshold, quadrant = _THRESHOLD.search(words), _QUADRANT.search(words)
    if not threshold or not (quadrant or _RADIUS.search(words)):
        return []
    threshold_kt = int(threshold[1] or _FORCES_KT[threshold[3]])
    quadrants = [quadrant[1] + quadrant[2]] if quadrant else radii.QUADRANTS
    return [radii.column(threshold_kt, each) for each in quadrants]


def per_nautical_mile(heading: str) -> float | None:
    """How many of the heading's unit of distance make one; None if it names none."""
    words = _words(heading)
    return next((size for pattern, size in _PER_NAUTICAL_MILE.items() if re.search(rf"\b({pattern})\b", words)), None)


@lru_cache(maxsize=1024)
def role(heading: str) -> str | None:
    if not re.search("[a-zA-Z]|[^ -~]", heading) or "gust" in heading.lower():
        return None
    heading = heading[:100]  # Some patterns are slow on a long text.
    words = _words(heading)
    if radius_fields(heading) or _RADIUS.search(words):
        return "radius"
    core = " ".join(_ASIDE.sub(" ", words).split())
    if not core:
        return "wind" if unit(heading) else None
    if core in _ROLES:  # The usual headings are spared the compiling of every pattern.
        return core
    known = next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, core)), None)
    return known or ("wind" if unit(heading) and re.fullmatch(_DESCRIBED_WIND, core) else None)


def roles(heading: list[str]) -> dict[str, list[int]]:
    """The columns that could play each role."""
    found: dict[str, list[int]] = {}
    for column, text in enumerate(heading):
        if name := role(text):
            found.setdefault(name, []).append(column)
    return found
