"""Connections and transactions, on SQLite by default and on PostgreSQL by ``DATABASE_URL``."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

import sqlalchemy as sql
from sqlalchemy import exc

from tagahead.errors import BadInput, Unavailable, Unreadable
from tagahead.settings import Settings
from tagahead.store import schema
from tagahead.store.tables import users

LOCAL_USER = "local"
LOCK_SECONDS = 20
POOL_SIZE = 10
POSTGRESQL_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000}


def new_id() -> str:
    return uuid4().hex


def upsert(db: sql.Connection, table: sql.Table) -> Any:
    """An INSERT with the ``on_conflict_do_…`` methods that both databases have."""
    return import_module(f"sqlalchemy.dialects.{db.dialect.name}").insert(table)


@dataclass(frozen=True)
class Change:
    """A transaction on one user's rows. Stamp each photo or word it touches with ``version``."""

    db: sql.Connection
    user: str
    version: int

    def reset(self) -> None:
        """Call after deleting photos or words, which leaves no row to stamp."""
        self.db.execute(users.update().where(users.c.name == self.user).values(reset=self.version))


class Database:
    """Opening creates or upgrades the tables. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.url = _url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite and not (file := Path(self.url.database or "")).exists():
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            file.touch(0o600)
        # SQLite has one writer at a time, and would have the others poll with growing pauses.
        self._writing = threading.Lock() if self.is_sqlite else nullcontext()
        self.engine = sql.create_engine(
            self.url,
            hide_parameters=True,
            pool_size=POOL_SIZE,
            pool_pre_ping=not self.is_sqlite,
            connect_args={"timeout": LOCK_SECONDS} if self.is_sqlite else POSTGRESQL_TIMEOUTS,
        )
        if self.is_sqlite:
            sql.event.listen(self.engine, "connect", _configure_sqlite)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __str__(self) -> str:
        return str(self.url.database if self.is_sqlite else self.url)

    @contextmanager
    def read(self) -> Iterator[sql.Connection]:
        try:
            with self.engine.connect() as db:
                yield db
        except (exc.OperationalError, exc.InterfaceError, exc.InternalError) as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise Unavailable(f"the database can't be used: {cause}") from None
        except exc.TimeoutError:
            raise Unavailable("the database is busy") from None
        except exc.DatabaseError as error:
            if type(error.orig) is sqlite3.DatabaseError:
                raise Unreadable(f"the database {self} is damaged: {error.orig}") from None
            raise

    @contextmanager
    def write(self) -> Iterator[sql.Connection]:
        """A transaction, which is on disk once the block has ended."""
        with self._writing, self.read() as db, db.begin():
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def change(self, user: str) -> Iterator[Change]:
        """A transaction that raises the user's version, and adds the user if they are new.

        It locks the user's row, so their versions are committed in order. The first version is
        the clock's, so a user who is forgotten and comes back never repeats one.
        """
        first = time.time_ns() // 1000
        with self.write() as db:
            bump = users.update().where(users.c.name == user).values(version=users.c.version + 1)
            while (version := db.scalar(bump.returning(users.c.version))) is None:
                new = upsert(db, users).values(name=user, version=first, reset=first)
                db.execute(new.on_conflict_do_nothing())
            yield Change(db, user, version)

    def close(self) -> None:
        self.engine.dispose()

    def _prepare(self) -> None:
        with self.read() as db:
            is_current = schema.is_current(db, str(self))
        if not is_current:
            with self.write() as db:
                schema.upgrade(db)
        if self.is_sqlite:
            # It fails at once if another process is making the same switch.
            with suppress(Unavailable), self.read() as db:
                db.exec_driver_sql("PRAGMA journal_mode = WAL")


def _url(settings: Settings) -> sql.URL:
    if not settings.database_url:
        return sql.URL.create("sqlite", database=str(settings.home / "tagahead.db"))
    try:
        url = sql.make_url(settings.database_url)
    except (exc.ArgumentError, ValueError):
        raise BadInput("DATABASE_URL is not a URL such as postgresql://user@host/name") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise BadInput("DATABASE_URL must name a PostgreSQL database or an SQLite file")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
