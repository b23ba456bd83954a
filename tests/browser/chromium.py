"""Real Chromium with the extension as it ships, and a person's view of the panel."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, ElementHandle, Page, sync_playwright

from tagahead_server import built
from tests.browser import tools

PATIENCE_MS = 30_000
NAMES = ("chromium", "chromium-browser", "google-chrome")


def program() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


class Extension:
    """Does, without the browser's prompts, what a person does in the popup."""

    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        workers = context.service_workers
        worker = workers[0] if workers else context.wait_for_event("serviceworker")
        self.id = urlsplit(worker.url).netloc
        self.url = f"chrome-extension://{self.id}"
        self.manager = context.pages[0]
        self.manager.goto("chrome://extensions")
        self.options = context.new_page()
        self.options.goto(f"{self.url}/options.html")

    def pair(self, server: str, token: str) -> None:
        pairing = {"server": server, "token": token}
        self.options.evaluate("pairing => chrome.storage.local.set({pairing})", pairing)

    def consent(self, *patterns: str) -> None:
        """Says yes in advance to the browser's question about these hosts."""
        for pattern in patterns:
            grant = "([id, host]) => chrome.developerPrivate.addHostPermission(id, host)"
            self.manager.evaluate(grant, [self.id, pattern])

    def turn_on(self, url: str, *photo_hosts: str) -> None:
        parts = urlsplit(url)
        patterns = [f"{parts.scheme}://{parts.hostname}/*", *photo_hosts]
        self.consent(*patterns)
        self.options.evaluate(
            """async ([origin, origins]) => {
              await chrome.permissions.request({origins});
              const {sites} = await chrome.storage.local.get("sites");
              await chrome.storage.local.set({sites: {[origin]: {}, ...sites}});
              const isOn = ([script]) => script?.matches.includes(origins[0]);
              while (!isOn(await chrome.scripting.getRegisteredContentScripts()));
            }""",
            [f"{parts.scheme}://{parts.netloc}", patterns],
        )

    def click_button(self, over: Page) -> None:
        """Clicks the toolbar button, which lets the extension look at that one tab."""
        assert self.context.browser
        debugger = self.context.browser.new_browser_cdp_session()
        tabs = debugger.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        [tab] = [tab["targetId"] for tab in tabs if tab["url"] == over.url]
        debugger.send("Extensions.triggerAction", {"id": self.id, "targetId": tab})
        debugger.detach()

    def popup(self, over: Page) -> Page:
        """The popup's page, as it is when ``over`` is the current tab."""
        popup = self.context.new_page()
        over.bring_to_front()
        popup.goto(f"{self.url}/popup.html")
        return popup


@contextmanager
def launch(profile: Path, public_ports: list[int]) -> Iterator[Extension]:
    """Pages on ``public_ports`` count as the public web, which may not reach this machine."""
    folder = built.folder("chromium")
    public = ",".join(f"127.0.0.1:{port}=public" for port in public_ports)
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program(),
            viewport={"width": 1280, "height": 800},
            ignore_default_args=["--disable-extensions"],
            args=[
                f"--load-extension={folder}",
                f"--ip-address-space-overrides={public}",
                "--enable-unsafe-extension-debugging",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
            ],
        )
        context.set_default_timeout(PATIENCE_MS)
        yield Extension(context)
        context.close()


class Panel:
    """The panel on a site, opened up through the debugger, or the one on our own page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        page.wait_for_selector("tagahead-panel, .ta-panel", state="attached")
        debugger = page.context.new_cdp_session(page)
        find = "document.querySelector('tagahead-panel') ?? document.querySelector('.editor')"
        host = debugger.send("Runtime.evaluate", {"expression": find})["result"]
        node = debugger.send("DOM.describeNode", {"objectId": host["objectId"], "pierce": True})
        for root in node["node"].get("shadowRoots", []):
            host = debugger.send("DOM.resolveNode", {"backendNodeId": root["backendNodeId"]})
            host = host["object"]
        keep = "function () { window.panelUnderTest = this.querySelector('.ta-panel') }"
        call = {"objectId": host["objectId"], "functionDeclaration": keep}
        debugger.send("Runtime.callFunctionOn", call)
        debugger.detach()
        self.element = page.evaluate_handle("panelUnderTest")

    def find(self, selector: str) -> ElementHandle:
        arguments = [self.element, selector]
        found = self.page.wait_for_function("([p, s]) => p.querySelector(s)", arg=arguments)
        return found.as_element()  # type: ignore[return-value]

    def texts(self, selector: str) -> list[str]:
        """What the parts say, be it as text or through the style sheet."""
        return self.element.evaluate(
            """(panel, selector) => {
              const read = (node) =>
                node.dataset?.text ?? node.data ?? [...node.childNodes].map(read).join(" ");
              return [...panel.querySelectorAll(selector)].map((part) => read(part).trim());
            }""",
            selector,
        )

    def rows(self) -> list[str]:
        return self.texts("[role=option]:not(.ta-typed, .ta-picked) .ta-tag")

    def until(self, found: Any) -> Any:
        for _ in range(PATIENCE_MS // 25):
            if value := found():
                return value
            self.page.wait_for_timeout(25)
        raise AssertionError(
            f"never came; the panel says {self.texts('.ta-head, .ta-notice, .ta-tag')}"
        )

    def says(self, selector: str, text: str) -> None:
        self.until(lambda: text in " ".join(self.texts(selector)))

    def saw_pixels(self) -> list[str]:
        """Waits until the photo is analysed, and gives the suggestions."""
        self.says(".ta-reasons", "picture")
        self.until(lambda: self.element.evaluate("panel => !panel.hasAttribute('data-busy')"))
        return self.rows()

    def option(self, tag: str) -> ElementHandle:
        quoted = tag.replace('"', '\\"')
        return self.find(f'[role=option]:not(.ta-picked):has(.ta-tag[data-text="{quoted}"])')

    def click(self, element: ElementHandle) -> None:
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        assert box
        self.page.mouse.click(box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2)

    def press(self, label: str) -> None:
        """Clicks the button of that name."""
        found = self.page.wait_for_function(
            """([panel, label]) => [...panel.querySelectorAll("button:enabled")].find(
                 (button) => button.checkVisibility()
                   && (button.ariaLabel ?? button.textContent).startsWith(label))""",
            arg=[self.element, label],
        )
        self.click(found.as_element())  # type: ignore[arg-type]
        self.page.mouse.move(0, 0)

    def pick(self, tag: str, typing: str | None = None) -> None:
        """Types, and adds the row that is exactly ``tag`` by keyboard."""
        self.element.evaluate("panel => panel.querySelector('.ta-spoken').replaceChildren()")
        if typing != "":
            self.page.keyboard.insert_text(typing or tag)
        self.option(tag)
        self.page.keyboard.press("Alt+ArrowDown")
        at = self.texts("[role=option] .ta-tag").index(tag)
        for key in ["ArrowDown"] * at if at < 10 else self._upward(at):
            self.page.keyboard.press(key)
        self.page.keyboard.press("Enter")
        self.until(lambda: f"Added {tag}" in self.texts(".ta-spoken") or self.problem())

    def problem(self) -> str:
        return "".join(text for text in self.texts(".ta-notice") if text.startswith("Couldn't"))

    def _upward(self, at: int) -> list[str]:
        return ["ArrowUp"] * (len(self.texts("[role=option]")) - at)


def serious_findings(page: Page, selector: str = "html") -> list[str]:
    """What axe-core holds against that part of the page."""
    page.evaluate((tools.MODULES / "axe-core" / "axe.min.js").read_text())
    return page.evaluate(
        """async (selector) => {
          const root = window.panelUnderTest?.getRootNode();
          if (root?.host) {
            Object.defineProperty(root.host, "shadowRoot", {value: root, configurable: true});
          }
          const {violations, passes} = await axe.run(selector);
          if (!passes.length) throw new Error("axe-core saw nothing to check");
          return violations
            .filter(({impact}) => ["serious", "critical"].includes(impact))
            .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
        }""",
        selector,
    )
