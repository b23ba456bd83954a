"""The second paper's experiment: search of untagged photos, one tag to a query."""

from collections import Counter, defaultdict
from functools import partial

import numpy as np
from scipy.stats import spearmanr

from tagahead.arrays import Array, best
from tagahead.corpus import Corpus
from tagahead.encoder.words import embed_words
from tagahead.evaluation.recommendation import SHOWN, by_default
from tagahead.evaluation.results import Retrieval, Sweep, Word
from tagahead.pack import Pack
from tagahead.progress import progress
from tagahead.settings import Settings
from tagahead.space import semantic
from tagahead.space.index import PhotoIndex
from tagahead.space.precision import average_precision
from tagahead.space.search import Searcher
from tagahead.tags import identity
from tagahead.training.encoding import spaced
from tagahead.words.facets import classify

MOST_QUERIES = 2000
DIMENSIONS = (10, 25, 50, 100, 150, 200, 300, 400, 600, 800, 1200, 2000, 3000)


class Queries:
    """The tags that are on both training and test photos, however rare, as Corel5k's 260 are.

    A method's ``scores`` have the shape of ``relevant``: (test photos, queries).
    """

    def __init__(self, training: Corpus, test: Corpus, settings: Settings):
        self._training, self._test, self._settings = training, test, settings
        known, wanted = (
            [{identity(tag): tag for tag in corpus.tags_of(row)} for row in corpus.pictured]
            for corpus in (training, test)
        )
        spellings = {key: tag for tags in wanted for key, tag in tags.items()}
        self._photos = Counter(key for tags in known for key in tags if key in spellings)
        self.keys = [key for key, _ in self._photos.most_common(MOST_QUERIES)]
        self._column = {key: at for at, key in enumerate(self.keys)}
        self._tags = [spaced(spellings[key], key) for key in self.keys]
        self._facets = classify(self._tags, embed_words(settings, self._tags))
        self.relevant = self._marked([list(tags) for tags in wanted])

    def in_space(self, name: str, known: Array, unseen: Array) -> Retrieval:
        """By a semantic space, given the visual terms of the training and of the test photos."""
        tagged, keys = self._training.matrix[self._training.pictured], self._training.keys
        ids, precisions = semantic.sweep(known, tagged, DIMENSIONS)
        chosen = semantic.chosen(precisions)
        space = semantic.SemanticSpace(semantic.factorize(known, tagged, chosen))
        own = average_precision(space.cosines(known), tagged[:, space.ids].toarray())
        placed = [keys[id] for id in space.ids]
        cosines = space.cosines(unseen)
        scores = np.zeros(self.relevant.shape, np.float32)
        for key, column in zip(placed, cosines.T, strict=True):
            if key in self._column:
                scores[:, self._column[key]] = column
        suggested = [[placed[at] for at in best(row, SHOWN)] for row in cosines]
        predicted = dict(zip(placed, own.tolist(), strict=True))
        result = self._measured(name, scores, suggested, [predicted.get(key) for key in self.keys])
        if len(ids):
            table = np.array(list(precisions.values()))
            result.sweep = Sweep(
                dimensions=list(precisions),
                map=table.mean(axis=1).tolist(),
                chosen=chosen,
                tags=[self._training.tags[id] for id in ids],
                means=table.mean(axis=0).tolist(),
                variances=table.var(axis=0).tolist(),
            )
        return result

    def by_default(self, name: str, pack: Pack, embeddings: Array) -> Retrieval:
        """As ``tagahead search`` finds photos and ``tagahead suggest`` tags them."""
        searches = Searcher(pack).parse_all(self._tags, partial(embed_words, self._settings))
        index, scores = PhotoIndex(embeddings), np.zeros(self.relevant.shape, np.float32)
        for column, search in enumerate(progress(searches, "searching", "queries")):
            scores[search.rank(index, len(index))[0], column] = -np.arange(len(index))
        suggest = by_default(pack, self._test)
        suggested = [suggest(row, []) for row in progress(self._test.pictured, "tagging", "photos")]
        return self._measured(name, scores, suggested, [search.trust for search in searches])

    def _marked(self, keys_by_photo: list[list[str]]) -> Array:
        marked = np.zeros((len(keys_by_photo), len(self.keys)), bool)
        for row, keys in zip(marked, keys_by_photo, strict=True):
            row[[self._column[key] for key in keys if key in self._column]] = True
        return marked

    def _measured(
        self, name: str, scores: Array, suggested: list[list[str]], predicted: list[float | None]
    ) -> Retrieval:
        # A file's order is often by subject, and must not break ties.
        order = np.random.default_rng(0).permutation(len(scores))
        precisions = average_precision(scores[order], self.relevant[order]).tolist()
        sizes = [self._photos[key] for key in self.keys]
        by_facet = defaultdict(list)
        for facet, precision in zip(self._facets, precisions, strict=True):
            by_facet[facet.value].append(precision)
        facets = [facet.value for facet in self._facets]
        return Retrieval(
            name=name,
            map=float(np.mean(precisions)),
            f1=f1(self._marked(suggested), self.relevant),
            map_by_facet={facet: float(np.mean(each)) for facet, each in by_facet.items()},
            size_correlation=correlation(sizes, precisions),
            trust_correlation=correlation(predicted, precisions),
            words=list(map(Word, self._tags, facets, sizes, predicted, precisions)),
            sweep=None,
        )


def f1(suggested: Array, relevant: Array) -> float:
    """Of the means of per-word precision and recall; both arguments are (photos, words).

    A word that is never suggested has a precision of zero.
    """
    hits = (suggested & relevant).sum(axis=0)
    precision = (hits / np.maximum(suggested.sum(axis=0), 1)).mean()
    recall = (hits / relevant.sum(axis=0)).mean()
    return float(2 * precision * recall / (precision + recall)) if hits.any() else 0.0


def correlation(across: list, up: list[float]) -> float | None:
    """Spearman's, over the pairs that have both figures; None unless both vary."""
    pairs = np.array([across, up], float)
    pairs = pairs[:, np.isfinite(pairs[0])]
    if pairs.shape[1] < 3 or not np.ptp(pairs, axis=1).all():
        return None
    return float(spearmanr(*pairs).statistic)
