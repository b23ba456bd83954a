"""Full rankings, kept while they are in use, so that a keystroke only picks from one."""

import random
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from tagahead.history import History
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker, Ranking
from tagahead_server.messages import Answer, Suggest
from tagahead_server.metrics import Metrics

MOST_KEPT = 400
UNUSED_SECONDS = 120
# A ranking speaks of the present ("you used it 10 minutes ago"), so it can't be used for long.
# The spread keeps those that were made together from all being made again at once.
FRESH_SECONDS = 60, 180


@dataclass(slots=True)
class Kept:
    """``revision`` is the clock's milliseconds, so it also rises from one server to the next."""

    ranking: Ranking
    basis: object
    revision: int
    fresh_until: float
    used: float = 0

    def answer(self, asked: Suggest, session: str | None = None) -> Answer:
        top, lacking = self.ranking.top(asked.prefix, asked.limit), self.ranking.lacking
        return Answer(top, session, asked.seq, self.revision, asked.prefix, lacking)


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
        kept, now = self._kept.get(key), time.time()
        if kept is None or kept.basis != basis or kept.fresh_until < now:
            with self._metrics.rankings.time():
                ranking = self._ranker.rank(query(), history)
            self._revision = max(self._revision + 1, int(now * 1000))
            fresh_until = now + random.uniform(*FRESH_SECONDS)
            kept = self._kept[key] = Kept(ranking, basis, self._revision, fresh_until)
            if len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        kept.used = now
        return kept

    def drop(self, key: Hashable) -> None:
        self._kept.pop(key, None)

    def drop_unused(self) -> None:
        oldest = time.time() - UNUSED_SECONDS
        for key in [key for key, kept in self._kept.items() if kept.used < oldest]:
            del self._kept[key]
