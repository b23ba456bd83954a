"""The histories of a corpus's named owners, kept in a private pack for queries that name one."""

from datetime import timedelta
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, from_strings, to_strings
from tagahead.history import EPOCH, Entry, History
from tagahead.table import DAY

if TYPE_CHECKING:
    from tagahead.corpus import Corpus


def in_order(corpus: "Corpus") -> tuple[Array, Array]:
    """The rows of named owners, each owner's in time order, and every row's time of tagging.

    Rows without a time count as a day apart, in the order of the file.
    """
    tagged = np.where(
        np.isnan(corpus.tagged), (np.arange(len(corpus)) - len(corpus)) * DAY, corpus.tagged
    )
    rows = np.lexsort((tagged, corpus.named))
    return rows[corpus.named[rows] >= 0], tagged


def fit(corpus: "Corpus") -> Arrays:
    if not corpus.names:
        return {}
    rows, tagged = in_order(corpus)
    written = corpus.written[rows]
    part = {
        "names": from_strings(corpus.names),
        "spellings": from_strings(corpus.spellings),
        "firsts": corpus.named[rows].searchsorted(np.arange(len(corpus.names) + 1)),
        "starts": written.indptr,
        "tags": written.indices,
        "numbers": np.stack([tagged, corpus.taken, corpus.lat, corpus.lon], axis=1)[rows],
    }
    if corpus.embeddings is not None:
        pictured = np.flatnonzero(np.isin(rows, corpus.pictured))
        part |= {
            "pictured": pictured,
            "embeddings": corpus.embeddings[rows[pictured]].astype(np.float16),
        }
    return part


class Owners:
    def __init__(self, part: Arrays) -> None:
        self._part = part
        self._number = (
            {name: at for at, name in enumerate(to_strings(part["names"]))} if part else {}
        )
        self._spellings = to_strings(part["spellings"]) if part else []
        self._picture = {
            row: at for at, row in enumerate(np.asarray(part.get("pictured", [])).tolist())
        }

    def history(self, name: str | None, until: int | None = None) -> History:
        """Empty for a stranger. ``until`` is a place in the order of ``in_order``."""
        if name is None or name not in self._number:
            return History()
        first, last = self._part["firsts"][self._number[name] :][:2]
        return History(map(self._entry, range(first, last if until is None else until)))

    def _entry(self, row: int) -> Entry:
        part = self._part
        ids = part["tags"][part["starts"][row] : part["starts"][row + 1]].tolist()
        tagged, taken, lat, lon = part["numbers"][row].tolist()
        moment = None if np.isnan(taken) else EPOCH + timedelta(seconds=taken)
        at = self._picture.get(row)
        embedding = None if at is None else part["embeddings"][at].astype(np.float32)
        return Entry(
            str(row), [self._spellings[id] for id in ids], tagged, moment, lat, lon, embedding
        )
