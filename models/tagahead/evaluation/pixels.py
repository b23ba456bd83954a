"""What the papers' own methods read from a corpus's photos."""

from dataclasses import dataclass

import numpy as np

from tagahead.arrays import Array
from tagahead.corpus import Corpus
from tagahead.papers.svms import Classifiers
from tagahead.photo.pixels import decode
from tagahead.progress import progress
from tagahead.space.visual_terms import descriptors


@dataclass
class Pixels:
    """The SVMs' tags by row, and SIFT descriptors for each of ``Corpus.pictured`` in turn."""

    scenes: dict[int, dict[str, float]]
    regions: list[Array]

    @classmethod
    def read(cls, corpus: Corpus) -> "Pixels":
        classifiers, found = Classifiers(), cls({}, [])
        for row in progress(corpus.pictured.tolist(), "SVMs and SIFT", "photos"):
            pixels = np.asarray(decode(corpus.images[row]))
            found.scenes[row] = classifiers.auto_tags(pixels)
            found.regions.append(descriptors(pixels))
        return found
