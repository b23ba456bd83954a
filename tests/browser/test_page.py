"""Our own page, on the server's private Redis."""

import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tagahead.store.database import LOCAL_USER
from tests.browser.chromium import Panel, serious_findings
from tests.browser.conftest import Person
from tests.browser.website import PHOTOS


def test_a_newcomer_tags_a_sample(shared_server, page):
    local = Person(shared_server, LOCAL_USER, shared_server.token)
    before = local.tags()
    page.goto(shared_server.url)
    page.get_by_alt_text("Try flower.jpg").click()
    panel = Panel(page)
    rows = panel.saw_pixels()
    assert "flower" in " ".join(rows[:5])
    panel.pick(rows[0], typing="")
    panel.pick("long exposure", typing="longexp")
    page.keyboard.type("rock & roll\n007; wrong,")
    page.get_by_label("Remove wrong").click()
    expected = [rows[0], "long exposure", "rock & roll", "007"]
    assert page.locator(".chip").all_inner_texts() == expected
    local.has_taught(*before, *expected)


def test_a_file_that_is_no_image_is_named_and_typing_goes_on(shared_server, page):
    page.goto(shared_server.url)
    file = {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"shopping list"}
    page.set_input_files("[type=file]", file)
    panel = Panel(page)
    panel.says(".ta-notice", "image")
    page.keyboard.type("sunse")
    panel.option("sunset")


def test_a_dropped_photo_offers_its_own_keywords_in_one_action(shared_server, page):
    xmp = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
      <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
      <r:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><r:Bag>
      <r:li>Summer Palace</r:li><r:li>trip 2011</r:li></r:Bag></dc:subject>
      </r:Description></r:RDF></x:xmpmeta>"""
    file = io.BytesIO()
    Image.open(PHOTOS / "china.jpg").save(file, "JPEG", xmp=xmp.encode(), quality=40)
    page.goto(shared_server.url)
    page.get_by_text("Drop a photo here").wait_for()
    page.evaluate(
        """(bytes) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(bytes)], "palace.jpg"));
          dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }""",
        list(file.getvalue()),
    )
    panel = Panel(page)
    panel.press("Add all")
    panel.says(".ta-count", "2 tags")
    assert page.locator(".chip").all_inner_texts() == ["Summer Palace", "trip 2011"]


def test_a_team_server_asks_for_a_token(shared_server, page):
    page.set_extra_http_headers({"X-Forwarded-For": "127.0.0.2"})
    page.goto(shared_server.url)
    page.get_by_label("Access token").fill("wrong")
    page.keyboard.press("Enter")
    page.locator(".problem", has_text="token").wait_for()
    page.get_by_label("Access token").fill(shared_server.token_for("grace"))
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Extension", exact=True).click()
    page.reload()
    with page.expect_download() as download:
        page.get_by_text("Download the extension").click()
    assert "manifest.json" in zipfile.ZipFile(download.value.path()).namelist()
    page.get_by_text("Sign out").click()
    page.get_by_label("Access token").wait_for()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_has_no_serious_finding(shared_server, page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{shared_server.url}/#/extension")
    folder = page.locator(".copyable code").first.inner_text()
    assert (Path(folder) / "manifest.json").is_file()
    assert serious_findings(page) == []
    page.get_by_role("link", name="Tag a photo").click()
    page.get_by_alt_text("Try china.jpg").click()
    Panel(page).saw_pixels()
    assert serious_findings(page) == []
