"""How many faces a photo shows, up to "5 or more". They are counted, never identified."""

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from tagahead.analyzers import yunet
from tagahead.analyzers.heads import MOST_FACES, Heads
from tagahead.arrays import Array
from tagahead.facts import Facts, Floats
from tagahead.settings import Settings

if TYPE_CHECKING:
    from tagahead.pack import Pack

EVEN_SCORE = 0.65  # A detection with this score is a face as often as not.
SCORE_SPREAD = 0.06
DETECTOR_WRONG = 0.002


class FaceAnalyzer:
    """By the detector and the head on the embedding together, or by whichever there is.

    The head settles the detections that are in doubt, and overrules many that are no person's.
    """

    def __init__(self, settings: Settings, pack: "Pack | None", detect: bool = True) -> None:
        self._heads = Heads()
        path = yunet.locate(settings) if detect else None
        self._detector = yunet.Detector(path) if path else None

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        opinions = []
        if self._detector:
            opinions.append(detected(self._detector.scores(pixels)))
        if known.embedding is not None:
            opinions.append(self._heads.chances("faces", known.embedding))
        return Facts(faces=int(np.prod(opinions, axis=0).argmax()) if opinions else None)


def detected(scores: Floats) -> Array:
    """The chances of 0 to 5 or more faces, given the detector's score for each."""
    chances = np.ones(1)
    for real in 1 / (1 + np.exp((EVEN_SCORE - scores) / SCORE_SPREAD)):
        chances = np.convolve(chances, [1 - real, real])
    counts = np.minimum(np.arange(len(chances)), MOST_FACES)
    return np.bincount(counts, chances, MOST_FACES + 1) + DETECTOR_WRONG
