"""Puts together the phrases that a site cut apart at their spaces: ``long``, ``exposure``."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tagahead.corpus import Corpus
from tagahead.rows import Row
from tagahead.tags import identity

TOGETHER = 0.4
"""The share of the rarer word's uses that must have the other word."""

Phrases = dict[str, list[tuple[str, str]]]
"""By the key of a first word: each second word's key, and the phrase."""


def cut_apart(corpus: Corpus) -> Phrases:
    """Only those that most people write whole, since ``sand`` and ``beach`` are two tags."""
    index, votes, columns = corpus.vocabulary.index, corpus.tag_votes, corpus.matrix.tocsc()
    found: Phrases = defaultdict(list)
    for whole, tag in enumerate(corpus.tags):
        keys = [identity(word) for word in tag.split()]
        if votes[whole] and len(keys) == len(index.keys() & keys) == 2:
            ids = [index[key] for key in keys]
            both = corpus.votes @ (columns[:, ids].sum(axis=1) == 2)
            if TOGETHER * (votes[ids].min() + 2) < both <= votes[whole]:
                found[keys[0]].append((keys[1], tag))
    return dict(found)


def mended(rows: Iterable[Row], phrases: Phrases) -> Iterator[Row]:
    for row in rows:
        tags = {identity(tag): tag for tag in row.tags}
        pairs = [(first, *rest) for first in tags for rest in phrases.get(first, ())]
        for first, second, phrase in [pair for pair in pairs if pair[1] in tags]:
            tags = {key: tag for key, tag in tags.items() if key not in (first, second)}
            tags[identity(phrase)] = phrase
        yield replace(row, tags=list(tags.values()))
