import signal
import socket
import sqlite3
import sys
from contextlib import closing

import pytest

from tagahead.encoder import model
from tagahead.settings import Settings
from tagahead.store.database import LOCAL_USER
from tests.browser import tools
from tests.browser.chromium import Panel
from tests.browser.conftest import Person
from tests.browser.website import PHOTOS
from tests.live import Program, Redis, Server, free_port


class Wagtail(Program):
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        script = tools.HERE / "wagtail_site.py"
        command = [sys.executable, script, folder, self.port, PHOTOS / "china.jpg"]
        super().__init__(command, folder / "log")

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, how=signal.SIGTERM):
        """Not by SIGINT, which a test run in the background passes on as ignored."""
        super().stop(how)

    def tags(self):
        query = "SELECT name FROM taggit_tag JOIN taggit_taggeditem ON tag_id = taggit_tag.id"
        with closing(sqlite3.connect(self.folder / "db")) as db:
            return sorted(name for (name,) in db.execute(query))


@pytest.fixture
def wagtail(npm_tools, tmp_path):
    with Wagtail(tmp_path) as running:
        yield running


@pytest.fixture
def person(browser, tmp_path):
    """The local user of a server and worker that meet on a Redis named by ``REDIS_URL``."""
    model.prepare(Settings.from_env())
    with (
        Redis(tmp_path / "redis") as redis,
        Server(tmp_path / "home", {"REDIS_URL": redis.url}) as server,
    ):
        browser.pair(server.url, server.token)
        yield Person(server, LOCAL_USER, server.token)


def test_suggestions_from_the_pixels_end_up_in_wagtails_database(wagtail, browser, page, person):
    browser.turn_on(wagtail.url)
    page.goto(f"{wagtail.url}/admin/images/1/")
    page.fill("#id_username", "editor")
    page.fill("#id_password", "editor")
    page.keyboard.press("Enter")
    page.click("li.tagit-new input")
    panel = Panel(page)
    rows = panel.saw_pixels()
    assert {"pagoda", "temple", "china"} & {row.lower() for row in rows[:10]}

    panel.click(panel.option(rows[0]))
    panel.says(".ta-spoken", "Added")
    page.mouse.move(0, 0)
    panel.pick("architecture" if rows[0] != "architecture" else "archive", typing="archi")
    completed = page.locator(".tagit-label").last.inner_text()
    typed = ["New York", "St. John's", "東京", "gold"]
    for tag in typed:
        panel.pick(tag)
    page.keyboard.type("by hand\nmistake\n")
    page.click(".tagit-choice:has-text('mistake') .tagit-close")
    expected = [rows[0], completed, *typed, "by hand"]
    panel.says(".ta-count", "7 tags")
    person.has_taught(*expected)
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/admin/images/")
    assert wagtail.tags() == sorted(expected)

    page.goto(f"{wagtail.url}/admin/images/multiple/add/")
    page.set_input_files("[type=file]", [PHOTOS / "flower.jpg", PHOTOS / "china.jpg"])
    page.locator(".upload-list > li", has_text="flower").locator(".tagit-new input").click()
    assert "flower" in " ".join(Panel(page).saw_pixels()[:10])
