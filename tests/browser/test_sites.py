"""Each adapter, on a page written from what is public of its site's markup."""

import re

import pytest

from tests.browser.chromium import Panel

TAGS = ["New York", "St. John's", "gold"]
CAPTION = "A day out #NewYork #StJohns #gold "
HOSTS = {
    "flickr": "https://www.flickr.com",
    "adobe-stock": "https://contributor.stock.adobe.com",
    "shutterstock": "https://submit.shutterstock.com",
}
SITES = [
    ("flickr", ".show-add-tags", TAGS, "3 of 75"),
    ("commons", ".mwe-upwiz-info-file:last-of-type input", TAGS, "3 tags"),
    ("immich", "input", TAGS, "3 tags"),
    ("photoprism", "input", ["New York", "St. John's", "Gold"], "3 tags"),
    ("photoprism", "textarea", "New-York, St.-John's, gold, ", "3 tags"),
    ("lychee", "input", TAGS, "3 tags"),
    ("piwigo", "[name='tags[]'] + * .selectize-input", TAGS, "3 tags"),
    ("pixelfed", "textarea", CAPTION, "3 of 60"),
    ("mastodon", "textarea", CAPTION, "3 tags"),
    ("adobe-stock", "textarea", "New York, St. John's, gold, ", "3 of 49"),
    ("shutterstock", "input", ["new york", "st. john's", "gold"], "3 of 50"),
]


@pytest.fixture
def site(visit, browser, website, page):
    """Sites that are known by their address are served under it, from this process."""

    def serve(route):
        body, kind = website.read(route.request.url)
        route.fulfill(body=body or b"", content_type=kind)

    def open_site(name, field):
        if name not in HOSTS:
            return visit(f"{name}.html", field)
        browser.turn_on(HOSTS[name], "https://*.staticflickr.com/*")
        page.goto(f"{HOSTS[name]}/pages/{name}.html")
        page.click(field)
        return Panel(page)

    browser.context.route(re.compile("^https:"), serve)
    yield open_site
    browser.context.unroute_all()


def is_about_the_pagoda(rows):
    words = " ".join(rows).lower()
    return re.search("pagoda|temple|palace|china", words) and not re.search("dahlia|petal", words)


@pytest.mark.parametrize(("name", "field", "saved", "count"), SITES)
def test_the_site_gets_tags_in_its_own_spelling(site, page, person, name, field, saved, count):
    panel = site(name, field)
    assert is_about_the_pagoda(panel.saw_pixels())
    for tag in [*TAGS, "undone"]:
        if saved == CAPTION:
            page.keyboard.press("End")
            page.keyboard.type("#" if page.evaluate("saved()").endswith(" ") else " #")
            panel.pick(tag.replace(" ", "").replace(".", "").replace("'", ""))
        else:
            panel.pick(tag)
    panel.press("Undo")
    panel.says(".ta-spoken", "Undone")
    assert page.evaluate("saved()") == saved
    assert panel.texts(".ta-count") == [count]
    panel.until(lambda: len(person.tags()) == 3)


def test_flickrs_date_and_place_come_from_the_page(site):
    panel = site("flickr", ".show-add-tags")
    panel.says(".ta-notes", "Friday")
    panel.says(".ta-notes", "China")
    assert "night" not in panel.texts(".ta-notes")[0].split("·")[0]


def test_a_phrase_becomes_one_hashtag_and_posting_takes_nothing_back(site, page, person):
    panel = site("mastodon", "textarea")
    page.keyboard.press("End")
    panel.pick("long exposure", typing=" #longexpos")
    assert page.evaluate("saved()") == "A day out #LongExposure "
    page.evaluate("document.forms[0].requestSubmit()")
    panel.says(".ta-count", "0 tags")
    page.keyboard.type("#next ")
    person.has_taught("long exposure", "next")


def test_immich_takes_a_typed_path_and_its_leaf_counts(site, page):
    panel = site("immich", "input")
    panel.pick("Places/France/Paris")
    assert page.evaluate("saved()") == ["Places/France/Paris"]
    page.keyboard.type("pari")
    panel.option("pari")
    assert "Paris" not in panel.rows()


def test_piwigos_album_chooser_is_no_tag_field(site, page):
    site("piwigo", "[name='tags[]'] + * .selectize-input")
    page.click("[name='represent[]'] + * .selectize-input")
    page.wait_for_selector("tagahead-panel", state="detached")


def test_filling_to_the_limit_keeps_the_reviewed_order(site, page, person):
    panel = site("adobe-stock", "textarea")
    panel.saw_pixels()
    page.keyboard.type("mine, ")
    panel.press("Fill")
    first, second, third, *rest = panel.until(lambda: panel.texts("li:has(:checked) .ta-tag"))
    panel.press(f"Move {third} to the top")
    panel.click(panel.find(f'input[value="{second}"]'))
    panel.press("Add")
    panel.says(".ta-spoken", "Added")
    assert page.evaluate("saved()").split(", ")[:-1] == ["mine", third, first, *rest]
    assert panel.texts(".ta-count") == ["48 of 49"]

    panel.press("Undo")
    panel.says(".ta-spoken", "Undone")
    assert page.evaluate("saved()") == "mine, "
    person.has_taught("mine")


def test_one_field_for_many_photos_follows_the_chosen_one(site, page, person):
    panel = site("adobe-stock", "textarea")
    assert is_about_the_pagoda(panel.saw_pixels())
    panel.pick("our trip")
    page.click(".upload-tile__wrapper", position={"x": 5, "y": 5})
    panel.until(lambda: not panel.element.evaluate("panel => panel.isConnected"))
    panel = Panel(page)
    assert "flower" in " ".join(panel.saw_pixels())
    panel.press("Repeat last")
    panel.until(lambda: page.evaluate("saved()") == "our trip, ")
    person.has_taught("our trip", "our trip")


def test_detection_takes_over_when_a_sites_markup_has_changed(site, website, page):
    html = '<img src="/photos/china.jpg"><label>Keywords <textarea></textarea></label>'
    website.extra["/changed"] = html.encode()
    site("adobe-stock", "textarea")
    page.goto(f"{HOSTS['adobe-stock']}/changed")
    page.click("textarea")
    panel = Panel(page)
    assert is_about_the_pagoda(panel.saw_pixels())
    panel.pick("New York")
    assert page.input_value("textarea") == "New York, "
    assert panel.texts(".ta-count") == ["1 of 49"]


def test_a_post_without_a_photo_is_left_alone_until_a_hashtag(visit, page):
    panel = visit("mastodon.html", "textarea")
    page.evaluate("document.querySelector('.compose-form__upload__thumbnail').remove()")
    panel.until(lambda: page.locator("tagahead-panel").count() == 0)
    page.keyboard.press("End")
    page.keyboard.type(" #sunse")
    Panel(page).option("sunset")
