"""Real servers, workers, Redis and PostgreSQL for tests and benchmarks, all on loopback."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

import psutil
import pytest
import requests

from tagahead.encoder import model
from tagahead.settings import Settings
from tagahead.store import tokens
from tagahead.store.database import LOCAL_USER, Database
from tagahead_worker import broker

T = TypeVar("T")

TAGAHEAD = [sys.executable, "-m", "tagahead_server"]
PATIENCE = 90


def until(found: Callable[[], T], seconds: float = PATIENCE) -> T:
    """The first true value of ``found()``."""
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline, f"nothing came within {seconds} s"
        time.sleep(0.02)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Program:
    """A process that can be stopped and started again, with its output in ``log``."""

    def __init__(self, command: Sequence[object], log: Path, env: Mapping[str, str] = {}) -> None:
        self.command = [str(part) for part in command]
        self.env = {**os.environ, **env}
        self.log = log
        self.options: dict[str, Any] = {}
        log.parent.mkdir(parents=True, exist_ok=True)

    def is_up(self) -> bool:
        return True

    def start(self) -> Self:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, **self.options
            )
        try:
            until(lambda: self.process.poll() is not None or self.is_up())
            assert self.process.poll() is None, self.log.read_text()
        except BaseException:
            self.process.kill()
            raise
        return self

    def stop(self, how: int = signal.SIGINT) -> None:
        self.process.send_signal(how)
        self.process.wait(PATIENCE)

    def children(self, named: str = "") -> list[psutil.Process]:
        """The living descendants whose command line holds ``named``."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if child.cmdline() and named in " ".join(child.cmdline()):
                    found.append(child)
        return found

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


class Server(Program):
    """``tagahead serve`` on a free port. ``token`` is the local user's."""

    def __init__(
        self, home: Path, env: Mapping[str, str] = {}, args: Sequence[object] = ()
    ) -> None:
        self.home = home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        log = home.with_name(f"{home.name}-{self.port}.log")
        command = [*TAGAHEAD, "serve", "--port", self.port, *args]
        super().__init__(command, log, {"TAGAHEAD_HOME": str(home), **env})
        self.settings = Settings.from_env(self.env)
        self.database = Database(self.settings)
        self.token = self.token_for(LOCAL_USER)

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.database.close()

    def is_up(self) -> bool:
        try:
            return requests.get(f"{self.url}/healthz", timeout=PATIENCE).ok
        except requests.ConnectionError:
            return False

    def token_for(self, user: str) -> str:
        return tokens.create(self.database, user)

    def cli(self, *args: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Runs a command on this server's home."""
        command = [*TAGAHEAD, *map(str, args)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done


class Redis(Program):
    """A Redis of the kind that ``REDIS_URL`` names."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        options = ["--port", self.port, "--bind", "127.0.0.1", "--save", "", "--dir", folder]
        super().__init__([broker.program(), *options], folder / "redis.log")

    def is_up(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Program):
    """A throw-away cluster. PostgreSQL refuses to run as root, so then ``nobody`` runs it."""

    def __init__(self, programs: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tagahead-postgres-"))
        self.port = free_port()
        self.url = f"postgresql://tagahead@127.0.0.1:{self.port}/postgres"
        data = self.folder / "data"
        options = ["-p", self.port, "-h", "127.0.0.1", "-k", "", "-c", "fsync=off"]
        super().__init__([programs / "postgres", "-D", data, *options], self.folder / "log")
        self.options = {"cwd": self.folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        init = [
            str(programs / "initdb"),
            "-U",
            "tagahead",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
        ]
        subprocess.run([*init, "-N", data], check=True, capture_output=True, **self.options)

    @staticmethod
    def find() -> Path | None:
        """The folder of its programs, which Debian keeps off the PATH."""
        if on_path := shutil.which("initdb"):
            return Path(on_path).resolve().parent
        return max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def is_up(self) -> bool:
        import psycopg

        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self) -> str:
        """The URL of an empty schema, which is far quicker to make than a database."""
        import psycopg

        with psycopg.connect(self.url, autocommit=True) as db:
            db.execute(f"CREATE SCHEMA {(name := 'd' + uuid4().hex)}".encode())
        return f"{self.url}?options=-csearch_path%3D{name}"


@pytest.fixture(scope="session")
def encoder_ready() -> None:
    """Downloads and converts the model, once a machine."""
    model.prepare(Settings.from_env())


@pytest.fixture
def server(tmp_path: Path, encoder_ready: None) -> Iterator[Server]:
    """A server of the test's own, with its worker and private Redis, on an empty home."""
    with Server(tmp_path / "home") as running:
        yield running


@pytest.fixture
def redis_server(tmp_path: Path) -> Iterator[Redis]:
    with Redis(tmp_path / "redis") as running:
        yield running


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    if (programs := Postgres.find()) is None:
        pytest.skip("needs PostgreSQL's initdb and postgres")
    with Postgres(programs) as running:
        yield running
