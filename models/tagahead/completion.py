"""Which tags someone may mean by the letters typed so far, and how likely each reading is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

import numpy as np

from tagahead.arrays import Array, Arrays, from_strings, to_strings
from tagahead.tags import search_form, words

# Likelihoods of typing these letters for a tag, against typing its own first letters.
START, LATER_WORD, ALIAS, WHOLE = 1.0, 0.04, 0.03, 4.0
# A swap of neighbours has one form at each place; a wrong or extra letter has twenty-five.
SWAPPED, MISSED, WRONG = 0.016, 0.003, 0.0006

SHORTEST_TYPO = 3
_LAST = "\U0010ffff"
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "de", "in", "of", "on", "the", "to"})
_MOST_WAYS_IN = 16
_KEPT_DEPTH = 3


def ways_in(tag: str) -> Iterator[tuple[str, float]]:
    """Each text whose beginning finds the tag: all of it, and from each later word on.

    In a script without spaces, a word may start at any character.
    """
    form = search_form(tag)
    yield form, START
    parts = [part for part in map(search_form, words(tag)) if part[:1].isalnum()]
    tails = ["".join(parts[i:]) for i in range(1, len(parts)) if parts[i] not in _SMALL_WORDS]
    if not form.isascii():
        tails += [form[found.start() :] for found in _UNSPACED.finditer(form, 1)]
    for tail in tails[:_MOST_WAYS_IN]:
        yield tail, LATER_WORD


class Completer:
    """A sorted list of search forms, each with a tag's id and a likelihood."""

    def __init__(self, forms: list[str], ids: Array, weights: Array) -> None:
        self._forms, self._ids, self._weights = forms, ids.astype(np.intp), weights
        self._branches: dict[tuple[str, int], list[tuple[str, int, int]]] = {}

    @classmethod
    def of(cls, entries: Iterable[tuple[str, float, int]]) -> "Completer":
        """From (search form, likelihood, id) in any order."""
        ordered = sorted(set(entries))
        ids = np.array([entry[2] for entry in ordered], np.intp)
        weights = np.array([entry[1] for entry in ordered], np.float32)
        return cls([entry[0] for entry in ordered], ids, weights)

    @classmethod
    def from_arrays(cls, part: Arrays) -> "Completer":
        return cls(to_strings(part["forms"]), part["ids"], part["weights"])

    def to_arrays(self) -> Arrays:
        ids = self._ids.astype(np.int32)
        return {"forms": from_strings(self._forms), "ids": ids, "weights": self._weights}

    def joined(self, other: "Completer") -> "Completer":
        """Both in one; quick when ``other`` is small."""
        places = [bisect_right(self._forms, form) for form in other._forms]
        ids = np.insert(self._ids, places, other._ids)
        weights = np.insert(self._weights, places, other._weights)
        return Completer(sorted(self._forms + other._forms), ids, weights)

    def typed(self, form: str) -> tuple[Array, Array]:
        """Ids and likelihoods of the tags that ``form`` begins. An id may come twice."""
        low, high = self._span(form)
        weights = self._weights[low:high]
        if len(form) < SHORTEST_TYPO:  # A letter or two nearly always begin the tag.
            weights = weights * weights
        elif high > low and self._forms[low] == form:
            weights = weights.copy()
            weights[: bisect_right(self._forms, form, low, high) - low] *= WHOLE
        return self._ids[low:high], weights

    def mistyped(self, form: str) -> tuple[Array, Array]:
        """The same for the texts that are one slip away from ``form``."""
        forms, spans = self._forms, []
        low, high = 0, len(forms)
        for at, letter in enumerate(form):
            head, rest, after = form[:at], form[at:], form[at + 1 :]
            guesses = [(head + after, WRONG, low, high)]
            if after:
                guesses.append((head + after[0] + letter + after[1:], SWAPPED, low, high))
                for start, first, last in self._next_letters(head, ord(letter) >> 7):
                    guesses += (
                        (start + rest, MISSED, first, last),
                        (start + after, WRONG, first, last),
                    )
            for text, weight, first, last in guesses:
                found = bisect_left(forms, text, first, last)
                if found < last and forms[found].startswith(text):
                    spans.append((found, bisect_left(forms, text + _LAST, found, last), weight))
            low, high = self._span(head + letter)
            if low == high:
                break
        if not spans:
            return self._ids[:0], self._weights[:0]
        ids = np.concatenate([self._ids[first:last] for first, last, _ in spans])
        return ids, np.concatenate([self._weights[a:b] * weight for a, b, weight in spans])

    def _span(self, form: str) -> tuple[int, int]:
        low = bisect_left(self._forms, form)
        return low, bisect_left(self._forms, form + _LAST, low)

    def _next_letters(self, head: str, block: int) -> list[tuple[str, int, int]]:
        """Each (head + letter, span) for the letters of one block of 128 code points."""
        if (known := self._branches.get((head, block))) is not None:
            return known
        at = bisect_left(self._forms, head + chr(max(block << 7, 1)))
        end = bisect_left(self._forms, head + chr((block << 7) + 127) + _LAST, at)
        found = []
        while at < end:
            start = self._forms[at][: len(head) + 1]
            found.append((start, at, at := bisect_left(self._forms, start + _LAST, at + 1, end)))
        if len(head) <= _KEPT_DEPTH and found:
            self._branches[head, block] = found
        return found
