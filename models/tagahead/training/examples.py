"""Examples for the blend: queries on held-out rows, put to signals that never saw those rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tagahead import owners
from tagahead.analyzers.projection import nearest_tags
from tagahead.arrays import Array
from tagahead.corpus import Corpus
from tagahead.facts import Facts
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking import blend
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.ranker import Ranker
from tagahead.signals.base import NO_OPINION, Ask
from tagahead.space.semantic import SemanticSpace
from tagahead.vocabulary import UNSEEN

FOLDS = 6
GIVEN = (0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 8, 12)
"""The numbers of tags that an example starts with are drawn from these."""
MISSING = 0.08
"""How often each of a row's photo, time and place is withheld."""
SAME_DAY = 0.3
"""How often a later photo of a day is asked about too, with the day's earlier ones as history."""
NEGATIVES = 70


@dataclass
class Examples:
    """One column a candidate, kept in pieces of one query each.

    Attributes:
        of_crowd: False for a tag that is a candidate only because the owner has used it. Such
            tags would teach the crowd's signals that unknown words are likely.
        weights: One over the chance that the candidate was sampled.
        features, columns: By signal, its features and which candidates they are for.
    """

    common: list[Array] = field(default_factory=list)
    wanted: list[Array] = field(default_factory=list)
    of_crowd: list[Array] = field(default_factory=list)
    weights: list[Array] = field(default_factory=list)
    features: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    columns: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    size: int = 0

    def add(
        self,
        ranker: Ranker,
        query: Query,
        history: History,
        wanted: list[str],
        judged: Array,
        random: np.random.Generator,
    ) -> None:
        """``judged`` says by id whether a tag's absence from ``wanted`` means anything."""
        ask = Ask(query, history, ranker.pack)
        evidence = {n: e for n, e in ranker.gather(ask).items() if ranker.signals[n].learned}
        if not evidence:
            return
        # Sample the most where signals speak loudest, and a few from the whole vocabulary.
        share = ask.vocabulary.share
        interest = np.zeros(ask.size)
        of_crowd = np.zeros(ask.size, bool)
        of_crowd[: len(share)] = share != np.float32(UNSEEN)
        for name, nominees in [
            ("", ranker.popular),
            *((n, e.nominees) for n, e in evidence.items()),
        ]:
            interest[nominees[::-1]] += np.arange(len(nominees) + 10, 10, -1) ** -1.3
            of_crowd[nominees] |= not (name and ranker.signals[name].personal)
        of_crowd[: len(share)] &= judged
        of_crowd[len(share) : ask.first_added] = False
        interest[: len(share)] += np.sqrt(share) * (share != np.float32(UNSEEN)) * 0.004
        interest[: len(share)] *= judged
        interest[ask.own_ids[ask.table.used]] += 0.0005
        interest[ask.given] = 0
        chance = np.minimum(interest * NEGATIVES / max(interest.sum(), 1e-9), 1)
        is_wanted = np.zeros(ask.size, bool)
        is_wanted[ask.known(wanted)] = True
        chance[is_wanted & (chance > 0)] = 1
        ids = np.flatnonzero(random.random(ask.size) < chance)
        candidates = Candidates(ask, ids, ranker.traits)
        self.of_crowd.append(of_crowd[ids])
        self.common.append(candidates.common)
        self.wanted.append(is_wanted[ids])
        self.weights.append((1 / chance[ids]).astype(np.float32))
        for name, found in evidence.items():
            features, causes = found.look(candidates.pool)
            judges = causes != NO_OPINION
            self.features[name].append(blend.stack(features, len(ids))[:, judges])
            self.columns[name].append(self.size + np.flatnonzero(judges))
        self.size += len(ids)


def projected(facts: Facts, pack: Pack) -> Facts:
    """With the nearest tags in this pack's semantic space, as a worker would add them."""
    if facts.embedding is None or not pack.part("space"):
        return facts
    space = SemanticSpace(pack.part("space"))
    return replace(facts, nearest=nearest_tags(space, pack.vocabulary.tags, facts.embedding))


def folds(corpus: Corpus) -> Iterator[tuple[Array, Array]]:
    """For each fold, the rows to fit on and the rows to hold out: every sixth owner's last day.

    Of rows with neither owner nor photo, a fold holds out a run near the end of their file and
    fits on those before it. Neighbours in such a file are often one person's, and would make rare
    tags look surer than they are.
    """
    day = np.nan_to_num(corpus.tagged // owners.DAY)
    last = np.full(corpus.owner.max() + 1, -np.inf)
    np.maximum.at(last, corpus.owner, day)
    on_last_day = (day == last[corpus.owner]) | (corpus.named < 0)
    fold = np.random.default_rng(0).integers(FOLDS, size=len(last))[corpus.owner]
    in_runs = corpus.named < 0
    in_runs[corpus.pictured] = False
    for source in np.unique(corpus.source[in_runs]):
        rows = np.flatnonzero(in_runs & (corpus.source == source))
        fold[rows] = np.arange(len(rows))[::-1] * 2 * FOLDS // len(rows)
    for number in range(FOLDS):
        held = (fold == number) & on_last_day
        yield np.flatnonzero(~held & ~(in_runs & (fold < number))), np.flatnonzero(held)


class Held:
    """Turns held-out rows into queries."""

    def __init__(self, corpus: Corpus, random: np.random.Generator) -> None:
        self._corpus, self._random = corpus, random
        self._owners = owners.Owners(owners.fit(corpus))
        order, self._tagged = owners.in_order(corpus)
        self._place = np.zeros(len(corpus), np.intp)
        self._place[order] = np.arange(len(order))

    def pick(self, rows: Array, most: int) -> list[int]:
        """Each owner's first row, and at times a later one; evenly from each source."""
        corpus, by_owner = self._corpus, defaultdict(list)
        for row in rows[np.argsort(self._place[rows], kind="stable")].tolist():
            by_owner[corpus.owner[row]].append(row)
        picked = [own[0] for own in by_owner.values()]
        picked += [
            self._random.choice(own[1:])
            for own in by_owner.values()
            if len(own) > 1 and corpus.named[own[0]] >= 0 and self._random.random() < SAME_DAY
        ]
        shuffled = self._random.permutation(picked)
        sources = np.unique(corpus.source[rows])
        each = -(-most // max(len(sources), 1))
        return [
            row for source in sources for row in shuffled[corpus.source[shuffled] == source][:each]
        ]

    def history(self, row: int) -> History:
        named = self._corpus.named[row]
        return self._owners.history(
            self._corpus.names[named] if named >= 0 else None, self._place[row]
        )

    def query(self, row: int, facts: Facts) -> tuple[Query, list[str]]:
        """A query with some of the row's tags given, and the tags that remain."""
        random, tags = self._random, self._corpus.tags_of(row)
        random.shuffle(tags)
        given = random.choice([count for count in GIVEN if count < len(tags)])
        if random.random() < MISSING:
            facts = Facts(facts.taken, facts.lat, facts.lon)
        if random.random() < MISSING:
            facts = replace(facts, taken=None)
        if random.random() < MISSING:
            facts = replace(facts, lat=None, lon=None)
        is_timed = self._corpus.named[row] >= 0 or np.isfinite(self._corpus.tagged[row])
        return Query(tags[:given], facts, now=self._tagged[row] if is_timed else None), tags[given:]
