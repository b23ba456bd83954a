"""One worker process: it gets the model ready, then runs jobs until it is stopped."""

import logging
import math
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import rq
from rq.job import Job
from rq.serializers import JSONSerializer

from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder import memory, model
from tagahead.errors import TagaheadError, Unavailable
from tagahead.pack import Pack
from tagahead.settings import Settings
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead.words.lexicon import Lexicon
from tagahead_worker.jobs import JOBS, Bench
from tagahead_worker.queues import ModelState, Queues

log = logging.getLogger(__name__)

NICENESS = 5  # On a machine that it shares with a server, keystrokes come first.
WORKER_SECONDS = 25
RESTING_SECONDS = 1
LONGEST_PAUSE = 30


class BenchJob(Job):
    """Runs only what ``JOBS`` lists, where RQ would import any function that a job names."""

    bench: Bench

    @property
    def func(self) -> Callable[..., None]:
        return partial(JOBS[self.func_name or ""], self.bench)


class Worker(rq.SimpleWorker):
    """Doesn't fork, since a threaded ONNX session doesn't survive that."""

    max_connection_wait_time = 1.0

    def __init__(self, bench: Bench) -> None:
        queues = bench.queues
        super().__init__(
            queues.all,
            connection=queues.redis,
            job_class=BenchJob,
            serializer=JSONSerializer,
            worker_ttl=WORKER_SECONDS,
        )
        self.bench = bench

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> Any:
        """Gives back the memory that large photos and new words took, once no job follows."""
        if found := super().dequeue_job_and_maintain_ttl(timeout, RESTING_SECONDS):
            return found
        Lexicon.load.cache_clear()
        memory.trim()
        return super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)

    def execute_job(self, job: Any, queue: rq.Queue) -> None:
        job.bench = self.bench
        super().execute_job(job, queue)


def work(settings: Settings, redis_url: str) -> None:
    os.nice(max(NICENESS - os.nice(0), 0))
    queues = Queues(redis_url, timeout=WORKER_SECONDS)
    bench = _set_up(settings, queues)
    try:
        queues.wait(3)
    except Unavailable as error:
        log.warning("a worker is waiting: %s", error)
        queues.wait(math.inf)
    queues.report_model(ModelState())
    Worker(bench).work(logging_level="ERROR")


def _set_up(settings: Settings, queues: Queues) -> Bench:
    """Tries until it works; meanwhile the servers can say why photos have to wait."""
    pause, said = 1, ""
    while True:
        try:
            if not model.is_ready(settings):
                model.prepare(settings, _Reporter(queues))
                log.info("the model is ready")
                # A fresh process gives back the memory that the conversion took.
                os.execv(sys.executable, sys.orig_argv)
            pipeline = Pipeline(settings, Pack.load(settings.pack))
            pipeline.warm()
            database = Database(settings)
            return Bench(settings, database, open_blobs(database), queues, pipeline)
        except (TagaheadError, OSError) as error:
            if str(error) != said:
                log.warning("photos can't be analysed yet: %s", said := str(error))
            queues.report_model(ModelState("offline", message=said))
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)


class _Reporter:
    """Passes progress on to the servers at each percent, and to the terminal at each fifth."""

    def __init__(self, queues: Queues) -> None:
        self.queues = queues
        self.reported = self.logged = ("", -1)

    def __call__(self, progress: model.Progress) -> None:
        percent = 100 * progress.done // progress.total
        doing = f"{progress.stage} the model"
        if self.reported != (doing, percent):
            self.reported = doing, percent
            self.queues.report_model(ModelState("downloading", percent / 100, doing))
        if self.logged != (doing, percent // 5):
            self.logged = doing, percent // 5
            log.info("%s: %d%% (typing works meanwhile)", doing, percent)
