"""Named arrays on disk: how packs and learned weights are stored. Nothing is ever pickled."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from tagahead.errors import Unreadable
from tagahead.facts import Floats

Array = NDArray[Any]
Arrays = dict[str, Array]


def save(path: Path, arrays: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load(path: Path) -> Arrays:
    """The zip format's checksums make damage an error, never a wrong number."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise Unreadable(f"{path} is missing or damaged: {error}") from error


def from_strings(strings: Sequence[str]) -> Array:
    return np.frombuffer(json.dumps(list(strings), ensure_ascii=False).encode(), np.uint8)


def to_strings(array: Array) -> list[str]:
    return json.loads(array.tobytes())


def unit(vectors: Array) -> Floats:
    """Each row scaled to length one; a row of zeros stays so."""
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def log_total(logits: Floats) -> Floats:
    """The log of a softmax's sum over the last axis, which stays with length one."""
    top = logits.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(logits - top).sum(axis=-1, keepdims=True))


def best(scores: Array, count: int) -> NDArray[np.intp]:
    """Positions of the ``count`` highest scores, highest first."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    top = np.argpartition(-scores, count)[:count]
    return top[np.lexsort((top, -scores[top]))]


def widened(vectors: Array) -> Floats:
    """In float32. NumPy widens float16 at a twentieth of this speed."""
    return np.asarray(numkong.astype(vectors, "float32"))


def to_bytes(vectors: Array) -> tuple[Array, Floats]:
    """Each row as int8, and the step that gives it back."""
    steps = np.maximum(np.abs(vectors).max(axis=-1), 1e-12).astype(np.float32) / 127
    return np.round(vectors / steps[..., None]).astype(np.int8, order="C"), steps


def byte_dots(codes: Array, vector: Floats) -> Floats:
    """``codes @ vector`` for an int8 matrix, without a float copy of the matrix."""
    if not len(codes):
        return np.zeros(0, np.float32)
    probe, step = to_bytes(vector)
    dots = numkong.cdist(probe[None], codes, metric="dot", out_dtype="float32")
    return np.asarray(dots)[0] * step


def cells(starts: Array, rows: Array) -> tuple[Array, Array]:
    """For some rows of a CSR matrix: each cell's place in ``rows``, and its place in the data."""
    firsts, lengths = starts[rows], starts[rows + 1] - starts[rows]
    which = np.repeat(np.arange(len(rows)), lengths)
    return which, (firsts - np.cumsum(lengths) + lengths)[which] + np.arange(len(which))
