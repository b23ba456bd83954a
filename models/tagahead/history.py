"""What one person has tagged, held in memory so that it applies at once."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from tagahead.album import Album
from tagahead.arrays import Array
from tagahead.completion import Completer, ways_in
from tagahead.facts import Floats
from tagahead.table import Table
from tagahead.tags import identity, spelling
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
    embedding: Array | None = None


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
        self._slots: dict[str, int] = {}
        self._tags: list[tuple[str, ...]] = []
        self._firsts: list[int] = []
        self._pair_slots, self._pair_tags = array("i"), array("i")
        self._numbers = array("d")
        self._completer: Completer | None = None
        self._alias_texts: dict[str, str] = {}
        self._alias_targets: dict[str, str] = {}
        self._spelled: dict[str, tuple[str, int]] = {}
        self._unindexed: list[tuple[str, int]] = []
        self._pack_ids: tuple[Vocabulary | None, list[int]] = (None, [])
        self._table: tuple[int, Table] | None = None
        self.put(*entries)

    def put(self, *entries: Entry) -> None:
        """Adds photos, or replaces those with these ids. Many at once cost far less each."""
        seen = {self._put(entry): entry.embedding for entry in entries}
        if pictured := {slot: vector for slot, vector in seen.items() if vector is not None}:
            self.album.put(list(pictured), np.array(list(pictured.values())))

    def drop(self, id: str) -> None:
        if (slot := self._slots.get(id)) is None:
            return
        self.version += 1
        tags, first = self._tags[slot], self._firsts[slot]
        for at, tag in enumerate(tags, first):
            counts = self._spellings[self._pair_tags[at]]
            counts[tag] -= 1
            if not counts[tag]:
                del counts[tag]
            self._pair_slots[at] = -1
        if first + len(tags) == len(self._pair_tags):
            del self._pair_tags[first:], self._pair_slots[first:]
        self._tags[slot] = ()
        self.album.drop(slot)

    def dismiss(self, tag: str, times: int = 1) -> None:
        """A negative number takes dismissals back."""
        self.dismissals[key := identity(tag)] += times
        if self.dismissals[key] <= 0:
            del self.dismissals[key]
        self.version += 1

    def block(self, tag: str) -> None:
        self.blocked.add(identity(tag))
        self.version += 1

    def unblock(self, tag: str) -> None:
        self.blocked.discard(identity(tag))
        self.version += 1

    def alias(self, alias: str, tag: str | None) -> None:
        """Typing ``alias`` finds ``tag``, which is suggested in its place. None ends that."""
        if (old := self.aliases.get(key := identity(alias))) == tag:
            return
        self.version += 1
        self._alias_texts[key] = alias
        fresh = {key: tag} if tag else {}
        if old:  # Nothing can be taken out of a completer, so it is made anew.
            del self.aliases[key]
            fresh = self.aliases | fresh
            self._completer, self._alias_targets = None, {}
            self._unindexed = list(self._spelled.values())
        for key, tag in fresh.items():
            self.aliases[key] = self._alias_targets[identity(tag)] = tag
            self._unindexed += [(self._alias_texts[key], own := self._own_id(tag)), (tag, own)]

    def describe(self, tag: str, vector: Floats | None, facet: "Facet") -> None:
        """What the text encoder makes of a word that the pack lacks."""
        if vector is not None:
            self.vectors[identity(tag)] = vector
        self.facets[identity(tag)] = facet
        self.version += 1

    def last_tags(self, other_than: str | None = None) -> list[str]:
        """The tags of the photo that was tagged last."""
        table = self.table()
        if not len(slots := table.photos[table.photos != self._slots.get(other_than or "", -1)]):
            return []
        latest = slots[table.tagged[slots] == table.tagged[slots].max()]
        return list(self._tags[max(latest.tolist(), key=self._firsts.__getitem__)])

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
            slots, tags = np.array(self._pair_slots), np.array(self._pair_tags, np.int64)
            numbers = np.array(self._numbers).reshape(-1, 4).T.copy()
            pairs = np.sort((tags << 32 | slots)[slots >= 0])
            self._table = self.version, Table(pairs & 0xFFFFFFFF, pairs >> 32, *numbers)
        table = self._table[1]
        if without not in self._slots:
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

    def _put(self, entry: Entry) -> int:
        """All but the embedding. Returns the slot."""
        self.drop(entry.id)
        self.version += 1
        slot, first = self._slots.setdefault(entry.id, len(self._slots)), len(self._pair_tags)
        tags: dict[int, str] = {}
        for text in entry.tags:
            tag, own = self._spelled.get(text) or self._spell(text)
            if tag and own not in tags:
                tags[own] = tag
                self._spellings[own][tag] += 1
        self._pair_tags.extend(tags)
        self._pair_slots.extend([slot] * len(tags))
        where = (
            (np.nan, np.nan) if entry.lat is None or entry.lon is None else (entry.lat, entry.lon)
        )
        numbers = array("d", (entry.tagged, seconds(entry.taken), *where))
        self._numbers[4 * slot : 4 * slot + 4] = numbers
        self._firsts[slot : slot + 1], self._tags[slot : slot + 1] = [first], [(*tags.values(),)]
        return slot

    def _spell(self, text: str) -> tuple[str, int]:
        """The tag and its own id. All photos share this one copy of its text."""
        if not (tag := spelling(text)):
            return "", -1
        if tag not in self._spelled:
            self._spelled[tag] = tag, self._own_id(tag)
            self._unindexed.append(self._spelled[tag])
        return self._spelled[tag]
