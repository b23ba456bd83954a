"""The library's views, on a server of their own so that they can count its photos."""

import io
import zipfile

import pytest
from PIL import Image, ImageEnhance
from playwright.sync_api import expect

from tagahead.photo.metadata import read_sidecar
from tests.browser.chromium import Panel, serious_findings
from tests.library.making import Library, sample, xmp
from tests.live import Server, until

FLOWER, PALACE = sample("flower"), sample("china")
START = {"0.jpg": ["Beijing"], "1.jpg": [], "2.jpg": [], "flower.jpg": ["Zephyrine"]}


@pytest.fixture(scope="module")
def served(shared_server, tmp_path_factory):
    """An outing at a palace, and a flower from another day whose sidecar has a made-up word."""
    folder = tmp_path_factory.mktemp("library")
    with Server(folder / "home") as server:
        library = Library(server.settings, folder / "photos")
        for at in range(3):
            view = PALACE.crop((40 * at, 0, 520 + 40 * at, 427))
            taken = f"2024-05-01 1{at}:00:00"
            library.add(
                f"{at}.jpg", *START[f"{at}.jpg"], pixels=view, taken=taken, place=(40, 116.27)
            )
        library.add("flower.jpg", pixels=FLOWER, taken="2023-08-01 09:00:00")
        library.write("flower.jpg.xmp", xmp("Zephyrine"))
        assert server.cli("import", library.folder).stdout == "4 photos: 4 new\n"
        yield server, library


def names(page):
    return page.locator(".tile-name bdi")


def test_an_outing_is_tagged_undone_searched_and_exported(served, page):
    server, library = served
    page.goto(f"{server.url}/#/library")
    expect(names(page)).to_have_text(["2.jpg", "1.jpg", "0.jpg", "flower.jpg"])
    expect(page.locator(".tile img")).to_have_count(4)

    def tag_the_outing(typing):
        page.get_by_role("button", name="May 1, 2024").click()
        page.get_by_text("3 photos selected").wait_for()
        page.get_by_label("Tags", exact=True).click()
        panel = Panel(page)
        panel.says(".ta-reasons", "on 1 of these 3")
        panel.pick("Beijing", typing="")
        page.keyboard.type(typing)
        page.get_by_role("button", name="Add 2 tags to 3 photos").click()
        page.get_by_text("to 3 photos.").wait_for()

    tag_the_outing("mistake\n")
    assert library.tags()["1.jpg"] == ["Beijing", "mistake"]
    page.locator(".toast").get_by_text("Undo").click()
    expect(page.locator(".tile-tags")).to_have_text(["", "", "Beijing"])
    assert library.tags() == START

    page.goto(f"{server.url}/#/library")
    tag_the_outing("rock & roll\n")
    page.get_by_label("Drop the filter One outing").click()
    page.get_by_label("Search the library").fill("an orange blossom")
    expect(names(page).first).to_have_text("flower.jpg", timeout=30_000)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_text("XMP sidecars").click()
    with zipfile.ZipFile(download.value.path()) as sidecars:
        assert read_sidecar(sidecars.read("2.jpg.xmp")).keywords == ["Beijing", "rock & roll"]
    page.locator(".tools").get_by_text("Undo").click()
    until(lambda: library.tags() == START)


def test_the_keyboard_goes_from_photo_to_photo(served, page):
    server, library = served
    page.goto(f"{server.url}/#/library?untagged=true")
    page.get_by_role("button", name="2.jpg").press("ArrowRight")
    expect(page.get_by_role("button", name="1.jpg")).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_text("2 of 2").wait_for()
    Panel(page).pick("Beijing", typing="bei")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowLeft")
    until(lambda: library.tags()["1.jpg"] == ["Beijing"])
    library.act("remove", library.ids("1.jpg"), ["Beijing"])

    page.goto(f"{server.url}/#/library")
    page.get_by_role("button", name="0.jpg").click()
    page.get_by_text("3 of 4").wait_for()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".editor .chip")).to_have_text(["Zephyrine"])
    page.get_by_text("More like this").click()
    page.get_by_text("Like one photo").wait_for()
    expect(names(page).first).to_have_text("flower.jpg")


def test_my_tags_are_merged_and_blocked(served, page):
    server, library = served
    page.goto(f"{server.url}/#/tags")
    page.get_by_label("Rename Zephyrine").click()
    page.keyboard.type("beijing")
    page.get_by_role("button", name="Merge").click()
    page.get_by_text("alias of Beijing").wait_for()
    assert library.tags()["flower.jpg"] == ["Beijing"]
    page.get_by_label("Block Beijing").click()
    page.get_by_text("blocked", exact=True).wait_for()
    for left in (1, 0):
        page.locator("header").get_by_text("Undo").click()
        expect(page.locator(".badge")).to_have_count(left)
    assert library.tags() == START


def test_a_word_from_a_sidecar_comes_up_in_the_extension(served, browser, website, visit):
    server, _ = served
    browser.pair(server.url, server.token)
    mirrored = FLOWER.transpose(Image.Transpose.FLIP_LEFT_RIGHT).crop((60, 30, 560, 400))
    shown = {
        "alike": ImageEnhance.Brightness(mirrored).enhance(0.9),
        "copy": FLOWER.resize((300, 200)),
    }
    for name, pixels in shown.items():
        pixels.save(jpeg := io.BytesIO(), "JPEG")
        website.extra[f"/{name}.jpg"] = jpeg.getvalue()
    form = '<img src="/{}.jpg" alt=""><label>Tags <input name="tags"></label>'

    panel = visit(form.format("alike"), "input")
    assert "Zephyrine" in panel.saw_pixels()[:5]
    assert "Add all" not in " ".join(panel.texts("button"))
    panel = visit(form.format("copy"), "input")
    panel.press("Add all")
    panel.until(lambda: "Zephyrine" in panel.page.input_value("input"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_has_no_serious_finding(served, page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{served[0].url}/#/library")
    page.get_by_role("button", name="May 1, 2024").click()
    Panel(page).option("Beijing")
    assert serious_findings(page) == []
    page.get_by_role("link", name="My tags").click()
    page.get_by_label("Rename Beijing").wait_for()
    assert serious_findings(page) == []
