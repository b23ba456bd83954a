"""Day or night, indoor or outdoor, city or landscape."""

from typing import TYPE_CHECKING

from PIL import Image

from tagahead.analyzers.heads import Heads
from tagahead.facts import Facts
from tagahead.settings import Settings

if TYPE_CHECKING:
    from tagahead.pack import Pack


class SceneAnalyzer:
    def __init__(self, settings: Settings, pack: "Pack | None") -> None:
        self._heads = Heads()

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        if known.embedding is None:
            return Facts()
        return Facts(auto_tags=self._heads.auto_tags(known.embedding))
