"""Tags that come with the ones given so far: by co-occurrence, by meaning and by spelling."""

from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best
from tagahead.grams import LONGEST
from tagahead.pack import Pack
from tagahead.ranking.traits import FLAGS, STEM
from tagahead.signals import associations
from tagahead.signals.associations import Associations, strongest
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.tags import identity, search_form, words
from tagahead.usage import FOCUS, LENGTH
from tagahead.words.lexicon import Lexicon, Trait

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

MOST_GIVEN = 16
SPELLED_CONTEXTS = 20
SURE_PIECE = 5
DOUBT = 3.0
"""Owners' worth of the overall share that is mixed into each conditional share."""


def _is_one_word(tag: str) -> bool:
    """The letters of a dictionary word tell nothing: there is no ``dent`` in ``dentist``."""
    lexicon, key = Lexicon.load(), identity(tag)
    return Trait.GENERAL in lexicon.traits(key) and len(words(lexicon.spelling(key) or "")) == 1


def _pieces(tag: str) -> list[str]:
    """Its beginnings and ends, cut between words; or anywhere, if its words are not known."""
    if _is_one_word(tag):
        return []
    lexicon, form = Lexicon.load(), search_form(tag)[:LONGEST]
    parts = max(words(tag), words(lexicon.spelling(identity(tag)) or ""), key=len)
    cuts = list(accumulate(len(search_form(part)) for part in parts[:-1]))
    if cuts:
        return [piece for cut in cuts for piece in (form[:cut], form[cut:]) if len(piece) > 2]
    halves = [(form[:cut], form[cut:]) for cut in range(3, len(form) - 2)]
    return [
        piece
        for pair in halves
        for piece, rest in (pair, pair[::-1])
        if len(piece) >= SURE_PIECE or len(rest) > SURE_PIECE
    ]


class Together(Signal):
    learned = True
    order = 50

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._with = Associations(pack.part("together"))

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        rows, tags = corpus.matrix.nonzero()
        return associations.fit(corpus, rows, tags, keep=400)

    def evidence(self, ask: Ask) -> Evidence | None:
        if not ask.tags:
            return None
        tags, given = ask.tags[-MOST_GIVEN:], ask.given[-MOST_GIVEN:]
        contexts = self._with.find(given)
        known = [context for context in contexts if context is not None]
        direct = self._with.mixture((context, self._trust(context)) for context in known)
        hops, hop_weights = self._second_hop(direct, given)
        alike, likeness, alike_to = self._alike(given)
        borrowed = self._through(alike, likeness**8, most=60)
        inside, around = self._parts_and_wholes(ask, tags)
        compounds = ["" if _is_one_word(tag) else tag for tag in tags]
        spelled, cosines, spelled_as = self.pack.grams.all_like(compounds)
        doubts = np.array([1 if at is None else 1 - self._trust(at) for at in contexts]) ** 0.5
        telling = cosines**4 * doubts[spelled_as]
        top = best(telling, SPELLED_CONTEXTS)
        by_spelling = self._through(spelled[top], telling[top], most=100)
        broader = {
            ask.id_of(above): at
            for at, id in enumerate(given)
            for above in Lexicon.load().broader(ask.key_of(id))
        }

        def look(pool: Pool) -> Look:
            found = [self._with.counts(context, pool) for context in contexts]
            counts = np.stack([counts for counts, _ in found])
            owners = np.array([owners for _, owners in found], np.float32)[:, None]
            share = (counts + DOUBT * pool.prior) / (owners + DOUBT)
            lift = np.log(share / pool.prior)
            sure_lift = np.log((counts + 1) / (owners * pool.prior + 1))
            rarity = 1 / np.sqrt(owners + 10) * (owners > 0) + 1e-9
            reverse = counts / (pool.pick(self.pack.vocabulary.owners) + DOUBT)
            source = share.argmax(axis=0)
            everyone = np.arange(len(pool))
            above = pool.spread(list(broader), np.array(list(broader.values())), NO_REASON)
            closeness = pool.spread(alike, likeness)
            features = [
                np.log(share[source, everyone]),
                np.log(share.mean(axis=0)),
                np.log((share * rarity).sum(axis=0) / rarity.sum()),
                np.log1p(counts[source, everyone]),
                np.log1p(owners[source, 0]),
                lift.mean(axis=0),
                lift.min(axis=0),
                sure_lift.max(axis=0),
                sure_lift.sum(axis=0) / len(given) ** 0.5,
                np.sqrt(reverse.max(axis=0)),
                np.sqrt(reverse.mean(axis=0)),
                np.minimum(counts, 1).mean(axis=0),
                np.log(pool.total(*hops) / pool.prior + 0.1),
                np.log(pool.total(*borrowed) / pool.prior + 0.1),
                closeness,
                np.isin(stems.take(pool.ids, mode="clip"), given_stems) & (pool.ids < len(stems)),
                pool.spread(list(inside), 1),
                pool.spread(around, 1),
                above >= 0,
                np.log1p(owners.max()),
                np.log1p(owners.min()),
                hop_weights,
                pool.pick(topical),
                *manner,
                pool.highest(spelled, cosines),
                pool.total(spelled, cosines) / len(tags),
                np.log((shares := pool.total(*by_spelling)) / pool.prior + 0.1),
                np.sqrt(shares),
                np.log(telling.sum() + 0.01),
                pool.pick(meant),
            ]
            often = (lift[source, everyone] > 0.7) & (counts[source, everyone] > 1)
            near = pool.spread(alike, alike_to + 2 * len(tags), NO_REASON)
            # Names of towns read alike, wherever the towns are.
            near[table[pool.ids.clip(max=len(table) - 1), FLAGS] & Trait.PLACE.value > 0] = (
                NO_REASON
            )
            part_of = pool.spread(list(inside), np.array(list(inside.values())), NO_REASON)
            near = np.where(part_of >= 0, part_of + 3 * len(tags), near)
            causes = np.where(often, source, np.where(above >= 0, above + len(tags), near))
            return features, causes

        manner = self.pack.usage.of(np.array(given), ask.now)[[LENGTH, FOCUS]].mean(axis=1)
        topical = self.pack.topics.cosines(given)
        meant = self.pack.meanings.cosines(given, doubts)
        table = self.pack.part("traits")["table"]
        stems = table[:, STEM]
        given_stems = stems[[id for id in given if id < len(stems)]]
        nominees: list[Array | list[int]] = [
            strongest(*direct, 900)[0],
            list(broader),
            list(inside),
            alike[::-1],
            around,
        ]
        nominees += [strongest(*hops, 300)[0], strongest(*borrowed, 100)[0]]
        nominees += [spelled[top], strongest(*by_spelling, 150)[0]]
        phrases = ("often with {}", "broader than {}", "close to {}", "part of {}")
        reasons = [phrase.format(tag) for phrase in phrases for tag in tags]
        return Evidence(np.concatenate(nominees).astype(np.intp), look, reasons)

    def _trust(self, context: int) -> float:
        return float(self._with.owners[context] / (self._with.owners[context] + DOUBT))

    def _second_hop(
        self, direct: tuple[Array, Array], given: list[int]
    ) -> tuple[tuple[Array, Array], float]:
        """What comes with the tags that are most particular to the given ones."""
        ids, shares = direct
        telling = shares * np.log1p(shares / self.pack.vocabulary.share[ids]) ** 2
        telling[np.isin(ids, given)] = 0
        ids, weights = strongest(ids, telling, 16)
        return self._through(ids, weights, most=150), float(np.log1p(weights.sum()))

    def _through(self, ids: Array, weights: Array, most: int) -> tuple[Array, Array]:
        shares = weights / (weights.sum() + 1e-9)
        pairs = zip(self._with.find(ids), shares.tolist(), strict=True)
        return self._with.mixture(
            (
                (context, share * self._trust(context))
                for context, share in pairs
                if context is not None
            ),
            most,
        )

    def _alike(self, given: list[int]) -> tuple[Array, Array, Array]:
        """Tags of like meaning, the least alike first: ids, cosines, and which given tag."""
        part, size = self.pack.part("alike"), len(self.pack.vocabulary)
        places = np.array([at for at, id in enumerate(given) if part and id < size], np.intp)
        if not len(places):
            return places, np.zeros(0, np.float32), places
        rows = np.array(given)[places]
        ids, likeness = part["ids"][rows].ravel(), part["cosines"][rows].ravel() / np.float32(255)
        order = np.argsort(likeness)[-48:]
        order = order[likeness[order] > 0]
        return ids[order], likeness[order], places[order // part["ids"].shape[1]]

    def _parts_and_wholes(self, ask: Ask, tags: list[str]) -> tuple[dict[int, int], list[int]]:
        """Tags spelled inside a given one (``gate``), with which, and those that spell one."""
        inside, around = dict[int, int](), list[int]()
        for at, tag in enumerate(tags):
            inside |= {id: at for piece in _pieces(tag) if (id := ask.find(piece)) is not None}
            if len(form := search_form(tag)[:LONGEST]) > 3:
                around += np.sort(self.pack.completer.typed(form)[0])[:30].tolist()
        return inside, around
