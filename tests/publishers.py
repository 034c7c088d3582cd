"""Every feed, served from loopback. The first folder of an address says how the server behaves there."""

import gzip
import hashlib
import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from forecasting.downloads import addresses, feeds
from tests import samples
from tests.serving import web_server

_RUN = "{yyyy}_{mm}_{dd}T{hh}_00"
PATHS = {
    "ibtracs": "{subset}.csv",
    "season": "{season}.zip",
    "jtwc_list": "jtwc.rss",
    "nrl_list": "atcf_sector_file",
    "warning": "sh{number}{yy}.tcw",
    "deck": "bsh{number}{season}.dat",
    "adeck": "ash{number}{season}.dat",
    "weather_lab_mean": f"mean/FNV3_{_RUN}.txt",
    "weather_lab_ensemble": f"members/FNV3_{_RUN}.txt",
    "ecmwf": f"oper/{_RUN}.bufr",
    "ecmwf_ensemble": f"enfo/{_RUN}.bufr",
}
TRACK = samples.track(start="2027-01-30")
DECK = samples.bdeck(TRACK).encode()
AHEAD = samples.track(16, start="2027-01-30")[6:]
FAR_AWAY = samples.track(16, start="2027-01-30", lon=60)[6:]
NORTHERN_LINE = "31W BAVI 270131 1800 15.0N 140.0E WPAC 65 980\n"


def run_path(feed, cycles_old=1):
    """Where a run is served. The default is not the first one sought, and is still found if a cycle turns."""
    return addresses.filled(PATHS[feed], feeds.newest_runs(datetime.now(UTC))[0].fields[cycles_old])


def worldwide_run(*aids):
    """Tessa under another number, and a distant storm under hers."""
    runs = (samples.adeck(AHEAD, aid, 12, "IO") + samples.adeck(FAR_AWAY, aid, 7, "IO") for aid in aids)
    return "".join(runs).encode()


def rss(*products):
    links = "".join(f"<a href='https://jtwc.example/products/{each}web.txt'>Warning</a>" for each in products)
    return f'<?xml version="1.0"?>\n<rss><channel><item><![CDATA[{links}]]></item></channel></rss>'.encode()


def _files():
    northern = TRACK.assign(lat=15.0, lon=140.0)
    return {
        "bsh072027.dat": DECK,
        "ash072027.dat": samples.adeck(AHEAD).encode(),
        "sh0727.tcw": samples.TCW.encode(),
        "bsh012027.dat": samples.bdeck(samples.track(start="2026-07-20"), number=1, name="ANA").encode(),
        "bsh902027.dat": samples.bdeck(samples.track(start="2026-11-20"), number=90, name="INVEST").encode(),
        "2027.zip": samples.zipped("", {"bsh072027.dat": DECK}).data,
        "SP.csv": samples.ibtracs(samples.track()).encode(),
        "ACTIVE.csv": samples.ibtracs(northern, "2027030N15140", "BAVI", "WP312027").replace(",SP,", ",WP,").encode(),
        "jtwc.rss": rss("wp3127"),
        "atcf_sector_file": NORTHERN_LINE.encode(),
        run_path("weather_lab_mean"): worldwide_run("FNV3"),
        run_path("weather_lab_ensemble"): worldwide_run("F000", "F001"),
    }


@dataclass
class Publishers:
    home: Path
    address: str = ""
    closed_port: int = 0
    files: dict = field(default_factory=_files)
    asked: list = field(default_factory=list)
    """The manner and path of each request."""
    sent: list = field(default_factory=list)
    """The paths of the files that were sent whole."""
    released: threading.Event = field(default_factory=threading.Event)
    """Ends every hang."""

    def use(self, *manners, **by_feed):
        """Give every feed a mirror of each manner, or of those named for it."""
        assert PATHS.keys() == addresses.MIRRORS.keys() >= by_feed.keys()
        hosts = {"refused": f"http://127.0.0.1:{self.closed_port}"}
        lines = (
            f"{feed} = {[f'{hosts.get(each, self.address)}/{each}/{path}' for each in by_feed.get(feed, manners)]}\n"
            for feed, path in PATHS.items()
        )
        self.home.mkdir(exist_ok=True)
        (self.home / "sources.toml").write_text("".join(lines))

    def _send(self, handler, manner, path):
        body = self.files[path]
        digest = hashlib.sha256(body).hexdigest()[:6]
        if manner == "dated":
            date = pd.Timestamp(int(digest, 16), unit="s")
            header, question, mark = "Last-Modified", "If-Modified-Since", f"{date:%a, %d %b %Y %H:%M:%S} GMT"
        else:
            header, question, mark = "ETag", "If-None-Match", f'"{digest}"'
        unchanged = handler.headers[question] == mark
        handler.send_response(304 if unchanged else 200)
        handler.send_header(header, mark)
        handler.send_header("Cache-Control", "max-age=3600")
        if (manner == "packed" and not unchanged) or manner == "always-chunked":
            body = gzip.compress(body)
            body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
            handler.send_header("Content-Encoding", "gzip")
            handler.send_header("Transfer-Encoding", "chunked")
        else:
            handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        if not unchanged:
            self.sent.append(path)
            handler.wfile.write(body)

    def respond(self, handler):
        _, manner, path = handler.path.split("/", 2)
        self.asked.append((manner, path))
        if manner == "forbidden" or (manner == "flaky" and self.asked.count((manner, path)) < 3):
            return handler.send_error(403 if manner == "forbidden" else 503)
        if manner == "silent":
            self.released.wait()
            return None
        if manner == "trickling":
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            while not self.released.wait(0.05):
                handler.wfile.write(b" ")
            return None
        if manner in ("cut", "cut-unsized"):
            length = f"Content-Length: {len(DECK)}\r\n" if manner == "cut" else ""
            handler.wfile.write(f'HTTP/1.0 200 OK\r\nETag: "cut"\r\n{length}\r\n'.encode() + DECK[:500])
            return None
        wrong = {
            "html": b"<html><body>Access denied</body></html>",
            "other": DECK.replace(b"SH, 07", b"SH, 08"),
            "last-season": self.files.get(path, b"").replace(b"2027", b"2026").replace(b"270131", b"260131"),
        }
        if wrong.get(manner):
            return wrong[manner]
        return self._send(handler, manner, path) if path in self.files else handler.send_error(404)


@contextmanager
def publishers(home):
    served = Publishers(home)
    with web_server(served.respond) as served.address, socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        served.closed_port = unlistening.getsockname()[1]
        served.use("good")
        try:
            yield served
        finally:
            served.released.set()
