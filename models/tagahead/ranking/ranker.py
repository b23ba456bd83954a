"""Asks every signal about a query, blends what they say, and keeps the reasons."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Literal

import numpy as np

from tagahead import plugins
from tagahead.arrays import Array, best
from tagahead.completion import Completer, ways_in
from tagahead.errors import BadInput
from tagahead.facts import Facts, Floats
from tagahead.history import Entry, History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking import blend, manners, review, wishes
from tagahead.ranking.candidates import GROUP_OF_FACET, STAND_IN_SHARES, Candidates
from tagahead.ranking.plain import Plain
from tagahead.ranking.ranking import Description, Ranking
from tagahead.ranking.shortlist import shortlist
from tagahead.ranking.spare import Spare
from tagahead.ranking.tally import Tally
from tagahead.ranking.traits import FACET, Traits
from tagahead.signals.base import Ask, Evidence, Signal
from tagahead.words.facets import GROUPS

Method = Literal["default", "paper"]

POPULAR = 300
"""This many of the commonest tags are candidates in every query."""


def load_signals(pack: Pack) -> dict[str, Signal]:
    signals: dict[str, Signal] = plugins.load("signals", lambda kind: kind(pack))
    return dict(sorted(signals.items(), key=lambda item: (item[1].order, item[0])))


class Ranker:
    """``without`` names signals to leave out or, for the paper's method, content and context."""

    def __init__(
        self, pack: Pack, method: Method = "default", without: Collection[str] = ()
    ) -> None:
        self.pack, self.traits = pack, Traits(pack)
        self.networks = blend.from_arrays(pack.part("blend"))
        self._paper = None
        if method == "paper":
            from tagahead.papers.cooccurrence import PaperMethod

            self._paper = PaperMethod(pack, "content" not in without, "context" not in without)
        signals = load_signals(pack)
        choices = ("content", "context") if self._paper else tuple(signals)
        if unknown := [name for name in without if name not in choices]:
            raise BadInput(f"{unknown[0]} can't be left out; choose from {', '.join(choices)}")
        self.signals = {name: s for name, s in signals.items() if name not in without}
        self._plain, self._spare = Plain(pack), Spare(pack, lambda p: Ranker(p, without=without))
        self.popular = best(pack.vocabulary.share, POPULAR)

    def warm(self) -> None:
        """Reads all that a query can need, so that none waits for the disk."""
        embedding = np.full(768, 768**-0.5, np.float32)
        facts = Facts(datetime.now(), 0.0, 0.0, embedding=embedding, faces=0)
        history = History([Entry("", ["a word of one's own"], 0, embedding=embedding)])
        ranking = self.rank(Query(self.pack.vocabulary.tags[:1], facts), history)
        for prefix in ("", "qzxq"):
            ranking.top(prefix, 1)

    def gather(self, ask: Ask) -> dict[str, Evidence]:
        found = {}
        for name, signal in self.signals.items():
            with plugins.guarded(name, signal):
                if evidence := signal.evidence(ask):
                    found[name] = evidence
        return found

    def weigh(self, ask: Ask, evidence: dict[str, Evidence]) -> tuple[Candidates, Tally]:
        """Every tag that a signal speaks for, and the sum of the learned signals on each."""
        nominated = np.zeros(ask.size, bool)
        aliased = np.array([ask.id_of(tag) for tag in ask.history.aliases.values()], np.intp)
        for nominees in (self.popular, aliased, *(each.nominees for each in evidence.values())):
            nominated[nominees] = True
        candidates = Candidates(ask, np.flatnonzero(nominated), self.traits, stand_ins=True)
        tally = Tally(ask, candidates)
        self._add(tally, evidence, learned=True)
        return candidates, tally

    def _add(self, tally: Tally, evidence: dict[str, Evidence], learned: bool) -> None:
        for name, found in evidence.items():
            if (signal := self.signals[name]).learned == learned:
                with plugins.guarded(name, signal):
                    tally.add(signal, found, self.networks.get(name))

    def rank(self, query: Query, history: History | None = None) -> Ranking:
        ask = Ask(query, history or History(), self.pack)
        given = self.traits.of(ask, np.array(ask.given, np.intp))
        if self._paper:
            return self._by_paper(ask, given, self._paper.scores(query))
        evidence = self.gather(ask)
        candidates, tally = self.weigh(ask, evidence)
        if network := self.networks.get(review.NAME):
            tally.learned_odds = tally.learned_odds + network(review.inputs(ask, candidates, tally))
        self._add(tally, evidence, learned=False)
        ids = candidates.pool.ids[~candidates.standing_in]
        chance, unprompted = manners.judge(ask, candidates, given, tally)

        chances, offered = np.zeros((2, ask.size), np.float32)
        rest = np.minimum(chance[len(ids) :] / STAND_IN_SHARES, 1)
        chances[: len(ask.vocabulary)] = self._plain.chances * rest[self._plain.stand_in]
        chances[ids], offered[ids] = chance[: len(ids)], unprompted[: len(ids)]
        unwanted = wishes.apply(ask, chances, offered)
        order, scores = shortlist(
            ask, candidates, given, offered[ids], tally, self.pack.part("alike")
        )
        pairs = zip(ids[order].tolist(), scores.tolist(), strict=True)
        listed = [pair for pair in pairs if pair[0] not in unwanted]
        ranking = self._ranking(ask, given, chances.copy(), listed, tally.reasons(), ids)
        return ranking.extended(spare) if (spare := self._spare.rank(ask)) else ranking

    def _by_paper(self, ask: Ask, given: Array, scores: Array) -> Ranking:
        """The first paper's scores as they are, with popularity to break ties."""
        chances = np.zeros(ask.size, np.float32)
        chances[: len(scores)] = scores / max(scores.max(), 1e-9) + 1e-4 * ask.vocabulary.share
        chances[ask.given] = 0
        top = [id for id in best(chances, 1000).tolist() if chances[id]]
        listed = [(id, min(float(chances[id]), 1.0)) for id in top]
        every = np.arange(ask.size)
        return self._ranking(
            ask, given, chances, listed, lambda id: ["by the paper's score"], every
        )

    def _ranking(
        self,
        ask: Ask,
        given: Array,
        chances: Floats,
        listed: list[tuple[int, float]],
        reasons: Callable[[int], list[str]],
        explained: Array,
    ) -> Ranking:
        """Only the ids in ``explained`` can have ``reasons``."""
        completers: list[tuple[Completer, Array | None]] = [(self.pack.completer, None)]
        if len(ask.own_ids):
            completers.append((ask.history.completer(), ask.own_ids))
        if ask.added:
            added = enumerate(ask.added, ask.first_added)
            completers.append(
                (Completer.of((*w, id) for id, tag in added for w in ways_in(tag)), None)
            )

        special = np.zeros(ask.size, bool)
        special[len(ask.vocabulary) :] = special[explained] = True
        special[ask.own_ids] = special[list(ask.groups)] = True
        marks, plainly = special.tobytes(), self._plain.describe

        def describe(id: int) -> Description:
            if not marks[id]:  # Most completions are tags of the pack that no signal spoke for.
                return plainly(id)
            return ask.spelling_of(id), self.traits.group(ask, id), reasons(id)

        present = {GROUPS[group] for group in GROUP_OF_FACET[given[FACET]]}
        lacking = [group for group in GROUPS if group not in present]
        ask.forget_table()
        return Ranking(chances, listed, completers, describe, lacking)
