"""Answers rows of queries with the ranking that the socket serves. It learns nothing from them."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from tagahead.facts import Facts
from tagahead.history import History, seconds
from tagahead.owners import Owners
from tagahead.query import Query, Suggestion
from tagahead.ranking.ranker import Ranker
from tagahead.rows import Row
from tagahead.table import DAY


class Batch:
    """A row that names an owner gets that owner's history from the pack; any other gets none."""

    def __init__(self, ranker: Ranker, analyze: Callable[[Path], Facts]) -> None:
        self._ranker = ranker
        self._analyze = lru_cache(maxsize=2048)(analyze)
        self._history = lru_cache(maxsize=1024)(Owners(ranker.pack.part("owners")).history)

    def answer(self, row: Row, limit: int) -> list[Suggestion]:
        facts = self._analyze(row.image) if row.image else Facts()
        facts = replace(facts, taken=row.taken or facts.taken)
        if row.lat is not None:
            facts = replace(facts, lat=row.lat, lon=row.lon)
        history = self._history(row.owner)
        text = f"{row.title}.\n{row.description}" if row.title or row.description else ""
        query = Query(row.tags, facts, text, _now(row, history))
        return self._ranker.rank(query, history).top(row.prefix, limit)


def _now(row: Row, history: History) -> float | None:
    """A row without a time comes a day after its owner's last."""
    if moment := row.uploaded or row.taken:
        return seconds(moment)
    return float(np.max(history.table().tagged)) + DAY if history.keys else None
