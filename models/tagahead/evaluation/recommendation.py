"""The first paper's Table 2: precision at 5 with none to four of a photo's tags given."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np
from scipy.stats import ttest_rel

from tagahead.arrays import best
from tagahead.corpus import Corpus
from tagahead.evaluation.results import Recommendation, Recommender
from tagahead.owners import Owners
from tagahead.pack import Pack
from tagahead.papers import cooccurrence
from tagahead.papers.cooccurrence import PaperMethod
from tagahead.progress import progress
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.tags import identity, unique
from tagahead.training.cases import projected

GIVEN = range(5)
SHOWN = 5

Method = Callable[[int, list[str]], list[str]]
"""From a test row and its given tags to the identities of the five suggestions."""


def by_paper(pack: Pack, test: Corpus, content: bool, context: bool) -> Method:
    paper, keys = PaperMethod(pack, content, context), pack.vocabulary.keys

    def suggest(row: int, given: list[str]) -> list[str]:
        top = best(paper.scores(Query(given, test.facts(row))), SHOWN + len(given))
        typed = set(map(identity, given))
        return [keys[id] for id in top if keys[id] not in typed][:SHOWN]

    return suggest


def by_svms(training: Corpus, test: Corpus) -> Method:
    """The paper's method with content tags alone, for corpora that ``with_scenes`` made."""
    parts = {"vocabulary": training.vocabulary.to_arrays(), "paper": cooccurrence.fit(training)}
    return by_paper(Pack(parts), test, content=True, context=False)


def with_scenes(corpus: Corpus, scenes: dict[int, dict[str, float]]) -> Corpus:
    """These automatic tags, by row, in place of the default classifiers'."""
    seen = enumerate(corpus.seen or [])
    return replace(
        corpus, seen=[facts and replace(facts, auto_tags=scenes[row]) for row, facts in seen]
    )


def by_default(pack: Pack, test: Corpus) -> Method:
    """The ranking that is served, with the owner's training rows as the history."""
    ranker, owners = Ranker(pack), Owners(pack.part("owners"))
    history_of = lru_cache(maxsize=1)(owners.history)

    def suggest(row: int, given: list[str]) -> list[str]:
        facts, named, tagged = projected(test.facts(row), pack), test.named[row], test.tagged[row]
        query = Query(given, facts, now=None if np.isnan(tagged) else float(tagged))
        ranking = ranker.rank(query, history_of(test.names[named] if named >= 0 else None))
        return [identity(suggestion.tag) for suggestion in ranking.top("", SHOWN)]

    return suggest


def compare(methods: dict[str, Method], test: Corpus, most: int) -> Recommendation:
    """On up to ``most`` test rows. The first method is the baseline of the t-tests."""
    random = Random(0)
    rows = sorted(random.sample(range(len(test)), min(most, len(test))))
    precisions: dict[str, list[list[float]]] = {name: [[] for _ in GIVEN] for name in methods}
    for row in progress(rows, "recommending", "photos"):
        tags = unique(test.tags_of(row))
        random.shuffle(tags)
        for count in GIVEN[: len(tags)]:
            wanted = set(map(identity, tags[count:]))
            for name, suggest in methods.items():
                hits = wanted.intersection(suggest(row, tags[:count]))
                precisions[name][count].append(len(hits) / SHOWN)
    baseline = next(iter(precisions.values()))
    table = [
        Recommender(
            name,
            [float(np.mean(column)) if column else None for column in columns],
            list(map(paired_p, columns, baseline)),
        )
        for name, columns in precisions.items()
    ]
    return Recommendation(list(map(len, baseline)), table)


def paired_p(ours: list[float], baseline: list[float]) -> float | None:
    """None where the differences don't vary, since the test then has no answer."""
    if len(set(np.subtract(ours, baseline).round(9))) < 2:
        return None
    return float(ttest_rel(ours, baseline).pvalue)
