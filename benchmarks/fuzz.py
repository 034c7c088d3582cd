"""Fuzz one reader, guided by coverage: `python -m benchmarks.fuzz FORMAT SECONDS`. Only InputError may escape."""

import logging
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["forecasting"]):
    from forecasting.api.tracks import read_tracks
    from forecasting.reading.files import File, unpack
    from forecasting.reading.options import ReadOptions
    from forecasting.reading.parsing.jobs import Job
    from forecasting.reading.recognition import reader_for
    from forecasting.support.errors import InputError
    from forecasting.tracks.notes import Notebook
    from tests import ensembles, guidance_samples, samples


def read_one(data: bytes) -> None:
    """The checks after parsing are slow, so only one input in eight goes through them too."""
    file = File("fuzzed", data)
    with suppress(InputError):
        if zlib.crc32(data) % 8 == 0:
            read_tracks(file)
        for member in unpack(file):
            reader_for(member).read([Job(0, member, ReadOptions(), Notebook())])


def main(form: str, seconds: str) -> None:
    texts = samples.ONE_FIX | {
        "a-deck": samples.adeck(samples.track(3), number=96),
        "weather-lab": ensembles.weather_lab(2, 2).to_csv(index=False),
        "alert": samples.ALERT,
        "alert-text": samples.ALERT_TEXT,
        "csv": samples.csv(samples.track(3)).data.decode(),
    }
    seeds = {name: text.encode() for name, text in texts.items()} | guidance_samples.CONTENTS
    logging.disable()
    with tempfile.TemporaryDirectory() as corpus:
        for name in seeds if form == "all" else [form]:
            Path(corpus, name).write_bytes(seeds[name])
        atheris.Setup(
            [sys.argv[0], corpus, f"-max_total_time={seconds}", "-timeout=10", "-verbosity=0", "-print_final_stats=1"],
            read_one,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
