"""The database's tables. Times named for an event (``added``, ``tagged``) are Unix seconds.

Each user has a version that rises with every change to what they have taught. A changed photo,
word or session is stamped with it, so a server catches up by reading only the rows past its own.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

REVISION = "0001"
"""The migration that leads to these tables."""

metadata = MetaData(
    naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"}
)


def _user(**options: Any) -> Column[str]:
    return Column("user", ForeignKey("users.name", ondelete="CASCADE"), nullable=False, **options)


def _photo(**options: Any) -> Column[str]:
    return Column("photo", ForeignKey("photos.id", ondelete="CASCADE"), nullable=False, **options)


users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    # The last version that deleted rows; a server that holds an older one reads everything again.
    Column("reset", BigInteger, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    _user(),
    Column("digest", Text, nullable=False),
    Column("created", Double, nullable=False),
    Index("tokens_by_digest", "digest", unique=True),
    Index("tokens_by_user", "user"),
)

# Library photos, uploads, and photos that were tagged without their pixels ever being sent.
photos = Table(
    "photos",
    metadata,
    Column("id", Text, primary_key=True),
    _user(),
    Column("version", BigInteger, nullable=False),
    Column("library", Boolean, nullable=False, server_default=false()),
    Column("name", Text, nullable=False, server_default=""),
    # Where an imported photo lies. An upload has no path: its bytes are in the blob store.
    Column("path", Text),
    # What an import knows the photo by, and what tells it that the source has changed.
    Column("source", Text),
    Column("stamp", Text),
    Column("missing", Boolean, nullable=False, server_default=false()),
    # The keys of the tags that each source last gave.
    Column("imported", JSON(none_as_null=True)),
    Column("digest", Text),
    Column("fingerprint", BigInteger),
    Column("taken", DateTime),
    Column("lat", Double),
    Column("lon", Double),
    Column("width", Integer),
    Column("height", Integer),
    Column("title", Text, nullable=False, server_default=""),
    Column("description", Text, nullable=False, server_default=""),
    # The analysis: "none" (no pixels), "copying", "pending", "done" or "failed" (see ``error``).
    Column("state", Text, nullable=False, server_default="none"),
    Column("error", Text, nullable=False, server_default=""),
    Column("added", Double, nullable=False),
    Column("tagged", Double),
    Index("photos_by_version", "user", "version"),
    Index("photos_by_time", "user", "library", "taken", "id"),
    Index("photos_by_source", "user", "source"),
    Index("photos_by_digest", "user", "digest"),
    Index("photos_by_state", "state", "user", "library", "added"),
)

# Apart from ``photos``, whose rows stay narrow and quick to scan.
analyses = Table(
    "analyses",
    metadata,
    _photo(primary_key=True),
    Column("embedding", LargeBinary),
    Column("facts", JSON, nullable=False),
)

photo_tags = Table(
    "photo_tags",
    metadata,
    _photo(primary_key=True),
    Column("key", Text, primary_key=True),
    _user(),
    Column("tag", Text, nullable=False),
    Column("position", Integer, nullable=False),
    # The hierarchy paths that end in this tag, such as [["Places", "France", "Paris"]].
    Column("paths", JSON(none_as_null=True)),
    # "accepted" in a session, "imported" from a file, or the id of the action that added it.
    Column("origin", Text, nullable=False),
    Column("added", Double, nullable=False),
    # Keystrokes saved: the tag's length less the letters typed.
    Column("saved", Integer, nullable=False, server_default="0"),
    Index("photo_tags_by_key", "user", "key", "photo"),
    Index("photo_tags_by_origin", "origin"),
)

# What holds for one of a user's words on every photo.
words = Table(
    "words",
    metadata,
    _user(primary_key=True),
    Column("key", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("tag", Text, nullable=False),
    Column("dismissals", Integer, nullable=False, server_default="0"),
    Column("blocked", Boolean, nullable=False, server_default=false()),
    Column("alias_of", Text),
    # The text vector and the facet's name, for a word that the pack lacks.
    Column("vector", LargeBinary),
    Column("facet", Text),
    Index("words_by_version", "user", "version"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    _user(),
    Column("version", BigInteger, nullable=False),
    Column("state", JSON, nullable=False),
    Column("touched", Double, nullable=False),
    Index("sessions_by_version", "user", "version"),
    Index("sessions_by_age", "touched"),
)

# What a change to many photos did, so that it can be undone.
actions = Table(
    "actions",
    metadata,
    Column("id", Text, primary_key=True),
    _user(),
    Column("created", Double, nullable=False),
    Column("record", JSON, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    _user(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
