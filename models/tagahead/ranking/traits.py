"""What the lexicon says of each candidate, as columns of one integer array."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from tagahead.arrays import Array
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.signals.base import Ask
from tagahead.tags import identity
from tagahead.words.facets import FACETS, classify
from tagahead.words.lexicon import Lexicon

FLAGS, FACET, STEM, YEAR = range(4)
FOREIGN = 1 << 29
"""A flag beside those of ``Trait``, which only the starter pack sets: not English."""
TERSE = 1 << 30
"""Another: a number, a code, or an abbreviation of one or two letters."""
_TERSE = re.compile(r"\d|^[a-z]{1,2}$")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?![\ds])")
_FACET_NUMBER = {facet: number for number, facet in enumerate(FACETS)}


def describe(tags: Sequence[str], vectors: Array | None = None) -> Array:
    """Shape (tags, 4): ``Trait`` flags, the facet's number, a hash of the stem, a year or 0."""
    lexicon = Lexicon.load()
    rows = [
        (
            lexicon.traits(key).value | TERSE * bool(_TERSE.search(key)),
            _FACET_NUMBER[facet],
            zlib.crc32(lexicon.stem(key).encode()) >> 1,
            int(year[0]) if (year := _YEAR.search(key)) else 0,
        )
        for key, facet in zip(map(identity, tags), classify(tags, vectors), strict=True)
    ]
    return np.array(rows, np.int32).reshape(-1, 4)


@lru_cache(maxsize=4096)
def _described(tag: str) -> Array:
    return describe([tag])


class Traits:
    """A pack holds its own tags' rows; a person's other tags are described once."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._own: WeakKeyDictionary[History, Array] = WeakKeyDictionary()

    def of(self, ask: Ask, ids: Array) -> Array:
        """Shape (4, ids)."""
        table, size = self._pack.part("traits")["table"], len(ask.vocabulary)
        rows = table.take(ids, axis=0, mode="clip")
        if len(others := np.flatnonzero(ids >= size)):
            beyond = np.concatenate(
                [self._of_own(ask), *map(_described, ask.added), [[0, 0, -1, 0]]]
            )
            rows[others] = beyond.take(ids[others] - size, axis=0, mode="clip")
        return rows.T

    def group(self, ask: Ask, id: int) -> str:
        """The tag's facet group. For a new word, the encoder's reading counts once it is in."""
        if id in ask.groups:
            return ask.groups[id]
        if id < len(ask.vocabulary):
            return FACETS[self._pack.part("traits")["table"][id, FACET]].group
        return (ask.history.facets.get(ask.key_of(id)) or classify([ask.spelling_of(id)])[0]).group

    def _of_own(self, ask: Ask) -> Array:
        own = self._own.get(ask.history, np.zeros((0, 4), np.int32))
        if len(fresh := ask.own_ids[len(own) :]):
            rows = np.zeros((len(fresh), 4), np.int32)
            unknown = fresh >= len(ask.vocabulary)
            rows[unknown] = describe([ask.spelling_of(id) for id in fresh[unknown].tolist()])
            own = self._own[ask.history] = np.concatenate([own, rows])
        return own
