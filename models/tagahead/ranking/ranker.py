"""Asks every signal about a query, blends what they say, and keeps the reasons."""

import logging
from collections.abc import Callable, Collection
from datetime import datetime
from functools import cached_property
from typing import Literal

import numpy as np

from tagahead import plugins
from tagahead.arrays import Array, best
from tagahead.completion import Completer, ways_in
from tagahead.facts import Facts, Floats
from tagahead.history import Entry, History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking import blend, manners
from tagahead.ranking.candidates import GROUP_OF_FACET, STAND_IN_SHARES, Candidates
from tagahead.ranking.ranking import Description, Ranking
from tagahead.ranking.traits import FACET, Traits
from tagahead.signals.base import Ask, Evidence, Signal
from tagahead.words.facets import GROUPS

Method = Literal["default", "paper"]
log = logging.getLogger(__name__)

POPULAR = 300
"""This many of the commonest tags are candidates in every query."""
WORTH_SAYING = 0.25
"""A signal's reason is given if it adds this much to the log-odds."""


def load_signals(pack: Pack) -> dict[str, Signal]:
    signals: dict[str, Signal] = plugins.load("signals", lambda kind: kind(pack))
    return dict(sorted(signals.items(), key=lambda item: (item[1].order, item[0])))


class Ranker:
    """``without`` names signals to leave out."""

    def __init__(
        self, pack: Pack, method: Method = "default", without: Collection[str] = ()
    ) -> None:
        self.pack, self.traits = pack, Traits(pack)
        self._networks = blend.from_arrays(pack.part("blend"))
        self._paper = None
        if method == "paper":
            from tagahead.papers.cooccurrence import PaperMethod

            self._paper = PaperMethod(pack)
        self.signals = {name: s for name, s in load_signals(pack).items() if name not in without}
        self.popular = best(pack.vocabulary.share, POPULAR)

    def warm(self) -> None:
        """Reads all that a query can need, so that none waits for the disk."""
        embedding = np.full(768, 768**-0.5, np.float32)
        facts = Facts(datetime.now(), 0.0, 0.0, embedding=embedding, faces=0)
        history = History([Entry("", ["a word of one's own"], 0, embedding=embedding)])
        self.rank(Query(self.pack.vocabulary.tags[:1], facts), history).top("word", 1)

    def gather(self, ask: Ask) -> dict[str, Evidence]:
        found = {}
        for name, signal in self.signals.items():
            with plugins.guarded(name, signal):
                if evidence := signal.evidence(ask):
                    found[name] = evidence
        return found

    def rank(self, query: Query, history: History | None = None) -> Ranking:
        ask = Ask(query, history or History(), self.pack)
        given = self.traits.of(ask, np.array(ask.given, np.intp))
        if self._paper:
            return self._by_paper(ask, given, self._paper.scores(query))
        evidence = self.gather(ask)
        nominated = np.zeros(ask.size, bool)
        aliased = [ask.id_of(tag) for tag in ask.history.aliases.values()]
        for nominees in (self.popular, aliased, *(each.nominees for each in evidence.values())):
            nominated[nominees] = True
        ids = np.flatnonzero(nominated)
        candidates = Candidates(ask, ids, self.traits, stand_ins=True)
        odds, backing, reasons = self._blend(ask, candidates, evidence)
        chance, unprompted = manners.judge(ask, candidates, given, odds, backing)

        chances, offered = np.zeros((2, ask.size), np.float32)
        rest = np.minimum(chance[len(ids) :] / STAND_IN_SHARES, 1)
        chances[: len(ask.vocabulary)] = self._mentionable * rest[self._stand_in]
        chances[ids], offered[ids] = chance[: len(ids)], unprompted[: len(ids)]
        manners.apply_wishes(ask, chances, offered)
        order, scores = manners.shortlist(
            ask, candidates, given, offered[ids], backing, self.pack.part("alike")
        )
        shortlist = list(zip(ids[order].tolist(), scores.tolist(), strict=True))
        return self._ranking(ask, given, chances.copy(), shortlist, reasons)

    def _blend(
        self, ask: Ask, candidates: Candidates, evidence: dict[str, Evidence]
    ) -> tuple[Floats, manners.Backing, Callable[[int], list[str]]]:
        pool = candidates.pool
        odds = candidates.common[0]
        backing = manners.Backing.of(pool.spread(ask.own_ids[ask.table.used], 1) > 0)
        weights, causes, phrases = [], [], []
        for name, found in evidence.items():
            signal = self.signals[name]
            with plugins.guarded(name, signal):
                columns, cause = found.look(pool)
                features = blend.stack(columns, len(pool))
                if not signal.learned:
                    correction = blend.stated(odds, features[0])
                elif network := self._networks.get(name):
                    correction = network(
                        blend.inputs(odds, candidates.common, features, signal.least_share)
                    )
                else:
                    continue
                if not np.isfinite(correction).all():
                    raise ValueError("its evidence is not a number")
                odds = odds + correction
                weight = np.where((cause >= 0) & (correction > WORTH_SAYING), correction, 0)
                backing.add(signal, correction, weight)
                weights.append(weight)
                causes.append(cause)
                phrases.append(found.reasons)
        ids = pool.ids.astype(np.int32)
        weighed, caused = np.array(weights, np.float16).T, np.array(causes, np.int16).T

        def reasons(id: int) -> list[str]:
            at = ids.searchsorted(id)
            if not phrases or ids[at] != id:
                return []
            said = sorted(zip(weighed[at].tolist(), caused[at].tolist(), phrases, strict=True))
            return [*dict.fromkeys(texts[cause] for weight, cause, texts in said[:-4:-1] if weight)]

        return odds, backing, reasons

    def _by_paper(self, ask: Ask, given: Array, scores: Array) -> Ranking:
        """The first paper's scores as they are, with popularity to break ties."""
        chances = np.zeros(ask.size, np.float32)
        chances[: len(scores)] = scores / max(scores.max(), 1e-9) + 1e-4 * ask.vocabulary.share
        chances[ask.given] = 0
        top = [id for id in best(chances, 1000).tolist() if chances[id]]
        shortlist = [(id, min(float(chances[id]), 1.0)) for id in top]
        return self._ranking(ask, given, chances, shortlist, lambda id: ["by the paper's score"])

    def _ranking(
        self,
        ask: Ask,
        given: Array,
        chances: Floats,
        shortlist: list[tuple[int, float]],
        reasons: Callable[[int], list[str]],
    ) -> Ranking:
        completers: list[tuple[Completer, Array | None]] = [(self.pack.completer, None)]
        if len(ask.own_ids):
            completers.append((ask.history.completer(), ask.own_ids))
        if ask.added:
            added = enumerate(ask.added, ask.first_added)
            completers.append(
                (Completer.of((*w, id) for id, tag in added for w in ways_in(tag)), None)
            )

        def describe(id: int) -> Description:
            return ask.spelling_of(id), self.traits.group(ask, id), reasons(id)

        present = {GROUPS[group] for group in GROUP_OF_FACET[given[FACET]]}
        lacking = [group for group in GROUPS if group not in present]
        ask.forget_table()
        return Ranking(chances, shortlist, completers, describe, lacking)

    @cached_property
    def _stand_in(self) -> Array:
        return STAND_IN_SHARES[:-1].searchsorted(self.pack.vocabulary.share)

    @cached_property
    def _mentionable(self) -> Floats:
        return self.pack.vocabulary.share * manners.mentionable(self.pack.part("traits")["table"].T)
