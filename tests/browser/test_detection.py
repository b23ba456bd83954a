"""Sites without an adapter: finding the field and the photo, and following the page."""

import io

import pytest
from PIL import ExifTags, Image

from tests.browser.chromium import Panel
from tests.browser.website import PHOTOS

PHOTO = '<img src="/photos/china.jpg" alt="">'
READ = "field => field.value ?? field.textContent.replaceAll('\\u00a0', ' ')"
CHIPS = """<div class="box"><input placeholder="Add a tag"></div><script>
  const input = document.querySelector("input");
  input.onkeydown = ({key}) => {
    if (key !== "Enter") return;
    const chip = Object.assign(document.createElement("span"), {className: "chip"});
    chip.append(SPELL, Object.assign(document.createElement("button"), {textContent: "×"}));
    chip.lastChild.onclick = () => chip.remove();
    input.before(chip);
    input.value = "";
  };</script>"""


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ('<label>Keywords <input id="f" value="old"></label>', "old, New York, 東京, "),
        ('<textarea id="f" name="photo_tags">a; b</textarea>', "a; b; New York; 東京; "),
        ('<p class="tags"><input id="f" placeholder="Add a tag">', "New York, 東京, "),
        ('<input id="f" placeholder="Tags, separated by spaces">', '"New York" 東京 '),
        ('<div id="f" contenteditable aria-label="Schlagwörter"></div>', "New York, 東京, "),
    ],
)
def test_plain_fields(visit, page, person, field, expected):
    panel = visit(PHOTO + field, "#f")
    page.keyboard.press("End")
    separator = {"o": ", ", "a": "; "}.get(expected[0], "")
    quote = '"' if expected[0] == '"' else ""
    panel.pick("New York", typing=f"{separator}{quote}New York")
    panel.pick("東京")
    assert page.eval_on_selector("#f", READ) == expected
    person.has_taught("New York", "東京")


def test_a_pick_never_replaces_a_tag_that_was_already_there(visit, page):
    panel = visit(PHOTO + '<input name="tags" class="wide" value="one, two">', "input")
    first = panel.saw_pixels()[0]
    panel.pick(first, typing="")
    assert page.input_value("input") == f"one, two, {first}, "

    page.keyboard.type("lak")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    panel.pick("lake", typing="")
    assert page.input_value("input") == f"one, two, {first}, lake, "


@pytest.mark.parametrize("name", ["chip", "css-1x9f"])
def test_an_unknown_chip_widget(visit, page, person, name):
    html = CHIPS.replace("SPELL", "input.value").replace('"chip"', f'"{name}"')
    panel = visit(PHOTO + html, "input")
    panel.pick("New York")
    page.keyboard.type("by hand\n")
    assert page.locator(f".{name}").all_inner_texts() == ["New York×", "by hand×"]
    person.has_taught("New York", "by hand")
    page.click(f".{name} button")
    person.has_taught("by hand")


def test_an_input_that_turns_out_to_make_chips(visit, page, person):
    html = CHIPS.replace('placeholder="Add a tag"', 'name="tags"').replace("onkeydown", "oninput")
    html = html.replace('key !== "Enter"', '!input.value.includes(",")')
    panel = visit(PHOTO + html.replace("SPELL", 'input.value.split(",")[0]'), "input")
    for tag in ("New York", "gold"):
        panel.pick(tag)
    assert page.locator(".chip").all_inner_texts() == ["New York×", "gold×"]
    person.has_taught("New York", "gold")


def test_a_wrong_chip_is_taken_out_and_the_tag_can_be_copied(visit, page, person):
    panel = visit(
        PHOTO + CHIPS.replace("SPELL", '"golden hour"') + "<textarea></textarea>", "input"
    )
    panel.pick("gold")
    assert panel.problem().startswith("Couldn't add “gold”. The site made it “golden hour”.")
    assert page.locator(".chip").count() == 0
    panel.press("Copy")
    page.focus("textarea")
    page.keyboard.press("ControlOrMeta+v")
    assert page.input_value("textarea") == "gold"
    assert person.tags() == []


def test_pointing_is_remembered_for_the_site(visit, browser, page):
    html = f'<div style="display: flex">{PHOTO}<img class="mine" src="/photos/flower.jpg"></div>'
    visit(html + '<input name="f7x" class="wide">')
    browser.popup(page).get_by_text("Use this field").click()
    page.wait_for_selector("tagahead-pointer", state="attached")
    page.click("input")
    panel = Panel(page)
    panel.press("Point to it")
    page.wait_for_selector("tagahead-pointer", state="attached")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert "flower" in " ".join(Panel(page).saw_pixels())

    page.reload()
    page.click("input")
    assert "flower" in " ".join(Panel(page).saw_pixels())


def test_single_page_navigation_and_a_late_field(visit, page, person):
    visit(PHOTO + "<form></form>")
    page.evaluate("""document.forms[0].innerHTML = '<input name="tags">'""")
    page.click("input")
    old = Panel(page)
    about_pagoda = old.saw_pixels()
    old.pick("first")
    page.evaluate("""() => {
      history.pushState(null, "", "/photo/2");
      document.images[0].src = "/photos/flower.jpg";
      document.forms[0].tags.value = "";
    }""")
    old.until(lambda: not old.element.evaluate("panel => panel.isConnected"))
    about_flower = Panel(page).saw_pixels()
    assert "flower" in " ".join(about_flower)
    assert not set(about_pagoda[:3]) & set(about_flower[:5])
    person.has_taught("first")


def dated(name, taken):
    image, exif, file = Image.open(PHOTOS / name), Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    image.save(file, "JPEG", exif=exif)
    return {"name": name, "mimeType": "image/jpeg", "buffer": file.getvalue()}


@pytest.mark.parametrize("previews", ["", "?shrunk"])
def test_each_upload_gets_its_own_photo_and_exif(visit, page, previews):
    visit(f"uploads.html{previews}")
    files = [dated("china.jpg", "2019:01:04 23:30:00"), dated("flower.jpg", "2019:01:08 09:00:00")]
    page.set_input_files("[type=file]", files)
    for at, (notes, has_flower) in enumerate([("Friday night", False), ("Tuesday morning", True)]):
        page.locator("[name]").nth(at).click()
        panel = Panel(page)
        assert ("flower" in " ".join(panel.saw_pixels())) == has_flower
        panel.says(".ta-notes", notes)
        page.keyboard.press("Escape")


def test_a_date_and_place_that_the_page_shows(visit):
    panel = visit(
        f"""{PHOTO}<p>Uploaded <time datetime="2024-06-04T10:00">in June</time>
        <p>Taken <time datetime="2019-01-04T23:30:00+09:00">long ago</time>
        <a href="https://www.openstreetmap.org/?mlat=35.6595&mlon=139.7005">Map</a>
        <p><input name="tags">""",
        "input",
    )
    panel.says(".ta-notes", "Friday night")
    panel.says(".ta-notes", "Japan")
