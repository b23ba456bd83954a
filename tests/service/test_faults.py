import os
import resource
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import sqlalchemy as sql

from tagahead.encoder import model
from tagahead.settings import Settings
from tagahead.store import histories, tables
from tagahead.store.database import LOCAL_USER
from tagahead_worker import broker
from tagahead_worker.jobs import MOST_TRIES
from tagahead_worker.queues import Queues
from tests.client import Client
from tests.live import PATIENCE, Server, until
from tests.service.pictures import picture
from tests.service.trouble.trouble import CRASHES, HANGS, WAITS

pytestmark = pytest.mark.usefixtures("encoder_ready")


def tries(folder, width):
    """The ids of the workers that began on a photo of this width."""
    began = folder / f"began-{width}"
    return [int(line) for line in began.read_text().split()] if began.exists() else []


def are_gone(processes):
    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(lives, processes))


def taught(server):
    with server.database.read() as db:
        return histories.read_changes(db, LOCAL_USER).tags


def test_a_killed_workers_photo_is_finished_once(tmp_path, trouble):
    with Server(tmp_path / "home", trouble) as server, Client(server) as client:
        photo = client.upload(picture(size=(WAITS, 200)))
        session = client.open(photo=photo)
        [worker] = until(lambda: tries(tmp_path, WAITS))
        # What is known so far is streamed in while the job is still at work.
        until(lambda: "flower" in str(client.pushed("suggestions", session)))
        assert client.call("status", session=session)["state"] == "analysing"

        os.kill(worker, signal.SIGKILL)
        (tmp_path / "go").touch()
        assert client.outcome(session, seconds=20)["state"] == "ready"
        client.outcome(client.open(photo=client.upload(picture())))
        assert len(tries(tmp_path, WAITS)) == 2
        assert "skipping the plugin broken" in server.log.read_text()


def test_photos_that_crash_or_hang_a_worker_fail_and_the_queue_moves_on(tmp_path, trouble):
    env = trouble | {"TAGAHEAD_JOB_SECONDS": "3"}
    with Server(tmp_path / "home", env, ["--workers", 2]) as server, Client(server) as client:
        photos = [client.upload(picture(size=(width, 200))) for width in (CRASHES, HANGS, 300)]
        *bad, good = [client.outcome(client.open(photo=photo), 180) for photo in photos]
        assert good["state"] == "ready"
        for status in bad:
            assert status["state"] == "failed"
            assert "crashed or hung" in status["message"]
        assert 0 < len(tries(tmp_path, CRASHES)) <= MOST_TRIES
        assert 0 < len(tries(tmp_path, HANGS)) <= MOST_TRIES
        until(lambda: not list(server.home.glob("blobs/*/*")))


def imported(server, folder, widths):
    """Adds photos of these widths to the library, and gives a way to read their states."""
    folder.mkdir()
    for at, width in enumerate(widths):
        (folder / f"{at}.jpg").write_bytes(picture(size=(width, 200 + at)))
    server.cli("import", "--no-wait", folder)

    def states():
        with server.database.read() as db:
            query = sql.select(tables.photos.c.state).filter_by(library=True).order_by("name")
            return list(db.scalars(query))

    return states


def test_photos_that_share_a_job_with_bad_ones_are_analysed(tmp_path, trouble):
    with Server(tmp_path / "home", trouble) as server:
        states = imported(server, tmp_path / "photos", [300, CRASHES, 300, CRASHES, 300])
        until(lambda: "pending" not in states())
        assert states() == ["done", "failed", "done", "failed", "done"]


def test_an_upload_overtakes_the_rest_of_an_imports_job(tmp_path, trouble):
    with Server(tmp_path / "home", trouble) as server, Client(server) as client:
        states = imported(server, tmp_path / "photos", [WAITS] * 4)
        until(lambda: tries(tmp_path, WAITS))
        session = client.open(photo=client.upload(picture()))
        until(lambda: Queues(broker.redis_url(server.settings)).live.count)
        (tmp_path / "go").touch()
        assert client.outcome(session)["state"] == "ready"
        until(lambda: states() == ["done"] * 4)
        with server.database.read() as db:
            order = db.scalars(sql.select(tables.photos.c.library).order_by("version")).all()
        assert order == [True, False, True, True, True]


def test_typing_goes_on_without_redis_and_work_is_queued_again(tmp_path, redis_server):
    env = {"REDIS_URL": redis_server.url}
    with Server(tmp_path / "home", env) as server, Client(server) as client:
        client.outcome(client.open(photo=client.upload(picture())))
        redis_server.stop(signal.SIGKILL)

        session = client.open(photo=client.upload(picture("china")))
        client.call("accept", session=session, tag="meanwhileword")
        assert client.tags(prefix="meanwhilew") == ["meanwhileword"]
        assert client.call("status", session=session)["state"] == "analysing"
        doctor = server.cli("doctor", check=False)
        assert doctor.returncode == 1
        assert [line.split()[1] for line in doctor.stdout.splitlines() if "BROKEN" in line] == [
            "queue"
        ]

        redis_server.start()
        assert client.outcome(session)["state"] == "ready"


def test_a_killed_server_loses_nothing_and_leaves_no_child(tmp_path):
    # The home's path is too long for a Unix socket.
    with Server(tmp_path / ("long name " * 12) / "home") as server:
        with Client(server) as client:
            session = client.open(photo=client.upload(picture()))
            client.outcome(session)
            for event, tag in (("dismiss", "sky"), ("accept", "Zyx One"), ("accept", "Zyx Two")):
                client.call(event, session=session, tag=tag)
            children = server.children()
            assert server.children("tagahead_worker")
            server.stop(signal.SIGKILL)
        until(lambda: are_gone(children))

        with Client(server.start()) as client:
            assert {"Zyx One", "Zyx Two"} <= set(client.tags(prefix="zyx"))
            client.call("accept", session=session, tag="Zyx Two")
            client.call("dismiss", session=session, tag="sky")
            assert {"flower", "flowers"} & set(client.tags(session=session))
        assert list(taught(server).values()) == [["Zyx One", "Zyx Two"]]
        with server.database.read() as db:
            assert db.scalar(sql.select(tables.words.c.dismissals).filter_by(key="sky")) == 1
        children = server.children()
    assert server.process.returncode == 0
    until(lambda: are_gone(children))


def test_a_second_server_on_one_home_shares_redis_and_takes_it_over(tmp_path):
    with Server(tmp_path / "home", args=["--workers", 0]) as first:
        taken = first.cli("serve", "--port", first.port, check=False)
        assert taken.returncode == 1
        assert "already in use" in taken.stderr
        # With nothing on its PATH, the second has only the Valkey in the wheel.
        with Server(first.home, {"PATH": ""}) as second, Client(second) as client:
            with Client(first) as other:
                other.outcome(other.open(photo=other.upload(picture())))
            assert not second.children("-server ")
            first.stop()
            assert client.outcome(client.open(photo=client.upload(picture())))["state"] == "ready"
            assert second.children("valkey")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux to limit a process")
def test_a_full_disk_acknowledges_nothing_and_the_server_recovers(tmp_path):
    with Server(tmp_path / "home", args=["--workers", 0]) as server, Client(server) as client:
        session = client.open()
        room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
        refusal = client.send("accept", {"session": session, "tag": "lostword"})
        assert refusal["error"]["code"] == "unavailable"
        assert client.post("photos", data=picture()).status_code == 503
        assert "lostword" not in client.tags(prefix="lostw")
        assert client.tags(session=session, prefix="a")

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
        client.call("accept", session=session, tag="keptword")
        assert taught(server) == {session: ["keptword"]}
        assert not list(server.home.glob("blobs/*/*"))


def test_without_the_model_typing_works_and_the_status_says_why(tmp_path):
    env = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1", "TAGAHEAD_MODEL": ""}
    with Server(tmp_path / "home", env) as server, Client(server) as client:
        session = client.open(photo=client.upload(picture(taken="2020:05:01 23:30:00")))
        status = until(lambda: client.pushed("status", session, state="offline"))[-1]
        assert "TAGAHEAD_MODEL" in status["message"]
        assert any("Friday night" in note for note in status["notes"])
        client.call("accept", session=session, tag="offlineword")
        assert client.tags(prefix="offlinew")[0] == "offlineword"


def test_a_download_shows_its_progress_while_typing_works(tmp_path):
    tokenizer = model.converted(Settings.from_env(), "text").with_suffix(".tokenizer").read_bytes()
    ended = threading.Event()

    class Hub(BaseHTTPRequestHandler):
        """Stalls after a fortieth of the checkpoint."""

        def do_HEAD(self):
            is_tokenizer = self.path.endswith(model.TOKENIZER.name)
            self.send_response(200)
            self.send_header(
                "Content-Length", len(tokenizer) if is_tokenizer else model.CHECKPOINT.size
            )
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            if self.path.endswith(model.TOKENIZER.name):
                self.wfile.write(tokenizer)
            else:
                self.wfile.write(bytes(model.CHECKPOINT.size // 40))
                ended.wait(PATIENCE)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "",
            "TAGAHEAD_MODEL": "",
        }
        with Server(tmp_path / "home", env) as server, Client(server) as client:
            session = client.open(photo=client.upload(picture()))
            until(lambda: client.pushed("status", session, state="downloading", progress=0.02))
            assert client.tags(session=session, prefix="a")
            assert "downloading the model" in server.log.read_text()
        ended.set()
        hub.shutdown()
