import os
import signal
import sys
from pathlib import Path

import pytest

from tagahead.store import tables
from tests.client import Client
from tests.live import TAGAHEAD, Program, Server, until
from tests.service.pictures import picture

PROCFILE = Path(__file__).parents[2] / "Procfile"


@pytest.fixture
def shared_parts(postgres, redis_server, encoder_ready):
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url}


def test_servers_and_a_worker_that_share_no_disk(tmp_path, shared_parts, postgres):
    worker_env = shared_parts | {"TAGAHEAD_HOME": str(tmp_path / "worker")}
    with (
        Program([*TAGAHEAD, "worker"], tmp_path / "worker.log", worker_env),
        Server(tmp_path / "one", shared_parts, ["--workers", 0]) as one,
        Server(tmp_path / "two", shared_parts, ["--workers", 0]) as two,
        Client(one) as here,
        Client(two, one.token) as there,
    ):
        session = there.open(photo=here.upload(picture()))
        assert there.outcome(session)["state"] == "ready"
        assert not list(tmp_path.glob("*/blobs"))
        with one.database.read() as db:
            until(lambda: not db.execute(tables.blobs.select()).all())

        # The session's socket is on one server while a request for it lands on the other.
        best = there.tags(session=session)[0]
        assert here.post("accept", json={"session": session, "tag": best}).ok
        here.call("accept", session=session, tag="Farword")
        until(lambda: there.tags(prefix="farw")[:1] == ["Farword"], seconds=10)
        assert best not in there.tags(session=session)

        postgres.stop(signal.SIGQUIT)
        try:
            refusal = here.send("accept", {"session": session, "tag": "lostword"})
            assert refusal["error"]["code"] == "unavailable"
            assert here.post("photos", data=picture()).status_code == 503
            assert here.tags(session=session, prefix="a")
            assert here.post("suggest", json={"prefix": "farw"}).ok
        finally:
            postgres.start()
        here.call("accept", session=session, tag="Keptword")
        until(lambda: "Keptword" in there.tags(prefix="keptw"))
        assert "lostword" not in there.tags(prefix="lostw")
        assert here.outcome(here.open(photo=there.upload(picture("china"))))["state"] == "ready"


def test_the_procfile_runs_under_honcho(tmp_path, shared_parts):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    server = Server(tmp_path / "home", shared_parts | {"PATH": path})
    server.env["PORT"] = str(server.port)
    server.command = ["honcho", "-f", str(PROCFILE), "-d", str(tmp_path), "start"]
    with server, Client(server) as client:
        assert client.outcome(client.open(photo=client.upload(picture())))["state"] == "ready"
        assert len(server.children("tagahead_worker")) == 1
