"""What an analyzer is. A package adds one with an entry point in ``tagahead.analyzers``."""

from typing import TYPE_CHECKING, Protocol

from PIL import Image

from tagahead.facts import Facts
from tagahead.settings import Settings

if TYPE_CHECKING:
    from tagahead.pack import Pack


class Analyzer(Protocol):
    """Made once in a process, and then called for one photo at a time."""

    def __init__(self, settings: Settings, pack: "Pack | None") -> None: ...

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        """Only what it has found, such as ``Facts(found={"red": 0.9})``; it changes neither input.

        Args:
            pixels: Upright RGB, shrunk until the shorter side is 256 to 511 pixels, or smaller if
                the photo is.
            known: The file's metadata, the embedding, and what earlier analyzers found.
        """
