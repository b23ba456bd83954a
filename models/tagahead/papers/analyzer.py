"""The first paper's SVMs as an analyzer, in place of the classifiers on the embedding."""

import numpy as np
from PIL import Image

from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.papers.svms import Classifiers
from tagahead.settings import Settings


class SvmAnalyzer:
    def __init__(self, settings: Settings, pack: Pack | None) -> None:
        self._classifiers = Classifiers()

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        return Facts(auto_tags=self._classifiers.auto_tags(np.asarray(pixels)))
