"""Made-up owners for the server's benchmarks: their photos and their histories."""

import time
from datetime import datetime, timedelta

import numpy as np

from tagahead.arrays import unit
from tagahead.encoder.model import WIDTH
from tagahead.pack import Pack
from tagahead.store import tables, vectors
from tagahead.store.database import Database, new_id
from tagahead.tags import identity

TAGS_A_PHOTO = 8
OWN_TAGS = 3000


def unseen(jpeg: bytes) -> bytes:
    """The same picture with other bytes, so that no cache knows it."""
    return jpeg + new_id().encode()


def give_history(database: Database, user: str, pack: Pack, photos: int, seed: int = 0) -> None:
    """Photos with times, places and random embeddings, and tags of the pack's by Zipf's law."""
    random, now = np.random.default_rng(seed), time.time()
    own = np.argsort(-pack.vocabulary.photos)[:OWN_TAGS]
    shares = 1 / np.arange(1, len(own) + 1)
    drawn = random.choice(own, (photos, TAGS_A_PHOTO), p=shares / shares.sum())
    rows, tags = [], []
    analyses: list[dict[str, object]] = []
    for number, chosen in enumerate(drawn):
        id, tagged = new_id(), now - 3600 * (number + 1)
        taken = datetime.fromtimestamp(tagged) - timedelta(days=1)
        place = {"lat": random.normal(48, 1), "lon": random.normal(8, 2)}
        rows.append({"id": id, "added": tagged, "tagged": tagged, "taken": taken, **place})
        embedding = vectors.to_bytes(unit(random.normal(size=WIDTH)))
        analyses.append({"photo": id, "embedding": embedding, "facts": {}})
        for position, tag in enumerate(pack.vocabulary.tags[each] for each in set(chosen)):
            tags.append({"photo": id, "key": identity(tag), "tag": tag, "position": position})
    with database.change(user) as change:
        stamped = tables.photos.insert().values(user=user, version=change.version, state="done")
        change.db.execute(stamped, rows)
        change.db.execute(tables.analyses.insert(), analyses)
        taught = tables.photo_tags.insert().values(user=user, origin="accepted", added=now)
        change.db.execute(taught, tags)
