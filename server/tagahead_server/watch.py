"""The server's background work: hearing of changes, feeding the queues and tidying up."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import gevent
from redis import RedisError

from tagahead.analyzers import stored
from tagahead.encoder import memory
from tagahead.errors import TagaheadError
from tagahead.store import histories, retention
from tagahead_server.people import People
from tagahead_server.person import Person
from tagahead_server.pushes import Pushes
from tagahead_server.session import Session
from tagahead_server.threads import offload
from tagahead_worker.backlog import WORDS_A_JOB
from tagahead_worker.queues import News

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
TIDY_SECONDS = 10
SWEEP_SECONDS = 3600


class Watch:
    def __init__(self, people: People, pushes: Pushes) -> None:
        self.people = people
        self.pushes = pushes
        self.services = people.services
        self._following: set[Person] = set()
        self._database_up = True
        people.watchers.append(self._after_change)

    def start(self) -> None:
        self.services.metrics.up.labels("database").set_function(lambda: self._database_up)
        gevent.spawn(repeat, self._feed, 0.001)
        gevent.spawn(repeat, self._poll, POLL_SECONDS)
        gevent.spawn(repeat, self._tidy, TIDY_SECONDS)
        gevent.spawn_later(TIDY_SECONDS, repeat, self._sweep, SWEEP_SECONDS)
        on_loop = gevent.get_hub().loop.run_callback_threadsafe
        threading.Thread(target=self._listen, args=[on_loop], daemon=True).start()

    def follow(self, person: Person) -> None:
        """Has them catch up, unless a catch-up of ours is yet to start reading."""

        def catch_up() -> None:
            with person.line.turn():
                self._following.discard(person)
            with suppress(TagaheadError):  # The next poll tries again.
                person.catch_up()

        if person not in self._following:
            self._following.add(person)
            gevent.spawn(catch_up)

    def _listen(self, on_loop: Callable[..., object]) -> None:
        while True:
            with suppress(RedisError):
                for news in self.services.queues.listen():
                    on_loop(gevent.spawn, self._hear, news)
            time.sleep(POLL_SECONDS)

    def _hear(self, news: News) -> None:
        person = self.people.by_user.get(news.user or "")
        if news.facts is None:
            self.services.feeder.wake()
            if person:
                self.follow(person)
        elif person:
            for session in person.sessions.values():
                if (photo := session.photo) and photo.id == news.photo and photo.state == "pending":
                    photo.facts = stored.from_json(news.facts)
                    session.changed()
                    self.pushes.soon(person, session)

    def _poll(self) -> None:
        """News may be lost, and commands send none; the versions in the database can't be."""
        held = {user: person.version for user, person in self.people.by_user.items()}
        try:
            versions = offload(histories.versions, self.services.database, list(held))
        except TagaheadError as error:
            if self._database_up:
                log.warning("%s; typing goes on, and changes are refused until it is back", error)
            self._database_up = False
            return
        if not self._database_up:
            log.info("the database is back")
        self._database_up = True
        for user, version in held.items():
            if versions.get(user, 0) != version and user in self.people.by_user:
                self.follow(self.people.by_user[user])

    def _feed(self) -> None:
        feeder = self.services.feeder
        model = feeder.model
        feeder.round(self._newest_words)
        if feeder.model != model:
            for person in self.people.by_user.values():
                self.pushes.to_recent(person)

    def _newest_words(self) -> dict[str, list[str]]:
        everyone = self.people.by_user.items()
        return {
            user: tags for user, person in everyone if (tags := person.newest_words(WORDS_A_JOB))
        }

    def _after_change(self, person: Person, _touched: list[Session]) -> None:
        if person.new_words:
            self.services.feeder.wake()

    def _tidy(self) -> None:
        self.services.rankings.drop_unused()
        self.people.drop_idle()
        offload(memory.trim)

    def _sweep(self) -> None:
        with suppress(TagaheadError):
            offload(retention.sweep, self.services.database, self.services.blobs)


def repeat(work: Callable[[], object], seconds: float) -> None:
    while True:
        try:
            work()
        except Exception:
            log.exception("background work failed, and will be tried again")
            gevent.sleep(1)
        gevent.sleep(seconds)
