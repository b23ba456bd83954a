"""Every request, screen and command, in a library of 100,000 photos and in one of 200.

The libraries are those of the ``library`` topic. Each step is timed once, in the order in which it
is listed, so a step pays for whatever it is the first to need. A screen is timed in Chromium until
its content is there. ``serve`` is timed by ``startup``, and ``worker`` by ``importing``. ``train``
and ``evaluate`` take the first 5,000 rows of the library's export, without their pixels.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import owners
from benchmarks.analysis import phone_jpeg
from benchmarks.figures import Figure, milliseconds
from benchmarks.library import ALL_SHOWN, common_words, fill
from tagahead_server.app import ROUTES
from tagahead_server.cli import COMMANDS
from tests.browser import chromium
from tests.client import Client
from tests.live import Server

SMALL, LARGE = 200, 100_000
Steps = Iterator[tuple[str, Callable[[], object]]]


def requests(server: Server, words: list[str], photo: bytes) -> Steps:
    """``last`` is the answer to the step before."""
    last: Any = None

    def http(path: str, body: object = None, **query: Any) -> Callable[[], None]:
        def send() -> None:
            nonlocal last
            url = f"{server.url}{'' if path[0] == '/' else '/api/v1/'}{path}"
            method = "GET" if body is None else "POST"
            answer = client.http.request(method, url, params=query, json=body, timeout=600)
            answer.raise_for_status()
            last = answer.json() if answer.headers["Content-Type"] == "application/json" else None

        return send

    def connect() -> None:
        nonlocal last
        last = Client(server)

    yield "connecting, while the history loads", connect
    with last as client:
        for path in ("/healthz", "/metrics", "/openapi.json", "me", "samples"):
            yield f"GET {path}", http(path)
        yield "event suggest, the first", partial(client.tags, prefix="s")
        yield "event open", client.open
        session = client.open()

        def upload() -> None:
            client.outcome(client.open(photo=client.upload(owners.unseen(photo))))

        upload()  # The worker may still be starting.
        yield "POST photos, until analysed", upload
        yield "event update", partial(client.call, "update", session=session, title="A lake")
        for event in ("accept", "remove", "dismiss", "block", "unblock"):
            yield f"event {event}", partial(client.call, event, session=session, tag=words[9])
            yield f"event suggest, after {event}", partial(client.tags, session=session)
        yield "event related", partial(client.call, "related", tag="dog")
        for event in ("status", "close"):
            yield f"event {event}", partial(client.call, event, session=session)

        yield "GET library/ids, 10,000", http("library/ids", limit=10_000)
        ids = last
        filters: dict[str, dict[str, object]] = {
            "newest": {},
            "last page": {"offset": LARGE - 100},
            "by tag": {"tag": words[0]},
            "untagged": {"untagged": "true"},
        }
        searches: dict[str, dict[str, object]] = {
            "search": {"text": words[3]},
            "search in a facet": {"text": words[3], "facet": "mood"},
            "search in a tag": {"text": words[4], "tag": words[0]},
            "search for a new phrase": {"text": "a heron on a rusty bicycle"},
            "look-alikes": {"like": ids[0]},
        }
        for name, query in filters.items():
            yield f"GET library/photos, {name}", http("library/photos", **query)
        yield "POST library/prepare", http("library/prepare", {})
        for name, query in searches.items():
            yield f"GET library/photos, {name}", http("library/photos", **query)
        yield "GET library/photos/<id>", http(f"library/photos/{ids[0]}")
        for size in ("thumbnail", "large"):
            image = http(f"library/photos/{ids[0]}/image", size=size)
            yield f"GET library/photos/<id>/image, {size}", image
        for path in ("outings", "queue", "tags", "savings"):
            yield f"GET library/{path}", http(f"library/{path}")
        group = {"photos": ids[:200]}
        yield "POST library/group/suggest", http("library/group/suggest", group)
        typing = http("library/group/suggest", group | {"prefix": "s"})
        yield "POST library/group/suggest, a key", typing
        changes = {
            "group, 10,000 photos": {"photos": ids, "add": ["a new tag"]},
            "tags, rename the commonest": {"do": "rename", "tag": words[0], "to": "renamed"},
            "tags, merge": {"do": "rename", "tag": words[30], "to": words[31]},
            "tags, alias": {"do": "alias", "tag": "pup", "to": "dog"},
            "tags, block": {"do": "block", "tag": words[5]},
            "tags, forget": {"do": "forget", "tag": words[20]},
        }
        for name, change in changes.items():
            yield f"POST library/{name}", http(f"library/{name.partition(',')[0]}", change)
            yield f"POST library/undo, {name}", http("library/undo", {"action": last["action"]})
        for kind in ("adobe", "jsonl", "xmp"):
            yield f"POST library/export, {kind}", http("library/export", {"format": kind})


def screens(server: Server, browser: Browser, words: list[str]) -> Steps:
    def show(page: Page, path: str, selector: str) -> None:
        page.goto(f"{server.url}/#/{path}", wait_until="commit")
        page.wait_for_selector(selector)
        if selector == ".tile":
            page.wait_for_function(ALL_SHOWN)

    def click(page: Page, what: str, selector: str) -> None:
        page.locator(what).first.click()
        page.wait_for_selector(selector)

    visits = {
        "welcome": ("", ".samples img", "a sample's suggestions", ".samples img"),
        "extension": ("extension", ".install li", "", ""),
        "library": ("library", ".tile", "a photo's suggestions", ".tile img"),
        "search": (f"library?text={words[7]}", ".tile", "an outing's suggestions", ".outing"),
        "my tags": ("tags", ".tag-name", "", ""),
    }
    for name, (path, selector, then, clicked) in visits.items():
        with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            yield f"screen {name}", partial(show, page := context.new_page(), path, selector)
            if then:
                yield f"screen {then}", partial(click, page, clicked, "[role=option]")


def commands(server: Server, words: list[str], photo: Path) -> Steps:
    (out := server.home / "out").mkdir()
    rows, some = out / "rows.jsonl", out / "some.jsonl"
    lines: dict[str, list[object]] = {
        "extension": [],
        "token create": [],
        "token list": [],
        "doctor": [],
        "analyze": [photo],
        "suggest, tags": ["--tags", words[0]],
        "suggest, a photo": [photo],
        "search": [words[5]],
        "import, one photo": [photo],
        "export, CSV": ["--out", out / "stock.csv"],
        "export, sidecars": ["--out", out / "sidecars"],
        "export, JSON Lines": ["--out", rows],
        "import, that export": [rows, "--no-wait", "--user", "other"],
        "train": [some, "--out", out / "pack"],
        "evaluate": [some, "--out", out / "report", "--quick"],
        "forget": ["--yes"],
    }
    for name, arguments in lines.items():
        if name == "train":
            records = map(json.loads, rows.read_text().splitlines()[:5000])
            some.write_text("\n".join(json.dumps(each | {"image": None}) for each in records))
        yield f"tagahead {name}", partial(server.cli, *name.partition(",")[0].split(), *arguments)


def walk(server: Server, browser: Browser, words: list[str], photo: Path) -> Steps:
    with server:
        yield from requests(server, words, photo.read_bytes())
        yield from screens(server, browser, words)
    yield from commands(server, words, photo)


def run() -> list[Figure]:
    words, times = common_words(), []
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.program())
        (photo := Path(scratch, "photo.jpg")).write_bytes(phone_jpeg())
        for size in (SMALL, LARGE):
            fill((server := Server(Path(scratch, str(size)))).database, size, words, photo)
            steps = walk(server, browser, words, photo)
            times.append({name: milliseconds(step) for name, step in steps})
    small, large = times
    names = {route.event or route.path.removeprefix("/api/v1/") for route in ROUTES} | {*COMMANDS}
    if (
        missed := names
        - {name.replace(",", " ").split()[1] for name in small}
        - {"serve", "worker"}
    ):
        raise SystemExit(f"the walk lacks {', '.join(missed)}")
    return [Figure(name, large[name], "ms", small[name]) for name in small]
