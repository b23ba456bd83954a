"""Progress bars, on standard error, for work that turns out to take a while."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], doing: str, unit: str, total: int | None = None) -> Iterable[T]:
    return tqdm(items, desc=doing, unit=f" {unit}", total=total, delay=1, mininterval=1)
