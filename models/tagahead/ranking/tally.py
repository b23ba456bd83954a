"""The running sum of the blend for one query, with what is behind it."""

from collections.abc import Sequence

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.ranking import blend
from tagahead.ranking.blend import Network
from tagahead.ranking.candidates import Candidates
from tagahead.signals.base import NO_OPINION, Ask, Evidence, Signal
from tagahead.words.lexicon import Trait

WORTH_SAYING = 0.25
"""A signal's reason is given if it adds this much to the log-odds."""
CONVINCING = 1.0
"""Words back a tag when they add this much."""
MOST_REASONS = 3
_IN_GENERAL = ["suits the other tags", "suits your usual tags", "suits the place"]
"""For a tag that signals raise without a reason of their own."""


class Tally:
    """Every array is by candidate.

    Attributes:
        learned_odds: The sum so far, without what was promised.
        pixels, position, company: The sums of the corrections that go by the picture, by the
            place, and by the crowd's words.
        personal, clock: The sums of those that go by the history, and by the time.
        own: The person has used it.
        stated, promised: A signal names it outright, or promises it a least chance.
        hinted, place: A signal that goes by words, or by the place, gives a reason for it.
        words: Such a reason from words is convincing.
        elsewhere: The person uses it for a subject, place or season that isn't this photo's.
    """

    def __init__(self, ask: Ask, candidates: Candidates) -> None:
        self._candidates, size = candidates, len(candidates.pool)
        self.learned_odds = candidates.common[0]
        self._least = np.full(size, -np.inf, np.float32)
        self._said: list[tuple[Array, Array, Sequence[str]]] = []
        self.pixels, self.position, self.company = np.zeros((3, size), np.float32)
        self.personal, self.clock = np.zeros((2, size), np.float32)
        self.stated, self.promised, self.elsewhere = np.zeros((3, size), bool)
        self.hinted, self.words, self.place = np.zeros((3, size), bool)
        self.own = candidates.pool.spread(ask.own_ids[ask.table.used], 1) > 0

    @property
    def odds(self) -> Floats:
        return np.maximum(self.learned_odds, self._least)

    @property
    def named(self) -> Array:
        """Stated outright, or the person's own: no guess."""
        return self.stated | self.own

    @property
    def odds_of_a_stranger(self) -> Floats:
        return self.learned_odds - self.personal

    @property
    def odds_unseen(self) -> Floats:
        """Without what the picture adds; what it takes away still counts."""
        return self.odds - np.maximum(self.pixels, 0)

    def add(self, signal: Signal, evidence: Evidence, network: Network | None) -> None:
        """A learned signal without a network says nothing."""
        pool, common = self._candidates.pool, self._candidates.common
        columns, causes = evidence.look(pool)
        features = blend.stack(columns, len(pool))
        if not signal.learned:
            correction = blend.stated(self.learned_odds, features[0])
        elif network:
            inputs = blend.inputs(self.learned_odds, common, features, signal.shares)
            correction = network(inputs, len(features) * signal.only_lifts)
        else:
            return
        if not np.isfinite(correction).all():
            raise ValueError("its evidence is not a number")
        correction[causes == NO_OPINION] = 0
        correction[correction < 0] *= evidence.weight
        if signal.basis == "pixels" and not signal.personal:
            # No photo looks like its town, and no set with pixels has positions to teach that.
            correction[self.place & self.promised & (correction < 0)] = 0
        self.learned_odds = self.learned_odds + correction
        weights = np.where(correction > WORTH_SAYING, correction, 0)
        if signal.basis == "pixels":
            self.pixels += correction
            self._least += np.minimum(correction, 0) * (self.own & signal.personal)
        if signal.personal:
            self.personal += correction
        elif signal.basis == "words":
            self.company += correction
        if evidence.promised:
            promised = blend.log_odds(np.maximum(pool.spread(*evidence.promised), 1e-12))
            self.promised |= pool.spread(evidence.promised[0], 1) > 0
            self._least = np.maximum(self._least, promised)
            weights = np.maximum(weights, promised > self.learned_odds - 1)
        if evidence.elsewhere is not None:
            self.elsewhere |= pool.spread(evidence.elsewhere, 1) > 0
        weights[causes < 0] = 0
        if signal.basis == "time":  # "Common at this hour" is no reason for a place.
            self.clock += correction
            weights[self._candidates.flagged(Trait.PLACE)] = 0
        if signal.basis == "place":
            self.position += correction
            self.place |= weights > 0
        elif signal.basis == "words":
            self.hinted |= weights > 0
            self.words |= weights > CONVINCING
            self.stated |= (weights > 0) & (not signal.learned)
        self._said.append((weights, causes, evidence.reasons))

    def reasons(self) -> "Reasons":
        sums = np.stack([self.company, self.personal, self.position])
        is_explained = np.any([weights > 0 for weights, _, _ in self._said], axis=0)
        weights = (sums.max(axis=0) > WORTH_SAYING) & ~is_explained
        general = weights, sums.argmax(axis=0), _IN_GENERAL
        return Reasons(self._candidates.pool.ids, [*self._said, general])


class Reasons:
    """All that a ranking keeps of the tally."""

    def __init__(self, ids: Array, said: list[tuple[Array, Array, Sequence[str]]]) -> None:
        self._ids = ids
        self._weights = np.array([weights for weights, _, _ in said], np.float16).T
        self._causes = np.array([causes for _, causes, _ in said], np.int16).T
        self._phrases = [phrases for _, _, phrases in said]

    def __call__(self, id: int) -> list[str]:
        """The weightiest first."""
        at = self._ids.searchsorted(id)
        if self._ids[at] != id:
            return []
        said = zip(
            self._weights[at].tolist(), self._causes[at].tolist(), self._phrases, strict=True
        )
        reasons = sorted((-weight, phrases[cause]) for weight, cause, phrases in said if weight)
        return [*dict.fromkeys(reason for _, reason in reasons[:MOST_REASONS])]
