"""Photo bytes: in a folder beside an SQLite database, else in the database itself."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import Protocol

import sqlalchemy as sql

from tagahead.errors import Unavailable
from tagahead.store.database import Database, new_id, upsert
from tagahead.store.tables import blobs


class Blobs(Protocol):
    """An upload's name is its photo's id. Call these outside any transaction of your own."""

    def put(self, user: str, name: str, data: bytes) -> None: ...

    def get(self, user: str, name: str) -> bytes | None: ...

    def delete(self, user: str, name: str) -> None: ...

    def delete_all(self, user: str) -> None: ...


def open_blobs(database: Database) -> Blobs:
    if database.is_sqlite:
        return FolderBlobs(Path(database.url.database or "").parent / "blobs")
    return DatabaseBlobs(database)


class FolderBlobs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, user: str, name: str, data: bytes) -> None:
        partial = self._folder(user) / f"{new_id()}.partial"
        try:
            partial.parent.mkdir(0o700, parents=True, exist_ok=True)
            try:
                with partial.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(partial.with_name(name))
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise Unavailable(f"the photo can't be stored: {error.strerror}") from error

    def get(self, user: str, name: str) -> bytes | None:
        try:
            return (self._folder(user) / name).read_bytes()
        except FileNotFoundError:
            return None

    def delete(self, user: str, name: str) -> None:
        (self._folder(user) / name).unlink(missing_ok=True)

    def delete_all(self, user: str) -> None:
        if self._folder(user).exists():
            shutil.rmtree(self._folder(user))

    def _folder(self, user: str) -> Path:
        return self.folder / hashlib.sha256(user.encode()).hexdigest()[:32]


class DatabaseBlobs:
    def __init__(self, database: Database) -> None:
        self.database = database

    def put(self, user: str, name: str, data: bytes) -> None:
        with self.database.write() as db:
            new = upsert(db, blobs).values(user=user, name=name, data=data)
            replace = {"data": new.excluded.data}
            db.execute(new.on_conflict_do_update(index_elements=["user", "name"], set_=replace))

    def get(self, user: str, name: str) -> bytes | None:
        with self.database.read() as db:
            return db.scalar(sql.select(blobs.c.data).filter_by(user=user, name=name))

    def delete(self, user: str, name: str) -> None:
        with self.database.write() as db:
            db.execute(blobs.delete().filter_by(user=user, name=name))

    def delete_all(self, user: str) -> None:
        with self.database.write() as db:
            db.execute(blobs.delete().filter_by(user=user))
