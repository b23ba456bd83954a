"""What the pixels say: the encoder's zero-shot reading, and what look-alike photos are tagged."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagahead.arrays import Array, Arrays, best, log_total, unit
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.prototypes import Prototypes, fit
from tagahead.signals.base import NO_OPINION, NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.tagger import FLOOR, Tagger

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

LOGIT_SCALE = 100
"""Cosines times this are about the encoder's own logits."""
PICTURED_SHARE = 5e-4
"""Sets of photos keep only their common tags, so they can't teach how often a rare one is meant.
Left to guess, the blend would put "blue grama" before "grass"."""
GOOD_RAW, GOOD_LEAD = 10.0, 7.0
"""Some word fits any photo this well, also where a small vocabulary lacks it."""
USUAL_LIKENESS = 0.65
"""The cosine with the nearest of a pack's photos, for a pack that has none."""
PLAIN = 0.55
"""A tag is "in the picture" from this share of the best tag's lead."""
RIVALRY = 0.8
"""The temperature of the softmax in which tags vie for the photo."""
FEW_PHOTOS = 150
STARTER_RIVALS = 13.5
"""The usual log of that softmax's sum over the starter pack's words."""
TWINS = (0.85, 0.97), (0, 0.6)
"""Between these cosines with a tagged photo, the least chance of its tags rises so far."""


def promised_by_twins(
    ids: Array, shares: Array, cosine: float, least: Array | float = 0
) -> tuple[Array, Array]:
    """The least chances of the tags of nearly the same photo, which training seldom meets."""
    chances = np.maximum(shares * np.interp(cosine, *TWINS), least)
    return ids[chances > 0.02], chances[chances > 0.02]


class _Reading(NamedTuple):
    """All that depends on the photo alone; kept while its tags change. Arrays are by tag id.

    Attributes:
        raw, lead: The zero-shot logit, and how far that is above the tag's usual one.
        shift: What the tagger's shared matrix adds to that logit.
        learned, likeness: From the prototypes.
        fitted: From the tagger.
        nominees: The ids of the best tags.
    """

    raw: Floats
    lead: Floats
    shift: Floats
    learned: list[Floats]
    likeness: float
    fitted: Floats
    nominees: Array


class Picture(Signal):
    learned = True
    basis = "pixels"
    shares = PICTURED_SHARE, 1.0
    order = 40

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        # A pack with few photos has the starter pack's network, which expects as many rival words
        # as that pack has, and no common tag without photos.
        self._least_rivals = RIVALRY * (GOOD_RAW + GOOD_LEAD + 4) / 2
        if len(pack.part("picture").get("sizes", ())) < FEW_PHOTOS:
            self._least_rivals = STARTER_RIVALS
        if not pack.part("picture"):
            self.shares = PICTURED_SHARE, 4 * PICTURED_SHARE
        self._tagger = Tagger(pack.part("tagger"), len(pack.vocabulary))
        self._read = lru_cache(maxsize=8)(self._read_bytes)

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        return fit(corpus)

    def evidence(self, ask: Ask) -> Evidence | None:
        words, embedding = self.pack.words, ask.facts.embedding
        if embedding is None or words is None:
            return None
        embedding = self._evened(embedding)
        raw, lead, shift, learned, likeness, fitted, nominees = self._read(embedding.tobytes())
        usual, spread = self.pack.part("words")["usual"], self.pack.part("words")["spread"]
        top_raw, top_lead = max(raw.max(), GOOD_RAW), max(lead.max(), GOOD_LEAD)
        logits = np.append(RIVALRY * (raw + lead)[words.known] / 2, self._least_rivals)
        rivals = log_total(logits).item()
        nearest = {ask.id_of(tag): cosine for tag, cosine in ask.facts.nearest.items()}
        described = {
            id: vector
            for key, vector in ask.history.vectors.items()
            if (id := ask.find(key)) is not None and (id >= len(raw) or not words.known[id])
        }
        vectors = np.array(list(described.values())).reshape(-1, len(embedding))
        own_raw = vectors @ embedding * LOGIT_SCALE
        own_lead = own_raw - vectors @ self.pack.part("usual")["photo"] * LOGIT_SCALE

        paired, lifts = self._tagger.beside(ask.given)
        expected = [fitted[id] for id in ask.given if id < len(fitted) and fitted[id]]
        average = float(usual[words.known].mean())

        def look(pool: Pool) -> Look:
            # A stand-in is an average word. A person's own word may be a name, so it counts
            # only where it fits.
            own = pool.spread(list(described), own_lead > PLAIN * top_lead)
            known = np.maximum(pool.pick(words.known), own) + (pool.ids >= ask.size)
            fit_raw = np.where(own, pool.spread(list(described), own_raw), pool.pick(raw, average))
            fit_lead = np.where(own, pool.spread(list(described), own_lead), pool.pick(lead))
            spreads = pool.pick(spread, float(spread.mean()))
            share = np.where(known, RIVALRY * (fit_raw + fit_lead) / 2 - rivals, -12).clip(-12, 0)
            seen = [pool.pick(values) for values in learned]
            features = [
                known,
                known * fit_raw,
                known * fit_lead,
                known * fit_lead / spreads,
                np.where(known, fit_raw - top_raw, -10),
                np.where(known, fit_lead - top_lead, -10),
                known * spreads,
                known * (fit_raw - fit_lead),
                share,
                np.exp(share / 2),
                *seen,
                pool.spread(list(nearest), np.array(list(nearest.values()))),
                likeness or USUAL_LIKENESS,
                (logs := pool.pick(fitted)),
                np.exp((logs - FLOOR) / 2),
                pool.total(paired, lifts),
                pool.total(paired, np.abs(lifts)),
                float(np.mean(expected)) if expected else 0,
                pool.pick(shift),
            ]
            plain = (known > 0) & (fit_lead > PLAIN * top_lead)
            causes = np.where(seen[1] > np.sqrt(2 * pool.prior), 2, NO_REASON)
            causes[(known > 0) & (fit_lead > spreads)] = 1
            causes[plain] = 0
            causes[(known == 0) & (seen[-1] == 0)] = NO_OPINION
            return features, causes

        reasons = ["in the picture", "suits the picture", "on photos like this one"]
        promised = promised_by_twins(nominees, learned[2][nominees] ** 2, likeness)
        spoken_for = np.concatenate([nominees, list(nearest)]).astype(np.intp)
        return Evidence(spoken_for, look, reasons, promised)

    def _evened(self, embedding: Floats) -> Floats:
        """As if the photo were as sharp as the pack's usual one, which may be a thumbnail.

        Resolution moves an embedding half as far as its subject does, along a few directions.
        """
        part = self.pack.part("usual")
        return unit(embedding - part["sharpness"] @ (embedding - part["photo"]) @ part["sharpness"])

    def _read_bytes(self, data: bytes) -> _Reading:
        embedding, words = np.frombuffer(data, np.float32), self.pack.words
        assert words
        raw = words.cosines(embedding) * LOGIT_SCALE
        lead = (raw - self.pack.part("words")["usual"]) * words.known
        shift = words.leads(self._tagger.shift(embedding))
        vocabulary = self.pack.vocabulary
        learned, likeness = Prototypes(self.pack.part("picture"), len(vocabulary)).read(embedding)
        promise = 0.6 * lead + np.log(vocabulary.share + learned[1] ** 2)
        fitted = self._tagger.read(embedding)
        return _Reading(raw, lead, shift, learned, likeness, fitted, best(promise, 2000))
