"""When and where a photo was taken, and the words already in it. No pixel is decoded."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from PIL import ImageFile
from PIL.ExifTags import GPS, IFD, Base

from tagahead import limits
from tagahead.errors import BadInput
from tagahead.facts import Facts
from tagahead.formats.dates import Dates
from tagahead.formats.fields import position
from tagahead.photo import blocks
from tagahead.photo.files import Source, opened
from tagahead.photo.keywords import gather
from tagahead.photo.pixels import orientation
from tagahead.photo.xmp import Packet

_IPTC_TITLE, _IPTC_KEYWORDS, _IPTC_DATE, _IPTC_TIME, _IPTC_CAPTION = 5, 25, 55, 60, 120
_IPTC_KEYWORD_BYTES = 64
_DATE = re.compile(r"(\d{4})[:/-]?(\d\d)[:/-]?(\d\d)(?:[ T](\d\d):?(\d\d)(?::?(\d\d))?)?")


@dataclass
class Metadata:
    """
    Attributes:
        taken: The camera's wall clock. A date without a time is midnight.
        width, height: Pixels of the upright photo; None for a sidecar.
        keywords: Each tag once, in the file's order, the last level of each path among them.
        paths: The levels of those keywords that have parents: ``["Places", "France", "Paris"]``.
        problems: What was there but could not be read, and why. The rest is still good.
    """

    taken: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    width: int | None = None
    height: int | None = None
    keywords: list[str] = field(default_factory=list)
    paths: list[list[str]] = field(default_factory=list)
    title: str = ""
    description: str = ""
    problems: list[str] = field(default_factory=list)

    def facts(self) -> Facts:
        return Facts(self.taken, self.lat, self.lon, self.width, self.height, list(self.keywords))

    def over(self, other: "Metadata") -> "Metadata":
        """This, with what it lacks taken from ``other``: a sidecar over its photo.

        Keywords come from one of the two, so that a tag removed in the sidecar stays removed.
        """
        place = self if self.lat is not None else other
        words = self if self.keywords else other
        return replace(
            other,
            taken=self.taken or other.taken,
            lat=place.lat,
            lon=place.lon,
            keywords=words.keywords,
            paths=words.paths,
            title=self.title or other.title,
            description=self.description or other.description,
            problems=self.problems + other.problems,
        )


def read_metadata(source: Source) -> Metadata:
    """What the file itself says; sidecars are not looked for. BadInput if it is no image."""
    reading = _Reading()
    with opened(source) as image:
        blocks.read_late_chunks(image)
        # Pillow gives a TIFF's size upright already.
        sideways = image.format != "TIFF" and orientation(image) in (5, 6, 7, 8)
        reading.found.width, reading.found.height = image.size[:: -1 if sideways else 1]
        with reading.block("EXIF"):
            reading.exif(image)
        with reading.block("XMP"):
            if packet := blocks.xmp(image):
                reading.xmp(Packet(packet))
        with reading.block("IPTC"):
            reading.iptc(blocks.iptc(image))
        with reading.block("camera's own data"):
            reading.found.taken = reading.found.taken or blocks.early_camera_time(image)
    return reading.finish()


def read_sidecar(data: bytes) -> Metadata:
    """What an XMP sidecar says. BadInput if it is no XMP."""
    reading = _Reading()
    reading.xmp(Packet(data))
    return reading.finish()


class _Reading:
    """Gathers the blocks of one file. Where two give a time or a place, the first one counts."""

    def __init__(self) -> None:
        self.found = Metadata()
        self.flat: list[list[str]] = []
        self.windows_keywords: list[str] = []
        self.piped: list[str] = []
        self.slashed: list[str] = []
        self.digitized: datetime | None = None  # The same moment, except for a scan.

    @contextmanager
    def block(self, name: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.found.problems.append(str(error))
        except Exception as error:  # Pillow lets its parsers' own errors through.
            self.found.problems.append(f"the {name} is damaged: {error}")

    def exif(self, image: ImageFile.ImageFile) -> None:
        main = blocks.exif(image)
        shot, gps = main.get_ifd(IFD.Exif), main.get_ifd(IFD.GPSInfo)
        original = shot.get(Base.DateTimeOriginal) or main.get(Base.DateTimeOriginal)
        self.found.taken = _wall_clock(blocks.text(original))
        self.digitized = _wall_clock(blocks.text(shot.get(Base.DateTimeDigitized)))
        self.place(
            lambda: _degrees(gps[GPS.GPSLatitude], blocks.text(gps.get(GPS.GPSLatitudeRef))),
            lambda: _degrees(gps[GPS.GPSLongitude], blocks.text(gps.get(GPS.GPSLongitudeRef))),
        )
        self.windows_keywords = blocks.windows_text(main, Base.XPKeywords).split(";")
        self.found.title = blocks.windows_text(main, Base.XPTitle)
        if description := blocks.text(main.get(Base.ImageDescription)):
            maker = blocks.text(main.get(Base.Make)).lower().partition(" ")[0]
            advert = description.endswith("DIGITAL CAMERA") or (
                maker and maker in description.lower() and len(description) < 40
            )
            self.found.description = "" if advert else description

    def xmp(self, packet: Packet) -> None:
        found = self.found
        for name in ("exif:DateTimeOriginal", "photoshop:DateCreated"):
            self.time(_wall_clock(packet.value(name)))
        self.digitized = self.digitized or _wall_clock(packet.value("xmp:CreateDate"))
        self.place(
            lambda: _xmp_degrees(packet.value("exif:GPSLatitude")),
            lambda: _xmp_degrees(packet.value("exif:GPSLongitude")),
        )
        self.flat.append(packet.values("dc:subject"))
        self.piped = packet.values("lr:hierarchicalSubject")
        self.slashed = packet.values("digiKam:TagsList")
        found.title = packet.value("dc:title") or found.title
        found.description = packet.value("dc:description") or found.description

    def iptc(self, fields: dict[int, list[str]]) -> None:
        def first(number: int) -> str:
            return fields.get(number, [""])[0]

        self.time(_wall_clock(f"{first(_IPTC_DATE)} {first(_IPTC_TIME)}"))
        # The same keyword is often in XMP too, where it is not cut to IPTC's length.
        whole = {
            word.encode()[:_IPTC_KEYWORD_BYTES].decode(errors="ignore").strip(): word
            for words in self.flat
            for word in words
        }
        self.flat.append([whole.get(word, word) for word in fields.get(_IPTC_KEYWORDS, [])])
        self.found.title = self.found.title or first(_IPTC_TITLE)
        self.found.description = self.found.description or first(_IPTC_CAPTION)

    def time(self, moment: datetime | None) -> None:
        self.found.taken = self.found.taken or moment

    def place(self, north: Callable[[], float], east: Callable[[], float]) -> None:
        """A camera without a fix leaves its GPS fields out, blank, zero, or 0/0."""
        if self.found.lat is None:
            with suppress(LookupError, ValueError, TypeError, BadInput):
                self.found.lat, self.found.lon = position(north(), east())

    def finish(self) -> Metadata:
        found = self.found
        same_day = found.taken and self.digitized and found.taken.date() == self.digitized.date()
        if not found.taken or (same_day and found.taken.time() == datetime.min.time()):
            found.taken = self.digitized
        words, paths = gather([*self.flat, self.windows_keywords], self.piped, self.slashed)
        fitting = [word for word in words if len(word) <= limits.TAG_CHARACTERS]
        found.keywords = fitting[: limits.TAGS_PER_PHOTO]
        found.paths = paths
        if left_out := set(words) - set(found.keywords):
            found.paths = [path for path in paths if path[-1] not in left_out]
            found.problems.append(
                f"{len(left_out)} keywords are left out: the limits are {limits.TAGS_PER_PHOTO} "
                f"a photo and {limits.TAG_CHARACTERS} characters each"
            )
        return found


def _wall_clock(text: str) -> datetime | None:
    """Unset clocks write zeros or blanks; like any other non-date, they count as absent."""
    if not text.strip():
        return None
    if parts := _DATE.match(text):
        text = "{}-{}-{} {}:{}:{}".format(*parts.groups("00"))
    with suppress(BadInput):
        return Dates().wall_clock(text)
    return None


def _degrees(parts: Any, side: str) -> float:
    """From degrees, minutes and seconds, of which the last may be missing or 0/0."""
    degrees, *finer = map(float, parts if isinstance(parts, tuple | list) else [parts])
    degrees += sum(part / 60**place for place, part in enumerate(finer, 1) if part > 0)
    return -abs(degrees) if side[:1].upper() in ("S", "W") else degrees


def _xmp_degrees(text: str) -> float:
    """``48,51.5N`` or ``48,51,30N`` by the standard; some programs write plain degrees."""
    return _degrees(text.rstrip("NSEWnsew").split(","), text[-1])
