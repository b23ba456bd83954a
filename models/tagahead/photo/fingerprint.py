"""A perceptual hash, which a resized or recompressed copy of a photo shares with it."""

import numpy as np
from PIL import Image

_SIDE = 32
_COSINES = np.cos(np.pi / _SIDE * np.outer(np.arange(8), np.arange(_SIDE) + 0.5))


def fingerprint(pixels: Image.Image) -> int:
    """64 bits, as a signed integer: which of the lowest frequencies are above their median."""
    grey = np.asarray(pixels.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BOX))
    frequencies = _COSINES @ grey @ _COSINES.T
    return int.from_bytes(np.packbits(frequencies > np.median(frequencies)).tobytes(), signed=True)
