"""All that is in Redis: the queues, the leases on work in hand, and news for the servers.

The database says what is still to do, so any of this may be lost at any time.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from typing import Any, Literal, cast
from uuid import uuid4

import msgspec
import numpy as np
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.serializers import JSONSerializer

from tagahead.errors import BadInput, Unavailable
from tagahead.facts import Floats

REPLY_SECONDS = 20
LEASE_SECONDS = 4
TRIES_SECONDS = 3600
NEWS = "tagahead:news"
MODEL = "tagahead:model"


class ModelState(msgspec.Struct, frozen=True):
    state: Literal["ready", "downloading", "offline"] = "ready"
    progress: float | None = None
    message: str = ""


class News(msgspec.Struct, omit_defaults=True):
    """The user's rows changed; or, with ``facts``, a photo's analysis has come so far."""

    user: str | None = None
    photo: str | None = None
    facts: dict[str, Any] | None = None


class Queues:
    """A worker empties ``live`` before ``words``, and that before ``background``."""

    def __init__(self, url: str, timeout: float = 3) -> None:
        try:
            self.redis = Redis.from_url(
                url, socket_timeout=timeout, socket_connect_timeout=3, retry=Retry(NoBackoff(), 1)
            )
        except ValueError as error:
            raise BadInput(f"REDIS_URL can't be used: {error}") from None
        self.all = self.live, self.words, self.background = [
            Queue(f"tagahead-{name}", self.redis, serializer=JSONSerializer)
            for name in ("live", "words", "background")
        ]

    def wait(self, seconds: float) -> None:
        """Until Redis answers."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                self.redis.ping()
                return
            except RedisError as error:
                if time.monotonic() >= deadline:
                    raise Unavailable(f"Redis can't be reached: {error}") from None
                time.sleep(0.1)

    def unclaimed(self, queue: Queue, subjects: list[str]) -> list[str]:
        """Those that neither wait in the queue nor are in a worker's hands."""
        if not subjects:
            return []
        waiting = {each for id in queue.get_job_ids() for each in id.rpartition("-")[0].split("_")}
        leases = zip(subjects, self.redis.mget(map(_lease_key, subjects)), strict=True)
        return [subject for subject, lease in leases if lease is None and subject not in waiting]

    def is_anyone_waiting(self) -> bool:
        """Whether there is a job that comes before an import's."""
        return bool(self.redis.exists(self.live.key, self.words.key))

    def embed_words(self, texts: list[str], prompt: str | None = None) -> Floats:
        """``encoder.words.embed_words``, done by a worker while this thread waits."""
        reply = f"tagahead:reply:{uuid4().hex}"
        try:
            if (model := self.model()).state != "ready":
                raise Unavailable(f"new words need the model, which isn't ready: {model.message}")
            enqueue(self.live, ["texts"], "embed_texts", [reply, texts, prompt], REPLY_SECONDS)
            for _ in range(REPLY_SECONDS):
                if found := self.redis.blpop([reply], timeout=1):
                    return np.frombuffer(cast(bytes, found[1]), "f4").reshape(len(texts), -1)
        except RedisError as error:
            raise Unavailable(f"new words need the queue, which is away: {error}") from None
        raise Unavailable(f"new words need a worker, and none answered in {REPLY_SECONDS} s")

    def answer(self, reply: str, data: bytes) -> None:
        self.redis.rpush(reply, data)
        self.redis.expire(reply, REPLY_SECONDS)

    def tell(self, news: News) -> None:
        """Only a hint: servers also poll the database."""
        with suppress(RedisError):
            self.redis.publish(NEWS, msgspec.json.encode(news))

    def listen(self) -> Iterator[News]:
        """Until the connection fails."""
        with self.redis.pubsub() as channel:
            channel.subscribe(NEWS)
            while True:
                if (message := channel.get_message(timeout=30)) is None:
                    channel.ping()
                elif message["type"] == "message":
                    with suppress(msgspec.DecodeError):
                        yield msgspec.json.decode(message["data"], type=News)

    def model(self) -> ModelState:
        stored = self.redis.get(MODEL)
        return msgspec.json.decode(stored, type=ModelState) if stored else ModelState()

    def report_model(self, state: ModelState) -> None:
        with suppress(RedisError):
            self.redis.set(MODEL, msgspec.json.encode(state), ex=120)
        self.tell(News())


class Lease:
    """One worker's hold on some subjects, renewed while it lives; it lapses soon after a crash.

    Attributes:
        held: The subjects, less those that another worker holds.
    """

    def __init__(self, redis: Redis, subjects: list[str]) -> None:
        self._redis = redis
        self._ended = threading.Event()
        self._trying: list[str] = []
        taken = self._hold(subjects, only_new=True)
        self.held = list(compress(subjects, taken))
        threading.Thread(target=self._renew, daemon=True).start()

    def begin(self, subject: str) -> int:
        """Turns to a subject. Returns 1 for a first try, and more if workers died at it."""
        key, steps = f"tagahead:tries:{subject}", self._redis.pipeline(transaction=False)
        steps.incr(key)
        steps.expire(key, TRIES_SECONDS)
        if self._trying:
            steps.delete(*self._trying)
        self._trying = [key]
        return steps.execute()[0]

    def end(self, done: bool) -> None:
        """Unless it is done, the lease runs out by itself, which spaces the next try."""
        self._ended.set()
        if keys := [*self._trying, *map(_lease_key, self.held if done else ())]:
            with suppress(RedisError):
                self._redis.delete(*keys)

    def _hold(self, subjects: list[str], only_new: bool = False) -> list[bool | None]:
        steps = self._redis.pipeline(transaction=False)
        for subject in subjects:
            steps.set(_lease_key(subject), 1, nx=only_new, ex=LEASE_SECONDS)
        return steps.execute()

    def _renew(self) -> None:
        while not self._ended.wait(LEASE_SECONDS / 4):
            with suppress(RedisError):
                self._hold(self.held)


def _lease_key(subject: str) -> str:
    return f"tagahead:lease:{subject}"


def enqueue(
    queue: Queue, subjects: list[str], job: str, args: list[Any], ttl: int | None = None
) -> None:
    """Queues ``job(*args)``, under an id that names its subjects."""
    queue.enqueue_call(
        job,
        args,
        job_id=f"{'_'.join(subjects)}-{uuid4().hex[:8]}",
        description=job,  # It would else repeat the arguments, and tags stay out of logs.
        timeout=-1,
        ttl=ttl,
        result_ttl=0,
        failure_ttl=60,
    )
