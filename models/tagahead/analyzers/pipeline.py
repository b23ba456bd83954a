"""From a photo file to its facts: one decode and one embedding, shared by all analyzers."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from tagahead import plugins, tags
from tagahead.analyzers import stored
from tagahead.analyzers.base import Analyzer
from tagahead.encoder.cache import packed, unpacked
from tagahead.encoder.photos import photo_cache
from tagahead.errors import BadInput
from tagahead.facts import Facts, Floats
from tagahead.photo.files import Source, digest
from tagahead.photo.fingerprint import fingerprint
from tagahead.photo.metadata import read_metadata
from tagahead.photo.pixels import decode
from tagahead.settings import Settings

if TYPE_CHECKING:
    from tagahead.encoder.towers import ImageTower
    from tagahead.pack import Pack

log = logging.getLogger(__name__)


class Pipeline:
    """Keep one for as long as there are photos: it holds the model. It is for one thread.

    Args:
        analyzers: In place of the installed ones.
        embed: Whether to run the encoder. Without it nothing is loaded or downloaded.
        report: Hears of a plugin that failed and was skipped.
    """

    def __init__(
        self,
        settings: Settings,
        pack: "Pack | None" = None,
        analyzers: Mapping[str, Analyzer] | None = None,
        embed: bool = True,
        report: Callable[[str], None] = log.warning,
    ) -> None:
        if analyzers is None:
            analyzers = plugins.load("analyzers", lambda kind: kind(settings, pack), report)
        self.analyzers = dict(sorted(analyzers.items(), key=lambda item: _is_plugin(item[1])))
        self._settings = settings
        self._embed = embed
        self._report = report
        self._cache = photo_cache(settings)

    def warm(self) -> None:
        """Loads the model now, rather than for the first photo that the cache lacks."""
        self._tower  # noqa: B018

    def analyze(self, source: Source) -> Facts:
        """All the facts. Raises BadInput for a bad photo, Unavailable without the model."""
        return deque(self.stages(source), maxlen=1)[0]

    def stages(self, source: Source) -> Iterator[Facts]:
        """All that is known so far: the metadata, then the embedding, then each analyzer's."""
        yield (facts := read_metadata(source).facts())
        pixels = decode(source)
        embedding = self._embedding(source, pixels) if self._embed else None
        yield (facts := replace(facts, embedding=embedding, fingerprint=fingerprint(pixels)))
        for name, analyzer in self.analyzers.items():
            if not _is_plugin(analyzer):
                yield (facts := _merged(facts, analyzer.analyze(pixels, facts)))
                continue
            try:
                facts = _merged(facts, _checked(analyzer.analyze(pixels.copy(), deepcopy(facts))))
            except Exception as error:
                self._report(f"the analyzer {name} failed on a photo and was skipped: {error!r}")
            else:
                yield facts

    @cached_property
    def _tower(self) -> "ImageTower":
        from tagahead.encoder.towers import ImageTower

        return ImageTower(self._settings)

    def _embedding(self, source: Source, pixels: Image.Image) -> Floats:
        key = digest(source)
        if not (known := self._cache.get([key])):
            self._cache.put(known := {key: packed(self._tower.embed(pixels))})
        return unpacked(known[key])


def _is_plugin(analyzer: Analyzer) -> bool:
    return not type(analyzer).__module__.startswith("tagahead.")


def _checked(found: Facts) -> Facts:
    """A plugin's findings in plain types, or an error if they would upset the ranking."""
    found = stored.from_json(stored.to_json(replace(found, embedding=None)))
    for scores, lowest in ((found.auto_tags, 0), (found.found, 0), (found.nearest, -1)):
        for tag, score in scores.items():
            tags.checked(tag)
            if not lowest <= score <= 1:
                raise BadInput(f"the score of {tag} is {score}, not {lowest} to 1")
    return found


def _merged(known: Facts, found: Facts) -> Facts:
    """Scores and keywords add to those known; any other fact replaces the one before."""
    merged = replace(known)
    for name in (field.name for field in fields(Facts)):
        old, new = getattr(known, name), getattr(found, name)
        if isinstance(new, dict):
            setattr(merged, name, old | new)
        elif isinstance(new, list):
            setattr(merged, name, tags.unique(old + new))
        elif new is not None:
            setattr(merged, name, new)
    return merged
