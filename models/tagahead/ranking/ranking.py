"""A ranking is made once for a query, and then answers each key."""

from collections.abc import Callable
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
        suggestions = []
        for id, chance in found:
            if (described := self._described.get(id)) is None:
                described = self._described[id] = self.describe(id)
            tag, facet, reasons = described
            reasons = reasons or ["fits what you typed" if form else "a popular tag"]
            suggestions.append(Suggestion(tag, round(chance, 4), facet, reasons))
        return suggestions

    def _complete(self, form: str, limit: int) -> list[tuple[int, float]]:
        """By Bayes' rule: a tag's chance times that of typing these letters for it."""
        ids, weights = self._weigh([completer.typed(form) for completer, _ in self.completers])
        exact = len(ids)
        if len(form) >= SHORTEST_TYPO and (exact < _EXACT_ENOUGH or weights.max() < _LIKELY_ENOUGH):
            near = self._weigh([completer.mistyped(form) for completer, _ in self.completers])
            ids, weights = np.concatenate([ids, near[0]]), np.concatenate([weights, near[1]])
        # A tag can match in a few ways, so more than the limit are read.
        most = 3 * limit + 8
        top = weights.argpartition(-most)[-most:] if len(ids) > most else np.arange(len(ids))
        ordered = sorted(
            zip((-weights[top]).tolist(), ids[top].tolist(), top.tolist(), strict=True)
        )
        total = float(weights.sum()) + NEW_WORD[min(len(form), len(NEW_WORD) - 1)]
        found: dict[int, float] = {}
        for negative, id, place in ordered:
            if len(found) == limit or not negative:
                break
            if id not in found and (place < exact or -negative > WEAKEST_CORRECTION * total):
                found[id] = -negative / total
        return list(found.items())

    def _weigh(self, matches: list[tuple[Array, Array]]) -> tuple[Array, Array]:
        ids, likelihoods = matches[0]
        for (more, weights), (_, to_query) in zip(matches[1:], self.completers[1:], strict=True):
            if len(more):
                ids = np.concatenate([ids, more if to_query is None else to_query[more]])
                likelihoods = np.concatenate([likelihoods, weights])
        return ids, self.chances[ids] * likelihoods
