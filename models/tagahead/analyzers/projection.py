"""The tags nearest to a photo in the pack's semantic space."""

from typing import TYPE_CHECKING

from PIL import Image

from tagahead.facts import Facts
from tagahead.settings import Settings
from tagahead.space.semantic import SemanticSpace

if TYPE_CHECKING:
    from tagahead.pack import Pack

NEAREST = 50


class ProjectionAnalyzer:
    """It finds nothing under a pack that was trained without photos."""

    def __init__(self, settings: Settings, pack: "Pack | None") -> None:
        part = pack.part("space") if pack else {}
        self._space = SemanticSpace(part) if part else None
        self._tags = pack.vocabulary.tags if pack else []

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        if self._space is None or known.embedding is None:
            return Facts()
        ids, cosines = self._space.nearest(known.embedding, NEAREST)
        return Facts(nearest={self._tags[i]: float(c) for i, c in zip(ids, cosines, strict=True)})
