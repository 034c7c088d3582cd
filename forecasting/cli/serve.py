"""`cyclocast serve`."""

import ipaddress
import os
import socket
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from forecasting.api import sign_in
from forecasting.cli.declaring import command, flag, option
from forecasting.cli.output import note
from forecasting.support import resources
from forecasting.support.errors import InputError
from forecasting.support.startup import without_collection

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def _bare_host(host: str) -> str:
    """`host` as Streamlit compares it with a browser's: an IPv6 address in its shortest form, without brackets."""
    with suppress(ValueError):
        return str(ipaddress.IPv6Address(host.removeprefix("[").removesuffix("]")))
    return host


def _url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _try_binding(family: socket.AddressFamily, address: Any) -> None:
    """As the server will, but without listening: whatever is waiting for the port must not take this for the server."""
    with socket.socket(family) as trial:
        if os.name == "posix":  # A server that has just stopped must not count. On Windows, a running one would not.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind(address)


def _checked_address(host: str, port: int) -> str:
    """The address that `host` stands for, once it is known that the port is free there."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        _try_binding(family, address)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host} port {port} ({error.strerror}). Choose another with --port or --host."
        ) from None
    return str(address[0])


def _reachable_as(address: str, name: str) -> str:
    """What to connect to from this machine."""
    return "localhost" if ipaddress.ip_address(address).is_unspecified else name


def _warm_up(address: str, port: int) -> None:
    """Wait until the server answers, so as not to delay that."""
    for _ in range(500):
        with suppress(OSError), socket.create_connection((_reachable_as(address, address), port), 1):
            break
        time.sleep(0.02)
    resources.app_module("warm_up").run()


def _stop_address_lookups() -> None:
    """Keep Streamlit from asking an outside service for this machine's address.

    It does that before it refuses a WebSocket from a foreign origin, in case the origin is this machine. The only
    setting that prevents it, `server.enableCORS = false`, would admit every origin.
    """
    from streamlit import net_util

    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def _skip_prompt_check() -> None:
    """Keep Streamlit from finding out, before its first message, whether it was started from Python's prompt.

    It resolves the path of every loaded module for that, which holds up the first page for a third of a second.
    """
    from streamlit import env_util

    env_util.is_repl = lambda: False


@command
@option("--host", default="127.0.0.1", help="The address to listen on.")
@option("--port", type=click.IntRange(1, 65535), default=8501, help="The port to listen on.")
@flag("--guarded", help="A proxy or the container's port mapping controls who connects.")
@option("--allow-host", multiple=True, help="A name by which browsers reach this server; repeatable.")
@option("--browser/--no-browser", default=True, help="Open a browser, where there is a screen.")
def serve(host: str, port: int, guarded: bool, allow_host: Sequence[str], browser: bool) -> None:
    """Open the dashboard."""
    host = _bare_host(host)
    address = _checked_address(host, port)
    settings = sign_in.settings()
    if not (ipaddress.ip_address(address).is_loopback or guarded or settings):
        raise InputError(
            f"On {host}, anyone on the network could read and change the desk. Set up sign-in in {sign_in.path()} "
            "(see docs/deployment.md), or pass --guarded if a proxy or the container's port mapping controls access."
        )
    names = {*LOOPBACK_NAMES, host, *allow_host}
    if settings:
        names.add(settings.host)
    flags = [f"--server.address={address}", f"--server.port={port}", f"--secrets.files={sign_in.path()}"]
    flags += [f"--server.allowedHosts={_bare_host(name)}" for name in sorted(names)]
    url_host = _url_host(_reachable_as(address, host))
    flags += [f"--browser.serverAddress={url_host}"] if browser else ["--server.headless=true"]
    note(f"Cyclocast is at http://{url_host}:{port}/ (Ctrl-C stops it)")

    with without_collection():
        from streamlit.web import cli

    _stop_address_lookups()
    _skip_prompt_check()
    threading.Thread(target=_warm_up, args=(address, port), name=resources.WARM_UP, daemon=True).start()
    cli.main(["run", os.fspath(resources.APP / "dashboard.py"), *flags], standalone_mode=False)
