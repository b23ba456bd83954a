"""Full rankings, kept while they are in use, so that a keystroke only picks from one."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from tagahead.ranking.ranker import Ranker, Ranking

from tagahead.history import History
from tagahead.query import Query
from tagahead_server.metrics import Metrics

MOST_KEPT = 400
FRESH_SECONDS = 120
"""A ranking speaks of the present ("you used it 10 minutes ago"), so it can't be kept for long."""


@dataclass(slots=True)
class Kept:
    """``revision`` is the clock's milliseconds, so it also rises from one server to the next."""

    ranking: Ranking
    basis: object
    revision: int


class Rankings:
    def __init__(self, ranker: Ranker, metrics: Metrics) -> None:
        self._ranker = ranker
        self._metrics = metrics
        self._kept: OrderedDict[Hashable, Kept] = OrderedDict()
        self._revision = 0

    def get(
        self, key: Hashable, asked: object, history: History, query: Callable[[], Query]
    ) -> Kept:
        """Ranks again only if the history or ``asked``, which stands for the query, changed."""
        basis = asked, history, history.version
        kept = self._kept.get(key)
        if kept is None or kept.basis != basis:
            with self._metrics.rankings.time():
                ranking = self._ranker.rank(query(), history)
            self._revision = max(self._revision + 1, int(time.time() * 1000))
            kept = self._kept[key] = Kept(ranking, basis, self._revision)
            if len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        return kept

    def drop(self, key: Hashable) -> None:
        self._kept.pop(key, None)

    def drop_old(self) -> None:
        oldest = (time.time() - FRESH_SECONDS) * 1000
        for key in [key for key, kept in self._kept.items() if kept.revision < oldest]:
            del self._kept[key]
