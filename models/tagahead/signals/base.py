"""What a signal is given, and what it gives back."""

import copy
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.blend import ANY_SHARE
from tagahead.table import Table
from tagahead.tags import identity, unique
from tagahead.words.lexicon import Lexicon, Trait

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

NO_REASON = -1
NO_OPINION = -2
"""In place of a reason: the signal knows nothing of the tag, whose odds stay as they are."""


class Ask:
    """One query, with an id for every tag that comes up in answering it.

    The pack's tags keep their ids. The person's other tags follow, then any that a signal adds.
    A signal that knows a tag's facet group may put it in ``groups``, by id.
    """

    def __init__(self, query: Query, history: History, pack: Pack) -> None:
        self.query, self.facts, self.history = query, query.facts, history
        self.now = time.time() if query.now is None else query.now
        self.pack, self.vocabulary = pack, pack.vocabulary
        self.own_ids = history.ids_in(pack.vocabulary)
        self.first_added = len(pack.vocabulary) + len(self.own_ids)
        self.added: list[str] = []
        self.groups: dict[int, str] = {}
        self._respelled: dict[int, str] = {}
        self._added_ids: dict[str, int] = {}
        self.tags = unique(history.aliases.get(identity(tag), tag) for tag in query.tags)
        self.given = [self.id_of(tag) for tag in self.tags]

    @cached_property
    def table(self) -> Table:
        """The person's history without this photo."""
        return self.history.table(without=self.query.entry)

    @cached_property
    def favourites(self) -> tuple[Array, Array]:
        """Ids of the person's tags, and the root of the share of their photos that has each."""
        table = self.table
        uses = np.diff(table.starts, append=len(table.tags))
        return self.own_ids[table.used], np.sqrt(uses / max(len(table.photos), 1))

    def forget_table(self) -> None:
        """A ranking outlives the query's work, and must not hold a copy of the whole history."""
        vars(self).pop("table", None)

    @property
    def size(self) -> int:
        return self.first_added + len(self.added)

    def find(self, key: str) -> int | None:
        """The id of the tag with this identity, if it has one."""
        if (found := self.vocabulary.index.get(key)) is not None:
            return found
        if (own := self.history.index.get(key, len(self.own_ids))) < len(self.own_ids):
            return len(self.vocabulary) + own
        return self._added_ids.get(key)

    def known(self, tags: list[str]) -> list[int]:
        """The ids of those that have one."""
        return [id for tag in tags if (id := self.find(identity(tag))) is not None]

    def id_of(self, tag: str) -> int:
        """The id of any tag at all."""
        if (found := self.find(identity(tag))) is None:
            found = self._added_ids[identity(tag)] = self.size
            self.added.append(tag)
        return found

    def as_written(self, tag: str) -> int:
        """Its id. A word that is a name too (``nice``, ``Nice``) is then shown in this case."""
        id, key, lexicon = self.id_of(tag), identity(tag), Lexicon.load()
        if lexicon.position(key) and Trait.PLACE not in lexicon.traits(key):
            self._respelled.setdefault(id, tag)
        return id

    def own(self, id: int) -> int:
        """The tag's own id in the history, or -1."""
        return self.history.index.get(self.key_of(id), -1)

    def key_of(self, id: int) -> str:
        if id < len(self.vocabulary):
            return self.vocabulary.keys[id]
        if id < self.first_added:
            return self.history.keys[id - len(self.vocabulary)]
        return identity(self.added[id - self.first_added])

    def spelling_of(self, id: int) -> str:
        """As the person writes it, else as the pack or the signal that added it does."""
        key = self.key_of(id)
        if own := self.history.spelling(key) or self._respelled.get(id):
            return own
        if id >= self.first_added:
            return self.added[id - self.first_added]
        return self.vocabulary.tags[id] if id < len(self.vocabulary) else key


class Pool:
    """The candidates that the signals are asked about. ``prior`` is each one's share of photos."""

    def __init__(self, ids: Array, prior: Floats, size: int) -> None:
        self.ids, self.prior = ids, prior
        self._place = np.full(size, len(ids), np.int32)
        self._place[ids] = np.arange(len(ids))

    def __len__(self) -> int:
        return len(self.ids)

    def with_prior(self, prior: Floats) -> "Pool":
        pool = copy.copy(self)
        pool.prior = prior
        return pool

    def spread(self, ids: Array | list[int], values: Array | float, rest: float = 0) -> Floats:
        """By candidate: its value if it is among ``ids``, else ``rest``."""
        spread = np.full(len(self) + 1, rest, np.float32)
        spread[self._place[ids]] = values
        return spread[:-1]

    def total(self, ids: Array, values: Array) -> Floats:
        """The same where an id may come many times and its values add up."""
        return np.bincount(self._place[ids], values, len(self) + 1)[:-1].astype(np.float32)

    def highest(self, ids: Array, values: Array) -> Floats:
        """The same where the highest value of each id stands."""
        highest = np.zeros(len(self) + 1, np.float32)
        np.maximum.at(highest, self._place[ids], values.astype(np.float32))
        return highest[:-1]

    def pick(self, by_id: Array, rest: float = 0) -> Floats:
        """By candidate: its value in an array over the pack's tags, else ``rest``."""
        picked = by_id.take(self.ids, mode="clip").astype(np.float32)
        picked[self.ids >= len(by_id)] = rest
        return picked


Look = tuple[Sequence[Array | float], Array]


@dataclass
class Evidence:
    """What one signal has to say on one query.

    Attributes:
        nominees: Ids of the tags that it speaks for, best first.
        look: For a pool, the signal's features, each a number or one number a candidate, and
            for each candidate an index into ``reasons``, or ``NO_REASON``.
        reasons: Short and true phrases, such as "often with beach".
        promised: Ids, and the least chance that each gets whatever the blend makes of it. Only
            the person's own photos can lower it.
        elsewhere: Ids of the person's tags that belong to another subject, place or season.
        weight: How much of a correction against a tag counts, where there is little to go by.
    """

    nominees: Array
    look: Callable[[Pool], Look]
    reasons: Sequence[str]
    promised: tuple[Array | list[int], Array | float] | None = None
    elsewhere: Array | None = None
    weight: float = 1

    @classmethod
    def stated(cls, ask: Ask, chances: Mapping[str, tuple[float, str]]) -> "Evidence | None":
        """Evidence that needs no training: by tag, the chance that it is wanted and the reason."""
        if not chances:
            return None
        ids = np.array([ask.id_of(tag) for tag in chances])
        values = np.array([chance for chance, _ in chances.values()], np.float32)

        def look(pool: Pool) -> Look:
            return [pool.spread(ids, values)], pool.spread(ids, np.arange(len(ids)), NO_REASON)

        return cls(ids, look, [reason for _, reason in chances.values()])


class Signal:
    """Scores tags for a query. It runs in the server whenever the query changes, never per key.

    Attributes:
        learned: True if the blend has a network for its features. Otherwise it gives
            ``Evidence.stated``.
        basis: What it goes by. A place name needs ``words`` or ``place`` behind it, and a word
            about a person's body or background needs ``words``.
        personal: It goes by the person's history.
        only_lifts: Features of zero mean no change. Else its network may learn that photos which
            have a date, say, are tagged otherwise, when only the sets that have dates are.
        order: Where it comes in the blend; each signal corrects the sum of those before it.
        shares: Rarer or commoner tags are judged as if at these bounds; see ``blend.inputs``.
    """

    learned: ClassVar[bool] = False
    basis: ClassVar[Literal["pixels", "time", "place", "words"]] = "words"
    personal: ClassVar[bool] = False
    only_lifts: ClassVar[bool] = False
    order: ClassVar[int] = 100
    shares: tuple[float, float] = ANY_SHARE

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        """What it keeps in a pack, where ``pack.part(<its entry point's name>)`` finds it."""
        return {}

    def evidence(self, ask: Ask) -> Evidence | None:
        """None when it has nothing to go by."""
        raise NotImplementedError
