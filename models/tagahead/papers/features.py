"""The three image features that the first paper's SVMs read.

The paper names each feature and cites its source; bin and block counts are not in it. Each
function takes upright RGB pixels, shape (height, width, 3), uint8, as ``standard`` sizes them.
"""

import cv2
import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats

SIDE = 128
HSV_BINS = (8, 4, 4)
BLOCKS = 10
DIRECTIONS = 72
COHERENT_PIXELS = 4


def standard(pixels: Array) -> Array:
    """The photo with a shorter side of ``SIDE``; of a panorama, its middle at three to one."""
    height, width = pixels.shape[:2]
    short = min(height, width)
    top, left = max(height - 3 * short, 0) // 2, max(width - 3 * short, 0) // 2
    middle = pixels[top : top + 3 * short, left : left + 3 * short]
    return cv2.resize(middle, None, fx=SIDE / short, fy=SIDE / short, interpolation=cv2.INTER_AREA)


def hsv_histogram(pixels: Array) -> Floats:
    """The share of pixels in each cell of hue, saturation and value, shape (128,)."""
    hsv = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)
    counts = cv2.calcHist([hsv], [0, 1, 2], None, HSV_BINS, [0, 180, 0, 256, 0, 256]).ravel()
    return (counts / counts.sum()).astype(np.float32)


def colour_moments(pixels: Array) -> Floats:
    """Mean, then standard deviation, of L, u and v in each of 10 × 10 blocks, shape (600,)."""
    luv = cv2.cvtColor(pixels, cv2.COLOR_RGB2Luv).astype(np.float32) / 255
    mean, square = (
        cv2.resize(power, (BLOCKS, BLOCKS), interpolation=cv2.INTER_AREA) for power in (luv, luv**2)
    )
    return np.concatenate([mean, np.sqrt(np.maximum(square - mean**2, 0))], axis=None)


def edge_direction_coherence(pixels: Array) -> Floats:
    """How edge pixels divide by direction and coherence, shape (145,).

    An edge pixel is coherent if it lies in a connected run of edge pixels of its own direction:
    buildings have long straight runs, and foliage has few. The first 72 values are the shares of
    coherent edge pixels in steps of 5° of the gradient, the next 72 those of the others, and the
    last is the share of the photo that is no edge.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (3, 3), 0)
    edges = cv2.Canny(grey, 50, 150, L2gradient=True) > 0
    across, down = (cv2.Sobel(grey, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))
    steps = np.rint(np.arctan2(down, across) / (2 * np.pi) * DIRECTIONS).astype(int) % DIRECTIONS
    counts = np.zeros((2, DIRECTIONS))
    for direction in np.unique(steps[edges]):
        mask = (edges & (steps == direction)).astype(np.uint8)
        runs = np.bincount(cv2.connectedComponents(mask)[1][mask > 0])
        counts[:, direction] = (
            runs[runs >= COHERENT_PIXELS].sum(),
            runs[runs < COHERENT_PIXELS].sum(),
        )
    return np.append(counts / max(edges.sum(), 1), 1 - edges.mean()).astype(np.float32)
