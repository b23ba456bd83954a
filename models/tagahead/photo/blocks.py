"""Where each file format keeps its EXIF, IPTC and XMP, read without decoding a pixel."""

import re
import struct
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from PIL import ExifTags, Image, ImageFile, IptcImagePlugin, PngImagePlugin

_PNG_SIGNATURE_BYTES = 8
_PNG_METADATA = (b"eXIf", b"iTXt", b"tEXt", b"zTXt")
_CIFF_CAPTURE_TIME = 0x180E
_CIFF_HEAPS = (0x28, 0x30)


def read_late_chunks(image: ImageFile.ImageFile) -> None:
    """A PNG's metadata may follow its pixels, where Pillow finds it only by decoding them."""
    if image.format != "PNG" or image.fp is None:
        return
    stream = PngImagePlugin.PngStream(image.fp)
    image.fp.seek(_PNG_SIGNATURE_BYTES)
    with suppress(struct.error, SyntaxError, OSError, ValueError):  # `decode` reports damage.
        while (chunk := stream.read())[0] != b"IEND":
            kind, start, length = chunk
            if kind in _PNG_METADATA:
                stream.call(kind, start, length)
            image.fp.seek(start + length + 4)
    image.info.update(stream.im_info)


def exif(image: Image.Image) -> Image.Exif:
    return Image.Image.getexif(image)  # Not PNG's own method, which decodes.


def xmp(image: Image.Image) -> bytes:
    packet = image.info.get("xmp") or b""
    return (packet.encode() if isinstance(packet, str) else bytes(packet)).strip(b"\0 \r\n\t")


def iptc(image: ImageFile.ImageFile) -> dict[int, list[str]]:
    """The texts of IPTC's application record, by their number in it."""
    fields = IptcImagePlugin.getiptcinfo(image) or {}
    return {
        number: [text(item) for item in (value if isinstance(value, list) else [value])]
        for (record, number), value in fields.items()
        if record == 2
    }


def text(value: Any) -> str:
    """A text field of EXIF or IPTC: UTF-8 from today's programs, Windows Latin from older ones."""
    if isinstance(value, str):
        value = value.encode("latin-1", "replace")  # That is how Pillow decoded it.
    raw = value.partition(b"\0")[0].strip() if isinstance(value, bytes) else b""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def windows_text(fields: Image.Exif, tag: ExifTags.Base) -> str:
    """What Windows Explorer writes into EXIF."""
    return bytes(fields.get(tag) or b"").decode("utf-16-le", "replace").partition("\0")[0]


def early_camera_time(image: Image.Image) -> datetime | None:
    """The clock of cameras from before EXIF: Olympus's picture info, or Canon's CIFF."""
    for marker, data in getattr(image, "applist", ()):
        seconds = None
        if marker == "APP12" and (found := re.search(rb"\nTimeDate=(\d{1,10})\b", data)):
            seconds = int(found[1])
        elif marker == "APP0" and data[6:14] == b"HEAPJPGM":
            order = "<" if data.startswith(b"II") else ">"
            seconds = _ciff_time(data[struct.unpack_from(f"{order}I", data, 2)[0] :], order)
        if seconds:
            return datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return None


def _ciff_time(heap: bytes, order: str, depth: int = 2) -> int | None:
    """A heap ends with the offset of its table, whose rows are a type, a size and an offset."""
    (table,) = struct.unpack(f"{order}I", heap[-4:])
    rows = min(struct.unpack_from(f"{order}H", heap, table)[0], 32)
    for kind, size, start in struct.iter_unpack(f"{order}HII", heap[table + 2 :][: rows * 10]):
        if kind == _CIFF_CAPTURE_TIME:
            return struct.unpack_from(f"{order}I", heap, start)[0]
        nested = depth and kind >> 8 in _CIFF_HEAPS
        if nested and (seconds := _ciff_time(heap[start : start + size], order, depth - 1)):
            return seconds
    return None
