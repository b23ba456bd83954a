"""Keeps workers and the private Redis running for as long as this process lives, and no longer."""

import fcntl
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tagahead.settings import Settings
from tagahead_worker import broker

if TYPE_CHECKING:
    from tagahead_worker.queues import Queues

log = logging.getLogger(__name__)

# The child takes the shell's place. Beside it a watcher reads a pipe that only the parent holds
# open, so even after `kill -9` of the parent the read ends and the watcher kills their group.
TETHER = """exec 3<&0; /bin/sh -c 'read _; kill -s KILL 0' <&3 & exec "$@" </dev/null 3<&-"""
STEADY_SECONDS = 2
LONGEST_PAUSE = 5
REDIS_WAIT_SECONDS = 20


class Crew:
    """A context manager. Of several on one home, the first runs Redis and the others stand by."""

    def __init__(self, settings: Settings, workers: int) -> None:
        self.settings = settings
        self.redis_url = broker.redis_url(settings)
        threads = max((os.cpu_count() or 1) // max(workers, 1), 1)
        shares = {"OMP_NUM_THREADS": str(threads)} if workers > 1 else {}
        self._environment = {**shares, **os.environ, **_environment(settings)}
        self._stopping = threading.Event()
        self._starting = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        # -P keeps modules in the current folder from standing in for installed ones.
        worker = ("a worker", [sys.executable, "-P", "-m", "tagahead_worker"])
        self._threads = [threading.Thread(target=self._keep, args=worker) for _ in range(workers)]
        if not settings.redis_url:
            redis = broker.command(settings)
            self._threads.insert(0, threading.Thread(target=self._keep_redis, args=[redis]))

    def __enter__(self) -> "Crew":
        for thread in self._threads:
            thread.daemon = True
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._stopping.set()
            # Redis goes last, or a worker would complain of its loss.
            for child in sorted(self._children, key=lambda c: "--unixsocket" in str(c.args)):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
        for thread in self._threads:
            thread.join()

    def _keep_redis(self, command: list[str]) -> None:
        with broker.socket_path(self.settings).with_name("redis.lock").open("w") as lock:
            while not self._stopping.is_set():
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    self._stopping.wait(0.5)
                else:
                    self._keep("Redis", command)

    def _keep(self, name: str, command: list[str]) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            with self._starting:
                if self._stopping.is_set():
                    return
                child = subprocess.Popen(
                    ["/bin/sh", "-c", TETHER, "sh", *command],
                    stdin=subprocess.PIPE,
                    stdout=sys.__stderr__,
                    env=self._environment,
                    start_new_session=True,
                )
                self._children.add(child)
            started = time.monotonic()
            with child:
                code = child.wait()
                self._children.remove(child)
            steady = time.monotonic() - started > STEADY_SECONDS
            pause = 0.1 if steady else min(2 * pause + 0.25, LONGEST_PAUSE)
            if not self._stopping.is_set():
                log.warning("%s ended with status %d; starting it again", name, code)


@contextmanager
def running(settings: Settings, workers: int = 1) -> Iterator["Queues"]:
    """The queues for a command, with workers of its own beside those of any running server."""
    with Crew(settings, workers) as crew:
        from tagahead_worker.queues import Queues

        queues = Queues(crew.redis_url)
        queues.wait(REDIS_WAIT_SECONDS)
        yield queues


def _environment(settings: Settings) -> dict[str, str]:
    """What makes a child's ``Settings.from_env`` equal to ``settings``."""
    values = {
        "TAGAHEAD_HOME": settings.home,
        "REDIS_URL": settings.redis_url,
        "DATABASE_URL": settings.database_url,
        "TAGAHEAD_MODEL": settings.model_folder,
        "TAGAHEAD_FACE_MODEL": settings.face_model,
        "TAGAHEAD_PACK": settings.pack,
    }
    return {name: str(value or "") for name, value in values.items()}
