import io

import pytest
import requests
from PIL import Image

from tests.browser.chromium import serious_findings
from tests.browser.website import PHOTOS
from tests.live import until

FORM = """<img src="/photos/china.jpg" alt="">
<form onsubmit="event.preventDefault(); window.sent = true">
<label>Tags <input name="tags" class="wide" dir="auto"></label></form>
<script>window.keys = []; addEventListener("keydown", ({key}) => keys.push(key))</script>"""


@pytest.fixture
def panel(visit):
    opened = visit(FORM, "input")
    opened.saw_pixels()
    return opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_keys_go_to_the_site_until_the_person_steps_into_the_list(panel, page):
    keys = ["ArrowUp", "ArrowRight", "Delete", "Enter"]
    press(page, *keys)
    assert page.evaluate("[keys, window.sent]") == [keys, True]

    second = panel.rows()[1]
    press(page, "ArrowDown", "ArrowDown", "Enter")
    panel.until(lambda: page.input_value("input") == f"{second}, ")
    assert page.evaluate("[keys, document.activeElement.name]") == [keys, "tags"]

    press(page, "Escape")
    page.wait_for_selector("tagahead-panel", state="detached")
    press(page, "Alt+ArrowDown")
    page.wait_for_selector("tagahead-panel", state="attached")


def test_the_buttons_work_by_keyboard(panel, page, person):
    top = panel.rows()[:5]
    press(page, "ArrowDown", "Tab", *["Tab"] * 7, "Enter")
    panel.until(lambda: page.input_value("input") == "".join(f"{tag}, " for tag in top))
    assert page.evaluate("document.activeElement.name") == "tags"
    person.has_taught(*top)


@pytest.mark.parametrize("hold", ["pointer", "highlight"])
def test_the_list_holds_still_when_a_late_answer_comes(visit, page, hold):
    panel = visit(FORM.replace('<img src="/photos/china.jpg" alt="">', "<div></div>"), "input")
    page.keyboard.type("p")
    panel.option("p")
    before = panel.rows()
    if hold == "pointer":
        panel.option(before[1]).hover()
    else:
        press(page, "ArrowDown", "ArrowDown")
    page.evaluate(
        """document.querySelector("div").innerHTML =
           '<img src="/photos/china.jpg" style="position: fixed; bottom: 0">'"""
    )
    panel.says(".ta-notes", "outdoors")
    panel.until(lambda: not panel.element.evaluate("panel => panel.hasAttribute('data-busy')"))
    assert panel.rows() == before

    page.mouse.move(0, 0) if hold == "pointer" else press(page, "Escape")
    assert panel.saw_pixels() != before


def test_a_double_click_adds_one_tag(panel, page):
    first = panel.rows()[0]
    panel.option(first).dblclick(position={"x": 40, "y": 10}, delay=80)
    panel.says(".ta-spoken", "Added")
    assert panel.texts("[role=option] .ta-tag")[0] == first
    assert page.input_value("input") == f"{first}, "


def test_enter_that_confirms_a_composition_picks_nothing(panel, page):
    debugger = page.context.new_cdp_session(page)
    debugger.send(
        "Input.imeSetComposition", {"text": "東京", "selectionStart": 2, "selectionEnd": 2}
    )
    panel.option("東京")
    for key in ("ArrowDown", "Enter"):
        event = {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        debugger.send("Input.dispatchKeyEvent", event)
    page.keyboard.insert_text("東京")
    assert panel.texts("[aria-selected=true]") == []
    assert page.input_value("input") == "東京"
    panel.pick("東京", typing="")
    assert page.input_value("input") == "東京, "


def test_markup_and_right_to_left_text_stay_text(panel, page, person):
    tags = ["<img src=x onerror=alert(1)>", "ירושלים 2019"]
    page.keyboard.insert_text(tags[0])
    panel.option(tags[0])
    assert panel.texts("img") == []
    panel.pick(tags[0], typing="")
    panel.pick(tags[1])
    assert page.input_value("input") == f"{tags[0]}, {tags[1]}, "
    person.has_taught(*tags)


def test_dismiss_and_never_suggest(panel, visit, page):
    dismissed, blocked, *_ = panel.rows()
    press(page, "ArrowDown", "Delete", "Shift+Delete", "Escape")
    panel.says(".ta-notice", "won't be suggested again")
    assert not {dismissed, blocked} & set(panel.rows())

    later = visit(FORM, "input")
    assert blocked not in later.saw_pixels()
    later.pick(blocked)
    assert page.input_value("input") == f"{blocked}, "


def test_broader_tags_and_facets(panel, page):
    page.keyboard.type("beagle")
    panel.until(lambda: panel.rows()[0] == "beagle")
    press(page, "ArrowDown", "ArrowRight")
    panel.option("dog")
    assert panel.texts(".ta-reasons")[0] == "broader"
    press(page, "ArrowLeft")
    panel.pick("beagle", typing="")

    panel.until(lambda: "what" not in panel.texts("[data-lacking]"))
    assert "where" in panel.texts("[data-lacking]")
    panel.press("where")
    panel.until(lambda: not panel.texts("[role=option]:not([data-facet=where])"))
    assert panel.rows()


def test_undo_leaves_the_persons_own_tags(panel, page, person):
    page.keyboard.type("mine, ")
    panel.press("Add top 5")
    panel.says(".ta-count", "6 tags")
    page.keyboard.type("also mine, dropped")
    press(page, *["Backspace"] * len("dropped"))
    panel.press("Undo")
    panel.until(lambda: page.input_value("input") == "mine, also mine, ")
    person.has_taught("mine", "also mine")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_has_no_serious_finding(panel, page, scheme):
    page.emulate_media(color_scheme=scheme)
    press(page, "ArrowDown")
    assert serious_findings(page, "tagahead-panel") == []
    panel.press("Fill")
    panel.find(".ta-review")
    assert serious_findings(page, "tagahead-panel") == []


def test_the_pages_styles_do_not_reach_the_panel(visit):
    style = """<style>* {font-size: 40px !important; --surface: red}
    tagahead-panel {display: none}</style>"""
    panel = visit(style + FORM, "input")
    panel.saw_pixels()
    look = "p => [getComputedStyle(p).fontSize, getComputedStyle(p).backgroundColor, p.offsetWidth]"
    assert panel.element.evaluate(look) == ["13px", "rgb(255, 255, 255)", 360]


def test_a_resized_library_photo_offers_its_own_tags(visit, website, page, person):
    def post(path, **body):
        headers = {"Authorization": f"Bearer {person.token}"}
        answer = requests.post(f"{person.server.url}/api/v1/{path}", headers=headers, **body)
        answer.raise_for_status()
        return answer.json()

    photo = post("photos?library=true", data=(PHOTOS / "china.jpg").read_bytes())["id"]
    session = post("open", json={"photo": photo})
    for tag in ("Longevity Hill", "trip 2011"):
        post("accept", json=session | {"tag": tag})
    until(lambda: post("status", json=session)["state"] == "ready")
    small = io.BytesIO()
    Image.open(PHOTOS / "china.jpg").resize((320, 213)).save(small, "JPEG")
    website.extra["/small.jpg"] = small.getvalue()

    panel = visit(FORM.replace("/photos/china.jpg", "/small.jpg"), "input")
    panel.press("Add all")
    panel.until(lambda: page.input_value("input") == "Longevity Hill, trip 2011, ")
