"""Runs each experiment that a corpus can support, and says which it can't."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagahead.corpus import Corpus
from tagahead.errors import BadInput
from tagahead.evaluation import classifiers, recommendation, split
from tagahead.evaluation.clouds import clouds
from tagahead.evaluation.pixels import Pixels
from tagahead.evaluation.recommendation import Method, by_default, by_paper, by_svms, with_scenes
from tagahead.evaluation.results import Report, Retrieval
from tagahead.evaluation.retrieval import Queries
from tagahead.formats.corpus import read_rows
from tagahead.pack import Pack
from tagahead.papers.cooccurrence import automatic_tags
from tagahead.settings import Settings
from tagahead.space.semantic import ENOUGH_PHOTOS
from tagahead.space.visual_terms import VisualVocabulary
from tagahead.training.encoding import encode, spaced, with_photos
from tagahead.training.train import train
from tagahead.words.facets import Facet, classify

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """
    Attributes:
        test: Tagged rows to test on, in place of rows held out of ``corpora``.
        labels: Files of labelled photos for the classifiers.
        photos: The most test photos for Table 2.
        quick: Leaves out what decodes every photo: the SVMs' tags and the visual terms.
    """

    corpora: Sequence[Path]
    test: Path | None = None
    labels: Sequence[Path] = ()
    min_owners: int | None = None
    photos: int = 2000
    quick: bool = False


def evaluate(plan: Plan, settings: Settings, on_bad: Callable[[str], None] = log.warning) -> Report:
    labelled = [row for path in plan.labels for row in classifiers.read_labels(path, on_bad)]
    training, test = _corpora(plan, settings, on_bad)
    pack = train(training)
    skipped: list[str] = []
    pixels = None
    if len(training.pictured) and len(test.pictured):
        if plan.quick:
            skipped.append("the SVMs' content tags and the SIFT visual terms, as asked")
        else:
            pixels = Pixels.read(training), Pixels.read(test)
    methods = _recommenders(pack, training, test, pixels, skipped)
    labelled = labelled or [
        *classifiers.labelled_by_tags(training),
        *classifiers.labelled_by_tags(test),
    ]
    if not labelled:
        skipped.append("the classifiers' accuracies: no photo has a label, or a tag that is one")
    if not (times_of_day := clouds(training)):
        skipped.append("the tag clouds: no training row has a time of day")
    facets = Counter(
        classify(list(map(spaced, training.tags, training.keys)), training.word_vectors)
    )
    return Report(
        files=[f"{path.absolute().parent.name}/{path.name}" for path in plan.corpora],
        split=f"those of {plan.test.name}" if plan.test else split.DESCRIPTION,
        training_rows=len(training),
        test_rows=len(test),
        tags=len(training.tags),
        recommendation=recommendation.compare(methods, test, plan.photos),
        labels=[path.name for path in plan.labels],
        classifiers=classifiers.accuracies(labelled, settings, on_bad),
        clouds=times_of_day,
        facets={facet.value: facets[facet] for facet in Facet},
        retrieval=_retrieval(pack, training, test, pixels, settings, skipped),
        skipped=skipped,
    )


def _corpora(
    plan: Plan, settings: Settings, on_bad: Callable[[str], None]
) -> tuple[Corpus, Corpus]:
    """Nothing of the test rows, not even their words, reaches the training corpus."""
    rows = [row for path in plan.corpora for row in read_rows(path, on_bad) if row.tags]
    if plan.test:
        tested = [row for row in read_rows(plan.test, on_bad) if row.tags]
        if not tested:
            raise BadInput(f"{plan.test} has no row with a tag")
    else:
        rows, tested = split.split(rows)
        if not rows or not tested:
            raise BadInput(
                "the corpus has too few tagged rows, or days, to hold any out; give --test"
            )
    training = encode(Corpus.of([rows], plan.min_owners), settings, on_bad)
    return training, with_photos(Corpus.of([tested], min_owners=1), settings, on_bad)


def _recommenders(
    pack: Pack,
    training: Corpus,
    test: Corpus,
    pixels: tuple[Pixels, Pixels] | None,
    skipped: list[str],
) -> dict[str, Method]:
    def have(content: bool, context: bool) -> bool:
        return all(
            any(automatic_tags(corpus.facts(row), content, context) for row in range(len(corpus)))
            for corpus in (training, test)
        )

    methods = {"baseline": by_paper(pack, test, content=False, context=False)}
    if content := have(content=True, context=False):
        methods["+ content"] = by_paper(pack, test, content=True, context=False)
    else:
        skipped.append("content tags: they need photos among both the training and the test rows")
    if pixels:
        scenes = with_scenes(training, pixels[0].scenes), with_scenes(test, pixels[1].scenes)
        methods["+ content from the SVMs"] = by_svms(*scenes)
    if context := have(content=False, context=True):
        methods["+ context"] = by_paper(pack, test, content=False, context=True)
    else:
        skipped.append("context tags: they need times or photos among both kinds of rows")
    if content and context:
        methods["+ content and context"] = by_paper(pack, test, content=True, context=True)
    return methods | {"tagahead": by_default(pack, test)}


def _retrieval(
    pack: Pack,
    training: Corpus,
    test: Corpus,
    pixels: tuple[Pixels, Pixels] | None,
    settings: Settings,
    skipped: list[str],
) -> list[Retrieval]:
    if (
        training.embeddings is None
        or test.embeddings is None
        or len(training.pictured) < ENOUGH_PHOTOS
    ):
        skipped.append(f"search: it needs test photos, and {ENOUGH_PHOTOS} training photos or more")
        return []
    queries = Queries(training, test, settings)
    if not queries.keys:
        skipped.append("search: no tag is on both a training and a test photo")
        return []
    known, unseen = training.embeddings[training.pictured], test.embeddings[test.pictured]
    log.info("sweeping the dimensions of the semantic space")
    results = [
        queries.by_default("tagahead", pack, unseen),
        queries.in_space("space on the embedding", known, unseen),
    ]
    if pixels and any(map(len, pixels[0].regions)):
        log.info("clustering SIFT descriptors into visual terms")
        words = VisualVocabulary(pixels[0].regions)
        counts = (words.counts(each.regions) for each in pixels)
        results.append(queries.in_space("space on SIFT terms", *counts))
    elif pixels:
        skipped.append("the SIFT visual terms: no training photo has a salient region")
    return results
