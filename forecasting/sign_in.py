"""Who may use a shared dashboard. Streamlit does the OpenID Connect login, from the same file."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from forecasting import resources
from forecasting.errors import InputError
from forecasting.tracks import files

_REQUIRED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")


@dataclass(frozen=True)
class SignIn:
    host: str
    allowed: tuple[str, ...]

    def admits(self, email: str) -> bool:
        return any(fnmatchcase(email.lower(), pattern.lower()) for pattern in self.allowed)


def path() -> Path:
    return resources.home() / "secrets.toml"


def settings() -> SignIn | None:
    """None if sign-in is not set up. A half-written file is an error, never an open door."""
    if not path().exists():
        return None
    stored = files.load_toml(path())
    auth, allowed = stored.get("auth", {}), stored.get("allowed_users")
    if missing := [key for key in _REQUIRED if not isinstance(auth, dict) or not auth.get(key)]:
        raise InputError(f"{path()}: [auth] lacks {', '.join(missing)}. See docs/deployment.md.")
    # A provider such as Google would otherwise let in everyone who has an account with it.
    if not isinstance(allowed, list) or not allowed:
        raise InputError(f'{path()}: its first line must say who may sign in: allowed_users = ["*@example.org"].')
    return SignIn(urlsplit(str(auth["redirect_uri"])).hostname or "", tuple(map(str, allowed)))
