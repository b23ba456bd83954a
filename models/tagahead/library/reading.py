"""Reads what photos and their sidecars say, on every core when there are many."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tagahead.errors import BadInput, Unavailable
from tagahead.formats.details import Details
from tagahead.library import files
from tagahead.library.files import File, Reader
from tagahead.photo.metadata import Metadata, read_metadata, read_sidecar
from tagahead.photo.xmp import PACKET_BYTES

PHOTOS_WORTH_A_PROCESS = 1000
MOST_PROCESSES = 4

Wanted = tuple[File, list[File]]
"""A photo and its sidecars."""


@dataclass(slots=True)
class Reading:
    """``digest`` is None if the file can't be opened, and ``size`` if its pixels can't be read."""

    digest: str | None = None
    details: Details = field(default_factory=Details)
    size: tuple[int | None, int | None] | None = None
    faults: list[str] = field(default_factory=list)


def read_all(wanted: list[Wanted], reader: Reader) -> Iterator[Reading]:
    """In the order given."""
    count = min(os.cpu_count() or 1, MOST_PROCESSES, len(wanted) // PHOTOS_WORTH_A_PROCESS)
    if count < 2:
        yield from (_read(reader, *each) for each in wanted)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield from pool.map(_read_in_child, wanted, chunksize=100)
    except BrokenExecutor as error:
        raise Unavailable("a process that read photos has died; import again to go on") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _read(reader: Reader, file: File, sidecars: list[File]) -> Reading:
    try:
        source = reader.read(file.path) if file.zipped else Path(file.path)
        reading = Reading(files.quick_digest(source))
    except (BadInput, OSError) as error:
        return Reading(faults=[f"{file.path}: {getattr(error, 'strerror', error)}"])

    def take(part: File, metadata: Metadata) -> None:
        reading.details.absorb(Details.of_file(metadata))
        reading.faults += [f"{part.path}: {problem}" for problem in metadata.problems]

    def fail(part: File, error: BadInput) -> None:
        reading.details.partial = True
        reading.faults.append(f"{part.path}: {error}")

    for sidecar in sidecars:
        try:
            take(sidecar, read_sidecar(reader.read(sidecar.path, PACKET_BYTES)))
        except BadInput as error:
            fail(sidecar, error)
    # Many RAW formats are TIFFs at heart, whose header gives a time and a place.
    is_raw = file.suffix in files.RAW_SUFFIXES
    try:
        take(file, own := read_metadata(source))
        reading.size = None if is_raw else (own.width, own.height)
    except BadInput as error:
        if not is_raw:
            fail(file, error)
    return reading


def _read_in_child(wanted: Wanted) -> Reading:
    return _read(_childs_reader(), *wanted)


_childs_reader = cache(Reader)


def _end_with_parent() -> None:
    """A pool's processes would else wait for work for ever once the import is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
