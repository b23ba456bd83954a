"""The users whom this server holds in memory, and the tokens that lead to them."""

import time
from collections.abc import Callable

from gevent.lock import BoundedSemaphore

from tagahead.errors import Unauthorized
from tagahead.store import tokens
from tagahead_server.person import Person
from tagahead_server.services import Services
from tagahead_server.session import Session
from tagahead_server.threads import offload

IDLE_SECONDS = 1800
LOOKUPS_AT_ONCE = 2


class People:
    """``watchers`` hear of each catch-up, with the sessions whose rows changed."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self.by_user: dict[str, Person] = {}
        self.watchers: list[Callable[[Person, list[Session]], None]] = []
        self._holders: dict[str, Person] = {}
        # A flood of made-up tokens waits here, and leaves the threads to those who have one.
        self._lookups = BoundedSemaphore(LOOKUPS_AT_ONCE)

    def get(self, user: str) -> Person:
        """Empty until their first ``catch_up``."""
        if user not in self.by_user:
            self.by_user[user] = Person(user, self.services, self._changed)
        self.by_user[user].seen = time.monotonic()
        return self.by_user[user]

    def authenticate(self, token: object) -> Person:
        """From memory, but for a token's first use."""
        if not isinstance(token, str) or not token:
            raise Unauthorized("a token is needed; `tagahead token create` makes one")
        digest = tokens.digest(token)
        if digest not in self._holders and token.startswith(tokens.PREFIX):
            with self._lookups:
                user = offload(tokens.holder, self.services.database, token)
            if user is not None and digest not in self.get(user).tokens:
                self.get(user).catch_up()
        person = self._holders.get(digest)
        if person is None or digest not in person.tokens:
            raise Unauthorized("the token is unknown or was revoked")
        person.seen = time.monotonic()
        return person

    def drop_idle(self) -> None:
        long_ago = time.monotonic() - IDLE_SECONDS
        for user, person in list(self.by_user.items()):
            if person.seen < long_ago and not person.sockets and not person.line.length:
                del self.by_user[user]
                self.services.library.drop(user)
        self._holders = {key: person for person in self.by_user.values() for key in person.tokens}

    def _changed(self, person: Person, touched: list[Session]) -> None:
        self._holders.update(dict.fromkeys(person.tokens, person))
        if not person.version:  # The user was forgotten.
            self.services.library.drop(person.user)
        for watcher in self.watchers:
            watcher(person, touched)
