"""The tags nearest to a photo in the pack's semantic space."""

from typing import TYPE_CHECKING

from PIL import Image

from tagahead.facts import Facts, Floats
from tagahead.settings import Settings
from tagahead.space.semantic import SemanticSpace

if TYPE_CHECKING:
    from tagahead.pack import Pack

NEAREST = 50


def nearest_tags(
    space: SemanticSpace | None, tags: list[str], embedding: Floats | None
) -> dict[str, float]:
    """Cosines by tag; ``tags`` is the pack's vocabulary."""
    if space is None or embedding is None:
        return {}
    ids, cosines = space.nearest(embedding, NEAREST)
    return {tags[id]: float(cosine) for id, cosine in zip(ids, cosines, strict=True)}


class ProjectionAnalyzer:
    """It finds nothing under a pack that was trained without photos."""

    def __init__(self, settings: Settings, pack: "Pack | None") -> None:
        part = pack.part("space") if pack else {}
        self._space = SemanticSpace(part) if part else None
        self._tags = pack.vocabulary.tags if pack else []

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        return Facts(nearest=nearest_tags(self._space, self._tags, known.embedding))
