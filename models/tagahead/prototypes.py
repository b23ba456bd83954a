"""What a corpus's photos teach about each tag: kernel ridge regression, and nearest neighbours.

Both work on *prototypes*. In a small private pack each photo is one. In a large or public pack
they are the centres of clusters, and no single photo can be read back.
"""

from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best, byte_dots, cells, to_bytes, unit
from tagahead.facts import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus

MOST_PHOTOS = 12_000
"""Up to here every photo is a prototype and the regression is exact."""
MOST_CLUSTERS = 4096
SMALLEST_PUBLIC_CLUSTER = 5
MOST_TAGS = 6000
SHARPNESS = 2.0
"""The kernel is exp(sharpness × (cosine − 1)) on embeddings less their mean."""
RIDGE = 0.3
NEIGHBOURS = 100
_BLOCK = 4096


def kernel(cosines: Array) -> Floats:
    return np.exp(SHARPNESS * (cosines - 1), dtype=np.float32)


def fit(corpus: "Corpus") -> Arrays:
    if corpus.embeddings is None or not len(rows := corpus.pictured):
        return {}
    return regress(corpus.embeddings[rows], corpus.matrix[rows], corpus.public)


def regress(embeddings: Floats, matrix: "csr_array", public: bool = False) -> Arrays:
    """``matrix`` is photos × tags. The prototypes depend on the photos alone."""
    from scipy import linalg, sparse

    center = embeddings.mean(axis=0) * len(embeddings) / (len(embeddings) + 20)
    photos = unit(embeddings - center)
    counts = matrix.sum(axis=0)
    tags = np.sort(best(counts, MOST_TAGS))
    tags = tags[counts[tags] >= (SMALLEST_PUBLIC_CLUSTER if public else 1)]
    tagged = matrix[:, tags]
    base = (counts[tags] / len(photos)).astype(np.float32)
    if exact := len(photos) <= MOST_PHOTOS and not public:
        members = sparse.eye_array(len(photos), format="csr", dtype=np.float32)
    else:
        members = _clusters(photos, public)
    if not len(tags) or not members.shape[0]:
        return {}
    sizes = members.sum(axis=1)
    prototypes = unit(members @ photos)
    among = kernel(prototypes @ prototypes.T)
    system: Array
    if exact:
        among[np.diag_indices_from(among)] += RIDGE
        system, targets = among, tagged.toarray() - base
    else:  # The Nyström form of the same regression.
        system = RIDGE * among.astype(np.float64) + 1e-3 * np.eye(len(among))
        targets = np.zeros((len(among), len(tags)))
        for at in range(0, len(photos), _BLOCK):
            block = kernel(prototypes @ photos[at : at + _BLOCK].T)
            system += block @ block.T.astype(np.float64)
            targets += block @ (tagged[at : at + _BLOCK].toarray() - base)
    factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
    weights = linalg.cho_solve(factor, targets, check_finite=False)
    votes = sparse.csr_array(members @ tagged)
    if public:
        votes.data[votes.data < 2] = 0
        votes.eliminate_zeros()
    codes, steps = to_bytes(prototypes)
    weight_codes, weight_steps = to_bytes(weights.T)
    return {
        "center": center,
        "prototypes": codes,
        "steps": steps,
        "sizes": sizes.astype(np.float32),
        "tags": tags.astype(np.int32),
        "photos": counts[tags].astype(np.float32),
        "base": base,
        "weights": weight_codes,
        "weight_steps": weight_steps,
        "weight_sums": weight_codes.sum(axis=1, dtype=np.float32),
        "vote_starts": votes.indptr,
        "vote_tags": votes.indices,
        "votes": votes.data.astype(np.float32),
    }


def _clusters(photos: Floats, public: bool) -> Array:
    """A sparse 0/1 matrix of shape (clusters, photos)."""
    from scipy import sparse
    from sklearn.cluster import KMeans

    count = min(max(len(photos) // (9 if public else 4), 1), MOST_CLUSTERS)
    sample = photos[np.random.default_rng(0).permutation(len(photos))[: 12 * count]]
    means = KMeans(count, init="random", n_init=1, max_iter=8, random_state=0).fit(sample)
    labels = means.predict(photos)
    ones = np.ones(len(photos), np.float32)
    members = sparse.csr_array((ones, (labels, np.arange(len(photos)))), (count, len(photos)))
    return members[members.sum(axis=1) >= (SMALLEST_PUBLIC_CLUSTER if public else 1)]


class Prototypes:
    def __init__(self, part: Arrays, size: int) -> None:
        self._part, self._size = part, size

    def read(self, embedding: Floats) -> tuple[list[Floats], float]:
        """Evidence for each tag id, all zero for a tag without photos, and the best cosine.

        The evidence: the regression's estimate as a root and in units of the tag's own spread,
        the tag's share among the neighbours at two widths, the cosine of the nearest prototype
        that has it, and its number of photos.
        """
        part = self._part
        found = np.zeros((6, self._size), np.float32)
        if not part:
            return list(found), 0.0
        cosines = byte_dots(part["prototypes"], unit(embedding - part["center"])) * part["steps"]
        similar = kernel(cosines)
        # A byte a number holds the kernel well only about its mean, which is added exactly.
        middle = similar.mean()
        gain = byte_dots(part["weights"], similar - middle) + middle * part["weight_sums"]
        gain *= part["weight_steps"]
        near = best(cosines, NEIGHBOURS)
        which, at = cells(part["vote_starts"], near)
        columns, tags = part["vote_tags"][at], part["tags"]
        estimate = gain + part["base"]
        found[0, tags] = np.sign(estimate) * np.sqrt(np.abs(estimate))
        for row, sharpness in ((1, 8), (2, 25)):
            weight = np.exp(sharpness * (cosines[near] - cosines[near[0]]))
            votes = np.bincount(columns, weight[which] * part["votes"][at], len(tags))
            found[row, tags] = np.sqrt(votes / (weight @ part["sizes"][near]))
        found[3, tags] = np.arcsinh(gain / np.sqrt(part["base"]) * 4)
        found[4, tags[columns[::-1]]] = cosines[near][which[::-1]]
        found[5, tags] = np.log1p(part["photos"])
        return list(found), float(cosines[near[0]])
