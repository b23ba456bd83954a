"""What is known about one photo, from its file and from the analyzers."""

from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass
class Facts:
    """Every field may be missing, and more arrive while the photo is being tagged.

    Attributes:
        taken: The camera's wall clock, without a time zone.
        width, height: Pixels of the upright photo.
        keywords: Tags already in the file or its sidecar, in order.
        embedding: Unit vector from the image encoder, shape (768,).
        fingerprint: A signed 64-bit perceptual hash; a resized copy differs in a few bits.
        faces: How many faces there are; 5 means five or more.
        auto_tags: Automatic tags from the pixels (``night``, ``indoor``), with confidence 0 to 1.
            They are input to the ranking, not suggestions.
        nearest: Tags nearest to the photo in the semantic space, with their cosines.
        found: Tags that an analyzer proposes as they stand, with probability 0 to 1.
    """

    taken: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    width: int | None = None
    height: int | None = None
    keywords: list[str] = field(default_factory=list)
    embedding: Floats | None = None
    fingerprint: int | None = None
    faces: int | None = None
    auto_tags: dict[str, float] = field(default_factory=dict)
    nearest: dict[str, float] = field(default_factory=dict)
    found: dict[str, float] = field(default_factory=dict)
