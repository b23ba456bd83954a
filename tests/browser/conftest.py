"""One browser, one server and one web site for all these tests; each test is a new person."""

from dataclasses import dataclass
from uuid import uuid4

import pytest
from sqlalchemy import select

from tagahead.encoder import model
from tagahead.settings import Settings
from tagahead.store.tables import photo_tags, photos
from tests.browser import chromium, tools
from tests.browser.chromium import Panel
from tests.browser.website import Website
from tests.live import Server, until


@dataclass
class Person:
    server: Server
    name: str
    token: str

    def tags(self):
        """Every tag that the server has stored for them."""
        query = select(photo_tags.c.tag).where(photo_tags.c.user == self.name)
        with self.server.database.read() as db:
            return list(db.scalars(query.order_by(photo_tags.c.added)))

    def photos(self):
        with self.server.database.read() as db:
            return list(db.scalars(select(photos.c.id).where(photos.c.user == self.name)))

    def has_taught(self, *tags):
        try:
            until(lambda: sorted(self.tags()) == sorted(tags), 20)
        except AssertionError:
            assert sorted(self.tags()) == sorted(tags)


@pytest.fixture(scope="package")
def npm_tools():
    if not chromium.program():
        pytest.skip("needs Chromium on the PATH")
    tools.install()


@pytest.fixture(scope="package")
def website(npm_tools):
    with Website() as running:
        running.extra["/frameworks.js"] = tools.bundle("frameworks.js", "frameworks")
        yield running


@pytest.fixture(scope="package")
def shared_server(npm_tools, tmp_path_factory):
    """With its worker and private Redis. Our own page acts as its local user."""
    model.prepare(Settings.from_env())
    with Server(tmp_path_factory.mktemp("browser") / "home") as running:
        yield running


@pytest.fixture(scope="package")
def elsewhere():
    """Another origin, which shows its photos to pages but does not let them read the bytes."""
    with Website() as running:
        yield running


@pytest.fixture(scope="package")
def browser(website, elsewhere, tmp_path_factory):
    public = [website.server_port, elsewhere.server_port]
    with chromium.launch(tmp_path_factory.mktemp("profile"), public) as extension:
        yield extension


@pytest.fixture
def page(browser):
    """A new tab. An uncaught error in it fails the test."""
    before = set(browser.context.pages)
    errors = []
    tab = browser.context.new_page()
    tab.on("pageerror", lambda error: errors.append(error.stack or error.message))
    yield tab
    for opened in set(browser.context.pages) - before:
        opened.close()
    assert not errors


@pytest.fixture
def person(shared_server, browser):
    """Someone with no history, whom the extension is paired as, and turned on for no site."""
    name = uuid4().hex
    someone = Person(shared_server, name, shared_server.token_for(name))
    browser.options.evaluate("chrome.storage.local.remove('sites')")
    # By another name than the sites have, so that no permission for them covers the server.
    browser.pair(shared_server.url.replace("127.0.0.1", "localhost"), someone.token)
    return someone


@pytest.fixture
def visit(browser, website, page, person):
    """Opens one of pages/, or some HTML, with the extension on; with ``field``, gives its panel."""

    def open_page(source, field=None):
        path = f"/pages/{source}"
        if "<" in source:
            path = f"/{uuid4().hex}.html"
            head = '<!doctype html><html lang="en"><link rel="stylesheet" href="/pages/site.css">'
            website.extra[path] = (head + source).encode()
        browser.turn_on(website.url)
        page.goto(website.url + path)
        if field:
            page.click(field)
            return Panel(page)
        return None

    return open_page
