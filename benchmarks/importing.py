"""The two halves of an import: tags, times and places, and then pixels through the queue.

The first is the whole command `tagahead import --no-wait`, from its start to its exit, on small
JPEGs with a time, a position and five keywords each. Its baseline is exiftool, asked for just those
fields of the same folder. The second is `tagahead import` of 12-megapixel JPEGs with no server
running: the slope of the count of finished photos, from the first to the last. The whole command is
timed too. Its baseline is twice the rate of the same analysis in a plain loop on one thread, timed
before and after.
"""

import os
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import psutil
from threadpoolctl import threadpool_limits

from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure, milliseconds
from tagahead.analyzers.pipeline import Pipeline
from tagahead.pack import Pack
from tagahead.settings import Settings
from tagahead.store.database import Database
from tagahead.store.photos import count_pending
from tests.library.making import photo
from tests.live import TAGAHEAD

SMALL, LARGE = 10_000, 100_000
ANALYSED, LOOPED = 240, 40
FIELDS = ["-DateTimeOriginal", "-GPSLatitude", "-GPSLongitude", "-Subject", "-HierarchicalSubject"]
_QUIET: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def run() -> list[Figure]:
    with TemporaryDirectory() as scratch:
        return [*metadata(Path(scratch, "metadata")), *pixels(Path(scratch, "pixels"))]


def metadata(scratch: Path) -> list[Figure]:
    folder = scratch / "photos"
    tags = ["sea", "Paris", "2019", "trip 0000", "word 0000"]
    model = photo("", *tags, paths=["Places|Paris"], taken="2024-05-01 10:00:00", place=(48, 2))

    def write(numbers: range) -> None:
        for at in numbers:
            path = folder / str(at // 500) / f"{at}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            own = model.replace(b"trip 0000", b"trip %04d" % (at // 100))
            path.write_bytes(own.replace(b"word 0000", b"word %04d" % (at % 997)) + b"%d" % at)

    write(range(SMALL))
    small = _measured([*TAGAHEAD, "import", "--no-wait", str(folder)], scratch / "small")
    figures = []
    if shutil.which("exiftool"):
        theirs = _measured(["exiftool", "-r", "-j", "-n", *FIELDS, str(folder)], scratch)
        rates = SMALL / small[0], "photos/s", SMALL / theirs[0]
        figures.append(Figure("Metadata import, against exiftool", *rates, "≥ 3×"))
    write(range(SMALL, LARGE))
    large, again = (
        _measured([*TAGAHEAD, "import", "--no-wait", str(folder)], scratch / "large") for _ in "12"
    )
    sizes = f"{LARGE:,} photos, against {SMALL:,}"
    return [
        *figures,
        Figure(f"Metadata import: {sizes}", large[0], "s", small[0], "≤ 10×"),
        Figure(f"Its peak memory: {sizes}", large[1], "MiB", small[1], "≤ 10×"),
        Figure("The same import again, against the first time", again[0], "s", large[0]),
    ]


def pixels(scratch: Path) -> list[Figure]:
    (folder := scratch / "photos").mkdir(parents=True)
    jpeg = phone_jpeg()
    for at in range(ANALYSED):
        (folder / f"{at}.jpg").write_bytes(jpeg + bytes(at))
    settings = replace(Settings.from_env(), home=scratch / "home", database_url=None)
    before = _one_core_rate(replace(settings, home=scratch / "before"), folder)

    database, finished = Database(settings), []
    command = [*TAGAHEAD, "import", str(folder)]
    start = time.perf_counter()
    with subprocess.Popen(command, env=_environment(settings.home), **_QUIET) as importer:
        while importer.poll() is None:
            if 0 < (left := count_pending(database)) < ANALYSED:
                finished.append((time.perf_counter(), left))
            time.sleep(0.1)
    whole = time.perf_counter() - start
    if importer.returncode:
        raise subprocess.CalledProcessError(importer.returncode, command)
    one_core = (before + _one_core_rate(replace(settings, home=scratch / "after"), folder)) / 2
    name = "Import through the queue on two cores"
    steady = -linear_regression(*zip(*finished, strict=True)).slope
    return [
        Figure(name, steady, "photos/s", 2 * one_core, "≥ 0.9×"),
        Figure(
            f"{name}, {ANALYSED} photos with start-up", ANALYSED / whole, "photos/s", 2 * one_core
        ),
    ]


def _one_core_rate(settings: Settings, folder: Path) -> float:
    with threadpool_limits(1), mock.patch.dict(os.environ, OMP_NUM_THREADS="1"):
        pipeline = Pipeline(settings, Pack.load(settings.pack))
        first, *paths = sorted(folder.iterdir())[: LOOPED + 1]
        pipeline.analyze(first)
        return 1000 * LOOPED / milliseconds(lambda: list(map(pipeline.analyze, paths)))


def _measured(command: list[str], home: Path) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=_environment(home), **_QUIET) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 2**20


def _environment(home: Path) -> dict[str, str]:
    return {**os.environ, "TAGAHEAD_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
