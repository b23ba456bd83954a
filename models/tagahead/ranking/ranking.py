"""A ranking is made once for a query, and then answers each key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from tagahead.arrays import Array
from tagahead.completion import SHORTEST_TYPO, Completer
from tagahead.facts import Floats
from tagahead.query import Suggestion
from tagahead.tags import search_form

Description = tuple[str, str, list[str]]
"""Spelling, facet group and reasons."""

NEW_WORD = [0.05 / 9**letters for letters in range(6)]
"""By the number of letters typed: the weight of the tag being one that nobody knows yet."""
WEAKEST_CORRECTION = 0.005
_EXACT_ENOUGH, _LIKELY_ENOUGH = 5, 5e-5
"""With this many matches, one of them this likely, the letters are taken to hold no typo."""


@dataclass
class Ranking:
    """
    Attributes:
        chances: By id; 0 for a tag that must not be offered.
        shortlist: Ids and chances of what is offered before a key, best first.
        completers: Each with the array that turns its ids into the query's, or None.
        lacking: The facet groups in which the photo has no tag yet.
    """

    chances: Floats
    shortlist: list[tuple[int, float]]
    completers: list[tuple[Completer, Array | None]]
    describe: Callable[[int], Description]
    lacking: list[str]
    _described: dict[int, Description] = field(default_factory=dict)

    def top(self, prefix: str, limit: int) -> list[Suggestion]:
        form = search_form(prefix) if prefix.strip("# ") else ""
        found = self._complete(form, limit) if form else self.shortlist[:limit]
        known, plain = self._described, ["fits what you typed" if form else "a popular tag"]
        suggestions = []
        for id, chance in found:
            if (described := known.get(id)) is None:
                described = known[id] = self.describe(id)
            tag, facet, reasons = described
            score = int(chance * 1e4 + 0.5) / 1e4  # ``round`` takes five times as long.
            suggestions.append(Suggestion(tag, score, facet, reasons or plain))
        return suggestions

    def extended(self, other: "Ranking") -> "Ranking":
        """One that also completes the words of another pack's ranking, whose ids come last."""
        size, chances = len(self.chances), np.concatenate([self.chances, other.chances])
        completers = [*self.completers, (other.completers[0][0], np.arange(size, len(chances)))]
        own, theirs = self.describe, other.describe

        def describe(id: int) -> Description:
            return own(id) if id < size else theirs(id - size)

        return Ranking(chances, self.shortlist, completers, describe, self.lacking)

    def _complete(self, form: str, limit: int) -> Iterable[tuple[int, float]]:
        """By Bayes' rule: a tag's chance times that of typing these letters for it."""
        ids, weights = self._weigh(Completer.typed, form)
        total = float(np.add.reduce(weights)) + NEW_WORD[min(len(form), len(NEW_WORD) - 1)]
        if len(form) >= SHORTEST_TYPO and (
            len(ids) < _EXACT_ENOUGH or weights.item(weights.argmax()) < _LIKELY_ENOUGH
        ):
            near, more = self._weigh(Completer.mistyped, form)
            total += float(np.add.reduce(more))
            if len(strong := (more > WEAKEST_CORRECTION * total).nonzero()[0]):
                ids = np.concatenate([ids, near[strong]])
                weights = np.concatenate([weights, more[strong]])
        # A tag can match in a few ways, so more than the limit are read.
        if len(ids) > (most := 3 * limit + 8):
            top = weights.argpartition(-most)[-most:]
            ids, weights = ids[top], weights[top]
        order = np.lexsort((ids, -weights))
        found: dict[int, float] = {}
        for id, weight in zip(ids[order].tolist(), weights[order].tolist(), strict=True):
            if len(found) == limit or not weight:
                break
            if id not in found:
                found[id] = weight / total
        return found.items()

    def _weigh(
        self, match: Callable[[Completer, str], tuple[Array, Array]], form: str
    ) -> tuple[Array, Array]:
        ids, likelihoods = match(self.completers[0][0], form)
        for completer, to_query in self.completers[1:]:
            more, weights = match(completer, form)
            if len(more):
                ids = np.concatenate([ids, more if to_query is None else to_query[more]])
                likelihoods = np.concatenate([likelihoods, weights])
        return ids, self.chances.take(ids) * likelihoods
