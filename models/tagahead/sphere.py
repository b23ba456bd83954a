"""Positions as points in space, where near ones are found by plain subtraction."""

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats

EARTH_KM = 6371.0


def on_sphere(lat: Array | float, lon: Array | float) -> Floats:
    """Shape (3, points) or (3,), in kilometres from the earth's centre."""
    north, east = np.radians(lat), np.radians(lon)
    ring = np.cos(north)
    unit = np.array([ring * np.cos(east), ring * np.sin(east), np.sin(north)], np.float32)
    return EARTH_KM * unit


def km_from(points: Floats, lat: float, lon: float) -> Floats:
    """In a straight line, which is within 0.1% of the way over the ground up to 1,000 km."""
    offsets = points - on_sphere(lat, lon)[:, None]
    return np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
