"""Who may use a shared dashboard. Streamlit does the OpenID Connect login, from the same file."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from forecasting.reading import files
from forecasting.support import resources
from forecasting.support.errors import InputError

Claims = Mapping[str, object]
"""What the provider's ID token says about the person who signed in."""

_REQUIRED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_PERSONAL_ACCOUNTS_TENANT = "9188040d-6c67-4c5b-b112-36a304b66dad"
"""The tenant that Microsoft gives every personal account, which anyone can open."""


@dataclass(frozen=True)
class SignIn:
    """The dashboard's host name, and the three lists that say who may use it."""

    host: str
    address_patterns: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    tenants: tuple[str, ...] = ()


def _text(claims: Claims, name: str) -> str:
    value = claims.get(name)
    return value if isinstance(value, str) else ""


def verified_address(claims: Claims) -> str:
    """The email address, or "" unless the provider says that it has checked it."""
    verified = claims.get("email_verified")
    # Some providers send the claim as text, and the text "false" is truthy.
    return _text(claims, "email") if verified is True or verified == "true" else ""


def admits(settings: SignIn, claims: Claims) -> bool:
    """Whether any list lets this person in. Claims that people can choose for themselves count for nothing."""
    address = verified_address(claims).lower()
    by_address = address != "" and any(fnmatchcase(address, pattern.lower()) for pattern in settings.address_patterns)
    by_subject = _text(claims, "sub") in settings.subjects
    by_tenant = _text(claims, "tid").lower() in map(str.lower, settings.tenants)
    return by_address or by_subject or by_tenant


def label(claims: Claims) -> str:
    """How to name this person in the desk's history."""
    if address := verified_address(claims):
        return address
    name = _text(claims, "preferred_username") or _text(claims, "email")
    subject = _text(claims, "sub")
    # An unchecked name could be a colleague's, so it goes with the id, which cannot.
    return f"{name} ({subject})" if name else subject


def path() -> Path:
    return resources.home() / "secrets.toml"


def _listed(stored: Mapping[str, object], key: str) -> tuple[str, ...]:
    entries = stored.get(key, [])
    # An empty entry would match everyone whose token lacks the claim.
    if not isinstance(entries, list) or not all(isinstance(entry, str) and entry for entry in entries):
        raise InputError(f'{path()}: {key} must be a list of quoted entries, none of them empty: {key} = ["..."].')
    return tuple(entries)


def settings() -> SignIn | None:
    """None if sign-in is not set up. A half-written file is an error, never an open door."""
    if not path().exists():
        return None
    stored = files.load_toml(path())
    auth = stored.get("auth", {})
    if missing := [key for key in _REQUIRED if not isinstance(auth, dict) or not auth.get(key)]:
        raise InputError(f"{path()}: [auth] lacks {', '.join(missing)}. See docs/deployment.md.")
    address_patterns = _listed(stored, "allowed_users")
    subjects = _listed(stored, "allowed_subjects")
    tenants = _listed(stored, "allowed_tenants")
    # A provider such as Google would otherwise let in everyone who has an account with it.
    if not (address_patterns or subjects or tenants):
        raise InputError(
            f'{path()}: a line above [auth] must say who may sign in: allowed_users = ["*@example.org"], '
            "allowed_subjects or allowed_tenants. See docs/deployment.md."
        )
    if _PERSONAL_ACCOUNTS_TENANT in map(str.lower, tenants):
        raise InputError(
            f"{path()}: the tenant {_PERSONAL_ACCOUNTS_TENANT} holds every personal Microsoft account. "
            "Remove it from allowed_tenants, and list those people in allowed_subjects."
        )
    return SignIn(urlsplit(str(auth["redirect_uri"])).hostname or "", address_patterns, subjects, tenants)
