"""A measured figure beside its baseline, and the clock that measures both."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Figure:
    """``value`` and ``baseline`` share ``unit``; ``target`` is prose, such as "≥ 3× faster"."""

    name: str
    value: float
    unit: str
    baseline: float | None = None
    target: str = ""

    def __str__(self) -> str:
        baseline = ratio = ""
        if self.baseline and self.value:
            baseline = f"{self.baseline:,.4g} {self.unit}"
            ratio = f"{self.value / self.baseline:.2f} (1/{self.baseline / self.value:.2f})"
        value = f"{self.value:,.4g} {self.unit}"
        return f"| {self.name} | {value} | {baseline} | {ratio} | {self.target} |"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
