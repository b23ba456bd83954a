"""The files under the paths given to an import. One inside a zip is ``export.zip/inner/name``."""

import hashlib
import io
import os
import re
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG

from tagahead import limits
from tagahead.errors import BadInput, TooLarge
from tagahead.formats import flickr, takeout
from tagahead.photo.files import SUFFIXES, Source

RAW_SUFFIXES = frozenset(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf "  # noqa: SIM905
    ".raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
PHOTO_SUFFIXES = SUFFIXES | RAW_SUFFIXES
_SAMPLE_BYTES = 16 * 1024
_ZIP = re.compile(r"\.zip(?=/)", re.IGNORECASE)
# Hidden files, and the thumbnails and bins that other programs keep among photos.
_CLUTTER = re.compile(r"\..*|@eaDir|#recycle|\$RECYCLE\.BIN|__MACOSX|.*\.lrdata", re.DOTALL)

Report = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class File:
    """``stamp`` changes when the content does. ``modified`` is Unix time, unknown in a zip."""

    path: str
    stamp: str
    modified: float | None = None

    @property
    def zipped(self) -> bool:
        return self.modified is None

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def suffix_of(path: str) -> str:
    _, dot, suffix = name_of(path).rpartition(".")
    return f".{suffix.lower()}" if dot else ""


def canonical(path: Path) -> Path:
    """The one path by which a file is known, however it was reached. A link keeps its name."""
    return Path(os.path.realpath(path.parent), path.name)


def on_disk(path: Path) -> File | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return _file(str(path), found) if S_ISREG(found.st_mode) else None


def sidecar_paths(photo: str) -> list[str]:
    """``photo.jpg.xmp`` (digiKam, darktable, Immich), then ``photo.xmp`` (Lightroom)."""
    stems = (photo, photo[: len(photo) - len(suffix_of(photo))])
    return [stem + suffix for stem in stems for suffix in (".xmp", ".XMP")]


def sidecars_on_disk(photo: str) -> list[File]:
    found: dict[str, File] = {}
    for file in filter(None, (on_disk(Path(path)) for path in sidecar_paths(photo))):
        found.setdefault(file.path.lower(), file)  # On some disks, both cases name one file.
    return list(found.values())


def in_zip(path: str) -> tuple[str, str] | None:
    """The zip and the name within it, if the path leads into one."""
    for end in (match.end() for match in _ZIP.finditer(path)):
        if Path(path[:end]).is_file():
            return path[:end], path[end + 1 :]
    return None


def is_export(file: File) -> bool:
    names = (flickr.ARCHIVE_NAME, takeout.ARCHIVE_NAME)
    return file.suffix == ".zip" and any(name.fullmatch(file.name) for name in names)


def quick_digest(source: Source) -> str:
    """Of the size, start, middle and end, which is enough to know a moved photo again."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb", 0) as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in (0, size // 2, max(0, size - _SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]


def walk(folders: Iterable[Path], report: Report) -> Iterator[File]:
    """Every file below the folders, once, in order. Links are followed."""
    waiting, seen = [str(folder) for folder in folders][::-1], set()
    while waiting:
        if (folder := os.path.realpath(waiting.pop())) in seen:
            continue
        seen.add(folder)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            report(f"{folder}: {error.strerror}")
            continue
        below = []
        for entry in (entry for entry in entries if not _CLUTTER.fullmatch(entry.name)):
            try:
                if entry.is_dir():
                    below.append(entry.path)
                elif S_ISREG((found := entry.stat()).st_mode):
                    yield _file(entry.path, found)
            except OSError as error:
                report(f"{entry.path}: {error.strerror}")
        waiting += reversed(below)


def _file(path: str, found: os.stat_result) -> File:
    return File(path, f"{found.st_size}:{found.st_mtime_ns}", found.st_mtime)


class Reader(ExitStack):
    """Reads files on disk and in zips, which it keeps open until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self._zips: dict[str, zipfile.ZipFile] = {}
        self._opening = threading.Lock()

    def members(self, archive: str) -> list[File]:
        with _reading():
            infos = self._zip(archive).infolist()
        return [
            File(f"{archive}/{info.filename}", f"{info.file_size}:{info.CRC}")
            for info in infos
            if not info.is_dir() and not any(map(_CLUTTER.fullmatch, info.filename.split("/")))
        ]

    def source(self, path: str) -> Source:
        return self.read(path) if in_zip(path) else Path(path)

    def read(self, path: str, most: int = limits.PHOTO_BYTES) -> bytes:
        with _reading():
            zipped = in_zip(path)
            with self._zip(zipped[0]).open(zipped[1]) if zipped else Path(path).open("rb") as file:
                data = file.read(most + 1)
        if len(data) > most:
            raise TooLarge(f"the file is over the limit of {most >> 20} MiB")
        return data

    def _zip(self, path: str) -> zipfile.ZipFile:
        with self._opening:
            if path not in self._zips:
                self._zips[path] = self.enter_context(zipfile.ZipFile(path))
            return self._zips[path]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"can't read the file: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise BadInput(f"the zip is damaged, cut short or locked: {error}") from error
