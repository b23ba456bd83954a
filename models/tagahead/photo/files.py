"""Opening a photo file as far as its header, and refusing one that is no photo."""

import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageFile, UnidentifiedImageError

from tagahead import limits
from tagahead.errors import BadInput, TagaheadError, TooLarge

Source = bytes | Path

SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .png .webp .avif .tif .tiff .heic .heif .hif .gif .bmp".split()  # noqa: SIM905
)
# Pillow knows many more, and runs other programs for some of them.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "GIF", "BMP")

Image.MAX_IMAGE_PIXELS = None  # `pixels` applies our own limit, which is higher than this one.
# Pillow warns of each odd EXIF field that it passes over, and cameras write many.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@contextmanager
def opened(source: Source) -> Iterator[ImageFile.ImageFile]:
    """The image, not yet decoded. Any failure to read it, inside the block too, is BadInput."""
    _check_size(source)
    try:
        with _open(source) as image:
            yield image
    except TagaheadError:
        raise
    except UnidentifiedImageError as error:
        raise BadInput(
            "not an image, or its header is damaged or cut short "
            "(JPEG, PNG, WebP, AVIF, TIFF, HEIC, GIF and BMP can be read)"
        ) from error
    except PermissionError as error:
        raise _unreadable(error) from error
    except Exception as error:  # Each decoder has errors of its own.
        raise BadInput(f"the image is damaged or cut short: {str(error).strip()}") from error


def digest(source: Source) -> bytes:
    """SHA-256 of the file's content."""
    _check_size(source)
    if isinstance(source, bytes):
        return hashlib.sha256(source).digest()
    try:
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise _unreadable(error) from error


def _open(source: Source) -> ImageFile.ImageFile:
    def file() -> io.BytesIO | Path:
        return io.BytesIO(source) if isinstance(source, bytes) else source

    try:
        return Image.open(file(), formats=_FORMATS)
    except UnidentifiedImageError:
        import pillow_heif

        pillow_heif.register_heif_opener()
        return Image.open(file(), formats=["HEIF"])


def _check_size(source: Source) -> None:
    try:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
    except OSError as error:
        raise _unreadable(error) from error
    if isinstance(source, Path) and not source.is_file():
        raise BadInput("not a file" + "; name the photos in this folder" * source.is_dir())
    if size == 0:
        raise BadInput("not an image: the file is empty")
    if size > limits.PHOTO_BYTES:
        raise TooLarge(
            f"the file has {size / 2**20:,.0f} MiB; the limit is {limits.PHOTO_BYTES >> 20} MiB"
        )


def _unreadable(error: OSError) -> BadInput:
    return BadInput(f"can't read the file: {error.strerror}")
