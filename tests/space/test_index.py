import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.space.index import PhotoIndex
from tagahead.space.sketch import Sketch


@given(st.integers(0, 2500), st.integers(1, 700), st.booleans(), st.sampled_from(["f2", "f4"]))
def test_a_compressed_index_answers_as_a_plain_scan_does(photos, count, is_filtered, kind):
    random = np.random.default_rng(photos)
    vectors, direction = random.normal(size=(photos, 64)).astype(kind), random.normal(size=64)
    rows = np.arange(photos)[:: 1 + is_filtered]
    exact = vectors.astype(float) @ direction
    index = PhotoIndex(vectors)
    index.compress()
    found, scores = index.nearest(direction, count, rows if is_filtered else None)
    assert set(found) <= set(rows)
    assert scores == pytest.approx(exact[found], abs=1e-4)
    assert (np.diff(scores) <= 0).all()
    wanted = set(rows[np.argsort(-exact[rows])[:count]])
    assert len(found) == len(wanted)
    assert len(wanted & set(found)) >= 0.98 * len(wanted)


def test_recall_holds_with_a_large_common_part_and_uneven_dimensions():
    random = np.random.default_rng(0)
    spreads = np.exp(random.normal(size=768)).astype(np.float32)
    vectors = random.standard_normal((10_000, 768), np.float32) * spreads + 50 * spreads[::-1]
    index = PhotoIndex(vectors)
    index.compress()
    for direction in random.standard_normal((10, 768), np.float32):
        assert set(index.nearest(direction, 20)[0]) == set(np.argsort(vectors @ direction)[-20:])


def test_a_sketch_knows_its_error_and_it_is_small_despite_a_huge_number_in_the_query():
    random = np.random.default_rng(0)
    vectors, direction = random.standard_normal((3000, 768), np.float32), random.normal(size=768)
    direction[5] = 10
    rough, error = Sketch(vectors).scores(direction)
    exact = vectors @ direction
    residuals = rough - np.polyval(np.polyfit(exact, rough, 1), exact)
    assert residuals.std() == pytest.approx(error, rel=0.15)
    assert error < 0.2 * rough.std()


def test_near_copies_are_told_apart():
    random = np.random.default_rng(0)
    vectors = (
        random.normal(size=(3, 768)).repeat(1000, axis=0) + random.normal(size=(3000, 768)) / 99
    )
    index, direction = PhotoIndex(vectors.astype(np.float32)), random.normal(size=768)
    index.compress()
    assert set(index.nearest(direction, 20)[0]) == set(np.argsort(vectors @ direction)[-20:])


def test_a_shortlist_has_the_very_best_and_most_of_the_rest():
    random = np.random.default_rng(0)
    vectors, direction = random.standard_normal((8000, 768), np.float32), random.normal(size=768)
    index = PhotoIndex(vectors)
    index.compress()
    found, exact = index.nearest(direction, 400, sure=20)[0], np.argsort(-vectors @ direction)
    assert found[:20].tolist() == exact[:20].tolist()
    assert len(found) == 400
    assert len(set(found) & set(exact[:400])) > 340
