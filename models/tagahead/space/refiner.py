"""A closer look at a search's shortlist, by the training photos that resemble each of its photos.

An owner writes only some of the words that fit a photo. So besides what the kernel regression and
the text vector say, it matters whether look-alikes that show the word were given it. A small
network, shared by all tags, weighs these.
"""

import warnings
from functools import cached_property

import numkong
import numpy as np

from tagahead import prototypes
from tagahead.arrays import Array, Arrays, log_total, to_bytes, unit
from tagahead.facts import Floats
from tagahead.ranking.blend import Network

RIVALS = 500
"""A word's zero-shot *share* of a photo is a softmax against this many of the commonest tags."""
NEARNESS = 12
"""A look-alike counts exp(nearness × cosine)."""
HIDDEN = 32
STEPS = 8000
BATCH = 512
RATE = 0.002
PENALTY = 0.05
_LOGIT_SCALE, _ROOT_SHARE_WEIGHT, _COSINE_WEIGHT = 80, 0.35, 0.7


class Refiner:
    """``kernel`` is as `prototypes.fit` makes it, and ``words`` has the commonest tags' vectors."""

    def __init__(self, kernel: Arrays, words: Array, network: Network | None = None):
        self._kernel, self._words, self.network = kernel, words, network
        self._reach = np.sqrt(max(1 - float(kernel["center"] @ kernel["center"]), 0))

    def scores(self, photos: Floats, tags: Array, words: Floats, directions: Floats) -> Floats:
        """Shape (photos, tags).

        With a network, the log of how many times likelier than usual a photo is to have a tag.
        Without, an estimate of its chance less the usual one.
        """
        evidence = self.evidence(photos, tags, words, directions)
        if not self.network:
            return evidence[0]
        odds = self.network(evidence.reshape(len(evidence), -1)).reshape(evidence.shape[1:])
        base = self._kernel["base"][self._kernel["tags"].searchsorted(tags)]
        return -np.logaddexp(0, -odds) - np.log(base)

    def evidence(self, photos: Floats, tags: Array, words: Floats, directions: Floats) -> Floats:
        """Shape (kinds, photos, tags). The first kind is a score by itself.

        ``words`` and ``directions`` have a row for each of ``tags``.
        """
        kernel = self._kernel
        at, sizes = kernel["tags"].searchsorted(tags), kernel["sizes"][:, None]
        centred = unit(photos - kernel["center"])
        cosines = self._cosines(centred).T
        likeness = cosines.max(axis=1, keepdims=True)
        weights = kernel["weights"][at].T * kernel["weight_steps"][at]
        regression = prototypes.kernel(cosines) @ weights

        rivalry = self._rivalry(centred @ self._rivals.T)
        log_share, lead = self._zero_shot(centred @ words.T, words, *rivalry)
        their_share, their_lead = self._zero_shot(self._cosines(words), words, *self._their_rivalry)
        root_share = np.exp(log_share / 2)
        plain = regression + _ROOT_SHARE_WEIGHT * root_share + _COSINE_WEIGHT * self._reach * lead

        cosines *= NEARNESS
        near = np.exp(cosines, out=cosines)
        tagged = self._tagged(at)
        spread = their_lead.std(axis=0) + 1e-4
        own_lead = tagged * their_lead / spread
        passed_over = (sizes - tagged) * np.exp(their_share / 2)
        sums = near @ np.hstack([tagged, own_lead, passed_over]) / (near @ sizes)
        near_tagged, near_lead, near_passed_over = np.hsplit(sums, 3)
        count = tagged.sum(axis=0)
        kinds = (
            plain,
            np.sqrt((plain + kernel["base"][at]).clip(0) + 0.02),
            regression + kernel["base"][at],
            centred @ directions.T / (self._cosines(directions).std(axis=0) + 1e-6),
            root_share,
            log_share,
            lead / spread,
            (own_lead.sum(axis=0) + 2) / (count + 1),
            np.log1p(count),
            likeness,
            np.log(near_tagged + 1e-4),
            (near_lead + 1e-5) / (near_tagged + 1e-5),
            np.log(near_passed_over + 1e-3),
        )
        return np.array(np.broadcast_arrays(*kinds), np.float32)

    def _cosines(self, vectors: Floats) -> Floats:
        """Shape (prototypes, vectors)."""
        codes, steps = to_bytes(vectors)
        dots = np.asarray(numkong.dots_packed(codes, self._prototypes))
        cosines = np.multiply(dots, self._kernel["steps"], dtype=np.float32)
        cosines *= steps[:, None]
        return cosines.T

    def _tagged(self, columns: Array) -> Floats:
        """How many photos of each prototype have each tag, shape (prototypes, columns)."""
        kernel = self._kernel
        tagged = np.zeros((len(kernel["sizes"]), len(columns)), np.float32)
        for at, column in enumerate(columns):
            cells = np.flatnonzero(kernel["vote_tags"] == column)
            tagged[kernel["vote_starts"].searchsorted(cells, "right") - 1, at] = kernel["votes"][
                cells
            ]
        return tagged

    def _logits(self, cosines: Floats, words: Floats) -> Floats:
        """Half of what a word has in common with all photos is left in."""
        return _LOGIT_SCALE * (self._reach * cosines + words @ self._kernel["center"] / 2)

    def _rivalry(self, cosines: Floats) -> tuple[Floats, Floats]:
        """From cosines with the rivals: each photo's log of the softmax's sum, and mean cosine."""
        return log_total(self._logits(cosines, self._rivals)), cosines.mean(axis=1, keepdims=True)

    def _zero_shot(
        self, cosines: Floats, words: Floats, total: Floats, usual: Floats
    ) -> tuple[Floats, Floats]:
        """The log of each word's share of each photo, and its cosine's lead over the rivals'."""
        return np.minimum(self._logits(cosines, words) - total, 0), cosines - usual

    @cached_property
    def _prototypes(self) -> numkong.PackedMatrix:
        return numkong.dots_pack(self._kernel["prototypes"], dtype="int8")

    @cached_property
    def _rivals(self) -> Floats:
        return self._words[:RIVALS].astype(np.float32)

    @cached_property
    def _their_rivalry(self) -> tuple[Floats, Floats]:
        return self._rivalry(self._cosines(self._rivals))


def lessons(evidence: Floats, relevant: Array, random: np.random.Generator) -> Floats:
    """Rows of evidence, then whether the photo has the tag, then a weight.

    Of photos without the tag, those that rank low are thinned out and weigh more. A common tag's
    photos weigh less, and a tag that none has teaches nothing about order.
    """
    ranks = (-evidence[0]).argsort(axis=0).argsort(axis=0)
    chances = np.where(relevant, 1, np.minimum(1, 20 / (ranks + 1)))
    counts = relevant.sum(axis=0)
    kept = (random.random(relevant.shape) < chances) & (counts > 0)
    weights = 1 / chances / np.sqrt(counts.clip(1))
    return np.vstack([evidence[:, kept], relevant[kept], weights[kept]], dtype=np.float32).T


def taught(rows: Floats) -> Network:
    """The network that gives a tag's log-odds, from rows of `lessons`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    evidence, relevant, weights = rows[:, :-2].T, rows[:, -2], rows[:, -1]
    network = Network(evidence.mean(axis=1), evidence.std(axis=1) + 1e-6, [], [])
    passes = -(-STEPS * BATCH // len(rows))
    model = MLPClassifier(
        (HIDDEN,),
        alpha=PENALTY,
        batch_size=BATCH,
        learning_rate_init=RATE,
        max_iter=passes,
        n_iter_no_change=passes,
        random_state=0,
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit(network.standardize(evidence).T, relevant, weights / weights.mean())
    network.weights, network.biases = [each.T for each in model.coefs_], model.intercepts_
    return network
