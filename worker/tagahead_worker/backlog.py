"""Feeds the queues from the database, a few jobs a user at a time, so that users take turns."""

import hashlib
from itertools import groupby

from tagahead.store import photos
from tagahead.store.database import Database
from tagahead.store.library import batches
from tagahead_worker.queues import Queues, enqueue

LIVE_DEPTH = 3
BACKGROUND_JOBS = 16
PHOTOS_A_JOB = 8
WORDS_A_JOB = 16


def feed(database: Database, queues: Queues) -> bool:
    """Queues waiting photos that no worker has or will get. False once none is waiting."""
    pending = photos.pending(database, LIVE_DEPTH, BACKGROUND_JOBS * PHOTOS_A_JOB)
    hurry(queues, {row.id: row.user for row in pending if not row.library})
    users = {row.id: row.user for row in pending if row.library}
    for user, theirs in groupby(queues.unclaimed(queues.background, list(users)), users.get):
        for batch in batches(list(theirs), PHOTOS_A_JOB):
            enqueue(queues.background, batch, "analyze_photos", [user, batch, False])
    return bool(pending)


def hurry(queues: Queues, users_by_photo: dict[str, str]) -> None:
    """Puts photos that are being tagged ahead of all imports."""
    for photo in queues.unclaimed(queues.live, list(users_by_photo)):
        enqueue(queues.live, [photo], "analyze_photos", [users_by_photo[photo], [photo], True])


def ask_about_words(queues: Queues, tags_by_user: dict[str, list[str]]) -> None:
    work = {words_subject(user): [user, tags] for user, tags in tags_by_user.items()}
    for subject in queues.unclaimed(queues.words, list(work)):
        enqueue(queues.words, [subject], "describe_words", work[subject])


def words_subject(user: str) -> str:
    return "words" + hashlib.sha256(user.encode()).hexdigest()[:24]
