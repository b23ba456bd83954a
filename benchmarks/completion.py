"""Completion alone among 250,000 tags, against PostgreSQL.

The prefixes are the first one to eight letters of tags drawn by popularity, each used once, so no
cache helps. A third of those with four letters or more have two letters swapped. PostgreSQL
answers over loopback with a prepared statement on a ``text_pattern_ops`` index, ordered by count,
and with a second one on a ``pg_trgm`` index only when the first finds fewer than ten. Both have
built their indexes before the clock starts.
"""

import gc
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
import psycopg

from benchmarks.figures import Figure, milliseconds
from benchmarks.large_pack import large_pack
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.vocabulary import Vocabulary
from tests.live import Postgres

PREFIXES = 600
LIMIT = 10


def _prefixes(vocabulary: Vocabulary) -> list[str]:
    random, prefixes = np.random.default_rng(1), dict[str, None]()
    weights = np.sqrt(vocabulary.share.astype(float))
    for id in random.choice(len(vocabulary), 5 * PREFIXES, p=weights / weights.sum()):
        letters = list(vocabulary.keys[id][: random.integers(1, 9)])
        if len(letters) >= 4 and random.random() < 1 / 3:
            at = random.integers(1, len(letters) - 1)
            letters[at], letters[at + 1] = letters[at + 1], letters[at]
        prefixes["".join(letters)] = None
    return list(prefixes)[:PREFIXES]


def _load(db: psycopg.Connection, vocabulary: Vocabulary) -> None:
    db.execute("create extension pg_trgm; create table tags (key text, count real)")
    with db.cursor().copy("copy tags from stdin") as copy:
        for row in zip(vocabulary.keys, vocabulary.share.tolist(), strict=True):
            copy.write_row(row)
    db.execute("create index on tags (key text_pattern_ops) include (count)")
    db.execute("create index on tags using gin (key gin_trgm_ops)")
    db.execute("vacuum analyze tags")


def _complete(db: psycopg.Connection, prefix: str) -> list[tuple[str]]:
    query = f"select key from tags where {{}} order by count desc limit {LIMIT}"
    begun = query.format("key ~>=~ %s and key ~<~ %s")
    found = db.execute(begun, (prefix, prefix + "\U0010ffff"), prepare=True).fetchall()
    if len(found) < LIMIT:
        found += db.execute(query.format("%s <%% key"), (prefix,), prepare=True).fetchall()
    return found


def run() -> list[Figure]:
    if not (programs := Postgres.find()):
        raise SystemExit("the completion benchmark needs PostgreSQL")
    with tempfile.TemporaryDirectory() as folder, Postgres(programs) as postgres:
        large_pack(Path(folder, "pack"))
        pack = Pack.load(Path(folder, "pack"))
        (ranker := Ranker(pack)).warm()
        ranking = ranker.rank(Query())
        gc.collect()
        with psycopg.connect(postgres.url, autocommit=True) as db:
            _load(db, pack.vocabulary)
            prefixes = _prefixes(pack.vocabulary)
            ours = [milliseconds(partial(ranking.top, prefix, LIMIT)) for prefix in prefixes]
            theirs = [milliseconds(partial(_complete, db, prefix)) for prefix in prefixes]
    name = "Completion alone, 250,000 tags, with typos"
    measures: dict[str, Callable[[list[float]], float]] = {"mean": mean, "median": median}
    return [
        Figure(f"{name}: {what}", measure(ours), "ms", measure(theirs), "≥ 5× faster")
        for what, measure in measures.items()
    ]
