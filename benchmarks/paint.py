"""From a key in a site's tag field to the painted list of suggestions, in real Chromium.

The key's own time stamp starts the clock. The answer crosses the content script, the service
worker, the socket and the server, and the clock stops once the frame that shows the new rows has
been drawn. The baseline is the frame that shows the letter in the same page with the extension off.
Chromium is headless and draws in software, at 60 frames a second.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.figures import Figure
from tests.browser import chromium
from tests.browser.website import Website
from tests.live import Server

WORDS = ["architecture", "golden gate", "lake", "summer palace", "reflection", "mountian"] * 2
THUMBNAIL = b'<div><img src="/photos/flower.jpg" width="60">' + b"<b>word</b> " * 23 + b"</div>"
FORM = b'<!doctype html><img src="/photos/china.jpg"><p><input name="tags"></p>'
PAGES = {"a plain form": FORM, "a page of 5,000 elements": FORM + THUMBNAIL * 200}
CLOCK = """() => {
  let pressed;
  addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  window.nextPaint = () => new Promise((resolve) => {
    // A message that is posted from a frame's callback is handled after that frame is drawn.
    const drawn = () => requestAnimationFrame(() => {
      const {port1, port2} = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - pressed);
      port2.postMessage(0);
    });
    const list = window.panelUnderTest?.querySelector("[role=listbox]");
    if (!list) return addEventListener("input", drawn, {once: true});
    new MutationObserver((_, observer) => (observer.disconnect(), drawn()))
      .observe(list, {childList: true, subtree: true, attributes: true});
  });
}"""


def _type(page: Page) -> list[float]:
    """Milliseconds for each key."""
    page.evaluate(CLOCK)
    times = []
    for word in WORDS:
        for key in word.replace(" ", ""):
            page.evaluate("void (window.painted = nextPaint())")
            page.keyboard.press(key)
            times.append(page.evaluate("painted"))
            page.wait_for_timeout(40 + len(times) * 7 % 17)  # Keys fall all over the frame.
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.press("Delete")
        page.wait_for_timeout(100)
    return times


def run() -> list[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Website() as website,
        Server(Path(folder) / "home") as server,
        chromium.launch(Path(folder) / "profile", [website.server_port]) as extension,
    ):
        page = extension.context.new_page()
        extension.pair(server.url, server.token)

        def time_pages(is_on: bool) -> Iterator[list[float]]:
            for html in PAGES.values():
                website.extra["/"] = html
                page.goto(website.url)
                page.click("input")
                if is_on:
                    chromium.Panel(page).saw_pixels()
                yield _type(page)

        bare = list(time_pages(False))
        extension.turn_on(website.url)
        ours = list(time_pages(True))
    return [
        Figure(
            f"Key to painted list on {name}, p{share} (baseline: to the painted letter)",
            float(np.percentile(times, share)),
            "ms",
            float(np.percentile(baseline, share)),
            target,
        )
        for name, times, baseline in zip(PAGES, ours, bare, strict=True)
        for share, target in [(50, ""), (95, "< 30 ms")]
    ]
