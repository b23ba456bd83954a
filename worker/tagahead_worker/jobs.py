"""The jobs. Each may be queued twice or cut short, and takes effect once."""

import faulthandler
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tagahead.analyzers import stored
from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder.words import PROMPT, embed_words
from tagahead.errors import BadInput, NotFound, TagaheadError
from tagahead.facts import Facts
from tagahead.settings import Settings
from tagahead.store import photos, tagging
from tagahead.store.blobs import Blobs
from tagahead.store.database import Database
from tagahead.words.facets import classify
from tagahead_worker.backlog import BACKGROUND_DEPTH, words_subject
from tagahead_worker.queues import Lease, News, Queues

log = logging.getLogger(__name__)

MOST_TRIES = 3
JOB_SECONDS = 60


@dataclass
class Bench:
    """What a worker keeps from job to job."""

    settings: Settings
    database: Database
    blobs: Blobs
    queues: Queues
    pipeline: Pipeline
    job_seconds: float = field(
        default_factory=lambda: float(os.environ.get("TAGAHEAD_JOB_SECONDS") or JOB_SECONDS)
    )

    def attempt(self, subject: str, work: Callable[[int], None]) -> None:
        """Runs ``work(tries)`` under a lease and a deadline.

        A decoder that hangs in C can't be interrupted, so the deadline ends the whole process.
        """
        lease = Lease(self.queues.redis, subject)
        if not lease.tries:
            return
        done = False
        faulthandler.dump_traceback_later(self.job_seconds, exit=True)
        try:
            work(lease.tries)
            done = True
        except TagaheadError as error:
            log.warning("a job will be tried again: %s", error)
        finally:
            faulthandler.cancel_dump_traceback_later()
            lease.end(done)


def analyze_photo(bench: Bench, user: str, photo: str, live: bool) -> None:
    def work(tries: int) -> None:
        try:
            with bench.database.read() as db:
                row = photos.find(db, user, photo)
        except NotFound:
            return
        if row.state != "pending":
            return
        facts, failure = None, ""
        source = bench.blobs.get(user, photo) or (Path(row.path) if row.path else None)
        if tries > MOST_TRIES:
            failure = f"this photo crashed or hung the decoder {MOST_TRIES} times, and was given up"
        elif source is None:
            failure = "this photo's pixels are no longer stored; upload it again"
        else:
            facts, failure = analyse(source)
        photos.finish(bench.database, user, photo, facts, failure)
        if not row.library:
            bench.blobs.delete(user, photo)

    def analyse(source: bytes | Path) -> tuple[Facts | None, str]:
        facts = None
        try:
            for facts in bench.pipeline.stages(source):
                if live and facts.embedding is not None:
                    bench.queues.tell(News(user, photo, stored.to_json(facts)))
        except BadInput as error:
            return None, str(error)
        except TagaheadError:
            raise
        except Exception as error:
            log.exception("the analysis of photo %s failed", photo)
            return None, f"the analysis failed: {error}"
        return facts, ""

    bench.attempt(photo, work)
    # Servers hear of an import's photos by their own polling, until the queue needs feeding.
    if live or bench.queues.background.count < BACKGROUND_DEPTH // 4:
        bench.queues.tell(News(user))


def describe_words(bench: Bench, user: str, tags: list[str]) -> None:
    """Gives words that the pack lacks their text vector and facet."""

    def work(_tries: int) -> None:
        vectors = embed_words(bench.settings, tags)
        facets = [facet.name for facet in classify(tags, vectors)]
        tagging.describe_words(bench.database, user, zip(tags, vectors, facets, strict=True))

    bench.attempt(words_subject(user), work)
    bench.queues.tell(News(user))


def embed_texts(bench: Bench, reply: str, texts: list[str], prompt: str | None) -> None:
    """Answers ``Queues.embed_words``."""
    bench.queues.answer(reply, embed_words(bench.settings, texts, prompt or PROMPT).tobytes())


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (analyze_photo, describe_words, embed_texts)
}
