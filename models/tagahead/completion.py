"""Which tags someone may mean by the letters typed so far, and how likely each reading is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from tagahead.arrays import Array, Arrays, from_strings, to_strings
from tagahead.gaps import Gaps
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
_NEAR = 63
_BLOCK = 128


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

    @cached_property
    def _gaps(self) -> Gaps:
        return Gaps(self._forms)

    def typed(self, form: str) -> tuple[Array, Array]:
        """Ids and likelihoods of the tags that ``form`` begins. An id may come twice."""
        forms = self._forms
        low = bisect_left(forms, form)
        high = _end(forms, form, low)
        weights = self._weights[low:high]
        if len(form) < SHORTEST_TYPO:  # A letter or two nearly always begin the tag.
            weights = weights * weights
        elif high > low and forms[low] == form:
            weights = weights.copy()
            weights[: bisect_right(forms, form, low, high) - low] *= WHOLE
        return self._ids[low:high], weights

    def mistyped(self, form: str) -> tuple[Array, Array]:
        """The same for the texts that are one slip away from ``form``."""
        forms, spans, factors, lengths = self._forms, [], [], []
        for text, factor in self._guesses(form):
            low = bisect_left(forms, text)
            if low < len(forms) and forms[low].startswith(text):
                spans.append(slice(low, high := _end(forms, text, low)))
                factors.append(factor)
                lengths.append(high - low)
        if not spans:
            return self._ids[:0], self._weights[:0]
        weights = np.concatenate([self._weights[span] for span in spans])
        weights *= np.array(factors, np.float32).repeat(lengths)
        return np.concatenate([self._ids[span] for span in spans]), weights

    def _guesses(self, form: str) -> list[tuple[str, float]]:
        """What may have been meant, and the likelihood of that slip.

        A letter that was missed or mistaken is in the same block of 128 code points as the one
        typed in its place. The last letter can only be one too many.
        """
        guesses: list[tuple[str, float]] = []
        fitting = self._gaps.fill(form)
        for at, letter in enumerate(form[:-1]):
            head, after = form[:at], form[at + 1 :]
            if at < len(fitting):
                missed, meant = fitting[at]
            elif following := self._after(head):
                missed = meant = following
            else:
                break
            guesses += (head + after, WRONG), (head + after[0] + letter + after[1:], SWAPPED)
            for other in missed:
                if ord(other) ^ ord(letter) < _BLOCK:
                    guesses.append((head + other + letter + after, MISSED))
            for other in meant:
                if 0 < ord(other) ^ ord(letter) < _BLOCK:
                    guesses.append((head + other + after, WRONG))
        guesses.append((form[:-1], WRONG))
        return guesses

    def _after(self, head: str) -> str:
        """Each letter that follows ``head`` in some form."""
        forms, letters = self._forms, ""
        at = bisect_right(forms, head)
        while at < len(forms) and forms[at].startswith(head):
            letters += forms[at][len(head)]
            at = _end(forms, head + letters[-1], at)
        return letters


def _end(forms: list[str], text: str, low: int) -> int:
    """Where the forms that begin with ``text`` end. Most runs are short, so it looks near first."""
    bound, near = text + _LAST, low + _NEAR
    if near < len(forms) and forms[near] >= bound:
        return bisect_left(forms, bound, low, near)
    return bisect_left(forms, bound, low)
