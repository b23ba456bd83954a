"""Photos as vectors."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from tagahead.encoder.batches import Embed, embed_all
from tagahead.encoder.cache import Cache
from tagahead.encoder.model import REVISION
from tagahead.errors import BadInput
from tagahead.facts import Floats
from tagahead.photo import pixels
from tagahead.photo.files import Source, digest
from tagahead.settings import Settings

T = TypeVar("T")
log = logging.getLogger(__name__)


def photo_cache(settings: Settings) -> Cache:
    """Embeddings by the SHA-256 of the photo's file."""
    return Cache(settings.cache / f"photos-{REVISION[:8]}.sqlite")


def embed_photos(
    settings: Settings,
    sources: Iterable[Source | None],
    on_bad: Callable[[str], None] = log.warning,
) -> Floats:
    """Unit vectors, shape (photos, 768). The model is loaded only if a photo is new.

    A row is zero where the source is None or can't be read; ``on_bad`` hears which and why.
    """
    photos = list(sources)

    def attempt(at: int, work: Callable[[Source], T]) -> T | None:
        source = photos[at]
        try:
            return None if source is None else work(source)
        except BadInput as error:
            on_bad(f"{f'photo {at + 1}' if isinstance(source, bytes) else source}: {error}")
            return None

    def load() -> Embed:
        from tagahead.encoder.towers import ImageTower

        tower = ImageTower(settings)
        return lambda some: [attempt(at, lambda it: tower.embed(pixels.decode(it))) for at in some]

    keys = [attempt(at, digest) for at in range(len(photos))]
    return embed_all(photo_cache(settings), keys, load, "photos")
