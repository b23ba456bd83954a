"""A session as it is stored, so that any server can resume it, and what each request does to it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import msgspec
import sqlalchemy as sql

from tagahead import limits
from tagahead.errors import NotFound, TooLarge
from tagahead.store import photos, tagging
from tagahead.store.database import Change, Database, new_id, upsert
from tagahead.store.tables import photos as photo_rows
from tagahead.store.tables import sessions
from tagahead.tags import identity, unique


class State(msgspec.Struct, omit_defaults=True):
    """
    Attributes:
        tags: The tags in the client's field; None leaves them to the photo's row.
        accepted: The tags that this session taught.
        taken, lat, lon: From the page; they count where the file has none.
        remark: What was wrong with the page's fields.
    """

    id: str
    photo: str | None = None
    tags: list[str] | None = None
    accepted: list[str] = []
    dismissed: list[str] = []
    title: str = ""
    description: str = ""
    taken: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    limit: int = 10
    remark: str = ""

    @property
    def entry(self) -> str:
        """The photo row that takes the tags. Without a photo, the session has one of its own."""
        return self.photo or self.id


def load(db: sql.Connection, user: str, session: str) -> State:
    stored = db.scalar(sql.select(sessions.c.state).filter_by(user=user, id=session))
    if stored is None:
        raise NotFound("there is no such session; open a new one")
    return msgspec.convert(stored, State)


def changed(db: sql.Connection, user: str, since: int) -> list[State]:
    query = sql.select(sessions.c.state).filter_by(user=user).where(sessions.c.version > since)
    return msgspec.convert(db.scalars(query).all(), list[State])


@contextmanager
def edit(
    database: Database, user: str, session: str | None, create: bool = False
) -> Iterator["Edit"]:
    """One transaction on a session. With ``create``, an unknown one gives way to a new one."""
    with database.change(user) as change:
        try:
            state = load(change.db, user, session or "")
        except NotFound:
            if not create:
                raise
            state = State(new_id())
        yield Edit(change, state)
        row = {
            "state": msgspec.to_builtins(state),
            "version": change.version,
            "touched": time.time(),
        }
        new = upsert(change.db, sessions).values(id=state.id, user=user, **row)
        change.db.execute(new.on_conflict_do_update(index_elements=["id"], set_=row))


@dataclass
class Edit:
    change: Change
    state: State

    def describe(self, photo: str | None, **fields: object) -> None:
        """Takes in the photo and the page's fields. None leaves a field as it was."""
        for name, value in fields.items():
            if value is not None:
                setattr(self.state, name, value)
        if photo is not None and photo != self.state.photo:
            self._move_to(photo)
        if self.state.accepted:
            self._prepare_entry()

    def accept(self, tag: str, letters_typed: int) -> None:
        saved = max(len(tag) - letters_typed, 0)
        self._prepare_entry()
        if tagging.add_tag(self.change, self.state.entry, tag, "accepted", saved):
            self.state.accepted = unique([*self.state.accepted, tag])
        if self.state.tags is not None:
            self.state.tags = unique([*self.state.tags, tag])
        self.state.dismissed = _without(self.state.dismissed, tag)

    def remove(self, tag: str) -> None:
        """Also takes the tag from earlier uploads of the same file, as on a second visit."""
        digest = sql.select(photo_rows.c.digest).filter_by(id=self.state.entry).scalar_subquery()
        same_file = sql.select(photo_rows.c.id).filter_by(
            user=self.change.user, digest=digest, library=False
        )
        for photo in {self.state.entry, *self.change.db.scalars(same_file)}:
            tagging.remove_tag(self.change, photo, tag)
        self.state.accepted = _without(self.state.accepted, tag)
        if self.state.tags is not None:
            self.state.tags = _without(self.state.tags, tag)

    def dismiss(self, tag: str) -> None:
        if _without(self.state.dismissed, tag) == self.state.dismissed:
            if len(self.state.dismissed) >= limits.TAGS_PER_PHOTO:
                raise TooLarge(f"at most {limits.TAGS_PER_PHOTO} tags can be dismissed on a photo")
            self.state.dismissed.append(tag)
            tagging.count_dismissal(self.change, tag)

    def _move_to(self, photo: str) -> None:
        """The photo arrived late, or the person pointed at another: the session's tags follow."""
        photos.find(self.change.db, self.change.user, photo)
        for tag in self.state.accepted:
            if (saved := tagging.remove_tag(self.change, self.state.entry, tag)) is not None:
                tagging.add_tag(self.change, photo, tag, "accepted", saved)
        self.state.photo = photo

    def _prepare_entry(self) -> None:
        """Sees that the row exists and has the page's time and place where the file gave none."""
        change, state = self.change, self.state
        page = {"taken": state.taken, "lat": state.lat, "lon": state.lon}
        if state.photo is None:
            row = {"version": change.version, **page}
            new = upsert(change.db, photo_rows).values(
                id=state.id, user=change.user, added=time.time(), **row
            )
            change.db.execute(new.on_conflict_do_update(index_elements=["id"], set_=row))
        elif not (photo := photos.find(change.db, change.user, state.photo)).library:
            lacking = {name: value for name, value in page.items() if getattr(photo, name) is None}
            photos.touch(change, state.photo, **lacking)


def _without(tags: list[str], tag: str) -> list[str]:
    return [other for other in tags if identity(other) != identity(tag)]
