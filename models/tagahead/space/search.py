"""Search of untagged photos by a word, several words or a phrase."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.errors import BadInput
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.space.index import PhotoIndex, Rows
from tagahead.space.relevance import Relevance, fit_of, refined
from tagahead.tags import identity, spelling, unique

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

Embed = Callable[[list[str]], Floats]

SHORTLIST = 400
"""This many photos along a search's direction get its full score."""
LONGEST_TAG = 4
FILLERS = frozenset(["a", "an", "and", "at", "by", "in", "of", "on", "the", "with", "&"])
_NEGATIONS = frozenset(["no", "not", "without", "except"])


def fit(corpus: "Corpus") -> Arrays:
    """The pack's part "search"."""
    from tagahead.space import learning

    return learning.fit(corpus)


@dataclass
class Term:
    """A text that photos must answer to; ``row`` is its place among the learned tags, if any."""

    text: str
    row: int | None
    weight: float = 1


@dataclass
class Search:
    """
    Attributes:
        directions: Shape (terms, 768), in standard deviations from ``mean``, the usual photo.
        refine: From photos and their fits along the directions to better fits.
        tags: The learned tags found in the text.
        trust: The lowest of their average precisions on held-out training photos.
        note: ``trust`` in a sentence.
    """

    directions: Floats
    weights: Floats
    mean: Floats
    refine: Callable[[Floats, Floats], Floats] | None
    tags: list[str]
    trust: float | None
    note: str

    def rank(
        self, index: PhotoIndex, count: int, among: Array | None = None
    ) -> tuple[Rows, Floats]:
        """The best rows, of all or of ``among``, and their scores.

        A score is about how many standard deviations the photo stands above the usual one.
        """
        is_plain = len(self.weights) == 1 and not self.refine
        most = count if is_plain else max(count, SHORTLIST)
        rows, along = index.nearest(self.weights @ self.directions, most, among, sure=count)
        if is_plain or not len(rows):
            return rows, fit_of(along - self.directions[0] @ self.mean)
        photos = index.at(rows)
        fits = fit_of(np.vecdot(photos[:, None], self.directions) - self.directions @ self.mean)
        scores = self._combined(fits)
        if self.refine:
            head, tail = scores[:SHORTLIST], scores[SHORTLIST:]
            head[:] = self._combined(self.refine(photos[:SHORTLIST], fits[:SHORTLIST]))
            tail *= head.min() / tail.max(initial=head.min())
        order = np.argsort(-scores, kind="stable")[:count]
        return rows[order], scores[order]

    def _combined(self, fits: Floats) -> Floats:
        """A geometric mean, so that a photo must answer to every term."""
        return np.exp(np.log(fits.clip(1e-30)) @ self.weights)


class Searcher:
    """Works under any pack. ``embed`` is called only for texts that the pack has no vector for."""

    def __init__(self, pack: Pack):
        self._pack, self._part = pack, pack.part("search")
        self._model = Relevance(pack)
        self._rows = self._model.rows

    def parse(self, text: str, embed: Embed) -> Search:
        return self.parse_all([text], embed)[0]

    def parse_all(self, texts: Sequence[str], embed: Embed) -> list[Search]:
        """With one call of ``embed`` at most."""
        parsed = list(map(self._terms, texts))
        unlearned = {term.text for terms in parsed for term in terms if term.row is None}
        vectors = {text: self._vector(text) for text in sorted(unlearned)}
        if missing := [text for text, vector in vectors.items() if vector is None]:
            vectors |= zip(missing, embed(missing), strict=True)
        return [self._search(terms, vectors) for terms in parsed]

    def _terms(self, text: str) -> list[Term]:
        """Commas part the terms. A phrase is a term, and so is each learned tag within it."""
        if not spelling(text):
            raise BadInput("a search needs a word")
        terms = []
        for part in unique(text.split(",")) or [text]:
            terms.append(Term(part, self._rows.get(identity(part))))
            words = part.casefold().split()
            if identity(part) in self._pack.vocabulary.index or _NEGATIONS.intersection(words):
                continue
            inner = list(self._split(words))
            learned = [term for term in inner if term.row is not None]
            # Only the phrase speaks for its other words, so it gains weight with each.
            terms[-1].weight += 2 * (len(inner) - len(learned)) * bool(learned)
            terms += learned
        return terms

    def _split(self, words: list[str]) -> Iterator[Term]:
        """From the left, the longest run of words that is a tag, or else one word."""
        while words:
            runs = (" ".join(words[:length]) for length in range(LONGEST_TAG, 1, -1))
            run = next((r for r in runs if identity(r) in self._pack.vocabulary.index), words[0])
            words = words[run.count(" ") + 1 :]
            if run not in FILLERS:
                yield Term(run, self._rows.get(identity(run)))

    def _vector(self, text: str) -> Floats | None:
        id, words = self._pack.vocabulary.index.get(identity(text)), self._pack.words
        return words.rows([id])[0] if words and id is not None and words.known[id] else None

    def _search(self, terms: list[Term], vectors: dict[str, Floats | None]) -> Search:
        sought = [
            self._model.unlearned(identity(term.text), np.asarray(vectors[term.text]))
            if term.row is None
            else self._model.learned(term.row)
            for term in terms
        ]
        directions = np.array([each.direction for each in sought], np.float32)
        weights = np.array([term.weight for term in terms], np.float32)
        weights /= weights.sum()
        refine = partial(refined, sought) if any(each.refiner for each in sought) else None
        rows = np.array([term.row for term in terms if term.row is not None], np.intp)
        if not len(rows):
            usual = self._pack.part("usual").get("photo", np.zeros_like(directions[0]))
            note = "Matched by meaning: the pack has too few tagged examples to say how well."
            if any(_NEGATIONS.intersection(term.text.casefold().split()) for term in terms):
                note = "Matched by meaning, which often overlooks a word like “no” or “without”."
            return Search(directions, weights, usual, refine, [], None, note)
        tags = [self._pack.vocabulary.tags[id] for id in self._part["ids"][rows]]
        return Search(directions, weights, self._part["mean"], refine, tags, *self._trust(rows))

    def _trust(self, rows: Array) -> tuple[float | None, str]:
        """A search is as sure as its weakest tag."""
        row = rows[np.argmin(self._part["precision"][rows])]
        tag = self._pack.vocabulary.tags[self._part["ids"][row]]
        photos, precision = self._part["photos"][row], float(self._part["precision"][row])
        examples = f"{photos:,} tagged photo{'s' * int(photos != 1)}"
        if np.isnan(precision):
            return None, f"“{tag}” leans on its meaning: {examples} can't say how well it works."
        level = "High" if precision >= 0.5 else "Medium" if precision >= 0.2 else "Low"
        return precision, (
            f"{level} trust: “{tag}” was learned from {examples}, "
            f"and its average precision in training was {precision:.2f}."
        )
