"""Makes a pack: counts the corpus for each signal, and fits the blend on held-out rows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from tagahead import owners, plugins, tagger, topics, usage
from tagahead.arrays import Array, Arrays
from tagahead.corpus import Corpus
from tagahead.pack import Pack
from tagahead.papers import cooccurrence
from tagahead.ranking import blend, spare
from tagahead.ranking.ranker import Ranker, load_signals
from tagahead.settings import STARTER_PACK
from tagahead.signals.picture import PICTURED_SHARE
from tagahead.space import search, semantic
from tagahead.training import fitting, words
from tagahead.training.cases import FOLDS, Case, Held, folds, later_folds, projected

QUERIES = 16_000
QUERIES_A_ROW = 2
CUT_DOWN = 0.07
ROWS_TO_COUNT = 700_000
"""A large corpus gets fewer folds, so that all of them count about this many rows."""
SHARED_PARTS = {
    "space": semantic.fit,
    "tagger": tagger.fit,
    "topics": topics.fit,
    "usage": usage.fit,
}


def train(corpus: Corpus) -> Pack:
    """The blend goes on from the starter pack's, and keeps it for signals that the corpus lacks."""
    starter = Pack.load(STARTER_PACK)
    described = words.fit(corpus, starter.part("usual"))
    rankers = []
    if (queries := corpus.owner.max() * QUERIES_A_ROW) >= fitting.FEWEST_QUERIES:
        most = min(max(ROWS_TO_COUNT // len(corpus), 1), FOLDS if queries < 1.2 * QUERIES else 4)
        splits = chain(islice(folds(corpus), most), islice(later_folds(corpus), most // 2))
        rankers = list(held_out(corpus, splits, lambda rest: count(rest, described)))

    def cases(random: np.random.Generator) -> Iterator[Case]:
        held = Held(corpus, random)
        for ranker, rows in rankers:
            yield from practise(held, ranker, rows, QUERIES // 4)

    return finish(count(corpus, described), corpus, cases, blend.from_arrays(starter.part("blend")))


def count(corpus: Corpus, described: dict[str, Arrays]) -> Pack:
    """A pack with all that the signals need, and no blend."""
    pack = Pack(described | {"vocabulary": corpus.vocabulary.to_arrays()})
    for name, fit in SHARED_PARTS.items():
        pack.add(name, fit(corpus))
    for name, kind in plugins.load("signals", lambda kind: kind).items():
        with plugins.guarded(name, kind):
            if part := kind.fit(corpus):
                pack.add(name, part)
    return pack


def held_out(
    corpus: Corpus, splits: Iterable[tuple[Array, Array]], counted: Callable[[Corpus], Pack]
) -> Iterator[tuple[Ranker, Array]]:
    """For each fold: signals fitted without it, and its rows."""
    for rest, rows in splits:
        if len(rest) and len(rows):
            yield Ranker(counted(corpus.subset(rest))), rows


def judged_in(corpus: Corpus, source: int, ranker: Ranker) -> Array:
    """By id: whether a tag's absence from a row of this file means that it was not wanted.

    A file that has only a small part of the vocabulary was cut to its own commonest tags. Those
    of them that are rare elsewhere would look surer than they are.
    """
    judged = corpus.listed[corpus.source == source].sum(axis=0) > 0
    if judged.mean() < CUT_DOWN:
        judged &= ranker.pack.vocabulary.share >= PICTURED_SHARE
    return judged


def practise(held: Held, ranker: Ranker, rows: Array, most: int) -> Iterator[Case]:
    """Up to ``most`` queries on these rows."""
    corpus = held.corpus
    judged = {
        source: judged_in(corpus, source, ranker) for source in np.unique(corpus.source[rows])
    }
    for row in held.pick(rows, most // QUERIES_A_ROW):
        history, facts = held.history(row), projected(corpus.facts(row), ranker.pack)
        for _ in range(QUERIES_A_ROW):
            query, wanted = held.query(row, facts)
            yield Case(ranker, query, history, wanted, judged[corpus.source[row]])


def finish(
    pack: Pack, corpus: Corpus, cases: fitting.Cases, start: dict[str, blend.Network]
) -> Pack:
    """Adds the blend, and the parts that no signal reads."""
    pack.add("blend", blend.to_arrays(fitting.fit(cases, load_signals(pack), start)))
    pack.add("paper", cooccurrence.fit(corpus))
    pack.add("search", search.fit(corpus))
    if not corpus.public:
        pack.add("spare", spare.fit(corpus))
        pack.add("owners", owners.fit(corpus))
    return pack
