import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from tagahead import limits
from tagahead.errors import BadInput, TooLarge
from tagahead.photo.fingerprint import fingerprint
from tagahead.photo.metadata import read_metadata
from tagahead.photo.pixels import check, decode

pillow_heif.register_heif_opener()
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF"]


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def corners():
    """Wider than high, with a colour of its own in each corner."""
    colours = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]])
    return Image.fromarray(colours).resize((96, 64), Image.Resampling.NEAREST)


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


@pytest.mark.parametrize("kind", FORMATS)
def test_every_orientation_is_set_upright(kind):
    for orientation in range(1, 9):
        stored = corners()
        stored.getexif()[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
        stored = ImageOps.exif_transpose(stored)
        exif = Image.Exif()
        exif[0x0112] = orientation
        data = encoded(stored, kind, exif=exif.tobytes())
        assert difference(decode(data), corners()) < 12, orientation
        metadata = read_metadata(data)
        assert (metadata.width, metadata.height) == (96, 64), orientation


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (Image.new("I;16", (600, 600), 0x8000), "PNG", (127, 127, 127)),
        (Image.new("I;16B", (600, 600), 0x4040), "TIFF", (64, 64, 64)),
        (Image.new("I", (9, 9), 0x8000), "TIFF", (127, 127, 127)),
        (Image.new("F", (9, 9), 0.25), "TIFF", (64, 64, 64)),
        (Image.new("CMYK", (600, 600), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("CMYK", (600, 600), (255, 0, 255, 0)), "TIFF", (0, 255, 0)),
        (Image.new("LAB", (600, 600), (255, 128, 128)), "TIFF", (255, 255, 255)),
        (Image.new("RGBA", (600, 600), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (600, 600), (0, 128)), "PNG", (127, 127, 127)),
        (Image.new("RGB", (600, 600), "blue").quantize(), "GIF", (0, 0, 255)),
        (Image.new("1", (600, 600), 1), "TIFF", (255, 255, 255)),
        (Image.new("L", (1, 1), 90), "JPEG", (90, 90, 90)),
    ],
)
def test_other_kinds_of_pixel_keep_their_colour(image, kind, colour):
    pixels = decode(encoded(image, kind))
    assert pixels.mode == "RGB"
    assert pixels.getpixel((0, 0)) == pytest.approx(colour, abs=3)


@pytest.mark.parametrize("size", [(4000, 3000), (30000, 1100), (700, 9000), (20000, 1)])
def test_a_large_photo_is_shrunk_and_keeps_its_shape(size):
    pixels = decode(encoded(Image.new("L", size), "JPEG"), 256)
    assert min(256, *size) <= min(pixels.size) < 512
    assert pixels.width / pixels.height == pytest.approx(size[0] / size[1], rel=0.01)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_cut_short_is_named_so(kind, samples):
    data = encoded(decode(samples / "china.jpg", 64), kind)
    with pytest.raises(BadInput, match="cut short"):
        decode(data[: len(data) * 2 // 3])


def test_what_is_no_photo_is_named_so(tmp_path):
    for source, cause in [
        (b"", "empty"),
        (b"<html>not found</html>", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        (tmp_path, "not a file"),
        (tmp_path / "gone.jpg", "No such file"),
    ]:
        for read in (check, decode, read_metadata):
            with pytest.raises(BadInput, match=cause):
                read(source)


def test_limits_are_checked_from_the_header(tmp_path):
    def claiming(width, height):
        data = encoded(Image.new("L", (1, 1)), "PNG")
        header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
        return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]

    check(claiming(20_000, 10_000))
    for read in (check, decode):
        with pytest.raises(TooLarge, match="900 megapixels"):
            read(claiming(30_000, 30_000))
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(limits.PHOTO_BYTES + 1)
    with pytest.raises(TooLarge, match="MiB"):
        check(tmp_path / "huge.jpg")


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    st.sampled_from(["JPEG", "PNG", "WEBP"]),
    st.dictionaries(st.integers(0, 400), st.integers(0, 255), max_size=4),
)
def test_a_damaged_file_is_read_or_refused_with_a_cause(kind, damage):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x8769: {0x9003: "2020:01:02 03:04:05"}, 0x8825: {2: (1.0, 2.0, 3.0)}})
    data = bytearray(encoded(corners(), kind, exif=exif.tobytes()))
    for at, value in damage.items():
        data[at % len(data)] = value
    with suppress(BadInput):
        assert read_metadata(bytes(data)).width > 0
        assert decode(bytes(data)).mode == "RGB"


def test_a_smaller_copy_has_nearly_the_same_fingerprint(samples):
    def apart(one, other):
        return ((fingerprint(one) ^ fingerprint(other)) % 2**64).bit_count()

    photo = decode(samples / "china.jpg")
    assert apart(photo, decode(encoded(photo.resize((200, 133)), "JPEG", quality=40))) <= 4
    assert apart(photo, decode(samples / "flower.jpg")) > 16
