"""The weights of the first paper's three SVMs, from the training halves of the labelled sets."""

from pathlib import Path

import numpy as np

from recipes.labels import labelled
from tagahead import arrays
from tagahead.papers import features, svm_fitting
from tagahead.papers.svms import SVMS, WEIGHTS
from tagahead.photo.pixels import decode


def build(data: Path) -> None:
    for svm in SVMS:
        paths, labels = zip(*labelled(data, svm.name, "train"), strict=True)
        photos = (features.standard(np.asarray(decode(path))) for path in paths)
        measured = np.array([svm.feature(pixels) for pixels in photos])
        weights = svm_fitting.fit(svm, measured, np.array(labels) == svm.labels[0])
        arrays.save(WEIGHTS / f"{svm.name}.npz", weights)
