"""The jobs. Each may be queued twice or cut short, and takes effect once."""

import faulthandler
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tagahead.analyzers import stored
from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder.words import PROMPT, embed_words
from tagahead.errors import BadInput, NotFound, TagaheadError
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

    def attempt(self, subject: str, work: Callable[[int], None]) -> bool:
        """Runs ``work(tries)`` under a lease and a deadline. False if it is still to do.

        A decoder that hangs in C can't be interrupted, so the deadline ends the whole process.
        """
        lease = Lease(self.queues.redis, subject)
        if not lease.tries:
            return False
        done = False
        faulthandler.dump_traceback_later(self.job_seconds, exit=True)
        try:
            work(lease.tries)
            done = True
        except TagaheadError as error:
            log.warning("a job was put off: %s", error)
        finally:
            faulthandler.cancel_dump_traceback_later()
            lease.end(done)
        return done


def analyze_photo(bench: Bench, user: str, photo: str, live: bool) -> None:
    """With ``live``, someone is tagging the photo and hears of each stage."""
    ended = bench.attempt(photo, partial(_finish_photo, bench, user, photo, live))
    # Servers hear of an import's photos by their own polling, until the queue needs feeding.
    if ended and (live or bench.queues.background.count < BACKGROUND_DEPTH // 4):
        bench.queues.tell(News(user))


def _finish_photo(bench: Bench, user: str, photo: str, live: bool, tries: int) -> None:
    with bench.database.read() as db:
        try:
            row = photos.find(db, user, photo)
        except NotFound:
            raise NotFound(
                f"the photo was deleted, or {bench.database} isn't the server's database"
            ) from None
    if row.state != "pending":
        return
    source = bench.blobs.get(user, photo) or (Path(row.path) if row.path else None)
    facts, failure = None, ""
    try:
        if tries > MOST_TRIES:
            raise BadInput(f"this photo crashed or hung the decoder {MOST_TRIES} times")
        if source is None:
            raise BadInput("this photo's pixels are no longer stored; upload it again")
        for facts in bench.pipeline.stages(source):
            if live and facts.embedding is not None:
                bench.queues.tell(News(user, photo, stored.to_json(facts)))
    except BadInput as error:
        facts, failure = None, str(error)
    except TagaheadError:
        raise  # Not the photo's fault.
    except Exception as error:
        log.exception("the analysis of photo %s failed", photo)
        facts, failure = None, f"the analysis failed: {error}"
    photos.finish(bench.database, user, photo, facts, failure)
    if not row.library:
        bench.blobs.delete(user, photo)


def describe_words(bench: Bench, user: str, tags: list[str]) -> None:
    """Gives words that the pack lacks their text vector and facet."""

    def work(_tries: int) -> None:
        vectors = embed_words(bench.settings, tags)
        facets = [facet.name for facet in classify(tags, vectors)]
        tagging.describe_words(bench.database, user, zip(tags, vectors, facets, strict=True))

    if bench.attempt(words_subject(user), work):
        bench.queues.tell(News(user))


def embed_texts(bench: Bench, reply: str, texts: list[str], prompt: str | None) -> None:
    """Answers ``Queues.embed_words``."""
    bench.queues.answer(reply, embed_words(bench.settings, texts, prompt or PROMPT).tobytes())


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (analyze_photo, describe_words, embed_texts)
}
