"""What one person has tagged, held in memory so that it applies at once."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, byte_dots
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
        self._spellings: list[Counter[str]] = []
        self._entries: dict[str, Entry] = {}
        self._slots: dict[str, int] = {}
        self._spans: list[tuple[int, int]] = []
        self._pair_slots, self._pair_tags = array("i"), array("i")
        self._numbers = array("d")
        self._codes = np.zeros((0, 0), np.int8)
        self._steps = np.zeros(0, np.float32)
        self._kinship: dict[bytes, float] = {}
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
            self._keep_embedding(slot, entry.embedding)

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
        self._steps[slot : slot + 1] = 0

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

    def likeness(self, embedding: Floats) -> Floats:
        """By slot: the cosine between each photo and this one; NaN for one without pixels."""
        likeness = np.full(len(self._slots), np.nan, np.float32)
        steps = self._steps[: len(likeness)]
        dots = byte_dots(self._codes[: len(steps)], embedding) * steps
        np.copyto(likeness[: len(steps)], dots, where=steps > 0)
        return likeness

    def kinship(self, table: Table) -> Floats:
        """For each tag in use: the mean cosine between its last few photos, each with the next.

        It is high for a tag that names one subject, and 0 for a tag on a single photo.
        """
        ends = np.append(table.starts[1:], len(table.slots))
        kinship = np.zeros(len(ends), np.float32)
        for at in np.flatnonzero(ends - table.starts > 1).tolist():
            slots = table.slots[max(table.starts[at], ends[at] - 6) : ends[at]]
            if (key := slots.tobytes()) not in self._kinship:
                vectors = self._codes[slots] * self._steps[slots, None]
                self._kinship[key] = float((vectors[1:] * vectors[:-1]).sum(axis=1).mean())
            kinship[at] = self._kinship[key]
        return kinship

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

    def _keep_embedding(self, slot: int, embedding: Floats) -> None:
        if slot >= len(self._steps):
            room = slot + slot // 2 + 16
            codes, steps = np.zeros((room, len(embedding)), np.int8), np.zeros(room, np.float32)
            if held := len(self._steps):
                codes[:held], steps[:held] = self._codes, self._steps
            self._codes, self._steps = codes, steps
        self._steps[slot] = step = max(float(np.abs(embedding).max()), 1e-9) / 127
        self._codes[slot] = np.round(embedding / step)
