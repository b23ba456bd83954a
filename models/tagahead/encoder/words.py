"""Words as vectors, in the same space as photos."""

import hashlib
from collections.abc import Iterable

from tagahead.encoder.batches import Embed, embed_all
from tagahead.encoder.cache import Cache
from tagahead.encoder.model import REVISION
from tagahead.facts import Floats
from tagahead.settings import Settings
from tagahead.tags import spelling

PROMPT = "a photo tagged {}."


def word_cache(settings: Settings) -> Cache:
    """Vectors by the SHA-256 of the whole prompt."""
    return Cache(settings.cache / f"words-{REVISION[:8]}.sqlite")


def embed_words(settings: Settings, texts: Iterable[str], prompt: str = PROMPT) -> Floats:
    """Unit vectors, shape (texts, 768), of each text put in the ``{}`` of ``prompt``.

    Case doesn't matter. The text tower is loaded only if a text is new, and let go of afterwards.
    """
    prompts = [prompt.replace("{}", spelling(text)).lower() for text in texts]

    def load() -> Embed:
        from tagahead.encoder.towers import TextTower

        tower = TextTower(settings)
        return lambda some: tower.embed([prompts[at] for at in some])

    keys = [hashlib.sha256(text.encode()).digest() for text in prompts]
    return embed_all(word_cache(settings), keys, load, "words", batch=4)
