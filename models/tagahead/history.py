"""What one person has tagged, held in memory so that it applies at once."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from tagahead.album import Album
from tagahead.arrays import Array
from tagahead.completion import Completer, ways_in
from tagahead.facts import Floats
from tagahead.table import Table
from tagahead.tags import identity, unique
from tagahead.vocabulary import Vocabulary

if TYPE_CHECKING:
    from tagahead.words.facets import Facet

EPOCH = datetime(1970, 1, 1)


@dataclass(slots=True)
class Entry:
    """One photo. ``tagged`` is Unix time; ``taken`` is the camera's wall clock."""

    id: str
    tags: tuple[str, ...] | list[str]
    tagged: float
    taken: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    embedding: Floats | None = None


def seconds(moment: datetime | None) -> float:
    """A time without a zone as a number, or NaN."""
    return (moment - EPOCH).total_seconds() if moment else np.nan


class History:
    """Nothing is derived that can't be taken back: dropping an entry undoes all that it taught."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.version = 0
        self.keys: list[str] = []
        self.index: dict[str, int] = {}
        self.dismissals: Counter[str] = Counter()
        self.blocked: set[str] = set()
        self.aliases: dict[str, str] = {}
        self.vectors: dict[str, Floats] = {}
        self.facets: dict[str, Facet] = {}
        self.album = Album()
        self._spellings: list[Counter[str]] = []
        self._entries: dict[str, Entry] = {}
        self._slots: dict[str, int] = {}
        self._spans: list[tuple[int, int]] = []
        self._pair_slots, self._pair_tags = array("i"), array("i")
        self._numbers = array("d")
        self._completer: Completer | None = None
        self._alias_targets: dict[str, str] = {}
        self._spelled: set[str] = set()
        self._unindexed: list[tuple[str, int]] = []
        self._pack_ids: tuple[Vocabulary | None, list[int]] = (None, [])
        self._table: tuple[int, Table] | None = None
        for entry in entries:
            self.put(entry)

    def put(self, entry: Entry) -> None:
        """Adds a photo, or replaces the one with this id."""
        self.drop(entry.id)
        slot = self._slots.setdefault(entry.id, len(self._slots))
        tags = unique(entry.tags)
        self._entries[entry.id] = replace(entry, tags=tags, embedding=None)
        first = len(self._pair_tags)
        self._pair_tags.extend(self._use(tag) for tag in tags)
        self._pair_slots.extend([slot] * len(tags))
        self._spans[slot : slot + 1] = [(first, first + len(tags))]
        where = (
            (np.nan, np.nan) if entry.lat is None or entry.lon is None else (entry.lat, entry.lon)
        )
        numbers = array("d", (entry.tagged, seconds(entry.taken), *where))
        self._numbers[4 * slot : 4 * slot + 4] = numbers
        if entry.embedding is not None:
            self.album.put(slot, entry.embedding)

    def drop(self, id: str) -> None:
        self.version += 1
        if (entry := self._entries.pop(id, None)) is None:
            return
        slot = self._slots[id]
        first, last = self._spans[slot]
        for own, tag in zip(self._pair_tags[first:last], entry.tags, strict=True):
            self._spellings[own] -= Counter([tag])
        if last == len(self._pair_tags):
            del self._pair_tags[first:], self._pair_slots[first:]
        else:
            self._pair_slots[first:last] = array("i", [-1] * (last - first))
        self.album.drop(slot)

    def dismiss(self, tag: str) -> None:
        self.dismissals[identity(tag)] += 1
        self.version += 1

    def block(self, tag: str) -> None:
        self.blocked.add(identity(tag))
        self.version += 1

    def unblock(self, tag: str) -> None:
        self.blocked.discard(identity(tag))
        self.version += 1

    def alias(self, alias: str, tag: str) -> None:
        """Typing ``alias`` finds ``tag``, which is suggested in its place."""
        self.aliases[identity(alias)] = tag
        self._alias_targets[identity(tag)] = tag
        self._unindexed += [(alias, own := self._own_id(tag)), (tag, own)]
        self.version += 1

    def describe(self, tag: str, vector: Floats | None, facet: "Facet") -> None:
        """What the text encoder makes of a word that the pack lacks."""
        if vector is not None:
            self.vectors[identity(tag)] = vector
        self.facets[identity(tag)] = facet
        self.version += 1

    def last_tags(self, other_than: str | None = None) -> list[str]:
        """The tags of the photo that was tagged last."""
        others = (e for e in reversed(self._entries.values()) if e.tags and e.id != other_than)
        latest = max(others, key=lambda entry: entry.tagged, default=None)
        return list(latest.tags) if latest else []

    def spelling(self, tag: str) -> str | None:
        """How the person most often writes this tag, if they use it; the newer way in a tie."""
        key = identity(tag)
        counts = self._spellings[self.index[key]] if key in self.index else None
        return (
            max(reversed(counts), key=counts.__getitem__)
            if counts
            else self._alias_targets.get(key)
        )

    def uses(self, key: str) -> int:
        """How many photos have the tag with this identity."""
        return self._spellings[self.index[key]].total() if key in self.index else 0

    def table(self, without: str | None = None) -> Table:
        if not self._table or self._table[0] != self.version:
            slots, tags = np.array(self._pair_slots, np.intp), np.array(self._pair_tags, np.intp)
            numbers = np.array(self._numbers).reshape(-1, 4).T.copy()
            live = np.flatnonzero(slots >= 0)
            live = live[np.argsort(tags[live], kind="stable")]
            self._table = self.version, Table(slots[live], tags[live], *numbers)
        table = self._table[1]
        if without not in self._entries:
            return table
        return table.only(np.arange(len(self._slots)) != self._slots[without])

    def ids_in(self, vocabulary: Vocabulary) -> Array:
        """By own id: the pack's id of the tag, or else ``len(vocabulary) + own id``."""
        if self._pack_ids[0] is not vocabulary:
            self._pack_ids = vocabulary, []
        ids, index, size = self._pack_ids[1], vocabulary.index, len(vocabulary)
        ids += [index.get(self.keys[own], size + own) for own in range(len(ids), len(self.keys))]
        return np.array(ids, np.intp)

    def completer(self) -> Completer:
        """Gives own ids, also of tags that are no longer in use."""
        if self._unindexed or not self._completer:
            fresh = Completer.of(
                (*way, own) for tag, own in self._unindexed for way in ways_in(tag)
            )
            self._completer = self._completer.joined(fresh) if self._completer else fresh
            self._unindexed = []
        return self._completer

    def _own_id(self, tag: str) -> int:
        key = identity(tag)
        if key not in self.index:
            self.index[key] = len(self.keys)
            self.keys.append(key)
            self._spellings.append(Counter())
        return self.index[key]

    def _use(self, tag: str) -> int:
        own = self._own_id(tag)
        if tag not in self._spelled:
            self._spelled.add(tag)
            self._unindexed.append((tag, own))
        self._spellings[own][tag] += 1
        return own
