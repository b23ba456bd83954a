"""Search and the grid in libraries of 10,000 and 100,000 photos, through a real server.

Embeddings are random. Two photos in three have five tags, drawn by Zipf's law from the pack's 2,000
commonest, so the first of them is on over a quarter of the library. A search is the median, over
HTTP, of words and pairs of words of every frequency, with the first page of its results. The grid's
first screen lasts from opening its address in Chromium, at 1280 by 800, until each tile in view has
its picture. Every photo is a 12-megapixel JPEG; on the first visit no thumbnail is made yet.
"""

import statistics
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure, milliseconds
from tagahead.analyzers.projection import NEAREST
from tagahead.arrays import best, unit
from tagahead.formats.details import Details
from tagahead.pack import Pack
from tagahead.settings import Settings
from tagahead.store import library_imports, vectors
from tagahead.store.database import LOCAL_USER, Database, new_id
from tagahead.store.library import batches
from tagahead.store.tables import analyses
from tagahead.tags import unique
from tests.browser import chromium
from tests.client import Client
from tests.live import Server

SMALL, LARGE = 10_000, 100_000
ALL_SHOWN = """() => {
  const tiles = [...document.querySelectorAll(".tile")];
  const seen = tiles.filter((tile) => tile.getBoundingClientRect().top < innerHeight);
  return seen.length && seen.every((tile) => tile.querySelector("img")?.complete);
}"""
# By name: unit and target.
MEASURES = {
    "Search": ("ms", "< 100 ms"),
    "Slowest of those searches": ("ms", ""),
    "Loading the index, once a server": ("ms", "≤ 10×"),
    "Memory for the index": ("MiB", "≤ 10×"),
    "Grid's first screen": ("ms", "< 1,000 ms"),
    "Grid's first screen, making its thumbnails": ("ms", ""),
    "`tagahead search`": ("ms", "≤ 10×"),
}


def run() -> list[Figure]:
    words = common_words()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.program())
        (photo := Path(scratch, "photo.jpg")).write_bytes(phone_jpeg())
        measured = {}
        for size in (SMALL, LARGE):
            server = Server(Path(scratch, str(size)))
            fill(server.database, size, words, photo)
            with server:
                measured[size] = _measure(server, browser, words)
    return [
        Figure(f"{name}: {LARGE:,} photos, against {SMALL:,}", large, unit, small, target)
        for (name, (unit, target)), small, large in zip(
            MEASURES.items(), measured[SMALL], measured[LARGE], strict=True
        )
    ]


def common_words() -> list[str]:
    vocabulary = Pack.load(Settings.from_env().pack).vocabulary
    return [vocabulary.tags[id] for id in best(vocabulary.share, 2000)]


def fill(database: Database, size: int, words: list[str], photo: Path) -> None:
    """Outings of forty photos, each a link to ``photo``, with analyses of the usual size."""
    random = np.random.default_rng(0)
    chances = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(len(words), (size, 5), p=chances / chances.sum())
    places = random.normal((48, 8), 2, (size // 40 + 1, 2)).tolist()
    for batch in batches(range(size), 2000):
        (folder := photo.with_name(f"{size}-{batch[0]}")).mkdir()
        updates = []
        for at in batch:
            taken = datetime(2010, 1, 1) + timedelta(days=at // 40, minutes=at % 40)
            tags, (lat, lon) = unique(words[id] for id in drawn[at] if at % 3), places[at // 40]
            (path := folder / f"{at}.jpg").symlink_to(photo)
            columns = {"name": path.name, "path": str(path), "digest": str(at), "state": "done"}
            hashed = {"fingerprint": int(random.integers(2**63))}
            details = Details(tags, taken=taken, lat=lat, lon=lon)
            updates.append(library_imports.Update(new_id(), columns | hashed, details))
        embeddings = unit(random.standard_normal((len(batch), 768), np.float32))
        facts = {"nearest": dict(zip(words, random.random(NEAREST).tolist(), strict=False))}
        rows: list[dict[str, object]] = [
            {"photo": update.photo, "embedding": vectors.to_bytes(embedding), "facts": facts}
            for update, embedding in zip(updates, embeddings, strict=True)
        ]
        with database.change(LOCAL_USER) as change:
            library_imports.apply(change, updates)
            change.db.execute(analyses.insert(), rows)


def _measure(server: Server, browser: Browser, words: list[str]) -> list[float]:
    def first_screen() -> float:
        with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            page = context.new_page()

            def show() -> None:
                page.goto(f"{server.url}/#/library", wait_until="commit")
                page.wait_for_function(ALL_SHOWN)

            return milliseconds(show)

    def search(text: str) -> float:
        url = f"{server.url}/api/v1/library/photos"
        return milliseconds(lambda: client.http.get(url, params={"text": text}).raise_for_status())

    with Client(server) as client:
        client.tags()  # The server has read the history by the time it answers.
        cold = first_screen()
        warm = statistics.median(first_screen() for _ in range(3))
        memory = psutil.Process(server.process.pid).memory_info
        before = memory().rss
        loading = milliseconds(lambda: client.post("library/prepare").raise_for_status())
        grown = (memory().rss - before) / 2**20
        picks = [words[2**power - 1] for power in range(11)]
        texts = [*picks, *(f"{a}, {b}" for a, b in zip(picks, picks[3:], strict=False))]
        times = [min(search(text), search(text)) for text in texts]
    command = milliseconds(lambda: server.cli("search", words[5]))
    return [statistics.median(times), max(times), loading, grown, warm, cold, command]
