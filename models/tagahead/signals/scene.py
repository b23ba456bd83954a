"""Tags that go with the photo's automatic tags: night, indoors, three faces, upright."""

import zlib
from typing import TYPE_CHECKING

import numpy as np

from tagahead import context
from tagahead.arrays import Arrays
from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.signals import associations
from tagahead.signals.associations import Associations
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.signals.picture import PICTURED_SHARE

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

_PLAINLY = {"day": "daytime", "landscape": "nature"}
_FACELESS = "photos with no faces"
"""Most photos are, so it is never given as a reason."""


def _kinds(facts: Facts) -> list[str]:
    """The kinds of photo that this is one of, each as it ends the phrase "common in …"."""
    kinds = [
        f"{_PLAINLY.get(tag, tag)} photos"
        for tag, confidence in facts.auto_tags.items()
        if confidence >= 0.5
    ]
    if facts.faces is not None:
        by_count = (_FACELESS, "photos with one face", "photos with several faces")
        kinds.append(by_count[min(facts.faces, 2)])
    if shape := context.shape(facts):
        kinds.append(shape)
    return kinds


def _keys(kinds: list[str]) -> list[int]:
    return [zlib.crc32(kind.encode()) for kind in kinds]


class Scene(Signal):
    learned = True
    basis = "pixels"
    shares = PICTURED_SHARE, 1
    order = 30

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._in = Associations(pack.part("scene"))

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        pairs = [(row, key) for row in corpus.pictured for key in _keys(_kinds(corpus.facts(row)))]
        rows, keys = np.array(pairs, np.int64).reshape(-1, 2).T
        return associations.fit(corpus, rows, keys, 5000)

    def evidence(self, ask: Ask) -> Evidence | None:
        kinds = _kinds(ask.facts)
        found = zip(kinds, self._in.find(_keys(kinds)), strict=True)
        contexts = {kind: at for kind, at in found if at is not None}
        if not contexts:
            return None

        def look(pool: Pool) -> Look:
            lifts = np.stack([self._in.lift(at, pool, doubt=4) for at in contexts.values()])
            top = lifts.max(axis=0)
            features = [lifts.sum(axis=0), top, lifts.min(axis=0), len(contexts)]
            lifts[[kind == _FACELESS for kind in contexts]] = 0
            return features, np.where(lifts.max(axis=0) > 0.5, lifts.argmax(axis=0), NO_REASON)

        nominees = np.concatenate([self._in.row(at, 60)[0] for at in contexts.values()])
        return Evidence(nominees, look, [f"common in {kind}" for kind in contexts])
