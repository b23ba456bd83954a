import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.space.index import PhotoIndex


@given(st.integers(0, 600), st.integers(1, 700), st.booleans(), st.sampled_from(["f2", "f4"]))
def test_a_compressed_index_answers_as_a_plain_scan_does(photos, count, is_filtered, kind):
    random = np.random.default_rng(photos)
    vectors, direction = random.normal(size=(photos, 32)).astype(kind), random.normal(size=32)
    rows = np.arange(photos)[:: 1 + is_filtered]
    exact = vectors.astype(float) @ direction
    index = PhotoIndex(vectors)
    index.compress()
    found, scores = index.nearest(direction, count, rows if is_filtered else None)
    assert set(found) <= set(rows)
    assert scores == pytest.approx(exact[found], abs=1e-4)
    assert scores == pytest.approx(np.sort(exact[rows])[::-1][:count], abs=1e-4)


def test_recall_holds_with_a_large_common_part_and_uneven_dimensions():
    random = np.random.default_rng(0)
    spreads = np.exp(random.normal(size=768)).astype(np.float32)
    vectors = random.standard_normal((10_000, 768), np.float32) * spreads + 50 * spreads[::-1]
    index = PhotoIndex(vectors)
    index.compress()
    for direction in random.standard_normal((10, 768), np.float32):
        assert set(index.nearest(direction, 20)[0]) == set(np.argsort(vectors @ direction)[-20:])
