"""What earlier releases wrote must still open; what later ones write must be left alone.

Never make the files in ``stored`` again: they stand for the data that people already have.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from click.testing import CliRunner

from tagahead.errors import BadInput, Unreadable
from tagahead.settings import Settings
from tagahead.store import schema, tables
from tagahead.store.database import Database
from tagahead_server.cli import main
from tests.client import Client
from tests.live import Server, free_port

STORED = Path(__file__).parent / "stored"
TOKEN = "tagahead_" + "0" * 72
SESSION = "5" * 32


def old_database(home):
    home.mkdir(parents=True)
    with closing(sqlite3.connect(home / "tagahead.db")) as db:
        db.executescript((STORED / "database-0001.sql").read_text())
    return home / "tagahead.db"


@pytest.mark.parametrize("pack", ["pack-1", "pack-2"])
def test_the_first_database_and_each_format_of_pack_still_serve(tmp_path, pack):
    old_database(tmp_path / "home")
    args = ["--workers", 0, "--pack", STORED / pack]
    with Server(tmp_path / "home", args=args) as server, Client(server, TOKEN) as client:
        assert {"boat", "東京"} <= set(client.tags(tags=["harbour"]))
        assert client.tags(prefix="st j") == ["St. John's"]
        assert "gull" not in client.tags(prefix="gul")
        assert client.open(session=SESSION) == SESSION
        assert "Friday night" in client.call("status", session=SESSION)["notes"][0]
        assert "St. John's" not in client.tags(session=SESSION, prefix="st j")


def test_the_migrations_lead_to_the_tables(database):
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_current_head() == tables.REVISION
    with database.write() as db:
        tables.metadata.drop_all(db)
        schema.revisions.drop(db)
        schema.migrate(db)
        assert schema.revision(db) == tables.REVISION
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []


def test_a_newer_database_is_refused_untouched(settings):
    file = old_database(settings.home)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '0999'")
    before = file.read_bytes()
    refusal = CliRunner().invoke(main, ["token", "create"])
    assert refusal.exit_code == 1
    assert "newer release" in refusal.stderr
    assert file.read_bytes() == before


def test_a_damaged_database_is_named_and_untouched(settings):
    settings.home.mkdir()
    (file := settings.home / "tagahead.db").write_bytes(junk := b"not a database" * 100)
    with pytest.raises(Unreadable, match="damaged"):
        Database(settings)
    assert file.read_bytes() == junk


@pytest.mark.parametrize("url", ["nonsense", "mysql://localhost/tags", "sqlite://"])
def test_an_unusable_database_url_is_named(tmp_path, url):
    with pytest.raises(BadInput, match="DATABASE_URL"):
        Database(Settings(tmp_path, database_url=url))


@pytest.mark.parametrize("cause", ["newer release", "damaged"])
def test_the_server_refuses_a_newer_or_damaged_pack(tmp_path, cause):
    pack = shutil.copytree(STORED / "pack-1", tmp_path / "pack")
    if cause == "damaged":
        (pack / "vocabulary.npz").write_bytes((pack / "vocabulary.npz").read_bytes()[:-9])
    else:
        (pack / "pack.json").write_text(json.dumps({"format": 999}))
    before = {path: path.read_bytes() for path in pack.iterdir()}
    server = Server(tmp_path / "home")
    refusal = server.cli("serve", "--port", free_port(), "--pack", pack, check=False)
    assert refusal.returncode == 1
    assert cause in refusal.stderr
    assert "Traceback" not in refusal.stderr
    assert {path: path.read_bytes() for path in pack.iterdir()} == before
