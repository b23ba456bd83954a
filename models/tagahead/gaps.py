"""Which letters can fill a gap in a text, so that it begins one of many forms."""

from collections.abc import Iterable

import numpy as np

_SEEN = 7
_MARKS = [bytes([place]) for place in range(_SEEN)]
_HIGHEST = b"\xff" * _SEEN
_CODE_POINTS = "utf-32-le", "surrogatepass"


class Gaps:
    """A deletion index of the first seven characters of sorted ``forms``.

    A key is eight bytes: the gap's place, the low byte of each other character, and a zero. So an
    answer has every letter that fits, and may have some that don't.
    """

    def __init__(self, forms: list[str]) -> None:
        starts = np.array(forms, f"<U{_SEEN}")
        starts = np.append(starts[:1], starts[1:][starts[1:] != starts[:-1]])
        codes = starts.view("<u4").reshape(-1, _SEEN)
        keys = np.zeros((_SEEN, len(codes), _SEEN + 1), np.uint8)
        for place in range(_SEEN):
            keys[place, :, 0], keys[place, :, 1:-1] = place, np.delete(codes, place, axis=1)
        letters = codes.T.ravel()
        numbers = keys.view(">u8").ravel()[letters > 0].astype(np.uint64)
        order = numbers.argsort()
        self._keys = numbers[order]
        self._letters = letters[letters > 0][order].tobytes().decode(*_CODE_POINTS)

    def fill(self, form: str) -> list[tuple[Iterable[str], Iterable[str]]]:
        """The letters that fit before each letter of ``form``, and those that fit in its stead.

        It answers for the first seven letters, and never for the last.
        """
        low = form[:_SEEN].encode(*_CODE_POINTS)[::4]
        whole, bounds = low[: _SEEN - 1], list[bytes]()
        for place, mark in enumerate(_MARKS[: len(form) - 1]):
            before, instead = mark + whole, mark + low[:place] + low[place + 1 :]
            bounds += before, before + _HIGHEST, instead, instead + _HIGHEST
        found = iter(self._keys.searchsorted(np.array(bounds, "S8").view(">u8")).tolist())
        runs = (self._letters[low:high] for low, high in zip(found, found, strict=True))
        letters = (run if len(run) < 2 else dict.fromkeys(run) for run in runs)
        return list(zip(letters, letters, strict=True))
