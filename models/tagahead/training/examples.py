"""What the blend's networks are fitted on: a sample of the candidates of each case."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tagahead.arrays import Array
from tagahead.ranking import blend, review
from tagahead.ranking.candidates import Candidates
from tagahead.signals.base import NO_OPINION, Ask
from tagahead.training.cases import Case
from tagahead.vocabulary import UNSEEN

NEGATIVES = 70
ALWAYS_SAMPLED = 0.06
"""The review sees every candidate with this chance, and the others in proportion."""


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

    def add(self, case: Case, random: np.random.Generator) -> None:
        ranker, judged = case.ranker, case.judged
        ask = Ask(case.query, case.history, ranker.pack)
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
        is_wanted[ask.known(case.wanted)] = True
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


def for_review(case: Case, random: np.random.Generator) -> tuple[Array, ...]:
    """For a sample of the candidates: the review's inputs, the odds, which are wanted, weights."""
    ask = Ask(case.query, case.history, case.ranker.pack)
    candidates, tally = case.ranker.weigh(ask, case.ranker.gather(ask))
    pool, inputs = candidates.pool, review.inputs(ask, candidates, tally)
    fair = (pool.pick(case.judged, rest=1) > 0) & ~candidates.standing_in
    fair &= pool.spread(ask.given, 1) == 0
    wanted = pool.spread(ask.known(case.wanted), 1) > 0
    chance = np.where(wanted, 1, (blend.chance(tally.learned_odds) / ALWAYS_SAMPLED).clip(0.004, 1))
    sample = fair & (random.random(len(pool)) < chance)
    weights = (1 / chance[sample]).astype(np.float32)
    return inputs[:, sample], tally.learned_odds[sample], wanted[sample], weights
