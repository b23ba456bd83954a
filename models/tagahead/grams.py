"""Which of a pack's tags are spelled like a text, by the runs of four letters that they share.

This finds the known tags in a phrase (``utah`` in ``Utah autumn road trip``), behind a slip
(``tuscany`` for ``toscany``) and in another language (``architecture`` for ``Architektur``).
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from tagahead.arrays import Array, Arrays, cells
from tagahead.facts import Floats
from tagahead.tags import identity, search_form

LETTERS = 4
MOST_TAGS, LONGEST = 30_000, 40
FAINT = 0.1
"""A lower cosine is one common ending, and counts as none."""


def _hashes(text: str) -> list[int]:
    padded = f" {search_form(text)[:LONGEST]} "
    runs = (padded[at : at + LETTERS] for at in range(len(padded) - LETTERS + 1))
    return sorted({zlib.crc32(run.encode()) for run in runs})


def _rarity(having: Array, size: int) -> Array:
    """The squared weight of a run that so many of the tags have."""
    return (1 + np.log((1 + size) / (1 + having))) ** 2


def fit(keys: Sequence[str]) -> Arrays:
    """The pack's part "grams": for each run the common tags that have it, and each tag's length."""
    runs = [_hashes(key) for key in keys[:MOST_TAGS]]
    ids = np.repeat(np.arange(len(runs), dtype=np.uint16), list(map(len, runs)))
    every = np.array([run for each in runs for run in each], np.uint32)
    hashes, run, having = np.unique(every, return_inverse=True, return_counts=True)
    squares = np.bincount(ids, _rarity(having, len(runs))[run], len(runs))
    return {
        "hashes": hashes,
        "starts": np.cumsum([0, *having], dtype=np.int32),
        "ids": ids[np.argsort(run, kind="stable")],
        "lengths": np.sqrt(squares).astype(np.float32),
    }


class Grams:
    def __init__(self, part: Arrays, index: Mapping[str, int]) -> None:
        self._part, self._index = part, index
        self.like = lru_cache(maxsize=1024)(self._like)

    def all_like(self, texts: Sequence[str]) -> tuple[Array, Floats, Array]:
        """Ids, with repeats, their cosines, and which text each is like."""
        found = [self.like(text) for text in texts] or [self.like("")]
        ids, cosines = (np.concatenate(each) for each in zip(*found, strict=True))
        return ids, cosines, np.repeat(np.arange(len(found)), [len(each) for each, _ in found])

    def _like(self, text: str) -> tuple[Array, Floats]:
        """Ids of the other tags that share runs with the text, and their cosines with it."""
        part, hashes = self._part, np.array(_hashes(text), np.int64)
        if not part or not len(hashes):
            return np.zeros(0, np.intp), np.zeros(0, np.float32)
        first, last = part["hashes"].searchsorted([hashes, hashes + 1])
        squares = _rarity(part["starts"][last] - part["starts"][first], len(part["lengths"]))
        which, at = cells(part["starts"], first[last > first])
        ids, tag = np.unique(part["ids"][at].astype(np.intp), return_inverse=True)
        shared = np.bincount(tag, squares[last > first][which], len(ids))
        cosines = (shared / part["lengths"][ids] / np.sqrt(squares.sum())).astype(np.float32)
        kept = (cosines > FAINT) & (ids != self._index.get(identity(text), -1))
        return ids[kept], cosines[kept]
