"""Feeds the queues from the database, a few jobs a user at a time, so that users take turns."""

import hashlib

from tagahead.store import photos
from tagahead.store.database import Database
from tagahead_worker.queues import Queues

LIVE_DEPTH = 3
BACKGROUND_DEPTH = 64
WORDS_A_JOB = 16


def feed(database: Database, queues: Queues) -> bool:
    """Queues waiting photos that no worker has or will get. False once none is waiting."""
    pending = photos.pending(database, LIVE_DEPTH, BACKGROUND_DEPTH)
    hurry(queues, {row.id: row.user for row in pending if not row.library})
    later = {row.id: [row.user, row.id, False] for row in pending if row.library}
    queues.offer(queues.background, "analyze_photo", later)
    return bool(pending)


def hurry(queues: Queues, users_by_photo: dict[str, str]) -> None:
    """Puts photos that are being tagged ahead of all imports."""
    work = {photo: [user, photo, True] for photo, user in users_by_photo.items()}
    queues.offer(queues.live, "analyze_photo", work)


def ask_about_words(queues: Queues, tags_by_user: dict[str, list[str]]) -> None:
    work = {words_subject(user): [user, tags] for user, tags in tags_by_user.items()}
    queues.offer(queues.words, "describe_words", work)


def words_subject(user: str) -> str:
    return "words" + hashlib.sha256(user.encode()).hexdigest()[:24]
