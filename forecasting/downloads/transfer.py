"""One file from one address, sent again only if it changed.

The last copy is kept with its ETag and date. So an unchanged file is still there to be read, whether or not it ever
reached the desk.
"""

import io
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import requests
import urllib3
from cachecontrol import CacheControl, CacheController
from cachecontrol.caches.file_cache import FileCache
from cachecontrol.heuristics import ExpiresAfter

from forecasting.reading import files
from forecasting.reading.files import File
from forecasting.support import resources
from forecasting.support.errors import InputError

TIMEOUT_S, DEADLINE_S = 15, 1800
PAUSES_S = (0, 1, 3)
"""Before each attempt at one address."""
KEPT_DAYS = 14
"""How long a copy outlasts its last use."""
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
_HEADERS = {"User-Agent": "Cyclocast", "Cache-Control": "max-age=0"}  # No copy is used without asking the server.

Watcher = Callable[[int, int | None], None]
"""Called with the bytes that have come, and how many there are to be (None if unknown)."""


class NotPublishedError(InputError):
    """The server works, but has no such file."""


class _BusyError(Exception):
    """An answer that may be different in a moment."""


@dataclass(frozen=True)
class Received:
    file: File
    unchanged: bool


def _folder() -> Path:
    return resources.home() / "downloads"


def forget(url: str) -> None:
    """Drop a copy that proved useless, so that the whole file is asked for next time."""
    with suppress(OSError, ValueError, requests.RequestException):
        FileCache(_folder()).delete(CacheController.cache_url(str(requests.Request("GET", url).prepare().url)))


def drop_old_copies() -> None:
    """Each model run has an address of its own, so copies would pile up."""
    oldest = time.time() - KEPT_DAYS * 86_400
    for path in sorted(_folder().rglob("*"), reverse=True):
        with suppress(OSError):  # A folder still holds a copy, or another fetch got there first.
            if path.stat().st_mtime < oldest:
                (path.rmdir if path.is_dir() else path.unlink)()


def _check_status(response: requests.Response) -> None:
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code in _WORTH_RETRYING:
        raise _BusyError(cause)
    if response.status_code == requests.codes.not_found:
        raise NotPublishedError(cause)
    if response.status_code != requests.codes.ok:
        raise InputError(cause)


def _body(response: requests.Response, name: str, watch: Watcher) -> bytes:
    body, began = io.BytesIO(), time.monotonic()
    stated = response.headers.get("Content-Length", "")
    length = int(stated) if stated.isdecimal() else None
    watch(0, length)
    for chunk in response.iter_content(1 << 14):
        body.write(chunk)
        if max(body.tell(), length or 0) > files.MAX_BYTES:
            raise files.too_large(name)
        if time.monotonic() - began > DEADLINE_S:
            raise InputError("the download is too slow")
        watch(response.raw.tell(), length)
    # urllib3 sees a cut in a body of stated length or in chunks. Any other text shows one only by its last line.
    chunked = "chunked" in response.headers.get("Transfer-Encoding", "").lower()
    framed = length is not None or chunked or name.endswith((".zip", ".gz", ".bufr", ".rss"))
    if not framed and not body.getvalue().endswith(b"\n"):
        raise requests.exceptions.ChunkedEncodingError
    return body.getvalue()


def _get_once(url: str, watch: Watcher) -> Received:
    name = PurePosixPath(urlsplit(url).path).name
    # Without an expiry, CacheControl keeps no file whose server gives only its date.
    session = CacheControl(requests.Session(), FileCache(_folder()), heuristic=ExpiresAfter(days=KEPT_DAYS))
    with session, session.get(url, stream=True, timeout=TIMEOUT_S, headers=_HEADERS) as response:
        _check_status(response)
        unchanged = getattr(response, "from_cache", False)
        return Received(File(name, response.content if unchanged else _body(response, name, watch)), unchanged)


def get(url: str, watch: Watcher) -> Received:
    """A failure that came quickly is tried again. A server that keeps silent is not."""
    for pause_s in PAUSES_S:
        time.sleep(pause_s)
        try:
            return _get_once(url, watch)
        except _BusyError as error:
            cause = str(error)
        except requests.Timeout:
            raise InputError("the server did not answer in time") from None
        # CacheControl reads a 304 to its end itself, and so lets urllib3's own errors through.
        except (requests.exceptions.ChunkedEncodingError, urllib3.exceptions.HTTPError):
            forget(url)
            cause = "the download was cut off"
        except InputError:
            raise
        except ValueError:
            raise InputError("this is not a web address") from None
        except requests.RequestException as error:
            cause = f"the connection failed ({type(error).__name__})"
        except OSError as error:
            raise InputError(f"{_folder()} cannot be written ({error.strerror})") from None
    raise InputError(cause)
