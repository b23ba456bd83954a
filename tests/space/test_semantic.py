from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_sample_image
from sklearn.metrics import average_precision_score

from tagahead.arrays import unit
from tagahead.space import semantic
from tagahead.space.precision import average_precision
from tagahead.space.semantic import SemanticSpace
from tagahead.space.visual_terms import VisualVocabulary, descriptors


def test_average_precision_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    scores, relevant = random.random((50, 6)), random.random((50, 6)) < 0.2
    expected = average_precision_score(relevant, scores, average=None)
    assert average_precision(scores, relevant) == pytest.approx(expected)
    assert np.isnan(average_precision(scores, relevant & False)).all()


def test_cosines_are_those_of_the_cross_modal_matrixs_svd(world):
    corpus, unseen = world.corpus(world.lists(60)), world.photos(world.lists(5))
    mean, tags = corpus.embeddings.mean(axis=0), len(corpus.tags)
    observed = np.hstack(
        [corpus.matrix.toarray(), (corpus.embeddings - mean) * semantic.VISUAL_WEIGHT]
    ).T
    terms = np.linalg.svd(observed, full_matrices=False)[0][:, :7]
    documents = terms.T @ np.hstack([np.zeros((5, tags)), unseen - mean]).T
    space = SemanticSpace(semantic.factorize(corpus.embeddings, corpus.matrix, 7))
    assert space.cosines(unseen) == pytest.approx(
        unit(documents.T) @ unit(terms[:tags]).T, abs=1e-3
    )


def test_an_untagged_photo_lands_beside_its_tags(world):
    corpus = world.corpus(world.lists(200))
    ids, cosines = SemanticSpace(semantic.fit(corpus)).nearest(
        world.photos([["dog", "snow"]])[0], 3
    )
    assert {corpus.tags[id] for id in ids[:2]} == {"dog", "snow"}
    assert cosines[0] >= cosines[1] > cosines[2] + 0.2


def test_the_sweep_rejects_too_few_dimensions(world):
    corpus = world.corpus(world.lists(200))
    _, precisions = semantic.sweep(corpus.embeddings, corpus.matrix, (1, 2, 8))
    assert precisions[1].mean() < 0.8 < 0.99 < precisions[8].mean()
    assert semantic.chosen(precisions) == 8


def test_rare_tags_and_rows_without_a_photo_stay_out(world):
    corpus = world.corpus([*world.lists(40), ["okapi"], *[["lighthouse"]] * 5])
    corpus.embeddings[-5:] = 0
    assert {corpus.tags[id] for id in semantic.fit(corpus)["ids"]} == set(world.THINGS)
    assert semantic.fit(replace(corpus, embeddings=None)) == {}
    assert semantic.fit(corpus.subset(np.arange(2))) == {}


def test_visual_terms_know_a_scene_again_when_it_is_turned():
    china, flower = (
        load_sample_image(name)[::2, ::2].copy() for name in ("china.jpg", "flower.jpg")
    )
    regions = list(map(descriptors, (china, flower, np.rot90(china).copy(), china * 0)))
    counts = VisualVocabulary(regions[:2], words=300).counts(regions)
    assert counts.sum(axis=1).tolist() == list(map(len, regions))
    assert len(regions[3]) == 0
    to_china, to_flower = unit(counts[:2]) @ unit(counts[2])
    assert to_china > to_flower + 0.2
