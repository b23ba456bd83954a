import numpy as np

from tagahead.encoder.photos import embed_photos
from tagahead.settings import DATA
from tagahead.tags import identity
from tagahead.words.lexicon import Lexicon, Trait
from tagahead.words.noise import is_noise


def test_it_is_large_in_tags_and_small_on_disk(ranker):
    assert len(ranker.pack.vocabulary) >= 25_000
    assert sum(path.stat().st_size for path in DATA.rglob("*")) <= 40e6
    assert ranker.pack.credits


def test_its_tags_are_fit_for_everyone(ranker):
    vocabulary = ranker.pack.vocabulary
    assert list(map(identity, vocabulary.tags)) == vocabulary.keys
    assert {"long exposure", "black and white", "San Francisco"} <= set(vocabulary.tags)
    assert not [tag for tag in vocabulary.tags if is_noise(tag)]
    assert not [key for key in vocabulary.keys if Trait.OFFENSIVE in Lexicon.load().traits(key)]


def test_it_holds_no_owners_history_and_no_single_photo(ranker):
    pack = ranker.pack
    assert not {"owners", "peers"} & set(pack.names)
    assert np.isin(pack.part("tagger")["ids"], pack.part("picture")["tags"]).all()
    assert not np.isin(pack.vocabulary.owners, [1, 2]).any()
    assert pack.part("picture")["sizes"].min() >= 5
    assert pack.part("picture")["votes"].min() >= 2
    for name in ("together", "time", "place", "scene"):
        part = pack.part(name)
        assert part["owners"].min() >= 3
        # One owner's votes for a tag add up to one at most.
        assert (part["shares"] * np.repeat(part["owners"], np.diff(part["starts"]))).min() > 1


def test_no_vector_in_it_is_a_training_photos(ranker, shared, settings):
    paths = sorted((shared / "data/mirflickr/train").glob("*.jpg"))[:40]
    photos, pack = embed_photos(settings, paths), ranker.pack
    for name in pack.names:
        for array in pack.part(name).values():
            if array.ndim == 2 and 768 in array.shape:
                rows = (array[:5000] if array.shape[1] == 768 else array.T).astype(np.float32)
                rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
                for probes in (photos, photos - pack.part("picture")["center"]):
                    cosines = rows @ probes.T / np.linalg.norm(probes, axis=1)
                    assert cosines.max() < 0.98, name
