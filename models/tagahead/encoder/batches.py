"""Embedding many things: from the cache where possible, else on every core."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from tqdm import tqdm

from tagahead.encoder import memory
from tagahead.encoder.cache import Cache, packed, unpacked
from tagahead.encoder.model import WIDTH
from tagahead.facts import Floats

Embed = Callable[[Sequence[int]], Iterable[Floats | None]]

_SAVED_AT_ONCE = 64


def embed_all(
    cache: Cache,
    keys: Sequence[bytes | None],
    load: Callable[[], Embed],
    unit: str,
    batch: int = 1,
) -> Floats:
    """A vector for each key, shape (keys, 768); zeros where the key or its result is None.

    ``load`` is called only if the cache lacks something. It returns the function that embeds the
    items at up to ``batch`` positions. Results are saved as they come, so a cut run loses little.
    """
    known = cache.get(key for key in keys if key)
    missing = list({key: at for at, key in enumerate(keys) if key and key not in known}.items())
    if missing:
        embed = load()
        bar = tqdm(desc="embedding", unit=f" {unit}", total=len(missing), delay=1, mininterval=1)
        with bar, ThreadPoolExecutor(_threads()) as pool:
            for start in range(0, len(missing), _SAVED_AT_ONCE):
                some, positions = zip(*missing[start : start + _SAVED_AT_ONCE], strict=True)
                batches = (positions[at : at + batch] for at in range(0, len(some), batch))
                results = zip(some, chain.from_iterable(pool.map(embed, batches)), strict=True)
                new = {key: packed(vector) for key, vector in results if vector is not None}
                cache.put(new)
                known |= new
                bar.update(len(some))
        del embed
        memory.trim()
    vectors = np.zeros((len(keys), WIDTH), np.float32)
    for at, key in enumerate(keys):
        if key in known:
            vectors[at] = unpacked(known[key])
    return vectors


def _threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (int(asked) if asked.isdigit() else 0) or os.cpu_count() or 1
