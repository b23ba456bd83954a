"""Unit vectors as the database holds them: little-endian float16."""

import numpy as np

from tagahead.facts import Floats

STORED = np.dtype("<f2")


def to_bytes(vector: Floats | None) -> bytes | None:
    return None if vector is None else vector.astype(STORED).tobytes()


def from_bytes(stored: bytes | None) -> Floats | None:
    return None if stored is None else np.frombuffer(stored, STORED).astype(np.float32)
