"""What the pixels say: the encoder's zero-shot reading, and what look-alike photos are tagged."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.prototypes import Prototypes, fit
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

LOGIT_SCALE = 100
"""Cosines times this are about the encoder's own logits."""


class Picture(Signal):
    learned = True
    basis = "pixels"
    order = 40

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._read = lru_cache(maxsize=8)(self._read_bytes)

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        return fit(corpus)

    def evidence(self, ask: Ask) -> Evidence | None:
        words, embedding = self.pack.words, ask.facts.embedding
        if embedding is None or words is None:
            return None
        raw, lead, learned, nominees, likeness = self._read(embedding.astype(np.float32).tobytes())
        usual, spread = self.pack.part("words")["usual"], self.pack.part("words")["spread"]
        top_raw, top_lead = raw.max(), lead.max()
        nearest = {ask.id_of(tag): cosine for tag, cosine in ask.facts.nearest.items()}
        described = {
            id: vector
            for key, vector in ask.history.vectors.items()
            if (id := ask.find(key)) is not None and (id >= len(raw) or not words.known[id])
        }
        vectors = np.array(list(described.values())).reshape(-1, len(embedding))
        own_raw = vectors @ embedding * LOGIT_SCALE
        own_lead = own_raw - vectors @ self.pack.part("words")["photo"] * LOGIT_SCALE

        def look(pool: Pool) -> Look:
            own = pool.spread(list(described), 1)
            known = np.maximum(pool.pick(words.known), own)
            fit_raw = np.where(own, pool.spread(list(described), own_raw), pool.pick(raw))
            fit_lead = np.where(own, pool.spread(list(described), own_lead), pool.pick(lead))
            spreads = pool.pick(spread, float(spread.mean()))
            seen = [pool.pick(values) for values in learned]
            features = [
                known,
                known * fit_raw,
                known * fit_lead,
                known * fit_lead / spreads,
                np.where(known, fit_raw - top_raw, -10),
                np.where(known, fit_lead - top_lead, -10),
                known * spreads,
                known * pool.pick(usual),
                *seen,
                pool.spread(list(nearest), np.array(list(nearest.values()))),
                likeness,
            ]
            plain = (known > 0) & (fit_lead > 0.55 * top_lead)
            causes = np.where(seen[1] > np.sqrt(2 * pool.prior), 2, NO_REASON)
            causes[(known > 0) & (fit_lead > spreads)] = 1
            causes[plain] = 0
            return features, causes

        reasons = ["in the picture", "suits the picture", "on photos like this one"]
        return Evidence(np.concatenate([nominees, list(nearest)]).astype(np.intp), look, reasons)

    def _read_bytes(self, data: bytes) -> tuple[Floats, Floats, list[Floats], Array, float]:
        """All that depends on the photo alone, by tag id; kept while its tags change.

        ``raw`` is the zero-shot logit, and ``lead`` how far that is above the tag's usual one.
        """
        embedding = np.frombuffer(data, np.float32)
        assert self.pack.words
        raw = self.pack.words.cosines(embedding) * LOGIT_SCALE
        lead = (raw - self.pack.part("words")["usual"]) * self.pack.words.known
        vocabulary = self.pack.vocabulary
        learned, likeness = Prototypes(self.pack.part("picture"), len(vocabulary)).read(embedding)
        promise = 0.6 * lead + np.log(vocabulary.share + learned[1] ** 2)
        return raw, lead, learned, best(promise, 2000), likeness
