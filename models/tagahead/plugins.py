"""Analyzers and signals, found by entry point. The built-in ones are found the same way."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any, Literal, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


def load(
    kind: Literal["analyzers", "signals"],
    build: Callable[[Any], T],
    report: Callable[[str], None] = log.warning,
) -> dict[str, T]:
    """``build(cls)`` for each installed plugin, by name. A broken one is reported and skipped."""
    plugins = {}
    for point in entry_points(group=f"tagahead.{kind}"):
        try:
            plugins[point.name] = build(point.load())
        except Exception as error:
            if point.module.startswith("tagahead."):
                raise
            report(f"skipping the plugin {point.name} ({point.value}): {error!r}")
    return plugins


@contextmanager
def guarded(name: str, plugin: object) -> Iterator[None]:
    """A plugin that fails at work is reported and skipped. The message holds no user's text."""
    try:
        yield
    except Exception as error:
        if plugin.__module__.startswith("tagahead."):
            raise
        log.warning("skipping the plugin %s, which raised %s", name, type(error).__name__)
