"""Sends a session's listeners its new ranking and status, without holding up keystrokes."""

import logging
import time
from collections.abc import Callable
from itertools import islice

import gevent

from tagahead.errors import TagaheadError
from tagahead.library.copies import own_tags
from tagahead_server.person import Person
from tagahead_server.services import Services
from tagahead_server.session import Session
from tagahead_server.threads import Line, give_way, offload

log = logging.getLogger(__name__)

# When a history changes, the sessions lately in use hear at once; the rest, on their next key.
RECENT_SESSIONS = 8
RECENT_SECONDS = 60
HISTORY_PAUSE = 0.3


class Pushes:
    def __init__(self, services: Services, emit: Callable[[str, object, str], None]) -> None:
        self.services = services
        self._emit = emit
        self._due: dict[Person, dict[Session, None]] = {}
        self._taught: set[Person] = set()
        self._sender = gevent.Greenlet()
        self._spare_time = Line()

    def soon(self, person: Person, session: Session) -> None:
        """After the ack of the request in hand, and once for any number of calls."""
        photo = session.photo
        if session.own_tags is None and photo and photo.state == "done" and not photo.library:
            session.own_tags = []
            gevent.spawn(self._find_own_tags, person, session, photo.id)
        if session.listeners:
            self._due.setdefault(person, {})[session] = None
            if not self._sender:
                self._sender = gevent.spawn(self._send_all)

    def after_change(self, person: Person, touched: list[Session]) -> None:
        for session in touched:
            self.soon(person, session)
        if person.sessions and person not in self._taught:
            self._taught.add(person)
            gevent.spawn_later(HISTORY_PAUSE, self._refresh, person)

    def to_recent(self, person: Person) -> None:
        for session in _recent(person):
            self.soon(person, session)

    def _refresh(self, person: Person) -> None:
        """Nobody is waiting for these, so they take only time that is to spare."""
        with self._spare_time.turn():
            self._taught.discard(person)
            for session in _recent(person):
                if time.monotonic() - session.used < RECENT_SECONDS:
                    gevent.idle()
                    self._send(person, session)

    def _send_all(self) -> None:
        """Users take turns, one session each."""
        while self._due:
            sessions = self._due.pop(person := next(iter(self._due)))
            del sessions[session := next(iter(sessions))]
            if sessions:
                self._due[person] = sessions
            try:
                self._send(person, session)
            except Exception:
                log.exception("a push failed")
            give_way()

    def _send(self, person: Person, session: Session) -> None:
        history, model = person.history, self.services.feeder.model
        basis = session.basis, history, history.version, model
        if not session.listeners or session.pushed.get("basis") == basis:
            return
        session.pushed["basis"] = basis
        answer = session.answer(self.services.rankings, history)
        status = session.status(history, model)
        ranked = session.basis, answer.suggestions, answer.lacking
        for event, message, gist in (("suggestions", answer, ranked), ("status", status, status)):
            if session.pushed.get(event) != gist:
                session.pushed[event] = gist
                for listener in list(session.listeners):
                    self._emit(event, message, listener)

    def _find_own_tags(self, person: Person, session: Session, photo: str) -> None:
        try:
            found = offload(own_tags, self.services.database, person.user, photo)
        except TagaheadError:
            session.own_tags = None
            return
        if found and session.state.photo == photo:
            session.own_tags = found
            session.changed()
            self.soon(person, session)


def _recent(person: Person) -> list[Session]:
    heard = (session for session in reversed(person.sessions.values()) if session.listeners)
    return list(islice(heard, RECENT_SESSIONS))
