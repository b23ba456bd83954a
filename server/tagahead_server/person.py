"""One user as a server holds them in memory: their history and sessions, following the database.

Every change goes one way, whichever process makes it: into the database, and from there into each
server's memory by ``catch_up``.
"""

import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from gevent.lock import BoundedSemaphore

from tagahead.history import History
from tagahead.store import histories, photos, sessions, tokens
from tagahead.store.histories import Changes, Replica
from tagahead.tags import identity
from tagahead_server import quotas
from tagahead_server.services import Services
from tagahead_server.session import Session
from tagahead_server.threads import Line, Share, give_way, offload

T = TypeVar("T")


@dataclass
class Reading:
    """What a thread read for ``catch_up``. ``replica`` is set if it replaces the one held."""

    changes: Changes
    replica: Replica | None
    tokens: set[str]
    sessions: list[tuple[sessions.State, photos.Photo | None]]
    new_words: dict[str, str]


class Person:
    """
    Attributes:
        sessions: By id, the most recently used last.
        line: In which their changes and catch-ups wait.
        tokens: The digests of the tokens that are good.
        new_words: Spellings by key of the tags that neither the pack nor a worker has described.
    """

    def __init__(
        self, user: str, services: Services, on_change: Callable[["Person", list[Session]], None]
    ) -> None:
        self.user = user
        self.services = services
        self.version = 0
        self.sessions: OrderedDict[str, Session] = OrderedDict()
        self.tokens: set[str] = set()
        self.sockets: set[str] = set()
        self.new_words: dict[str, str] = {}
        self.rates = quotas.Rates()
        self.http_slots = BoundedSemaphore(quotas.HTTP_AT_ONCE)
        self.line = Line()
        self.share = Share()
        self.seen = time.monotonic()
        self._replica = Replica(Changes())
        self._on_change = on_change

    @property
    def history(self) -> History:
        return self._replica.history

    def turn(self) -> AbstractContextManager[None]:
        """A place in line for a request, unless the line is too long."""
        return self.line.turn(quotas.WAITING_CHANGES)

    def session(self, id: str) -> Session:
        """From memory; from the database only on the first use on this server."""
        if id not in self.sessions:
            with self.turn():
                return self.adopt(id)
        return self.adopt(id)

    def adopt(self, id: str) -> Session:
        """Marks a session as used. If it may have to be read, call this in one's turn."""
        if id not in self.sessions:
            self.sessions[id] = offload(self._read_session, id)
            if len(self.sessions) > quotas.SESSIONS_IN_MEMORY:
                self.sessions.popitem(last=False)
        self.sessions.move_to_end(id)
        self.sessions[id].used = time.monotonic()
        return self.sessions[id]

    def change(self, work: Callable[[], T]) -> T:
        """Runs ``work``, which writes, after this user's earlier changes; then takes it in."""
        self.rates.changes.spend()
        with self.turn():
            result = work()
            self._catch_up()
        return result

    def newest_words(self, count: int) -> list[str]:
        """Of ``new_words``, less those that were taken off their photos meanwhile."""
        while True:
            newest = list(islice(reversed(self.new_words.items()), count))
            if not (unused := [key for key, tag in newest if not self.history.spelling(tag)]):
                return [tag for _, tag in newest]
            for key in unused:
                del self.new_words[key]

    def catch_up(self) -> None:
        with self.line.turn():
            self._catch_up()

    def _catch_up(self) -> None:
        reading = offload(self._read, {id: each.state for id, each in self.sessions.items()})
        if reading.replica:
            self._replica, self.new_words = reading.replica, {}
        else:
            self._replica.apply(reading.changes, give_way)
        self.version, self.tokens = reading.changes.version, reading.tokens
        for key, tag in reading.new_words.items():
            if key not in self.history.facets:
                self.new_words[key] = tag
        for word in reading.changes.words:
            if word.facet:
                self.new_words.pop(word.key, None)
        touched = []
        for state, photo in reading.sessions:
            if session := self.sessions.get(state.id):
                session.take(state, photo)
                touched.append(session)
        if reading.replica:
            for id in self.sessions.keys() - {state.id for state, _ in reading.sessions}:
                del self.sessions[id]
        self._on_change(self, touched)

    def _read(self, held: dict[str, sessions.State]) -> Reading:
        with self.services.database.read() as db:
            changes = histories.read_changes(db, self.user, self.version)
            stale = {row.id for row in changes.photos}
            kept = {} if changes.whole else held
            states = {id: state for id, state in kept.items() if state.entry in stale}
            if held:
                fresh = sessions.changed(db, self.user, 0 if changes.whole else self.version)
                states |= {state.id: state for state in fresh if state.id in held}
            found = photos.load(db, self.user, {state.entry for state in states.values()})
            good = tokens.digests(db, self.user)
        known = self.services.pack.vocabulary.index
        used = dict.fromkeys(tag for tags in changes.tags.values() for tag in tags)
        new_words = {key: tag for tag in used if (key := identity(tag)) not in known}
        replica = Replica(changes) if changes.whole else None
        if replica:
            replica.history.completer()
        updates = [(state, found.get(state.entry)) for state in states.values()]
        return Reading(changes, replica, good, updates, new_words)

    def _read_session(self, id: str) -> Session:
        with self.services.database.read() as db:
            state = sessions.load(db, self.user, id)
            return Session(state, photos.load(db, self.user, [state.entry]).get(state.entry))
