"""The jobs. Each may be queued twice or cut short, and takes effect once."""

import faulthandler
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Row

from tagahead.analyzers import stored
from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder.words import PROMPT, embed_words
from tagahead.errors import BadInput, NotFound, TagaheadError
from tagahead.facts import Facts
from tagahead.settings import Settings
from tagahead.store import library, photos, tagging
from tagahead.store.blobs import Blobs
from tagahead.store.database import Database
from tagahead.words.facets import classify
from tagahead_worker.backlog import BACKGROUND_JOBS, words_subject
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

    def attempt(self, subjects: list[str], work: Callable[[Lease], None]) -> bool:
        """Runs ``work`` under a lease and a deadline. False if it is still to do."""
        lease, done = Lease(self.queues.redis, subjects), False
        self.set_deadline()
        try:
            if lease.held:
                work(lease)
                done = True
        except TagaheadError as error:
            log.warning("a job was put off: %s", error)
        finally:
            faulthandler.cancel_dump_traceback_later()
            lease.end(done)
        return done

    def set_deadline(self) -> None:
        """A decoder that hangs in C can't be interrupted, so it ends the whole process."""
        faulthandler.dump_traceback_later(self.job_seconds, exit=True)


def analyze_photos(bench: Bench, user: str, ids: list[str], live: bool) -> None:
    """With ``live``, someone is tagging the photo and hears of each stage.

    It stops early for a more urgent job. The photos that it leaves are queued again.
    """
    ended = bench.attempt(ids, partial(_finish_photos, bench, user, live))
    # Servers hear of an import's photos by their own polling, until the queue needs feeding.
    if ended and (live or bench.queues.background.count < BACKGROUND_JOBS // 2):
        bench.queues.tell(News(user))


def _finish_photos(bench: Bench, user: str, live: bool, lease: Lease) -> None:
    with bench.database.read() as db:
        if not (rows := library.rows(db, user, lease.held, "state", "library", "path")):
            raise NotFound(
                f"the photo was deleted, or {bench.database} isn't the server's database"
            )
    outcomes: dict[str, Facts | str] = {}

    def store() -> None:
        photos.finish(bench.database, user, outcomes)
        for row in rows:
            if row.id in outcomes and not row.library:
                bench.blobs.delete(user, row.id)
        outcomes.clear()

    for row in rows:
        if row.state != "pending":
            continue
        # A photo that has ended a worker before is stored apart, so that it costs no other's work.
        if (tries := lease.begin(row.id)) > 1:
            store()
        bench.set_deadline()
        outcomes[row.id] = _analysis(bench, row, live, tries)
        if tries > 1 or (row is not rows[-1] and bench.queues.is_anyone_waiting()):
            break
    store()


def _analysis(bench: Bench, row: Row[Any], live: bool, tries: int) -> Facts | str:
    """The facts, or why there are none."""
    source = bench.blobs.get(row.user, row.id) or (Path(row.path) if row.path else None)
    if tries > MOST_TRIES:
        return f"this photo crashed or hung the decoder {MOST_TRIES} times"
    if source is None:
        return "this photo's pixels are no longer stored; upload it again"
    try:
        for facts in bench.pipeline.stages(source):
            if live and facts.embedding is not None:
                bench.queues.tell(News(row.user, row.id, stored.to_json(facts)))
    except BadInput as error:
        return str(error)
    except TagaheadError:
        raise  # Not the photo's fault.
    except Exception as error:
        log.exception("the analysis of photo %s failed", row.id)
        return f"the analysis failed: {error}"
    return facts


def describe_words(bench: Bench, user: str, tags: list[str]) -> None:
    """Gives words that the pack lacks their text vector and facet."""

    def work(_lease: Lease) -> None:
        vectors = embed_words(bench.settings, tags)
        facets = [facet.name for facet in classify(tags, vectors)]
        tagging.describe_words(bench.database, user, zip(tags, vectors, facets, strict=True))

    if bench.attempt([words_subject(user)], work):
        bench.queues.tell(News(user))


def embed_texts(bench: Bench, reply: str, texts: list[str], prompt: str | None) -> None:
    """Answers ``Queues.embed_words``."""
    bench.queues.answer(reply, embed_words(bench.settings, texts, prompt or PROMPT).tobytes())


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (analyze_photos, describe_words, embed_texts)
}
