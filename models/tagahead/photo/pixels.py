"""Decoding a photo: upright, in RGB, and no larger than the job needs."""

import numpy as np
from PIL import ExifTags, Image

from tagahead import limits
from tagahead.errors import TooLarge
from tagahead.photo import blocks
from tagahead.photo.files import Source, opened

ANALYSIS_SIDE = 256
_LONGEST = 16_384  # A strip whose length is twice this is shrunk, however narrow it is.

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def check(source: Source) -> None:
    """Raises BadInput or TooLarge if the header alone shows that ``decode`` would."""
    with opened(source) as image:
        _check_pixels(image)


def decode(source: Source, side: int = ANALYSIS_SIDE) -> Image.Image:
    """The upright photo in 8-bit RGB, on white where it is transparent.

    A large photo is shrunk by a whole factor, a JPEG while it is decoded, until its shorter side
    is between ``side`` and twice that. A small one is left as it is.
    """
    with opened(source) as image:
        _check_pixels(image)
        image.draft("RGB", (side, side))
        image.decodermaxblock = 1 << 23  # libjpeg is fastest with all of its input at hand.
        image.load()
        turn = _UPRIGHT.get(orientation(image))  # After loading, which sets a TIFF upright.
        pixels = _in_eight_bits(image)
        pixels = pixels.reduce(max(1, min(pixels.size) // side, max(pixels.size) // _LONGEST))
    if pixels.has_transparency_data:
        white = Image.new("RGBA", pixels.size, "white")
        pixels = Image.alpha_composite(white, pixels.convert("RGBA"))
    pixels = pixels.convert("RGB")
    pixels.info = {}
    return pixels if turn is None else pixels.transpose(turn)


def orientation(image: Image.Image) -> int:
    """EXIF's number, 1 to 8; 1 if the EXIF block is unreadable, since the pixels may be sound."""
    try:
        return int(blocks.exif(image).get(ExifTags.Base.Orientation, 1))
    except Exception:
        return 1


def _check_pixels(image: Image.Image) -> None:
    if image.width * image.height > limits.PHOTO_PIXELS:
        raise TooLarge(
            f"the image has {image.width * image.height / 1e6:,.0f} megapixels; "
            f"the limit is {limits.PHOTO_PIXELS // 10**6}"
        )


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that can be shrunk. Pillow's own conversion would clip deep greys to white."""
    if image.mode[0] in "IF":
        levels = np.asarray(image)
        peak = np.nanmax(levels)
        white = 65535 if levels.itemsize == 2 or peak > 255 else 255 if peak > 1 else 1
        scaled = np.nan_to_num(levels * np.float32(255 / white), copy=False)
        return Image.fromarray(scaled.clip(0, 255, out=scaled).astype(np.uint8))
    if image.mode in ("P", "PA") or "transparency" in image.info:
        return image.convert("RGBA")
    return image.convert("L") if image.mode == "1" else image
