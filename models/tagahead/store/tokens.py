"""Access tokens. Only a token's SHA-256 is stored, which is enough for 256 random bits."""

import hashlib
import secrets
import time
from dataclasses import dataclass

import sqlalchemy as sql

from tagahead.errors import BadInput, NotFound
from tagahead.store.database import Database
from tagahead.store.tables import tokens

PREFIX = "tagahead_"
ID_CHARACTERS = 8
NAME_CHARACTERS = 100


@dataclass(frozen=True)
class Token:
    """``id`` is the token's first characters after the prefix, so its holder can tell which."""

    id: str
    user: str
    created: float


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def create(database: Database, user: str) -> str:
    if not (user.isprintable() and user.strip() == user and 0 < len(user) <= NAME_CHARACTERS):
        raise BadInput(
            f"a user's name is 1 to {NAME_CHARACTERS} printable characters, with no space around"
        )
    name = secrets.token_hex(ID_CHARACTERS // 2)
    token = PREFIX + name + secrets.token_hex(32)
    with database.change(user) as change:
        row = {"id": name, "user": user, "digest": digest(token), "created": time.time()}
        change.db.execute(tokens.insert(), row)
    return token


def holder(database: Database, token: str) -> str | None:
    with database.read() as db:
        return db.scalar(sql.select(tokens.c.user).filter_by(digest=digest(token)))


def digests(db: sql.Connection, user: str) -> set[str]:
    return set(db.scalars(sql.select(tokens.c.digest).filter_by(user=user)))


def listed(database: Database, user: str | None = None) -> list[Token]:
    query = sql.select(tokens.c.id, tokens.c.user, tokens.c.created).order_by(tokens.c.created)
    with database.read() as db:
        return [Token(*row) for row in db.execute(query.filter_by(user=user) if user else query)]


def revoke(database: Database, id_or_token: str) -> str:
    """Returns the user whose token it was."""
    name = id_or_token.removeprefix(PREFIX)[:ID_CHARACTERS]
    with database.read() as db:
        user = db.scalar(sql.select(tokens.c.user).filter_by(id=name))
    if user is None:
        raise NotFound(f"there is no token {name}; `tagahead token list` shows their ids")
    with database.change(user) as change:
        change.db.execute(tokens.delete().filter_by(id=name))
    return user
