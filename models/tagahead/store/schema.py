"""Brings a database up to this release's tables, and refuses one from a newer release."""

from pathlib import Path

import sqlalchemy as sql

from tagahead.errors import Unreadable
from tagahead.store.tables import REVISION, metadata

MIGRATIONS = Path(__file__).parent / "migrations"
UPGRADE_LOCK = 0x7A6A_4EAD

revisions = sql.Table(
    "alembic_version", sql.MetaData(), sql.Column("version_num", sql.String(32), primary_key=True)
)


def revision(db: sql.Connection) -> str | None:
    return db.scalar(revisions.select()) if sql.inspect(db).has_table(revisions.name) else None


def is_current(db: sql.Connection, name: str) -> bool:
    """Only reads. Revisions are numbered, so an unknown one sorts after this release's."""
    found = revision(db)
    if found is not None and found > REVISION:
        raise Unreadable(
            f"the database {name} comes from a newer release of tagahead (revision {found}; this "
            f"release reads up to {REVISION}). It was left untouched: upgrade tagahead to use it"
        )
    return found == REVISION


def upgrade(db: sql.Connection) -> None:
    """An empty database gets the tables at once, which spares the first start Alembic's import."""
    if db.dialect.name == "postgresql":
        db.execute(sql.select(sql.func.pg_advisory_xact_lock(UPGRADE_LOCK)))
    found = revision(db)
    if found is None:
        metadata.create_all(db)
        revisions.create(db, checkfirst=True)
        db.execute(revisions.insert().values(version_num=REVISION))
    elif found != REVISION:
        migrate(db)


def migrate(db: sql.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, REVISION)
